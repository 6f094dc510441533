// The tables under the margins and the landmarks, which show once those views are enlarged.

import { Table, element, paragraph } from "../common/dom.js";
import { number } from "../common/format.js";

const ABOUT_MARGINS =
  "A margin compares a point with all the reasonable points, where the larger of two classes can outweigh the other. " +
  "So K_I can have poor margins, and still classify well with a few chosen landmarks.";
const ABOUT_LANDMARKS = "The landmarks as rows of the table, which are counted from 0. Scroll for more.";
// More than the landmarks' table shows without scrolling.
const ROWS_IN_SIGHT = 8;

export class DetailTables {
  shareTable = new Table("shares", "Margins by class");
  landmarkTable = new Table("landmarks", "The landmarks");
  // Whether the visitor has scrolled down the landmarks' table.
  isScrolled = false;

  constructor() {
    const landmarks = this.landmarkTable.root;
    landmarks.addEventListener("scroll", () => (this.isScrolled = landmarks.scrollTop > 0));
    this.margins = element("div", {}, this.shareTable.root, paragraph("gs-reading", ABOUT_MARGINS));
    this.landmarks = element("div", {}, paragraph("gs-reading", ABOUT_LANDMARKS), landmarks);
  }

  // `shown` is the name of the view whose table shows, if any does.
  draw(shown, { scene, frame, originals = scene.originals }, isAtRest) {
    this.margins.hidden = shown !== "margins";
    this.landmarks.hidden = shown !== "landmarks";
    if (shown === "margins") {
      this.shareTable.show(["class and points", "below γ", "below 0", `below 0 under ${scene.baseline.name}`], frame.shares);
    } else if (shown === "landmarks") {
      // During a drag, list only the rows in sight: laying out all of a wide table doubles a frame's time.
      const count = isAtRest || this.isScrolled ? Infinity : ROWS_IN_SIGHT;
      const rows = ({ name }, weights, cells) =>
        weights.slice(0, count).map(([row, alpha]) => [name, String(scene.numbers[row]), number(alpha, 4), ...cells[row]]);
      const bodies = [rows(scene.method, frame.landmarks, originals), rows(scene.baseline, scene.baselineLandmarks, scene.originals)];
      this.landmarkTable.show(["similarity", "row", "weight α", ...scene.columns], ...bodies);
    }
  }
}
