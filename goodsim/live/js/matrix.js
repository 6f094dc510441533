// The learned matrix, with its factors and singular values; or, without one, the similarities.

import { FAINT, blend, channels, opacityOf, tint } from "./colour.js";
import { INK, MIDPOINT, NEGATIVE, POSITIVE } from "./palette.js";
import { Panel, largest } from "./panel.js";
import { number } from "./text.js";

const [FACTOR_ROOM, MOST_CELLS] = [40, 150];
const [LONGEST_ROW_NAME, ROW_NAME] = [84, { size: 11, align: "right" }];

// Clear at zero. A few entries dwarf the rest, so the colour rises as a cube root.
function heat(panel, size, entries, reach) {
  // Where entries outnumber pixels, each cell shows its largest, or a lone row could vanish.
  const step = Math.ceil(size / MOST_CELLS);
  const count = Math.ceil(size / step);
  const cells = new Float64Array(count * count);
  entries.forEach((value, at) => {
    const cell = Math.floor(at / size / step) * count + Math.floor((at % size) / step);
    if (Math.abs(value) > Math.abs(cells[cell])) cells[cell] = value;
  });
  const image = new ImageData(count, count);
  const [negative, positive] = [channels(NEGATIVE), channels(POSITIVE)];
  cells.forEach((value, at) => {
    image.data.set(value > 0 ? positive : negative, 4 * at);
    image.data[4 * at + 3] = 255 * Math.cbrt(Math.abs(value) / (reach || 1));
  });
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

// From the least similar, at 0, to the most.
export function likeness(share) {
  return blend(MIDPOINT, share > 0.5 ? POSITIVE : NEGATIVE, Math.abs(2 * share - 1));
}

function cellIndex(share, count) {
  return Math.min(count - 1, Math.floor(share * count));
}

export function matrixTitle({ title, name, norm }, gamma) {
  return title ?? `The learned matrix ${name}: ‖${name}‖ = ${number(gamma * norm)}`;
}

export function drawSortedSimilarities(pen, { entries, matrix: { classes } }) {
  const size = Math.sqrt(entries.length);
  const [low, high] = [Math.min, Math.max].map((pick) => entries.reduce((best, value) => pick(best, value)));
  const image = new ImageData(size, size);
  entries.forEach((value, at) => image.data.set([...channels(likeness(high > low ? (value - low) / (high - low) : 0.5)), 255], 4 * at));
  const left = 30 + Math.min(90, Math.max(...classes.map(([name]) => pen.measure(name))));
  const cells = new Panel(pen, [left, 6, pen.width - 64, pen.height - 35], [0, size], [size, 0]);
  pen.image(cells.left, cells.top, cells.right, cells.bottom, image);
  let [start, lastLabel] = [0, -Infinity];
  const owners = classes.flatMap(([name, count]) => {
    const y = cells.y(start + count / 2);
    if (start) cells.upright(start);
    if (start) cells.level(start, INK);
    if (y - lastLabel > 15) pen.text(name, left - 4, (lastLabel = y), { align: "right", room: 90 });
    const room = cells.x(count) - left - 2;
    if (room > 8) pen.text(name, cells.x(start + count / 2), cells.bottom + 10, { room });
    start += count;
    return Array(count).fill(name);
  });
  cells.below([], "class of x′");
  cells.beside([], "class of x");
  colourBar(pen, cells.right + 5, cells.top, cells.bottom, likeness, [number(low, 2), number(high, 2)]);
  return (x, y) => {
    const shares = cells.shares(x, y);
    if (!shares) return null;
    const [down, across] = [cellIndex(1 - shares[1], size), cellIndex(shares[0], size)];
    return `${owners[down]} to ${owners[across]}: ${number(entries[down * size + across])}`;
  };
}

// v beside the matrix and μ above it, with ticks at the exact ones if they are given. Gives what is
// under the pointer there.
function drawFactors(cells, { v, mu }, exact) {
  const { pen, left, top, right, bottom } = cells;
  const column = new Panel(pen, [left - FACTOR_ROOM, top, left - 4, bottom], [-1, 1], cells.up);
  const row = new Panel(pen, [left, 2, right, top - 4], cells.across, [-1, 1]);
  const [vReach, muReach] = ["v", "mu"].map((name) => largest([...{ v, mu }[name], ...(exact?.[name] ?? [])]) || 1);
  for (let at = 0; at < v.length; at++) {
    const [from, to] = [at + 0.55, at + 1.45];
    pen.box(column.x(0), column.y(from), column.x(v[at] / vReach), column.y(to), v[at] > 0 ? POSITIVE : NEGATIVE);
    pen.box(row.x(from), row.y(0), row.x(to), row.y(mu[at] / muReach), mu[at] > 0 ? POSITIVE : NEGATIVE);
    if (!exact) continue;
    const [x, y] = [column.x(exact.v[at] / vReach), row.y(exact.mu[at] / muReach)];
    pen.box(x - 0.7, column.y(from), x + 0.7, column.y(to), pen.ink);
    pen.box(row.x(from), y - 0.7, row.x(to), y + 0.7, pen.ink);
  }
  row.level(0);
  pen.box(column.x(0), top, column.x(0) + 1, bottom, FAINT);
  if (!pen.isSmall) pen.text("column", left - 26, top - 25);
  pen.text(pen.isSmall ? "v" : "factor v", left - (pen.isSmall ? 22 : 26), top - 11);
  pen.text(pen.isSmall ? "μ" : "row factor μ", right + 5, top / 2 - 1, { align: "left" });
  return (x, y) => {
    const [inColumn, inRow] = [column, row].map((panel) => panel.shares(x, y));
    if (!inColumn && !inRow) return null;
    const at = cellIndex(inColumn ? 1 - inColumn[1] : inRow[0], v.length);
    return inColumn ? `v[${at + 1}] = ${number(v[at])}` : `μ[${at + 1}] = ${number(mu[at])}`;
  };
}

// A frame's matrix, in units of γ. It comes as its entries, or as left rightᵀ and perhaps a diagonal.
export function entryOf({ entries, left, right, diagonal, matrix: { size } }) {
  if (entries) return (row, column) => entries[row * size + column];
  const rank = left.length / size;
  return (row, column) => {
    let sum = row === column && diagonal ? diagonal[row] : 0;
    for (let at = 0; at < rank; at++) sum += left[row * rank + at] * right[column * rank + at];
    return sum;
  };
}

// As many names as fit, those of the largest rows first. Once some rows are blank, the others are bold.
function drawRowNames(cells, right, names, entries) {
  const lengths = names.map((_, row) => largest(entries.subarray(row * names.length, (row + 1) * names.length)));
  const taken = [];
  for (const row of [...names.keys()].sort((first, second) => lengths[second] - lengths[first])) {
    const y = cells.y(row + 1);
    if (taken.some((other) => Math.abs(y - other) < ROW_NAME.size)) continue;
    taken.push(y);
    cells.pen.text(names[row], right, y, { ...ROW_NAME, room: right - 2, bold: lengths[row] > 0 && lengths.includes(0) });
  }
}

export function drawMatrix(pen, { method, rowNames }, frame, gamma, exact) {
  const { v, matrix } = frame;
  const { size } = matrix;
  const entry = entryOf(frame);
  const entries = Float64Array.from({ length: size * size }, (_, at) => gamma * entry(Math.floor(at / size), at % size));
  const reach = largest(entries);
  const nameWidths = rowNames.map((name) => pen.measure(name, { ...ROW_NAME, bold: true }));
  const labelsEnd = rowNames.length ? 4 + Math.min(LONGEST_ROW_NAME, 0.17 * pen.width, Math.max(...nameWidths)) : 36;
  const [top, left] = v ? [pen.isSmall ? 24 : 40, labelsEnd + FACTOR_ROOM] : [8, labelsEnd + 4];
  const bottom = pen.height - (pen.isSmall ? 18 : 35);
  // A small picture has each axis's title in the line of its ticks.
  const label = (panel, ticks, title) =>
    pen.isSmall ? pen.text(title, (panel.left + panel.right) / 2, bottom + 10, { size: 11 }) : panel.below(ticks, title);
  const right = pen.width - Math.max(150, (rowNames.length ? 0.33 : 0.38) * pen.width);
  const ends = [...new Set([1, size])].map((end) => [end, String(end)]);

  const cells = new Panel(pen, [left, top, right, bottom], [0.5, size + 0.5], [size + 0.5, 0.5]);
  heat(cells, size, entries, reach);
  cells.outline();
  const coordinate = rowNames.length ? "column" : matrix.coordinate;
  label(cells, ends, pen.isSmall ? `${coordinate}s` : `${coordinate} of x′`);
  if (reach) colourBar(pen, right + 5, top, bottom, heatColour, [number(-reach, 2), "0", number(reach, 2)]);

  if (rowNames.length) drawRowNames(cells, labelsEnd - 2, rowNames, entries);
  else new Panel(pen, [labelsEnd, top, left, bottom], [0, 1], cells.up).beside(ends, pen.isSmall ? "" : `${coordinate} of x`);
  const probeFactors = v ? drawFactors(cells, frame, exact) : () => null;

  const values = matrix.spectrum.map((value) => gamma * value);
  const barsLeft = pen.width - Math.max(76, 0.2 * pen.width);
  const bars = new Panel(pen, [barsLeft, top + (pen.isSmall ? 14 : 34), pen.width - 10, bottom], [0.5, values.length + 0.5], [0, 1]);
  bars.level(0);
  values.forEach((value, at) => pen.box(bars.x(at + 0.6), bars.y(value / (values[0] || 1)), bars.x(at + 1.4), bottom, method.colour));
  label(bars, values.map((_, at) => [at + 1, String(at + 1)]), "singular values");
  if (reach) pen.text(number(values[0]), barsLeft, bars.top - 8, { align: "left" });

  return (x, y) => {
    const [inCells, inBars] = [cells, bars].map((panel) => panel.shares(x, y));
    if (inCells) {
      const [down, across] = [cellIndex(1 - inCells[1], size), cellIndex(inCells[0], size)];
      const [row, column] = [down, across].map((at) => rowNames[at] ?? at + 1);
      return `${matrix.name}[${row}, ${column}] = ${number(entries[down * size + across])}`;
    }
    if (!inBars) return probeFactors(x, y);
    const at = cellIndex(inBars[0], values.length);
    return `singular value ${at + 1}: ${number(values[at])}`;
  };
}
