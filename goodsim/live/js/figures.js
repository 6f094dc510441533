// A lesson's still figures: plots of lines and marks, tables, and the methods' boundaries side by side.

import { Chart, drawCharts, nearest, watchLooks } from "./chart.js";
import { decisionKeys, drawRegions, drawRows, plane, rowProbe, scoreDetail } from "./decision.js";
import { Panel } from "./panel.js";
import { withArrays } from "./store.js";
import { element, scrollingTable, tableRows, typeset } from "./text.js";

// Each axis has a `label`, `limits` and `ticks`. Each series has `places`, and a `line` or `marks` with `tips`.
function drawPlot(pen, { x, y, series }) {
  const left = (y.label ? 24 : 6) + Math.max(...y.ticks.map(([, label]) => pen.measure(label)));
  const panel = new Panel(pen, [left, 8, pen.width - 16, pen.height - 35], x.limits, y.limits);
  for (const [height] of y.ticks) panel.level(height);
  panel.beside(y.ticks, y.label);
  panel.below(x.ticks, x.label);
  const [marked, allTips] = [[], []];
  for (const { places, line, marks, tips } of series) {
    const drawn = places.map(([across, up]) => [panel.x(across), panel.y(up)]);
    if (line) {
      const path = pen.path();
      drawn.forEach((place, at) => path[at ? "lineTo" : "moveTo"](...place));
      pen.paint(path, line);
    }
    if (!marks) continue;
    pen.marks(drawn, marks);
    marked.push(...drawn);
    allTips.push(...tips);
  }
  return (across, down) => allTips[nearest(marked, across, down)];
}

function drawBoundary(pen, scene, frame) {
  const { panel, places } = plane(pen, scene, frame);
  drawRegions(panel, scene, frame);
  drawRows(pen, places, scene, frame);
  return rowProbe(places, scene, scoreDetail(frame));
}

export class Figures {
  painters = [];

  constructor(store) {
    this.store = store;
    this.shelf = element("div");
    this.root = element("div", { class: "gs-stills" }, this.shelf);
    this.watch = watchLooks(this.root, () => store.changed());
  }

  chart({ name, title, reading }, keys, paint) {
    const chart = new Chart(name);
    chart.describe(title, reading);
    chart.explain(keys);
    this.watch(chart);
    this.painters.push([chart, paint, []]);
    return chart.root;
  }

  build(figure, blobs) {
    if (figure.warning) return element("p", { class: "gs-warning" }, ...typeset(figure.warning));
    if (figure.rows) {
      const parts = [element("thead", {}, ...tableRows([figure.head], "th")), element("tbody", {}, ...tableRows(figure.rows, "td"))];
      return scrollingTable(figure.name, figure.title, ...parts);
    }
    if (figure.scene) {
      const [scene, frame] = [figure.scene, figure.frame].map((part) => withArrays(part, blobs));
      return this.chart(figure, decisionKeys(scene, frame), (pen) => drawBoundary(pen, scene, frame));
    }
    const named = figure.series.filter(({ name }) => name);
    const keys = named.map(({ name, line, marks }) => [name, marks ?? { ...line, shape: "dash", radius: 5 }]);
    return this.chart(figure, keys, (pen) => drawPlot(pen, figure));
  }

  draw() {
    const { figures } = this.store;
    if (this.built !== figures) {
      [this.built, this.painters] = [figures, []];
      this.shelf.replaceChildren(...figures.items.map((figure) => this.build(figure, figures.blobs)));
    }
    drawCharts(this.painters);
  }
}
