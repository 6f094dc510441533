// The renderer that draws on the screen.

import { Renderer, canvasOf, fontOf } from "./renderer.js";

// Lengths are in units that grow with the page's type, so that a presentation enlarges them too.
export class CanvasRenderer extends Renderer {
  isOnScreen = true;

  constructor(canvas, look) {
    super(canvas.getContext("2d"), look);
    const { width, height } = look;
    const density = (this.density = look.unit * window.devicePixelRatio);
    const [across, down] = [Math.round(width * density), Math.round(height * density)];
    if (canvas.width !== across || canvas.height !== down) [canvas.width, canvas.height] = [across, down];
    this.context.setTransform(density, 0, 0, density, 0, 0);
    this.context.clearRect(0, 0, width + 1, height + 1);
    Object.assign(this.context, { lineJoin: "round", lineCap: "round", textBaseline: "middle", imageSmoothingEnabled: false });
  }

  // Round to the device's pixels, so that thin lines stay sharp.
  snap(place) {
    return Math.round(place * this.density) / this.density;
  }

  paint(polylines, look) {
    const { context } = this;
    context.beginPath();
    for (const places of polylines) places.forEach(([x, y], at) => (at ? context.lineTo(x, y) : context.moveTo(x, y)));
    this.paintPath(look);
  }

  circle(x, y, look) {
    this.context.beginPath();
    this.context.arc(x, y, look.radius, 0, 2 * Math.PI);
    this.paintPath(look);
  }

  paintPath({ fill, stroke, width = 1, rule }) {
    if (fill) Object.assign(this.context, { fillStyle: fill }).fill(rule);
    if (stroke) Object.assign(this.context, { strokeStyle: stroke, lineWidth: width }).stroke();
  }

  clipTo({ left, top, right, bottom }, draw) {
    this.context.save();
    this.context.beginPath();
    this.context.rect(left, top, right - left, bottom - top);
    this.context.clip();
    draw();
    this.context.restore();
  }

  box(left, top, right, bottom, colour) {
    const [x, y] = [this.snap(left), this.snap(top)];
    this.context.fillStyle = colour;
    this.context.fillRect(x, y, this.snap(right) - x, this.snap(bottom) - y);
  }

  image(left, top, right, bottom, pixels) {
    this.context.drawImage(canvasOf(pixels), left, top, right - left, bottom - top);
  }

  drawText(runs, x, y, { align, bold, upright }) {
    const { context } = this;
    context.save();
    context.fillStyle = this.ink;
    context.translate(this.snap(x), this.snap(y));
    if (upright) context.rotate(-Math.PI / 2);
    let start = -{ left: 0, center: 0.5, right: 1 }[align] * this.widthOf(runs, bold);
    for (const run of runs) {
      context.font = fontOf(this.font, run.size, bold);
      context.fillText(run.words, start, run.drop);
      if (run !== runs.at(-1)) start += context.measureText(run.words).width;
    }
    context.restore();
  }
}
