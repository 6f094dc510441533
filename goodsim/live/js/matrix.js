// The learned matrix, with its factors and singular values.

import { FAINT, channels, opacityOf, tint } from "./colour.js";
import { METHOD_COLOURS, NEGATIVE, POSITIVE } from "./palette.js";
import { Panel, largest } from "./panel.js";
import { number } from "./text.js";

// Clear at zero. A few entries dwarf the rest, so the colour rises as a cube root.
function heat(panel, size, entry, reach) {
  const image = new ImageData(size, size);
  const [negative, positive] = [channels(NEGATIVE), channels(POSITIVE)];
  for (let at = 0; at < size * size; at++) {
    const value = entry(Math.floor(at / size), at % size) / (reach || 1);
    image.data.set(value > 0 ? positive : negative, 4 * at);
    image.data[4 * at + 3] = 255 * Math.cbrt(Math.abs(value));
  }
  panel.pen.image(panel.left, panel.top, panel.right, panel.bottom, image);
}

// `colour` takes a share of the bar, from its bottom.
export function colourBar(pen, left, top, bottom, colour, labels) {
  const steps = Math.max(1, Math.round((bottom - top) / 2));
  const image = new ImageData(1, steps);
  for (let at = 0; at < steps; at++) {
    const shade = colour(1 - (at + 0.5) / steps);
    image.data.set([...channels(shade), 255 * opacityOf(shade)], 4 * at);
  }
  pen.image(left, top, left + 8, bottom, image);
  labels.forEach((label, at) => {
    const y = bottom - 5 - (at * (bottom - top - 10)) / (labels.length - 1);
    pen.text(label, left + 11, y, { align: "left", size: 11 });
  });
}

function heatColour(share) {
  return tint(share > 0.5 ? POSITIVE : NEGATIVE, Math.cbrt(Math.min(1, Math.abs(2 * share - 1))));
}

export function drawMatrix(pen, { mu }, frame, gamma) {
  const { v } = frame;
  const size = mu.length;
  const squared = mu.reduce((sum, value) => sum + value * value, 0) || 1;
  // cvxpy's A need not be an outer product, so it comes whole.
  const entry = (row, column) => (frame.A ? frame.A[row * size + column] : (gamma * v[row] * mu[column]) / squared);
  const reach = frame.A ? largest(frame.A) : (gamma * largest(v) * largest(mu)) / squared;
  const [top, bottom, left, right] = [40, pen.height - 35, 76, pen.width - Math.max(150, 0.38 * pen.width)];
  const ends = [...new Set([1, size])].map((end) => [end, String(end)]);

  const cells = new Panel(pen, [left, top, right, bottom], [0.5, size + 0.5], [size + 0.5, 0.5]);
  heat(cells, size, entry, reach);
  const frameLine = pen.path();
  frameLine.rect(left, top, right - left, bottom - top);
  pen.paint(frameLine, { stroke: FAINT });
  cells.below(ends, "component of x′");
  colourBar(pen, right + 5, top, bottom, heatColour, [number(-reach, 2), "0", number(reach, 2)]);

  const column = new Panel(pen, [36, top, left - 4, bottom], [-1, 1], cells.up);
  const row = new Panel(pen, [left, 2, right, top - 4], cells.across, [-1, 1]);
  column.beside(ends, "component of x");
  const [vReach, muReach] = [largest(v) || 1, largest(mu) || 1];
  for (let at = 0; at < size; at++) {
    const [from, to] = [at + 0.55, at + 1.45];
    pen.box(column.x(0), column.y(from), column.x(v[at] / vReach), column.y(to), v[at] > 0 ? POSITIVE : NEGATIVE);
    pen.box(row.x(from), row.y(0), row.x(to), row.y(mu[at] / muReach), mu[at] > 0 ? POSITIVE : NEGATIVE);
  }
  row.level(0);
  pen.box(column.x(0), top, column.x(0) + 1, bottom, FAINT);
  pen.text("column", 50, 15);
  pen.text("factor v", 50, 29);
  pen.text("row factor μ", right + 5, 19, { align: "left" });

  const values = frame.spectrum.map((value) => gamma * value);
  const barsLeft = pen.width - Math.max(76, 0.2 * pen.width);
  const bars = new Panel(pen, [barsLeft, top + 34, pen.width - 10, bottom], [0.5, values.length + 0.5], [0, 1]);
  bars.level(0);
  values.forEach((value, at) => pen.box(bars.x(at + 0.6), bars.y(value / (values[0] || 1)), bars.x(at + 1.4), bottom, METHOD_COLOURS.K_A));
  bars.below(values.map((_, at) => [at + 1, String(at + 1)]), "singular values");
  pen.text(number(values[0]), barsLeft, bars.top - 8, { align: "left" });

  return (x, y) => {
    const index = (share, count = size) => Math.min(count - 1, Math.floor(share * count));
    const [inCells, inColumn, inRow, inBars] = [cells, column, row, bars].map((panel) => panel.shares(x, y));
    if (inCells) {
      const [down, across] = [index(1 - inCells[1]), index(inCells[0])];
      return `A[${down + 1}, ${across + 1}] = ${number(entry(down, across))}`;
    }
    if (inColumn) return `v[${index(1 - inColumn[1]) + 1}] = ${number(v[index(1 - inColumn[1])])}`;
    if (inRow) return `μ[${index(inRow[0]) + 1}] = ${number(mu[index(inRow[0])])}`;
    const at = inBars && index(inBars[0], values.length);
    return inBars && `singular value ${at + 1}: ${number(values[at])}`;
  };
}
