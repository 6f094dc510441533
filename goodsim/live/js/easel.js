// Holds the drawing field still while points are edited, whatever becomes of the model.
// What is above the field keeps the height that it had, and what comes and goes is put below it.

import { element } from "./text.js";

export class Easel {
  above = element("div", { class: "gs-summary" });
  below = element("div", { class: "gs-summary" });
  isOpen = false;
  // Where the field was on the screen when the present stroke began.
  strokeTop = null;

  // The `steady` parts keep much the same height from model to model, and the `passing` ones do not.
  constructor(board, chart, steady, passing) {
    Object.assign(this, { board, chart, steady, passing });
    this.above.append(...steady, ...passing);
    chart.root.after(this.below);
    chart.canvas.addEventListener("gotpointercapture", () => this.isOpen && this.pin());
    chart.canvas.addEventListener("lostpointercapture", () => (this.strokeTop = null));
  }

  // Call it before the board changes, with whether that shows a model.
  update(isOpen, hasModel) {
    const { above, below, board, steady, passing } = this;
    // A page that got shorter would scroll.
    board.style.minHeight = isOpen ? `${board.getBoundingClientRect().height}px` : "";
    if (isOpen === this.isOpen) return;
    this.isOpen = isOpen;
    const { height } = above.getBoundingClientRect();
    above.style.height = isOpen && hasModel && height ? `${height}px` : "";
    const field = this.chart.canvas.parentElement;
    const fieldHeight = field.getBoundingClientRect().height;
    field.style.height = isOpen && hasModel && fieldHeight ? `${fieldHeight}px` : "";
    board.classList.toggle("gs-sketching", isOpen);
    if (isOpen) below.append(...(hasModel ? [] : steady), ...passing);
    else above.append(...steady, ...passing);
  }

  // The host's page may still shift, as when a notice goes. The field follows once the stroke is over.
  pin() {
    const { root } = this.chart;
    const isFollowing = this.strokeTop !== null;
    this.strokeTop = root.getBoundingClientRect().top;
    const follow = () => {
      root.style.translate = "";
      if (this.strokeTop === null) return;
      root.style.translate = `0 ${this.strokeTop - root.getBoundingClientRect().top}px`;
      requestAnimationFrame(follow);
    };
    if (!isFollowing) follow();
  }
}
