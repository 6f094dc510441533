// The tables under the margins and the landmarks, which show once those views are enlarged.

import { landmarkRows } from "./landmarks.js";
import { element, fill, scrollingTable, tableRows, typeset } from "./text.js";

const ABOUT_MARGINS =
  "A margin compares a point with all the reasonable points, among which the larger class can outweigh the other. " +
  "So K_I can have poor margins, and still classify well with a few chosen landmarks.";
const ABOUT_LANDMARKS = "The landmarks as rows of the table, which are counted from 0. Scroll for more.";
// More than the landmarks' table shows without scrolling.
const ROWS_IN_SIGHT = 8;

export class Details {
  shareParts = ["thead", "tbody"].map((tag) => element(tag));
  landmarkParts = ["thead", "tbody", "tbody"].map((tag) => element(tag));
  // Whether the visitor has scrolled down the landmarks' table.
  isScrolled = false;

  constructor() {
    const reading = (words) => element("p", { class: "gs-reading" }, ...typeset(words));
    const landmarks = scrollingTable("landmarks", "The landmarks", ...this.landmarkParts);
    landmarks.addEventListener("scroll", () => (this.isScrolled = landmarks.scrollTop > 0));
    this.margins = element("div", {}, scrollingTable("shares", "Margins by class", ...this.shareParts), reading(ABOUT_MARGINS));
    this.landmarks = element("div", {}, reading(ABOUT_LANDMARKS), landmarks);
  }

  // `shown` is the name of the view whose table shows, if any does.
  draw(shown, scene, frame, isAtRest) {
    this.margins.hidden = shown !== "margins";
    this.landmarks.hidden = shown !== "landmarks";
    if (shown === "margins") {
      const names = ["class and points", "below γ", "below 0", `below 0 under ${scene.baseline.name}`];
      fillParts(this.shareParts, [[names], frame.shares]);
    } else if (shown === "landmarks") {
      // During a drag, list only the rows in sight: laying out all of a wide table doubles a frame's time.
      const count = isAtRest || this.isScrolled ? Infinity : ROWS_IN_SIGHT;
      fillParts(this.landmarkParts, [
        [["similarity", "row", "weight α", ...scene.columns]],
        landmarkRows(scene, scene.method.name, frame.landmarks.slice(0, count), frame.originals),
        landmarkRows(scene, scene.baseline.name, scene.baselineLandmarks.slice(0, count), scene.originals),
      ]);
    }
  }
}

// The first part is the table's head.
function fillParts(parts, contents) {
  contents.forEach((rows, at) => fill(parts[at], rows, () => tableRows(rows, at ? "td" : "th")));
}
