// Space before and after a map: the choice of map, and the transition from one to the other.

import { element, setText } from "../common/dom.js";
import { REDUCED_MOTION, fillMenu, playButton, playerBar, rangeInput, showPlaying } from "../common/inputs.js";
import { Zoom } from "../controls/zoom.js";
import { Chart, drawCharts, nearest } from "./chart.js";
import { drawSpace, spaceKeys } from "./space_plot.js";

const [TRANSITION_MS, STOPS] = [2200, 40];
const TERMS =
  "A point's target neighbours are the nearest of its own class, before the map. An impostor is a point of another class that is " +
  "nearer than one of them. Click a point to see its own.";

export class SpaceView {
  // 0 before the map, and 1 after it.
  share = 0;
  // While it plays: { from, to, start }.
  transition = null;

  constructor(store, submit) {
    this.store = store;
    this.chart = new Chart("space");
    this.zoom = new Zoom(this.chart, () => store.changed());
    this.chart.tools.append(this.zoom.root);
    this.menu = element("select", { onchange: () => submit({ map: this.menu.value }) });
    this.chooser = element("label", { class: "gs-shape" }, "Space before and after ", this.menu);
    this.slider = rangeInput("From before the map to after it", (stop) => this.jump(stop / STOPS), { min: 0, max: STOPS });
    this.play = playButton(() => (this.transition ? this.jump(this.share) : this.start()));
    this.player = playerBar("div", "transition", [this.play], "before", element("div", { class: "gs-track" }, this.slider), "after");
    this.note = element("p", { class: "gs-reading", role: "status" });
    this.chart.reading.before(this.player);
    this.root = element("div", { class: "gs-space" }, this.chooser, this.chart.root, this.note);
    this.chart.listenForPicks((row) => this.pick(row), (by) => this.pick(this.row + by));
  }

  pick(row) {
    const count = this.store.space.sides.length;
    this.row = (row + count) % count;
    this.store.changed();
  }

  jump(share) {
    [this.share, this.transition] = [share, null];
    this.store.changed();
  }

  // Play to the end of the map, or from there back to its start.
  start() {
    const to = this.share === 1 ? 0 : 1;
    if (REDUCED_MOTION.matches) return this.jump(to);
    this.transition = { from: this.share, to, start: performance.now() };
    this.store.changed();
  }

  advance() {
    const { from, to, start } = this.transition;
    const time = Math.min(1, (performance.now() - start) / TRANSITION_MS);
    this.share = from + ((to - from) * (1 - Math.cos(Math.PI * time))) / 2;
    if (time < 1 && this.root.isConnected) this.store.changed();
    else this.jump(to);
  }

  // Start again when the map changes. It plays at once, unless a lesson's question is open or the page has just loaded.
  resetIfNew({ table, isAsking, example, options }) {
    const subject = JSON.stringify([table, isAsking]);
    if (subject === this.subject) return;
    const isFirstSight = this.subject === undefined && options.length && !this.wasEmpty;
    // Maps are best compared at one point.
    if (table[0] !== this.split) [this.split, this.row] = [table[0], example];
    [this.subject, this.share, this.transition] = [subject, 0, null];
    this.zoom.reset();
    if (!isAsking && !isFirstSight) this.start();
  }

  draw() {
    const { space, held } = this.store;
    const wanted = held.map ?? space.chosen ?? "";
    this.chooser.hidden = !space.options.length;
    fillMenu(this.menu, space.chosen ? space.options : [["", "Choose a map…"], ...space.options], wanted);
    const isBehind = wanted !== (space.chosen ?? "");
    this.root.classList.toggle("gs-behind", isBehind);
    setText(this.note, isBehind ? "Learning the map…" : (space.failure ?? (space.ends && !space.isAsking ? TERMS : "")));
    this.chart.root.hidden = !space.ends;
    this.wasEmpty ||= !space.ends;
    if (!space.ends) return;
    this.resetIfNew(space);
    if (this.transition) this.advance();
    const { chart, row, share } = this;
    this.player.hidden = this.root.dataset.isAsking = space.isAsking;
    this.zoom.draw(true);
    this.slider.value = Math.round(share * STOPS);
    this.slider.setAttribute("aria-valuetext", ["before", "after"][share] ?? `${Math.round(100 * share)} % of the way`);
    showPlaying(this.play, Boolean(this.transition), "the map");
    chart.describe(space.title, space.reading);
    chart.setLegend(spaceKeys(space, row, share), space.shortForms);
    const paint = (renderer) => {
      Object.assign(chart, drawSpace(renderer, space, row, share, this.zoom));
      this.zoom.focus = chart.places[row];
      return (x, y) => {
        const at = nearest(chart.places, x, y);
        if (at === null) return null;
        const [before, after] = space.ends.map(({ nImpostors }) => nImpostors[at]);
        const impostors = space.isAsking ? "" : `\nimpostors: ${before} before, ${after} after`;
        return `row ${space.numbers[at]}: ${space.classes[space.sides[at]]}${impostors}`;
      };
    };
    drawCharts([[chart, paint]], space.shortForms);
  }
}
