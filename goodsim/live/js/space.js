// Space before and after a map: the choice of map, and the glide from one to the other.

import { ROW_STEPS } from "./board.js";
import { Chart, drawCharts, nearest, watchLooks } from "./chart.js";
import { drawGlide, glideKeys } from "./glide.js";
import { STILL } from "./player.js";
import { button, element, fill, write } from "./text.js";
import { Zoom } from "./zoom.js";

const [GLIDE_MS, GLIDE_STOPS] = [2200, 40];
const TERMS =
  "A point's target neighbours are the nearest of its own class, before the map. An impostor is a point of another class that is " +
  "nearer than one of them. Click a point to see its own.";

export class SpaceView {
  // 0 before the map, and 1 after it.
  share = 0;
  // While it plays: { from, to, start }.
  glide = null;

  constructor(store, release) {
    this.store = store;
    this.chart = new Chart("space");
    this.zoom = new Zoom(this.chart, () => store.changed());
    this.chart.tools.append(this.zoom.root);
    const choose = () => {
      store.move("map", this.menu.value);
      release();
    };
    this.menu = element("select", { onchange: choose });
    this.chooser = element("label", { class: "gs-shape" }, "Space before and after ", this.menu);
    this.slider = element("input", { type: "range", min: 0, max: GLIDE_STOPS, "aria-label": "From before the map to after it" });
    this.slider.addEventListener("input", () => this.jump(this.slider.valueAsNumber / GLIDE_STOPS));
    this.play = button("", () => (this.glide ? this.jump(this.share) : this.start()), { class: "gs-button gs-play" });
    this.player = element(
      "div",
      { class: "gs-replay", "data-knob": "glide" },
      element("span", { class: "gs-player" }, this.play),
      "before",
      element("div", { class: "gs-track" }, this.slider),
      "after",
    );
    this.note = element("p", { class: "gs-reading", role: "status" });
    this.chart.reading.before(this.player);
    this.root = element("div", { class: "gs-space" }, this.chooser, this.chart.root, this.note);
    watchLooks(this.root, () => store.changed())(this.chart);
    this.listen(this.chart.canvas);
  }

  listen(canvas) {
    const pick = (row) => {
      this.row = row ?? this.row;
      this.store.changed();
    };
    canvas.tabIndex = 0;
    canvas.addEventListener("click", (event) => this.zoom.hasDragged || pick(nearest(this.chart.places, ...this.chart.place(event))));
    canvas.addEventListener("keydown", (event) => {
      if (event.shiftKey || !(event.key in ROW_STEPS)) return;
      event.preventDefault();
      const count = this.store.space.sides.length;
      pick((this.row + ROW_STEPS[event.key] + count) % count);
    });
  }

  jump(share) {
    [this.share, this.glide] = [share, null];
    this.store.changed();
  }

  // To the far end, or back from it.
  start() {
    const to = this.share === 1 ? 0 : 1;
    if (STILL.matches) return this.jump(to);
    this.glide = { from: this.share, to, start: performance.now() };
    this.store.changed();
  }

  advance() {
    const { from, to, start } = this.glide;
    const time = Math.min(1, (performance.now() - start) / GLIDE_MS);
    this.share = from + ((to - from) * (1 - Math.cos(Math.PI * time))) / 2;
    if (time < 1 && this.root.isConnected) this.store.changed();
    else this.jump(to);
  }

  // Another map starts from the attributes. In a lesson it plays as soon as it may be seen.
  enter({ table, isAsking, example, options }) {
    const subject = JSON.stringify([table, isAsking]);
    if (subject === this.subject) return;
    const isFirstSight = this.subject === undefined && options.length && !this.wasEmpty;
    // Maps are best compared at one point.
    if (table[0] !== this.split) [this.split, this.row] = [table[0], example];
    [this.subject, this.share, this.glide] = [subject, 0, null];
    this.zoom.reset();
    if (!isAsking && !isFirstSight) this.start();
  }

  draw() {
    const { space, held } = this.store;
    const wanted = held.map ?? space.chosen ?? "";
    this.chooser.hidden = !space.options.length;
    fill(this.menu, [space.options, !space.chosen], () =>
      [...(space.chosen ? [] : [["", "Choose a map…"]]), ...space.options].map(([value, words]) => element("option", { value }, words)),
    );
    this.menu.value = wanted;
    const isBehind = wanted !== (space.chosen ?? "");
    this.root.classList.toggle("gs-behind", isBehind);
    write(this.note, isBehind ? "Learning the map…" : (space.failure ?? (space.ends && !space.isAsking ? TERMS : "")));
    this.chart.root.hidden = !space.ends;
    this.wasEmpty ||= !space.ends;
    if (!space.ends) return;
    this.enter(space);
    if (this.glide) this.advance();
    const { chart, row, share } = this;
    this.player.hidden = this.root.dataset.isAsking = space.isAsking;
    this.zoom.draw(true);
    this.slider.value = Math.round(share * GLIDE_STOPS);
    this.slider.setAttribute("aria-valuetext", ["before", "after"][share] ?? `${Math.round(100 * share)} % of the way`);
    this.play.setAttribute("aria-label", this.glide ? "Pause the map" : "Play the map");
    this.play.classList.toggle("gs-playing", Boolean(this.glide));
    chart.describe(space.title, space.reading);
    chart.explain(glideKeys(space, row, share), space.shortForms);
    const paint = (pen) => {
      const { panel, places } = drawGlide(pen, space, row, share, this.zoom);
      chart.places = places;
      Object.assign(this.zoom, { panel, focus: places[row] });
      return (x, y) => {
        const at = nearest(chart.places, x, y);
        if (at === null) return null;
        const [before, after] = space.ends.map(({ counts }) => counts[at]);
        const impostors = space.isAsking ? "" : `\nimpostors: ${before} before, ${after} after`;
        return `row ${space.numbers[at]}: ${space.classes[space.sides[at]]}${impostors}`;
      };
    };
    drawCharts([[chart, paint]], space.shortForms);
  }
}
