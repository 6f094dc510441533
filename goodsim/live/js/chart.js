// A title, a canvas with hover, a legend, a reading, and a button that saves the figure.

import { CanvasPen } from "./canvas_pen.js";
import { downloadSvg } from "./download.js";
import { button, element, fill, typeset, write } from "./text.js";

const BASE_TYPE = 15;
const NEAR = 14;
const LONGEST_KEY = 24;
const DOWNLOAD = "Download this figure as SVG";

export function nearest(places, x, y) {
  let [best, least] = [null, NEAR ** 2];
  places.forEach(([across, down], at) => {
    const distance = (across - x) ** 2 + (down - y) ** 2;
    if (distance < least) [best, least] = [at, distance];
  });
  return best;
}

// Calls `changed` when the theme or the font changes. Gives a function that adds a chart's size to those.
export function watchLooks(root, changed) {
  // The style sheet gives the text's colour a transition.
  root.addEventListener("transitionend", changed);
  document.fonts.ready.then(changed);
  const resizes = new ResizeObserver(changed);
  return (chart) => resizes.observe(chart.canvas);
}

// Each painter is a chart, what paints it, and perhaps all that its picture depends on.
// All are measured first, so that the page is laid out once.
export function drawCharts(painters, shortForms = []) {
  const visible = painters.filter(([chart]) => !chart.root.closest("[hidden]"));
  for (const [chart] of visible) chart.measure();
  for (const [chart, paint, inputs] of visible) {
    chart.shortForms = new Map(shortForms);
    const signature = inputs && JSON.stringify([inputs, chart.look, window.devicePixelRatio, document.fonts.status]);
    if (!signature || signature !== chart.signature) chart.draw(paint);
    chart.signature = signature;
  }
}

export class Chart {
  // Where the last drawing put each point, for picking one.
  places = [];
  // Words for the place under the pointer; each drawing sets it.
  probe = () => null;
  pointer = null;
  // What the SVG file has above its picture.
  heading = { title: "", keys: [] };
  // As a pen has them.
  shortForms = new Map();

  constructor(name, fileName = name) {
    this.title = element("h2", { class: "gs-title" });
    this.tools = element("div", { class: "gs-tools" });
    this.legend = element("div", { class: "gs-legend" });
    this.canvas = element("canvas", { role: "img" });
    this.tip = element("div", { class: "gs-tip", role: "tooltip", hidden: "" });
    this.reading = element("p", { class: "gs-reading" });
    this.download = button("SVG", () => this.save(fileName), { class: "gs-button gs-download", "aria-label": DOWNLOAD, title: DOWNLOAD });
    this.root = element(
      "figure",
      { class: "gs-chart", "data-view": name },
      element("header", {}, this.title, this.tools),
      element("div", { class: "gs-plot" }, this.legend, element("div", { class: "gs-canvas" }, this.canvas, this.tip)),
      this.reading,
      this.download,
    );
    for (const type of ["pointermove", "pointerdown"]) {
      this.canvas.addEventListener(type, (event) => this.hover(this.place(event)));
    }
    // A finger leaves as it lifts, and its tip should stay to be read.
    this.canvas.addEventListener("pointerleave", (event) => event.pointerType === "touch" || this.hover(null));
  }

  place(event) {
    return [event.offsetX / this.look.unit, event.offsetY / this.look.unit];
  }

  hover(pointer) {
    this.pointer = pointer;
    const words = pointer && this.probe(...pointer);
    this.tip.hidden = !words;
    if (!words) return;
    this.tip.textContent = words;
    const [x, y] = pointer.map((length) => length * this.look.unit);
    const shift = (100 * pointer[0]) / this.look.width;
    this.tip.style.cssText = `left:${x}px;top:${y}px;translate:-${shift}% calc(-100% - 12px)`;
  }

  measure() {
    const style = getComputedStyle(this.canvas);
    const unit = parseFloat(style.fontSize) / BASE_TYPE;
    const [width, height] = [this.canvas.clientWidth / unit, this.canvas.clientHeight / unit];
    this.look = { width, height, unit, ink: style.color, font: style.fontFamily };
  }

  describe(title, reading) {
    this.heading.title = title;
    write(this.title, title);
    write(this.reading, reading);
    this.canvas.setAttribute("aria-label", `${title}. ${reading}`);
  }

  // Keys are [name, look].
  explain(keys, shortFormsByName = []) {
    this.heading.keys = keys;
    const shortForms = keys.map(([name]) => new Map(shortFormsByName).get(name));
    fill(this.legend, [keys, shortForms], () =>
      keys.map(([name, look], at) => {
        const swatch = element("canvas", { "aria-hidden": "true" });
        new CanvasPen(swatch, { width: 14, height: 14, unit: 2 }).swatch(7, 7, look);
        // The style sheet would cut the end off, so a name that starts like another wraps instead.
        const form = shortForms[at] && [name, ...shortForms[at]].find((each) => [...each].length <= LONGEST_KEY);
        return element("div", { title: name }, swatch, element("span", form ? { class: "gs-wraps" } : {}, ...typeset(form ?? name)));
      }),
    );
  }

  draw(paint) {
    this.paint = paint;
    // The width is NaN once the canvas has left the page.
    if (!(this.look.width >= 60)) return;
    const pen = new CanvasPen(this.canvas, this.look);
    pen.shortForms = this.shortForms;
    this.probe = paint(pen);
    this.hover(this.pointer);
  }

  save(fileName) {
    downloadSvg(fileName, this.heading, this.paint, this.shortForms);
    // A painter remembers where it put things, for clicks, and those must be the screen's places.
    this.draw(this.paint);
  }
}
