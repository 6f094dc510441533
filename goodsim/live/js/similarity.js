// One row's similarity to every other: K(row, x), whose class means make the row's margin. The other
// order has no such meaning, and under K_A it can make a point most like the other class.

import { markScale, plane, ring, ringLook, rowProbe } from "./decision.js";
import { colourBar, entryOf, likeness } from "./matrix.js";
import { CLASS_SYMBOLS, FIGURE_TEXT, MIDPOINT } from "./palette.js";
import { number } from "./text.js";

// xᵀA x′, scaled, from x at this row to every x′.
function formsWith(row, rows, frame) {
  const { size, largestSimilarity } = frame.matrix;
  const entry = entryOf(frame);
  const weights = new Float64Array(size);
  for (let down = 0; down < size; down++) {
    for (let across = 0; across < size; across++) weights[across] += rows[row * size + down] * entry(down, across);
  }
  const form = (other) => weights.reduce((sum, weight, at) => sum + weight * rows[other * size + at], 0);
  return Array.from({ length: rows.length / size }, (_, other) => form(other) / largestSimilarity);
}

// One row of a similarity. Python sends it whole; or as factors, K = U Wᵀ; or as the rows that the
// frame's matrix is applied to. Null until it has come.
export function similaritiesTo(row, method, scene, frame, rivals) {
  const sent = rivals?.similarities.find(({ name }) => name === method);
  if (!sent) return null;
  const { K, U, W, unit, rows } = sent;
  if (rows) return formsWith(row, rows, frame);
  if (K) return Array.from(scene.ys, (_, other) => unit * K[row * scene.ys.length + other]);
  const rank = U.length / scene.ys.length;
  return Array.from(scene.ys, (_, other) => {
    let sum = 0;
    for (let at = 0; at < rank; at++) sum += U[row * rank + at] * W[other * rank + at];
    return sum;
  });
}

export function similarityReading(row, values, scene) {
  const [own, other] = [true, false].map((isOwn) => {
    const part = values.filter((_, at) => (scene.sides[at] === scene.sides[row]) === isOwn);
    return number(part.reduce((sum, value) => sum + value, 0) / part.length, 2);
  });
  const others = scene.against ? "the other points" : "the other class";
  return `Row ${scene.numbers[row]}'s mean similarity is ${own} to “${scene.classes[scene.sides[row]]}”, and ${other} to ${others}.`;
}

// A file has no strip around it to say which row this is about.
export function similarityHeading(row, method, scene) {
  const name = `row ${scene.numbers[row]}`;
  return {
    title: `How similar ${name} is to each point, under ${method}`,
    keys: [
      ...scene.classes.map((label, side) => [label, { shape: CLASS_SYMBOLS[side], radius: 2.8, fill: MIDPOINT }]),
      [`${name} (${scene.classes[scene.sides[row]]})`, ringLook(FIGURE_TEXT)],
    ],
  };
}

// Without `values`, which have yet to come, the points are grey.
export function drawSimilarity(pen, scene, frame, row, values, zoom) {
  const [low, high] = values ? [Math.min(...values), Math.max(...values)] : [0, 0];
  const labels = ["unlike", "alike"];
  const ends = pen.isSmall || !values ? [] : [number(low, 2), number(high, 2)];
  // On the screen the axes must hold still while the labels change.
  const right = pen.isOnScreen ? 52 : Math.max(52, ...ends.map((label) => 16 + pen.measure(label)));
  const { panel, places } = plane(pen, scene, frame, { zoom, right });
  const radius = 3 * markScale(pen);
  panel.outline();
  places.forEach((place, at) => {
    const fill = likeness(high > low ? (values[at] - low) / (high - low) : 0.5);
    pen.marks([place], { shape: CLASS_SYMBOLS[scene.sides[at]], radius, fill });
  });
  ring(pen, places[row]);
  if (values) colourBar(pen, panel.right + 5, panel.top, panel.bottom, likeness, labels);
  ends.forEach((end, at) => pen.text(end, panel.right + 16, at ? panel.top + 19 : panel.bottom - 19, { align: "left", size: 11 }));
  return { places, probe: rowProbe(places, scene, (at) => (values ? `similarity ${number(values[at])}` : "")) };
}
