// Zooming into a plane, and moving about in it: by buttons, keys, a pinch on a pad, or a drag.

import { element } from "../common/dom.js";
import { ARROW_KEYS, button } from "../common/inputs.js";

const [ZOOM_STEP, MOST_ZOOM] = [2 ** 0.5, 8];
// A pointer that has moved fewer pixels than this has clicked.
const LEAST_DRAG = 5;
const PAN_STEP = 0.1;

export class Zoom {
  factor = 1;
  // The middle of what is shown, in shares of the whole picture.
  middle = [0.5, 0.5];
  // The place on which the buttons and keys zoom in.
  focus = null;

  constructor(chart, changed) {
    Object.assign(this, { chart, changed });
    this.closer = button("+", () => this.by(ZOOM_STEP), { "aria-label": "Zoom in", title: "Zoom in" });
    this.farther = button("−", () => this.by(1 / ZOOM_STEP), { "aria-label": "Zoom out", title: "Zoom out" });
    this.root = element("span", { class: "gs-player" }, this.farther, this.closer);
    const { canvas } = chart;
    canvas.addEventListener("wheel", (event) => this.pinch(event), { passive: false });
    canvas.addEventListener("keydown", (event) => this.press(event));
    canvas.addEventListener("pointerdown", (event) => {
      [this.grip, chart.hasDragged] = [this.factor > 1 && chart.place(event), false];
      if (this.grip) canvas.setPointerCapture(event.pointerId);
    });
    canvas.addEventListener("pointermove", (event) => this.grip && this.drag(chart.place(event)));
    canvas.addEventListener("lostpointercapture", () => (this.grip = null));
  }

  // The part of an axis's limits that is shown.
  limits([low, high], axis) {
    return [-0.5, 0.5].map((end) => low + (high - low) * (this.middle[axis] + end / this.factor));
  }

  reset() {
    [this.factor, this.middle] = [1, [0.5, 0.5]];
  }

  // Zoom by this factor. `anchor` stays where it is on the screen.
  by(times, anchor = this.focus) {
    if (this.root.hidden) return;
    const shares = (anchor && this.chart.panel?.shares(...anchor)) ?? [0.5, 0.5];
    const before = this.factor;
    this.factor = Math.min(MOST_ZOOM, before * times < 1.01 ? 1 : before * times);
    this.pan(shares.map((share) => (share - 0.5) * (this.factor / before - 1)));
  }

  // Move the picture, by shares of what is shown.
  pan(moves) {
    const half = 0.5 / this.factor;
    this.middle = this.middle.map((share, axis) => Math.min(1 - half, Math.max(half, share + moves[axis] / this.factor)));
    this.changed();
  }

  // A pad's pinch comes as the wheel with Ctrl. The wheel alone scrolls the page.
  pinch(event) {
    if (!event.ctrlKey) return;
    event.preventDefault();
    this.by(Math.min(ZOOM_STEP, Math.max(1 / ZOOM_STEP, Math.exp(-event.deltaY / 100))), this.chart.place(event));
  }

  press(event) {
    if (event.ctrlKey || event.metaKey) return;
    const [right, down] = ARROW_KEYS[event.key] ?? [];
    if (["+", "=", "-"].includes(event.key)) this.by(event.key === "-" ? 1 / ZOOM_STEP : ZOOM_STEP);
    else if (event.shiftKey && right !== undefined) this.pan([PAN_STEP * right, -PAN_STEP * down]);
    else return;
    event.preventDefault();
  }

  drag(place) {
    const [across, down] = place.map((length, axis) => length - this.grip[axis]);
    if (!this.chart.hasDragged && Math.hypot(across, down) < LEAST_DRAG) return;
    [this.grip, this.chart.hasDragged] = [place, true];
    const { left, right, top, bottom } = this.chart.panel;
    this.pan([-across / (right - left), down / (bottom - top)]);
  }

  draw(isOffered) {
    if (!isOffered) this.reset();
    this.root.hidden = !isOffered;
    // Not `disabled`, which would drop the keyboard's focus.
    this.farther.setAttribute("aria-disabled", this.factor === 1);
    this.closer.setAttribute("aria-disabled", this.factor === MOST_ZOOM);
    this.chart.canvas.classList.toggle("gs-zoomed", this.factor > 1);
  }
}
