// A figure with a title, a canvas with tooltips, a legend, a caption, and a button that saves it as SVG.

import { element, saveFile, setChildren, setText, typeset } from "../common/dom.js";
import { ARROW_KEYS, button } from "../common/inputs.js";
import { CanvasRenderer } from "./canvas_renderer.js";
import { svgFile } from "./svg_file.js";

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

// A chart's `tooltipAt`, for a list of [place, words].
export function tooltipsAt(tips) {
  return (x, y) => tips[nearest(tips.map(([place]) => place), x, y)]?.[1];
}

// Draw the visible charts. A painter is [chart, paint, inputs], and one with `inputs` is skipped until they change.
// `paint` takes a renderer, and returns the chart's `tooltipAt`. All are measured first, so the page is laid out once.
export function drawCharts(painters, shortForms) {
  const visible = painters.filter(([chart]) => !chart.root.closest("[hidden]"));
  for (const [chart] of visible) chart.measure(shortForms);
  for (const [chart, paint, inputs] of visible) {
    const signature = inputs && JSON.stringify([inputs, chart.look, window.devicePixelRatio, document.fonts.status]);
    if (!signature || signature !== chart.signature) chart.draw(paint);
    chart.signature = signature;
  }
}

export class Chart {
  // The last drawing's axes, and where it put each point.
  panel = null;
  places = [];
  // The tooltip for a place, as text or a list of nodes; or null. Each drawing sets it.
  tooltipAt = () => null;
  pointer = null;
  // What the SVG file has above its picture.
  heading = { title: "", keys: [] };
  // Whether the last press moved a zoomed picture, and so was no click.
  hasDragged = false;

  constructor(name, fileName = name) {
    this.title = element("h2", { class: "gs-title" });
    this.tools = element("div", { class: "gs-tools" });
    this.legend = element("div", { class: "gs-legend" });
    this.canvas = element("canvas", { role: "img" });
    this.tip = element("div", { class: "gs-tip", role: "tooltip", hidden: "" });
    this.reading = element("p", { class: "gs-reading" });
    this.download = button("SVG", () => this.save(fileName), { class: "gs-button gs-download", "aria-label": DOWNLOAD, title: DOWNLOAD });
    const header = element("header", {}, this.title, this.tools);
    const plot = element("div", { class: "gs-plot" }, this.legend, element("div", { class: "gs-canvas" }, this.canvas, this.tip));
    this.root = element("figure", { class: "gs-chart", "data-view": name }, header, plot, this.reading, this.download);
    for (const type of ["pointermove", "pointerdown"]) this.canvas.addEventListener(type, (event) => this.hover(this.place(event)));
    // A finger leaves as it lifts, and its tip should stay to be read.
    this.canvas.addEventListener("pointerleave", (event) => event.pointerType === "touch" || this.hover(null));
    new ResizeObserver(() => this.root.dispatchEvent(new Event("goodsim-resize", { bubbles: true }))).observe(this.canvas);
  }

  // Call `pick` with the point nearest to a click, and `step` with 1 or −1 for an arrow key.
  listenForPicks(pick, step) {
    this.canvas.tabIndex = 0;
    this.canvas.addEventListener("click", (event) => {
      if (this.hasDragged) return;
      const row = nearest(this.places, ...this.place(event));
      // A tap's click lands a little off its touch, which may have raised another row's tip.
      this.hover(this.place(event));
      if (row !== null) pick(row);
    });
    this.canvas.addEventListener("keydown", (event) => {
      if (event.shiftKey || !(event.key in ARROW_KEYS)) return;
      event.preventDefault();
      step(ARROW_KEYS[event.key].find(Boolean));
    });
  }

  place(event) {
    return [event.offsetX / this.look.unit, event.offsetY / this.look.unit];
  }

  hover(pointer) {
    this.pointer = pointer;
    const words = pointer && this.tooltipAt(...pointer);
    this.tip.hidden = !words;
    if (!words) return;
    this.tip.replaceChildren(...[words].flat());
    const [x, y] = pointer.map((length) => length * this.look.unit);
    const shift = (100 * pointer[0]) / this.look.width;
    this.tip.style.cssText = `left:${x}px;top:${y}px;translate:-${shift}% calc(-100% - 12px)`;
  }

  measure(shortForms) {
    const style = getComputedStyle(this.canvas);
    const unit = parseFloat(style.fontSize) / BASE_TYPE;
    const [width, height] = [this.canvas.clientWidth / unit, this.canvas.clientHeight / unit];
    this.look = { width, height, unit, ink: style.color, font: style.fontFamily, shortForms };
  }

  describe(title, reading) {
    this.heading.title = title;
    setText(this.title, title);
    setText(this.reading, reading);
    this.canvas.setAttribute("aria-label", `${title}. ${reading}`);
  }

  // Keys are [name, look].
  setLegend(keys, shortFormsByName = []) {
    this.heading.keys = keys;
    const shortForms = keys.map(([name]) => new Map(shortFormsByName).get(name));
    setChildren(this.legend, [keys, shortForms], () =>
      keys.map(([name, look], at) => {
        const swatch = element("canvas", { "aria-hidden": "true" });
        new CanvasRenderer(swatch, { width: 14, height: 14, unit: 2 }).swatch(7, 7, look);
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
    this.tooltipAt = paint(new CanvasRenderer(this.canvas, this.look));
    this.hover(this.pointer);
  }

  save(fileName) {
    saveFile(`goodsim-${fileName}.svg`, svgFile(this.heading, this.paint, this.look.shortForms), "image/svg+xml");
    // Draw the screen again, since painting records the points' places for clicks.
    this.draw(this.paint);
  }
}
