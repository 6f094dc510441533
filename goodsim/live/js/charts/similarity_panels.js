// How similar the ringed point is to every other: a panel for each method, side by side.
// It is K(row, x), whose class means make the row's margin. K(x, row) has no such meaning, and under K_A it can mislead.

import { element, setChildren } from "../common/dom.js";
import { number } from "../common/format.js";
import { FIGURE_TEXT, MIDPOINT } from "../palette.js";
import { Chart } from "./chart.js";
import { lookOf, markScale, plane, ring, ringLook, rowTooltip } from "./decision.js";
import { colourBar, entryOf, shareOf, similarityColour } from "./matrix.js";

// xᵀA x′, scaled, from x at this row to every x′.
function formsWith(row, rows, frame) {
  const { size, largestSimilarity } = frame.matrix;
  const entry = entryOf(frame);
  const weights = new Float64Array(size);
  for (let down = 0; down < size; down++) {
    for (let across = 0; across < size; across++) weights[across] += rows[row * size + down] * entry(down, across);
  }
  const forms = Array(rows.length / size).fill(0);
  for (let at = 0; at < rows.length; at++) forms[Math.floor(at / size)] += (weights[at % size] * rows[at]) / largestSimilarity;
  return forms;
}

// exp(−distance²), from this row to every other.
function closenessTo(row, mapped, count) {
  const size = mapped.length / count;
  const own = mapped.subarray(row * size, (row + 1) * size);
  const squared = (other) => own.reduce((sum, value, at) => sum + (value - mapped[other * size + at]) ** 2, 0);
  return Array.from({ length: count }, (_, other) => Math.exp(-squared(other)));
}

// One row of a similarity. Python sends it whole; or as factors, K = U Wᵀ; or as the rows that the
// frame's matrix is applied to; or as K_M's mapped rows. Null until it has come.
function similaritiesTo(row, method, scene, frame, rivals) {
  const sent = rivals?.similarities[method];
  if (!sent) return null;
  const { K, U, W, unit = 1, rows, mapped } = sent;
  if (mapped) return closenessTo(row, mapped, scene.ys.length);
  if (rows) return formsWith(row, rows, frame);
  const entry = entryOf({ entries: K, left: U, right: W, matrix: { size: scene.ys.length } });
  return Array.from(scene.ys, (_, other) => unit * entry(row, other));
}

function similarityReading(row, values, scene) {
  const [own, other] = [true, false].map((isOwn) => {
    const part = values.filter((_, at) => (scene.sides[at] === scene.sides[row]) === isOwn);
    return number(part.reduce((sum, value) => sum + value, 0) / part.length, 2);
  });
  const others = scene.against ? "the other points" : "the other class";
  return `Row ${scene.numbers[row]}'s mean similarity is ${own} to “${scene.classes[scene.sides[row]]}”, and ${other} to ${others}.`;
}

// The SVG file's title and legend, which must say which row this is about.
function similarityHeading(row, method, scene) {
  const name = `row ${scene.numbers[row]}`;
  const classes = scene.classes.map((label, side) => [label, { shape: lookOf(scene, side)[1], radius: 2.8, fill: MIDPOINT }]);
  const ringed = [`${name} (${scene.classes[scene.sides[row]]})`, ringLook(FIGURE_TEXT)];
  return { title: `How similar ${name} is to each point, under ${method}`, keys: [...classes, ringed] };
}

// Colour the points by their similarity to a row. Until the `values` come, they are grey.
function drawSimilarity(renderer, chart, scene, frame, row, values, zoom) {
  const [low, high] = values ? [Math.min(...values), Math.max(...values)] : [0, 0];
  const labels = ["unlike", "alike"];
  const ends = renderer.isSmall || !values ? [] : [number(low, 2), number(high, 2)];
  // On the screen the axes must hold still while the labels change.
  const right = renderer.isOnScreen ? 52 : Math.max(52, ...ends.map((label) => 16 + renderer.measure(label)));
  const { panel, places } = plane(renderer, scene, frame, { zoom, right });
  const radius = 3 * markScale(renderer);
  panel.outline();
  const lookAt = (at) => ({ shape: lookOf(scene, scene.sides[at])[1], radius, fill: similarityColour(shareOf(values?.[at], low, high)) });
  renderer.scatter(places.map((place, at) => [[place], lookAt(at)]));
  ring(renderer, places[row]);
  if (values) colourBar(renderer, panel.right + 5, panel.top, panel.bottom, similarityColour, labels);
  ends.forEach((end, at) => renderer.text(end, panel.right + 16, at ? panel.top + 19 : panel.bottom - 19, { align: "left", size: 11 }));
  chart.places = places;
  return rowTooltip(places, scene, (at) => (values ? `similarity ${number(values[at])}` : ""));
}

export class SimilarityPanels {
  // Each method's chart, by its name.
  panels = new Map();

  // `adopt` is given each new chart.
  constructor(store, adopt) {
    Object.assign(this, { store, adopt });
    const title = element("h2", { class: "gs-title" }, "Similarity to the ringed point");
    this.tools = element("div", { class: "gs-tools" });
    this.row = element("div");
    this.root = element("section", { class: "gs-similarities" }, element("header", {}, title, this.tools), this.row);
  }

  panel(method) {
    if (!this.panels.has(method)) {
      this.panels.set(method, new Chart(method, `similarity-${method}`));
      this.adopt(this.panels.get(method));
    }
    return this.panels.get(method);
  }

  // Gives, for each of the first `count` methods, its chart, what paints it, and all that the picture depends on.
  painters(row, count, { scene, frame, rivals, zoom }) {
    const { store } = this;
    const compared = scene.compared.slice(0, count);
    setChildren(this.row, compared, () => compared.map(([method]) => this.panel(method).root));
    // A frame of σ or λ brings no similarities. Those at rest stay, marked as late.
    const isLate = !rivals && store.rivals?.key === store.scene.rivalsKey;
    const source = isLate ? [store.scene, store.scene.frame, store.rivals] : [scene, frame, rivals];
    return compared.map(([method, title]) => {
      const chart = this.panel(method);
      const values = similaritiesTo(row, method, ...source);
      const reading = isLate ? "It will follow when the slider comes to rest." : values && similarityReading(row, values, scene);
      chart.describe(title, scene.layout.isAsking ? "" : (reading ?? "Fitting…"));
      chart.root.classList.toggle("gs-late", isLate);
      chart.heading = similarityHeading(row, method, scene);
      chart.download.disabled = !values || isLate;
      const paint = (renderer) => drawSimilarity(renderer, chart, scene, frame, row, values, zoom);
      // Where the axes are attributes, a panel that a slider leaves alone is not drawn again.
      const isSteady = scene.xs && !scene.isMap && values && !source[2].similarities[method].rows;
      return [chart, paint, isSteady ? [scene.table, scene.classes, source[2].key, row, zoom.factor, zoom.middle] : null];
    });
  }
}
