// Marks, text and axes on a canvas.

import { FAINT } from "./colour.js";
import { INK } from "./palette.js";
import { number } from "./text.js";

const LABEL_GAP = 3;

export function largest(values) {
  return values.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
}

function polygon(path, x, y, radii) {
  radii.forEach((radius, at) => {
    const angle = (2 * Math.PI * at) / radii.length;
    path[at ? "lineTo" : "moveTo"](x + radius * Math.sin(angle), y - radius * Math.cos(angle));
  });
  path.closePath();
}

const SHAPES = {
  circle(path, x, y, radius) {
    path.moveTo(x + radius, y);
    path.arc(x, y, radius, 0, 2 * Math.PI);
  },
  square: (path, x, y, radius) => path.rect(x - radius, y - radius, 2 * radius, 2 * radius),
  diamond: (path, x, y, radius) => polygon(path, x, y, Array(4).fill(1.3 * radius)),
  star: (path, x, y, radius) => polygon(path, x, y, Array.from({ length: 10 }, (_, at) => (at % 2 ? 0.42 : 1) * radius)),
  cross(path, x, y, radius) {
    for (const side of [-radius, radius]) {
      path.moveTo(x - radius, y - side);
      path.lineTo(x + radius, y + side);
    }
  },
};

// Lengths are in units that grow with the page's type, so that a presentation enlarges them too.
export class Pen {
  constructor(canvas, { width, height, unit, ink, font }) {
    const density = unit * window.devicePixelRatio;
    const [across, down] = [Math.round(width * density), Math.round(height * density)];
    if (canvas.width !== across || canvas.height !== down) [canvas.width, canvas.height] = [across, down];
    this.context = canvas.getContext("2d");
    this.context.setTransform(density, 0, 0, density, 0, 0);
    this.context.clearRect(0, 0, width + 1, height + 1);
    Object.assign(this, { width, height, density, ink, font });
  }

  // To the device's pixels, so that thin lines stay sharp.
  snap(place) {
    return Math.round(place * this.density) / this.density;
  }

  box(left, top, right, bottom, colour) {
    const [x, y] = [this.snap(left), this.snap(top)];
    this.context.fillStyle = colour;
    this.context.fillRect(x, y, this.snap(right) - x, this.snap(bottom) - y);
  }

  paint(path, { fill, stroke, width = 1, rule = "nonzero" }) {
    Object.assign(this.context, { fillStyle: fill, strokeStyle: stroke, lineWidth: width, lineJoin: "round" });
    if (fill) this.context.fill(path, rule);
    if (stroke) this.context.stroke(path);
  }

  marks(places, look) {
    // One small path each is quicker than a long one that overlaps itself.
    for (const [x, y] of places) {
      const path = new Path2D();
      SHAPES[look.shape](path, x, y, look.radius);
      this.paint(path, look);
    }
  }

  measure(words, { size = 12, bold } = {}) {
    this.context.font = `${bold ? 700 : 400} ${size}px ${this.font}`;
    return this.context.measureText(words).width;
  }

  text(words, x, y, { align = "center", base = "middle", size = 12, bold, upright, room } = {}) {
    const { context } = this;
    context.save();
    context.font = `${bold ? 700 : 400} ${size}px ${this.font}`;
    Object.assign(context, { fillStyle: this.ink, textAlign: align, textBaseline: base });
    let shown = words.slice(0, 200);
    while (room && shown.length > 2 && context.measureText(shown).width > room) shown = `${shown.slice(0, -2)}…`;
    context.translate(this.snap(x), this.snap(y));
    if (upright) context.rotate(-Math.PI / 2);
    context.fillText(shown, 0, 0);
    context.restore();
  }
}

export function niceTicks([low, high], most) {
  const rough = (high - low) / Math.max(2, most);
  const decade = 10 ** Math.floor(Math.log10(rough));
  const step = decade * [1, 2, 5, 10].find((multiple) => multiple * decade >= rough);
  const first = Math.ceil(low / step);
  const digits = Math.min(12, Math.ceil(Math.log10(largest([low, high]) / step)) + 2);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, at) => {
    const value = (first + at) * step || 0;
    return [value, number(value, Math.max(1, digits))];
  });
}

export class Panel {
  constructor(pen, [left, top, right, bottom], across, up) {
    Object.assign(this, { pen, left, top, right, bottom, across, up });
  }

  x(value) {
    return this.left + ((value - this.across[0]) / (this.across[1] - this.across[0])) * (this.right - this.left);
  }

  y(value) {
    return this.bottom - ((value - this.up[0]) / (this.up[1] - this.up[0])) * (this.bottom - this.top);
  }

  // From 0 to 1 along each axis, or null outside the panel.
  shares(x, y) {
    const shares = [(x - this.left) / (this.right - this.left), (this.bottom - y) / (this.bottom - this.top)];
    return shares.every((share) => share >= 0 && share < 1) ? shares : null;
  }

  band(from, to, colour) {
    this.pen.box(this.x(from), this.top, this.x(to), this.bottom, colour);
  }

  upright(value, { width = 1, dash = Infinity } = {}) {
    const x = this.x(value) - width / 2;
    for (let y = this.top; y < this.bottom; y += 2 * dash) {
      this.pen.box(x, y, x + width, Math.min(this.bottom, y + dash), INK);
    }
  }

  level(value, colour = FAINT, width = 1) {
    const y = this.y(value) - width / 2;
    this.pen.box(this.left, y, this.right, y + width, colour);
  }

  // Ticks are [value, label, isBold]. Where labels would touch, bold ones stay, and then the two ends.
  below(ticks, title = "") {
    const middle = (this.left + this.right) / 2;
    const taken = [];
    const byRank = new Set([...ticks.filter(([, , bold]) => bold), ...ticks.slice(0, 1), ...ticks.slice(-1), ...ticks]);
    for (const [value, label, bold] of byRank) {
      const [x, half] = [this.x(value), this.pen.measure(label, { bold }) / 2];
      if (taken.some(([other, otherHalf]) => Math.abs(x - other) < half + otherHalf + LABEL_GAP)) continue;
      taken.push([x, half]);
      this.pen.text(label, x, this.bottom + 10, { bold });
    }
    const room = 2 * Math.min(middle, this.pen.width - middle);
    this.pen.text(title, middle, this.bottom + 26, { size: 13, room });
  }

  beside(ticks, title = "") {
    for (const [value, label] of ticks) this.pen.text(label, this.left - 4, this.y(value), { align: "right" });
    const room = this.bottom - this.top + 16;
    this.pen.text(title, 8, (this.top + this.bottom) / 2, { size: 13, upright: true, room });
  }
}
