// The learned matrix, with its factors and singular values; or, without one, the similarities.

import { FAINT, blend, channels, opacityOf, tint } from "../common/colour.js";
import { number } from "../common/format.js";
import { INK, MIDPOINT, NEGATIVE, POSITIVE } from "../palette.js";
import { Panel, largest } from "./panel.js";

const [FACTOR_ROOM, MOST_CELLS, SHADES] = [40, 150, 64];
const barImages = new Map();
const similarityShades = Array.from({ length: SHADES + 1 }, (_, at) =>
  blend(MIDPOINT, 2 * at > SHADES ? POSITIVE : NEGATIVE, Math.abs((2 * at) / SHADES - 1)));
const [LONGEST_ROW_NAME, ROW_NAME] = [84, { size: 11, align: "right" }];

// Draw the entries, transparent at zero. A few dwarf the rest, so the opacity rises as a cube root.
function drawHeatmap(panel, size, entries, reach) {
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
  panel.renderer.image(panel.left, panel.top, panel.right, panel.bottom, image);
}

// Draw a colour bar. `colour` takes a share of the bar, from its bottom.
export function colourBar(renderer, left, top, bottom, colour, labels) {
  if (!barImages.has(colour)) {
    const shades = Array.from({ length: SHADES }, (_, at) => colour(1 - (at + 0.5) / SHADES));
    barImages.set(colour, new ImageData(Uint8ClampedArray.from(shades.flatMap((it) => [...channels(it), 255 * opacityOf(it)])), 1));
  }
  renderer.image(left, top, left + 8, bottom, barImages.get(colour));
  labels.forEach((label, at) => {
    const y = bottom - 5 - (at * (bottom - top - 10)) / (labels.length - 1);
    renderer.text(label, left + 11, y, { align: "left", size: 11 });
  });
}

function heatColour(share) {
  return tint(share > 0.5 ? POSITIVE : NEGATIVE, Math.cbrt(Math.min(1, Math.abs(2 * share - 1))));
}

// The colour of a similarity, from 0 for the least to 1 for the most.
export function similarityColour(share) {
  return similarityShades[Math.round(SHADES * share)];
}

export function shareOf(value, low, high) {
  return high > low ? (value - low) / (high - low) : 0.5;
}

function drawSortedSimilarities(renderer, { entries, matrix: { classes } }) {
  const size = Math.sqrt(entries.length);
  const [low, high] = [Math.min, Math.max].map((pick) => entries.reduce((best, value) => pick(best, value)));
  const image = new ImageData(size, size);
  entries.forEach((value, at) => image.data.set([...channels(similarityColour(shareOf(value, low, high))), 255], 4 * at));
  const left = 30 + Math.min(90, Math.max(...classes.map(([name]) => renderer.measure(name))));
  const cells = new Panel(renderer, [left, 6, renderer.width - 64, renderer.height - 35], [0, size], [size, 0]);
  renderer.image(cells.left, cells.top, cells.right, cells.bottom, image);
  let [start, lastLabel] = [0, -Infinity];
  const owners = classes.flatMap(([name, count]) => {
    const y = cells.y(start + count / 2);
    if (start) cells.verticalLine(start);
    if (start) cells.horizontalLine(start, INK);
    if (y - lastLabel > 15) renderer.text(name, left - 4, (lastLabel = y), { align: "right", room: 90 });
    const room = cells.x(count) - left - 2;
    if (room > 8) renderer.text(name, cells.x(start + count / 2), cells.bottom + 10, { room });
    start += count;
    return Array(count).fill(name);
  });
  cells.xAxis([], "class of x′");
  cells.yAxis([], "class of x");
  colourBar(renderer, cells.right + 5, cells.top, cells.bottom, similarityColour, [number(low, 2), number(high, 2)]);
  return (x, y) => {
    const [down, across] = cells.cellAt(x, y, size) ?? [];
    return down >= 0 ? `${owners[down]} to ${owners[across]}: ${number(entries[down * size + across])}` : null;
  };
}

// Draw v beside the matrix and μ above it, with ticks at the `exact` ones if given. Returns their tooltip function.
function drawFactors(cells, { v, mu }, exact) {
  const { renderer, left, top, right, bottom } = cells;
  const column = new Panel(renderer, [left - FACTOR_ROOM, top, left - 4, bottom], [-1, 1], cells.up);
  const row = new Panel(renderer, [left, 2, right, top - 4], cells.across, [-1, 1]);
  const [vReach, muReach] = ["v", "mu"].map((name) => largest([...{ v, mu }[name], ...(exact?.[name] ?? [])]) || 1);
  for (let at = 0; at < v.length; at++) {
    const [from, to] = [at + 0.55, at + 1.45];
    renderer.box(column.x(0), column.y(from), column.x(v[at] / vReach), column.y(to), v[at] > 0 ? POSITIVE : NEGATIVE);
    renderer.box(row.x(from), row.y(0), row.x(to), row.y(mu[at] / muReach), mu[at] > 0 ? POSITIVE : NEGATIVE);
    if (!exact) continue;
    const [x, y] = [column.x(exact.v[at] / vReach), row.y(exact.mu[at] / muReach)];
    renderer.box(x - 0.7, column.y(from), x + 0.7, column.y(to), renderer.ink);
    renderer.box(row.x(from), y - 0.7, row.x(to), y + 0.7, renderer.ink);
  }
  row.horizontalLine(0);
  renderer.box(column.x(0), top, column.x(0) + 1, bottom, FAINT);
  if (!renderer.isSmall) renderer.text("column", left - 26, top - 25);
  renderer.text(renderer.isSmall ? "v" : "factor v", left - (renderer.isSmall ? 22 : 26), top - 11);
  renderer.text(renderer.isSmall ? "μ" : "row factor μ", right + 5, top / 2 - 1, { align: "left" });
  return (x, y) => {
    const [down, across] = [column.cellAt(x, y, v.length)?.[0], row.cellAt(x, y, v.length)?.[1]];
    if (down >= 0) return `v[${down + 1}] = ${number(v[down])}`;
    return across >= 0 ? `μ[${across + 1}] = ${number(mu[across])}` : null;
  };
}

