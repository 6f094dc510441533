// How similar the ringed point is to every other: a panel for each method, side by side.

import { Chart } from "./chart.js";
import { drawSimilarity, similaritiesTo, similarityHeading, similarityReading } from "./similarity.js";
import { element, fill, write } from "./text.js";

export class Strip {
  // Each method's chart, by its name.
  panels = new Map();

  // `adopt` is given each new chart.
  constructor(store, adopt) {
    Object.assign(this, { store, adopt });
    this.title = element("h2", { class: "gs-title" });
    this.tools = element("div", { class: "gs-tools" });
    this.row = element("div");
    this.root = element("section", { class: "gs-strip" }, element("header", {}, this.title, this.tools), this.row);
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
    write(this.title, "Similarity to the ringed point");
    fill(this.row, compared, () => compared.map(([method]) => this.panel(method).root));
    // A frame of σ or λ brings no similarities. Those at rest stay, marked as late.
    const isLate = !rivals && store.rivals?.key === store.scene.rivalsKey;
    const source = isLate ? [store.scene, store.frameAtRest, store.rivals] : [scene, frame, rivals];
    return compared.map(([method, title]) => {
      const chart = this.panel(method);
      const values = similaritiesTo(row, method, ...source);
      const reading = isLate ? "It will follow when the slider comes to rest." : values && similarityReading(row, values, scene);
      chart.describe(title, scene.layout.isAsking ? "" : (reading ?? "Fitting…"));
      chart.root.classList.toggle("gs-late", isLate);
      chart.heading = similarityHeading(row, method, scene);
      chart.download.disabled = !values || isLate;
      const paint = (pen) => {
        const { places, probe } = drawSimilarity(pen, scene, frame, row, values, zoom);
        chart.places = places;
        return probe;
      };
      // Where the axes are attributes, a panel that a slider leaves alone is not drawn again.
      const isSteady = scene.xs && values && !source[2].similarities.find(({ name }) => name === method).rows;
      return [chart, paint, isSteady ? [scene.table, scene.classes, source[2].key, row, zoom.factor, zoom.middle] : null];
    });
  }
}
