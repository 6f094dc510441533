// Adding and erasing points. A point is [across, up, side], on a grid over the panel.

import { pointLook } from "../charts/decision.js";
import { FAINT } from "../common/colour.js";
import { element, setChildren, setText } from "../common/dom.js";
import { ARROW_KEYS, button } from "../common/inputs.js";

const ERASER = 2;
const [SPACING, ERASER_RADIUS, SPRAY, CURSOR_STEP] = [7, 16, 9, 8];
const HINT = matchMedia("(pointer: coarse)").matches ? "Tap or drag" : "Drag, or use arrows and space";

export class PointEditor {
  tool = null;
  last = null;
  cursor = null;
  history = [];

  constructor(chart, store, submit) {
    Object.assign(this, { chart, store, submit });
    this.bar = element("div", { class: "gs-tools gs-edit-tools" });
    this.toggle = button("Edit points", () => this.choose(this.tool === null ? 0 : null), { class: "gs-button gs-edit" });
    chart.tools.append(this.toggle);
    const { canvas } = chart;
    chart.reading.before(this.bar); // above, it would push the plot down as it opens
    canvas.addEventListener("pointerdown", (event) => {
      if (this.tool === null) return;
      canvas.setPointerCapture(event.pointerId);
      this.history.push(this.points);
      this.apply(chart.place(event), 0);
    });
    canvas.addEventListener("pointermove", (event) => {
      const place = chart.place(event);
      if (this.last && Math.hypot(place[0] - this.last[0], place[1] - this.last[1]) > SPACING) this.apply(place, SPRAY);
    });
    for (const type of ["pointerup", "pointercancel"]) canvas.addEventListener(type, () => this.lift());
    canvas.addEventListener("keydown", (event) => this.press(event));
  }

  choose(tool) {
    this.tool = tool;
    // Clear the hover, or a tooltip would appear where a finger last drew.
    this.chart.hover(null);
    this.store.changed();
  }

  close() {
    [this.tool, this.history] = [null, []];
  }

  get points() {
    return this.store.held.points ?? this.store.scene.editable.points;
  }

  placeOf([across, up]) {
    const { left, right, top, bottom } = this.chart.panel;
    const { grid } = this.store.scene.editable;
    return [left + (across / grid) * (right - left), bottom - (up / grid) * (bottom - top)];
  }

  apply(place, spray) {
    this.last = place;
    const { grid, most } = this.store.scene.editable;
    if (this.tool === ERASER) {
      const isFar = (point) => Math.hypot(...this.placeOf(point).map((length, axis) => length - place[axis])) > ERASER_RADIUS;
      if (!this.points.every(isFar)) this.store.move("points", this.points.filter(isFar));
      return;
    }
    const shares = this.chart.panel.shares(...place.map((length) => length + spray * (2 * Math.random() - 1)));
    if (shares && this.points.length < most) {
      this.store.move("points", [...this.points, [...shares.map((share) => Math.round(share * grid)), this.tool]]);
    }
  }

  lift() {
    if (this.last) this.submit();
    this.last = null;
  }

  press(event) {
    if (this.tool === null || !(event.key in ARROW_KEYS || event.key === " ")) return;
    event.preventDefault();
    const { left, right, top, bottom } = this.chart.panel;
    this.cursor ??= [(left + right) / 2, (top + bottom) / 2];
    if (event.key === " ") {
      this.history.push(this.points);
      this.apply(this.cursor, 0);
      this.lift();
    } else {
      const moved = this.cursor.map((length, axis) => length + CURSOR_STEP * ARROW_KEYS[event.key][axis]);
      if (this.chart.panel.shares(...moved)) this.cursor = moved;
    }
    this.store.changed();
  }

  showTools() {
    const { editable, classes, frame } = this.store.scene;
    this.tool = editable ? (this.tool ?? (frame ? null : 0)) : null;
    this.toggle.hidden = !editable || !frame;
    setText(this.toggle, this.tool === null ? "Edit points" : "Done");
    this.bar.hidden = this.tool === null;
    this.chart.canvas.classList.toggle("gs-drawing", this.tool !== null);
    if (!editable) return;
    const names = [...classes.map((name) => `Add ${name}`), "Erase"];
    const tools = () => names.map((name, tool) => button(name, () => this.choose(tool), { "data-tool": tool }));
    const undo = () => this.history.length && this.submit({ points: this.history.pop() });
    const clear = () => {
      this.history.push(this.points);
      this.submit({ points: [] });
    };
    setChildren(this.bar, names, () => [...tools(), button("Clear", clear), button("Undo", undo), element("small")]);
    names.forEach((_, tool) => this.bar.children[tool].setAttribute("aria-pressed", tool === this.tool));
    setText(this.bar.lastChild, this.points.length < editable.most ? HINT : "Full: erase some first");
  }

  // Draw the cursor, and the points if Python has no model of them yet. Returns whether it drew the points.
  draw(frame) {
    const { panel } = this.chart;
    const { renderer } = panel;
    const hasCursor = renderer.isOnScreen && this.tool !== null && this.cursor;
    if (hasCursor) renderer.marks([this.cursor], { shape: "cross", radius: 6, stroke: renderer.ink });
    if (frame && !this.store.held.points) return false;
    if (!frame) panel.band(...panel.across, FAINT);
    for (const point of this.store.scene.editable ? this.points : []) renderer.marks([this.placeOf(point)], pointLook(point[2]));
    return true;
  }
}
