// The renderer that draws on the screen.

import { Renderer, canvasOf, fontOf } from "./renderer.js";

// Each mark's pixels, by its look. Copying them is far quicker than tracing the mark again.
const sprites = new Map();
const MOST_SPRITES = 3000;

// Lay a sprite's pixels over an image's, with its middle at a pixel's corner.
function stamp(image, data, sprite, x, y) {
  const [{ width, height }, source, size] = [image, sprite.data, sprite.width];
  const [left, top] = [Math.round(x - size / 2), Math.round(y - size / 2)];
  for (let row = Math.max(0, -top); row < size && top + row < height; row++) {
    for (let column = Math.max(0, -left); column < size && left + column < width; column++) {
      const from = 4 * (row * size + column);
      const over = source[from + 3];
      if (!over) continue;
      const to = 4 * ((top + row) * width + left + column);
      const under = data[to + 3] * (1 - over / 255);
      for (let at = 0; at < 3; at++) data[to + at] = (source[from + at] * over + data[to + at] * under) / (over + under);
      data[to + 3] = over + under;
    }
  }
}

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

  sprite(look) {
    const key = `${this.density} ${Object.values(look)}`;
    if (sprites.size > MOST_SPRITES) sprites.clear();
    if (!sprites.has(key)) {
      const [size, canvas] = [2 * Math.ceil(1.4 * look.radius + 1), new OffscreenCanvas(1, 1)];
      const small = new CanvasRenderer(canvas, { width: size, height: size, unit: this.density / window.devicePixelRatio });
      small.marks([[size / 2, size / 2]], look);
      sprites.set(key, small.context.getImageData(0, 0, canvas.width, canvas.width));
    }
    return sprites.get(key);
  }

  // The marks are a layer of their own, which is painted again only when one of them has changed.
  scatter(groups) {
    const { context, density } = this;
    const { width, height } = context.canvas;
    const content = [width, height];
    for (const [places, look] of groups) {
      const sprite = this.sprite(look);
      for (const [x, y] of places) content.push(sprite, x * density, y * density);
    }
    const layer = (context.canvas.pointLayer ??= {});
    if (content.length !== layer.content?.length || content.some((each, at) => !Object.is(each, layer.content[at]))) {
      if (layer.image?.width !== width || layer.image.height !== height) layer.image = new ImageData(width, height);
      // These bytes are written sooner than an image's own, which are clamped.
      const bytes = new Uint8Array(layer.image.data.buffer).fill(0);
      for (let at = 2; at < content.length; at += 3) stamp(layer.image, bytes, content[at], content[at + 1], content[at + 2]);
      Object.assign(layer, { content, canvas: canvasOf(layer.image) });
    }
    context.drawImage(layer.canvas, 0, 0, width / density, height / density);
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
