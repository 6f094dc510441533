// A rectangle with two scales, and its axes.

import { FAINT } from "../common/colour.js";
import { number } from "../common/format.js";
import { INK } from "../palette.js";
import { rectangle } from "./renderer.js";

const LABEL_GAP = 3;

export function largest(values) {
  return values.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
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

// The largest square in the middle of a box. Both are [left, top, right, bottom].
export function squareIn([left, top, right, bottom]) {
  const side = Math.min(right - left, bottom - top);
  const [x, y] = [(left + right - side) / 2, (top + bottom - side) / 2];
  return [x, y, x + side, y + side];
}

export class Panel {
  constructor(renderer, [left, top, right, bottom], across, up) {
    Object.assign(this, { renderer, left, top, right, bottom, across, up });
  }

  x(value) {
    return this.left + ((value - this.across[0]) / (this.across[1] - this.across[0])) * (this.right - this.left);
  }

  y(value) {
    return this.bottom - ((value - this.up[0]) / (this.up[1] - this.up[0])) * (this.bottom - this.top);
  }

  place([across, up]) {
    return [this.x(across), this.y(up)];
  }

  // The places of points whose coordinates are listed in turn: x, y, x, y and so on.
  places(coordinates) {
    return Array.from({ length: coordinates.length / 2 }, (_, at) => [this.x(coordinates[2 * at]), this.y(coordinates[2 * at + 1])]);
  }

  // From 0 to 1 along each axis, or null outside the panel.
  shares(x, y) {
    const shares = [(x - this.left) / (this.right - this.left), (this.bottom - y) / (this.bottom - this.top)];
    return shares.every((share) => share >= 0 && share < 1) ? shares : null;
  }

  // The [row, column] under a place in a square grid of this size, from the top left. Null outside the panel.
  cellAt(x, y, size) {
    const shares = this.shares(x, y);
    return shares && [1 - shares[1], shares[0]].map((share) => Math.min(size - 1, Math.floor(share * size)));
  }

  outline() {
    this.renderer.line(rectangle(this.left, this.top, this.right, this.bottom), { stroke: FAINT });
  }

  band(from, to, colour) {
    this.renderer.box(this.x(from), this.top, this.x(to), this.bottom, colour);
  }

  verticalLine(value, { width = 1, dash = Infinity } = {}) {
    const x = this.x(value) - width / 2;
    for (let y = this.top; y < this.bottom; y += 2 * dash) {
      this.renderer.box(x, y, x + width, Math.min(this.bottom, y + dash), INK);
    }
  }

  horizontalLine(value, colour = FAINT, width = 1) {
    const y = this.y(value) - width / 2;
    this.renderer.box(this.left, y, this.right, y + width, colour);
  }

  // Ticks are [value, label, isBold]. Where labels would touch, bold ones stay, and then the two ends.
  xAxis(ticks, title = "") {
    const middle = (this.left + this.right) / 2;
    const taken = [];
    const byRank = new Set([...ticks.filter(([, , bold]) => bold), ...ticks.slice(0, 1), ...ticks.slice(-1), ...ticks]);
    for (const [value, label, bold] of byRank) {
      const [x, half] = [this.x(value), this.renderer.measure(label, { bold }) / 2];
      if (x + half > this.renderer.width + LABEL_GAP) continue;
      if (taken.some(([other, otherHalf]) => Math.abs(x - other) < half + otherHalf + LABEL_GAP)) continue;
      taken.push([x, half]);
      this.renderer.text(label, x, this.bottom + 10, { bold });
    }
    const room = 2 * Math.min(middle, this.renderer.width - middle);
    this.renderer.text(title, middle, this.bottom + 26, { size: 13, room });
  }

  // `titleAt` is how far the title is from the picture's left edge.
  yAxis(ticks, title = "", titleAt = 8) {
    for (const [value, label] of ticks) this.renderer.text(label, this.left - 4, this.y(value), { align: "right" });
    const room = this.bottom - this.top + 16;
    this.renderer.text(title, titleAt, (this.top + this.bottom) / 2, { size: 13, upright: true, room });
  }
}
