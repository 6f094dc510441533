// Adding and erasing points. A point is [across, up, side], on a grid over the panel.

import { FAINT } from "./colour.js";
import { pointLook } from "./decision.js";
import { button, element, fill } from "./text.js";

const ERASER = 2;
const [SPACING, ERASER_RADIUS, SPRAY] = [7, 16, 9];
const HINT = matchMedia("(pointer: coarse)").matches ? "Tap or drag" : "Drag, or use arrows and space";
const ARROWS = { ArrowLeft: [-8, 0], ArrowRight: [8, 0], ArrowUp: [0, -8], ArrowDown: [0, 8] };

export class Sketch {
  tool = null;
  panel = null;
  last = null;
  cursor = null;
  history = [];

  constructor(chart, store, release) {
    Object.assign(this, { chart, store, release });
    this.bar = element("div", { class: "gs-tools gs-brushes" });
    this.toggle = button("Edit points", () => this.choose(this.tool === null ? 0 : null), { class: "gs-button gs-edit" });
    chart.tools.append(this.toggle);
    const { canvas } = chart;
    chart.reading.before(this.bar); // above, it would push the field down as it opens
    canvas.addEventListener("pointerdown", (event) => {
      if (this.tool === null) return;
      canvas.setPointerCapture(event.pointerId);
      this.history.push(this.points);
      this.apply(chart.place(event), 0);
    });
    canvas.addEventListener("pointermove", (event) => this.drag(chart.place(event)));
    for (const type of ["pointerup", "pointercancel"]) canvas.addEventListener(type, () => this.lift());
    canvas.addEventListener("keydown", (event) => this.press(event));
  }

  choose(tool) {
    this.tool = tool;
    // Or a tooltip would appear where a finger last drew, once the editing ends.
    this.chart.hover(null);
    this.store.changed();
  }

  close() {
    [this.tool, this.history] = [null, []];
  }

  replace(points) {
    this.store.move("points", points);
    this.release();
  }

  get points() {
    return this.store.held.points ?? this.store.scene.sketch.points;
  }

  placeOf([across, up]) {
    const { left, right, top, bottom } = this.panel;
    const { grid } = this.store.scene.sketch;
    return [left + (across / grid) * (right - left), bottom - (up / grid) * (bottom - top)];
  }

  apply(place, spray) {
    this.last = place;
    const { grid, most } = this.store.scene.sketch;
    if (this.tool === ERASER) {
      const isFar = (point) => Math.hypot(...this.placeOf(point).map((length, axis) => length - place[axis])) > ERASER_RADIUS;
      if (!this.points.every(isFar)) this.store.move("points", this.points.filter(isFar));
      return;
    }
    const shares = this.panel.shares(...place.map((length) => length + spray * (2 * Math.random() - 1)));
    if (shares && this.points.length < most) {
      this.store.move("points", [...this.points, [...shares.map((share) => Math.round(share * grid)), this.tool]]);
    }
  }

  drag(place) {
    if (this.last && Math.hypot(place[0] - this.last[0], place[1] - this.last[1]) > SPACING) this.apply(place, SPRAY);
  }

  lift() {
    if (this.last) this.release();
    this.last = null;
  }

  press(event) {
    if (this.tool === null || !(event.key in ARROWS || event.key === " ")) return;
    event.preventDefault();
    const { left, right, top, bottom } = this.panel;
    this.cursor ??= [(left + right) / 2, (top + bottom) / 2];
    if (event.key === " ") {
      this.history.push(this.points);
      this.apply(this.cursor, 0);
      this.lift();
    } else {
      const moved = this.cursor.map((length, axis) => length + ARROWS[event.key][axis]);
      if (this.panel.shares(...moved)) this.cursor = moved;
    }
    this.store.changed();
  }

  showTools() {
    const { sketch, classes, frame } = this.store.scene;
    this.tool = sketch ? (this.tool ?? (frame ? null : 0)) : null;
    this.toggle.hidden = !sketch || !frame;
    this.toggle.textContent = this.tool === null ? "Edit points" : "Done";
    this.bar.hidden = this.tool === null;
    this.chart.canvas.classList.toggle("gs-drawing", this.tool !== null);
    if (!sketch) return;
    const names = [...classes.map((name) => `Add ${name}`), "Erase"];
    fill(this.bar, names, () => [
      ...names.map((name, tool) => button(name, () => this.choose(tool), { "data-tool": tool })),
      button("Clear", () => {
        this.history.push(this.points);
        this.replace([]);
      }),
      button("Undo", () => this.history.length && this.replace(this.history.pop())),
      element("small"),
    ]);
    names.forEach((_, tool) => this.bar.children[tool].setAttribute("aria-pressed", tool === this.tool));
    this.bar.lastChild.textContent = this.points.length < sketch.most ? HINT : "Full: erase some first";
  }

  // True if it has drawn the points, because Python has no model of them yet.
  draw(panel, frame) {
    this.panel = panel;
    const { pen } = panel;
    if (pen.isOnScreen && this.tool !== null && this.cursor) pen.marks([this.cursor], { shape: "saltire", radius: 6, stroke: pen.ink });
    if (frame && !this.store.held.points) return false;
    if (!frame) panel.band(...panel.across, FAINT);
    for (const point of this.store.scene.sketch ? this.points : []) pen.marks([this.placeOf(point)], pointLook(point[2]));
    return true;
  }
}
