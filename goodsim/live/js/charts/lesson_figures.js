// A lesson's still figures: plots of lines and marks, tables, and the methods' boundaries side by side.

import { Table, element, typeset } from "../common/dom.js";
import { Chart, drawCharts, nearest } from "./chart.js";
import { decisionKeys, drawBoundary } from "./decision.js";
import { Panel } from "./panel.js";
import { lineKey } from "./renderer.js";

// Each axis has a `label`, `limits` and `ticks`. Each series has `places`, and a `line` or `marks` with `tips`.
function drawPlot(renderer, { x, y, series }) {
  const left = (y.label ? 24 : 6) + Math.max(...y.ticks.map(([, label]) => renderer.measure(label)));
  const panel = new Panel(renderer, [left, 8, renderer.width - 16, renderer.height - 35], x.limits, y.limits);
  for (const [height] of y.ticks) panel.horizontalLine(height);
  panel.yAxis(y.ticks, y.label);
  panel.xAxis(x.ticks, x.label);
  const [marked, allTips] = [[], []];
  for (const { places, line, marks, tips } of series) {
    const drawn = places.map((place) => panel.place(place));
    if (line) renderer.line(drawn, line);
    if (!marks) continue;
    renderer.marks(drawn, marks);
    marked.push(...drawn);
    allTips.push(...tips);
  }
  return (across, down) => allTips[nearest(marked, across, down)];
}

export class LessonFigures {
  painters = [];

  constructor(store) {
    this.store = store;
    this.root = element("div", { class: "gs-lesson-figures" }, element("div"));
  }

  chart({ name, title, reading }, keys, paint) {
    const chart = new Chart(name);
    chart.describe(title, reading);
    chart.setLegend(keys);
    this.painters.push([chart, paint, []]);
    return chart.root;
  }

  build(figure) {
    if (figure.warning) return element("p", { class: "gs-warning" }, ...typeset(figure.warning));
    if (figure.rows) return new Table(figure.name, figure.title).show(figure.head, figure.rows);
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
      this.root.firstChild.replaceChildren(...figures.map((figure) => this.build(figure)));
    }
    drawCharts(this.painters);
  }
}
