// Keeps the plot in one place on the screen while points are edited, as the model appears, changes and goes.
// What is above the plot keeps its height, and parts that come and go are moved below it.

import { element } from "../common/dom.js";

export class DrawingLayoutLock {
  above = element("div", { class: "gs-summary" });
  below = element("div", { class: "gs-summary" });
  isLocked = false;
  // Where the plot was on the screen when the present stroke began.
  strokeTop = null;

  // `steadyParts` keep much the same height from model to model, and `changingParts` do not.
  constructor(dashboard, chart, steadyParts, changingParts) {
    Object.assign(this, { dashboard, chart, steadyParts, changingParts });
    this.above.append(...steadyParts, ...changingParts);
    chart.root.after(this.below);
    chart.canvas.addEventListener("gotpointercapture", () => this.isLocked && this.holdStill());
    chart.canvas.addEventListener("lostpointercapture", () => (this.strokeTop = null));
  }

  // Lock or unlock the layout. Call it before the dashboard is redrawn.
  update(isLocked, hasModel) {
    const { above, below, dashboard, steadyParts, changingParts } = this;
    // A page that got shorter would scroll.
    dashboard.style.minHeight = isLocked ? `${dashboard.getBoundingClientRect().height}px` : "";
    if (isLocked === this.isLocked) return;
    this.isLocked = isLocked;
    const { height } = above.getBoundingClientRect();
    above.style.height = isLocked && hasModel && height ? `${height}px` : "";
    const plot = this.chart.canvas.parentElement;
    const plotHeight = plot.getBoundingClientRect().height;
    plot.style.height = isLocked && hasModel && plotHeight ? `${plotHeight}px` : "";
    dashboard.classList.toggle("gs-editing", isLocked);
    if (isLocked) below.append(...(hasModel ? [] : steadyParts), ...changingParts);
    else above.append(...steadyParts, ...changingParts);
  }

  // Offset any shift of the host's page, as when a notice goes, until the stroke ends.
  holdStill() {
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
