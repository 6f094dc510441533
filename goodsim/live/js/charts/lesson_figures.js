// A lesson's still figures: plots of lines and marks, tables, pictures, and the methods' boundaries side by side.

import { Table, element, paragraph } from "../common/dom.js";
import { Enlarger } from "../controls/enlarger.js";
import { Chart, drawCharts, tooltipsAt } from "./chart.js";
import { decisionKeys, drawBoundary } from "./decision.js";
import { Panel } from "./panel.js";
import { lineKey } from "./renderer.js";

const LABEL_ROOM = 20;

// Each axis has a `label`, `limits` and `ticks`. Each series has `places`, and a `line` or `marks` with `tips`.
function drawPlot(renderer, { x, y, series }) {
  const left = (y.label ? 24 : 6) + Math.max(...y.ticks.map(([, label]) => renderer.measure(label)));
  const panel = new Panel(renderer, [left, 8, renderer.width - 16, renderer.height - 35], x.limits, y.limits);
  for (const [height] of y.ticks) panel.horizontalLine(height);
  panel.yAxis(y.ticks, y.label);
  panel.xAxis(x.ticks, x.label);
  const tipped = series.flatMap(({ places, line, marks, tips }) => {
    const drawn = places.map((place) => panel.place(place));
    if (line) renderer.line(drawn, line);
    if (marks) renderer.marks(drawn, marks);
    return marks ? drawn.map((place, at) => [place, tips[at]]) : [];
  });
  return tooltipsAt(tipped);
}

// Each picture is [label, shades], with the shades of a square's pixels from 0 to 1. They fill rows.
function drawPictures(renderer, { pictures }) {
  const { width, height } = renderer;
  const sideOf = (across) => Math.min(width / across, height / Math.ceil(pictures.length / across) - LABEL_ROOM);
  const across = pictures.map((_, at) => at + 1).reduce((best, count) => (sideOf(count) > sideOf(best) ? count : best));
  const side = sideOf(across);
  pictures.forEach(([label, shades], at) => {
    const [left, top] = [(width - across * side) / 2 + (at % across) * side, Math.floor(at / across) * (side + LABEL_ROOM)];
    const image = new ImageData(Math.sqrt(shades.length), Math.sqrt(shades.length));
    shades.forEach((shade, pixel) => image.data.set([...Array(3).fill(245 * (1 - shade)), 255], 4 * pixel));
    renderer.image(left + 4, top + 4, left + side - 4, top + side - 4, image);
    renderer.text(label, left + side / 2, top + side + 7, { size: 14, bold: true, room: side });
  });
  return () => null;
}

export class LessonFigures {
  painters = [];

  constructor(store) {
    this.store = store;
    this.root = element("div", { class: "gs-lesson-figures" });
  }

  chart({ name, title, reading }, keys, paint) {
    const chart = new Chart(name);
    chart.describe(title, reading);
    chart.setLegend(keys);
    this.painters.push([chart, paint, []]);
    return chart.root;
  }

  build(figure) {
    if (figure.warning) return paragraph("gs-warning", figure.warning);
    if (figure.rows) return new Table(figure.name, figure.title).show(figure.head, figure.rows);
    if (figure.pictures) return this.chart(figure, [], (renderer) => drawPictures(renderer, figure));
    if (figure.scene) {
      const { scene, frame } = figure;
      return this.chart(figure, decisionKeys(scene, frame), (renderer) => drawBoundary(renderer, scene, frame));
    }
    const named = figure.series.filter(({ name }) => name);
    const keys = named.map(({ name, line, marks }) => [name, marks ?? lineKey(line.stroke)]);
    return this.chart(figure, keys, (renderer) => drawPlot(renderer, figure));
  }

  draw() {
    const { figures } = this.store;
    if (this.built !== figures) {
      [this.built, this.painters] = [figures, []];
      const grid = element("div", {}, ...figures.map((figure) => this.build(figure)));
      this.root.replaceChildren(grid);
      const charts = Object.fromEntries(this.painters.map(([chart]) => [chart.heading.title, chart]));
      this.enlarger = new Enlarger(charts, grid, () => this.draw());
    }
    this.enlarger.show(this.enlarger.views, false);
    drawCharts(this.painters);
  }
}