// Make a function that gives a matrix's entries. It comes whole, or as left rightᵀ plus a diagonal. A frame's is in units of γ.
export function entryOf({ entries, left, right, diagonal, matrix: { size } }) {
  if (entries) return (row, column) => entries[row * size + column];
  const rank = left.length / size;
  return (row, column) => {
    let sum = row === column && diagonal ? diagonal[row] : 0;
    for (let at = 0; at < rank; at++) sum += left[row * rank + at] * right[column * rank + at];
    return sum;
  };
}

// Draw as many names as fit, those of the largest rows first. Once some rows are zero, the others are bold.
function drawRowNames(cells, right, names, entries) {
  const lengths = names.map((_, row) => largest(entries.subarray(row * names.length, (row + 1) * names.length)));
  const taken = [];
  for (const row of [...names.keys()].sort((first, second) => lengths[second] - lengths[first])) {
    const y = cells.y(row + 1);
    if (taken.some((other) => Math.abs(y - other) < ROW_NAME.size)) continue;
    taken.push(y);
    cells.renderer.text(names[row], right, y, { ...ROW_NAME, room: right - 2, bold: lengths[row] > 0 && lengths.includes(0) });
  }
}

export function drawMatrix(renderer, { method, rowNames }, frame, gamma, exact) {
  const { v, matrix } = frame;
  if (matrix.classes) return drawSortedSimilarities(renderer, frame);
  const { size } = matrix;
  const entry = entryOf(frame);
  const entries = Float64Array.from({ length: size * size }, (_, at) => gamma * entry(Math.floor(at / size), at % size));
  const reach = largest(entries);
  const nameWidths = rowNames.map((name) => renderer.measure(name, { ...ROW_NAME, bold: true }));
  const labelsEnd = rowNames.length ? 4 + Math.min(LONGEST_ROW_NAME, 0.17 * renderer.width, Math.max(...nameWidths)) : 36;
  const [top, left] = v ? [renderer.isSmall ? 24 : 40, labelsEnd + FACTOR_ROOM] : [8, labelsEnd + 4];
  const bottom = renderer.height - (renderer.isSmall ? 18 : 35);
  // A small picture has each axis's title in the line of its ticks.
  const label = (panel, ticks, title) =>
    renderer.isSmall ? renderer.text(title, (panel.left + panel.right) / 2, bottom + 10, { size: 11 }) : panel.xAxis(ticks, title);
  const right = renderer.width - Math.max(150, (rowNames.length ? 0.33 : 0.38) * renderer.width);
  const ends = [...new Set([1, size])].map((end) => [end, String(end)]);

  const cells = new Panel(renderer, [left, top, right, bottom], [0.5, size + 0.5], [size + 0.5, 0.5]);
  drawHeatmap(cells, size, entries, reach);
  cells.outline();
  const coordinate = rowNames.length ? "column" : matrix.coordinate;
  label(cells, ends, renderer.isSmall ? `${coordinate}s` : `${coordinate} of x′`);
  if (reach) colourBar(renderer, right + 5, top, bottom, heatColour, [number(-reach, 2), "0", number(reach, 2)]);

  if (rowNames.length) drawRowNames(cells, labelsEnd - 2, rowNames, entries);
  else new Panel(renderer, [labelsEnd, top, left, bottom], [0, 1], cells.up).yAxis(ends, renderer.isSmall ? "" : `${coordinate} of x`);
  const factorTooltip = v ? drawFactors(cells, frame, exact) : () => null;

  const values = matrix.spectrum.map((value) => gamma * value);
  const [barsLeft, barsTop] = [renderer.width - Math.max(76, 0.2 * renderer.width), top + (renderer.isSmall ? 14 : 34)];
  const bars = new Panel(renderer, [barsLeft, barsTop, renderer.width - 10, bottom], [0.5, values.length + 0.5], [0, 1]);
  bars.horizontalLine(0);
  values.forEach((value, at) => renderer.box(bars.x(at + 0.6), bars.y(value / (values[0] || 1)), bars.x(at + 1.4), bottom, method.colour));
  label(bars, values.map((_, at) => [at + 1, String(at + 1)]), "singular values");
  if (reach) renderer.text(number(values[0]), barsLeft, bars.top - 8, { align: "left" });

  return (x, y) => {
    const [cell, bar] = [cells.cellAt(x, y, size), bars.cellAt(x, y, values.length)?.[1]];
    const names = cell?.map((at) => rowNames[at] ?? at + 1).join(", ");
    if (cell) return `${matrix.name}[${names}] = ${number(entries[cell[0] * size + cell[1]])}`;
    return bar >= 0 ? `singular value ${bar + 1}: ${number(values[bar])}` : factorTooltip(x, y);
  };
}
