// A chart as an SVG file. It keeps to SVG 1.1, which is what editors and PDF converters read.

import { opacityOf } from "../common/colour.js";
import { printable } from "../common/format.js";
import { FIGURE_BACKGROUND, FIGURE_TEXT } from "../palette.js";
import { Renderer, canvasOf } from "./renderer.js";

// These have the same widths, so text that is measured here fits wherever the file is opened.
const SVG_FONT = 'Arial, Helvetica, "Liberation Sans", sans-serif';
const ANCHORS = { left: "start", center: "middle", right: "end" };
// From a line's middle to its baseline, in ems. Not every reader knows dominant-baseline.
const BASELINE = 0.3;
const IMAGE_PIXELS = 1200;
const FILE = { width: 640, height: 420, margin: 14 };
const TITLE_HEIGHT = 26;
// Two keys with the longest of names fit on one line.
const KEY = { height: 20, indent: 18, gap: 14, room: 260 };

function rounded(length) {
  return Math.round(100 * length) / 100;
}

export function svgElement(tag, attributes = {}, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined) made.setAttribute(name, typeof value === "number" ? rounded(value) : value);
  }
  made.append(...children);
  return made;
}

// `part` is "fill" or "stroke".
function colouring(part, colour) {
  if (!colour) return { [part]: "none" };
  const opacity = opacityOf(colour);
  return { [part]: colour.slice(0, 7), [`${part}-opacity`]: opacity < 1 ? opacity : undefined };
}

// What it draws collects in `group`.
class SvgRenderer extends Renderer {
  isOnScreen = false;

  constructor(width, height, shortForms) {
    super(new OffscreenCanvas(1, 1).getContext("2d"), { width, height, ink: FIGURE_TEXT, font: SVG_FONT, shortForms });
    this.group = svgElement("g", { "font-family": this.font, "stroke-linejoin": "round", "stroke-linecap": "round" });
  }

  // A canvas skips a place that is not finite; a reader of SVG would drop the rest of the path.
  paint(polylines, look) {
    const lines = polylines.map((places) => places.filter((place) => place.every(Number.isFinite)).map((place) => place.map(rounded)));
    this.addPath(lines.map((places) => (places.length ? `M${places.join("L")}` : "")).join(""), look);
  }

  // In two halves, since one arc cannot make a whole circle.
  circle(x, y, look) {
    const radius = rounded(look.radius);
    const halves = [-2, 2].map((across) => `a${radius} ${radius} 0 0 1 ${across * radius} 0`);
    if (Number.isFinite(x + y)) this.addPath(`M${rounded(x + radius)} ${rounded(y)}${halves.join("")}`, look);
  }

  addPath(d, { fill, stroke, width = 1, rule }) {
    const outline = stroke && { ...colouring("stroke", stroke), "stroke-width": width };
    if (d) this.group.append(svgElement("path", { d, ...colouring("fill", fill), "fill-rule": rule, ...outline }));
  }

  clipTo({ left, top, right, bottom }, draw) {
    const outer = this.group;
    const id = `panel-${outer.children.length}`;
    const edge = svgElement("rect", { x: left, y: top, width: right - left, height: bottom - top });
    this.group = svgElement("g", { "clip-path": `url(#${id})` });
    outer.append(svgElement("clipPath", { id }, edge), this.group);
    draw();
    this.group = outer;
  }

  // Each cell becomes a block of pixels, since many PDF viewers smooth an image whatever it asks.
  // A rectangle for each cell would show seams, and run to megabytes.
  image(left, top, right, bottom, pixels) {
    const [width, height] = [right - left, bottom - top];
    const enlarged = (cells, length) => cells * Math.ceil((IMAGE_PIXELS * length) / Math.max(width, height) / cells);
    const blocks = document.createElement("canvas");
    [blocks.width, blocks.height] = [enlarged(pixels.width, width), enlarged(pixels.height, height)];
    const context = blocks.getContext("2d");
    context.imageSmoothingEnabled = false;
    context.drawImage(canvasOf(pixels), 0, 0, blocks.width, blocks.height);
    const image = svgElement("image", { x: left, y: top, width, height, preserveAspectRatio: "none", "image-rendering": "optimizeSpeed" });
    image.setAttributeNS("http://www.w3.org/1999/xlink", "xlink:href", blocks.toDataURL());
    this.group.append(image);
  }

  drawText(runs, x, y, { align, size, bold, upright }) {
    const spans = runs.map((run, at) => {
      const dy = run.drop - (runs[at - 1]?.drop ?? 0);
      return dy ? svgElement("tspan", { dy, "font-size": run.size }, run.words) : run.words;
    });
    const turn = upright ? `rotate(-90 ${rounded(x)} ${rounded(y)})` : undefined;
    const place = { x, y: y + BASELINE * size, transform: turn, "text-anchor": ANCHORS[align] };
    const look = { "font-size": size, "font-weight": bold ? "bold" : undefined, fill: this.ink };
    this.group.append(svgElement("text", { ...place, ...look }, ...spans));
  }
}

// Draw the title and the legend. Returns the height that they take.
function drawHeading(renderer, title, keys) {
  renderer.text(title, 0, 9, { align: "left", size: 16, bold: true, room: renderer.width });
  let [left, top] = [0, TITLE_HEIGHT];
  for (const [name, look] of keys) {
    const width = KEY.indent + Math.min(KEY.room, renderer.measure(name));
    if (left + width > renderer.width) [left, top] = [0, top + KEY.height];
    renderer.swatch(left + 7, top + 7, look);
    renderer.text(name, left + KEY.indent, top + 7, { align: "left", room: KEY.room });
    left += width + KEY.gap;
  }
  return top + (keys.length ? KEY.height : 0);
}

export function svgFile({ title, keys }, paint, shortForms) {
  const { width, height, margin } = FILE;
  const heading = new SvgRenderer(width - 2 * margin, height - 2 * margin, shortForms);
  const taken = drawHeading(heading, title, keys);
  const picture = new SvgRenderer(heading.width, heading.height - taken, shortForms);
  paint(picture);
  heading.group.setAttribute("transform", `translate(${margin} ${margin})`);
  picture.group.setAttribute("transform", `translate(${margin} ${margin + taken})`);
  const root = svgElement("svg", { version: "1.1", width, height, viewBox: `0 0 ${width} ${height}` });
  const background = svgElement("rect", { width, height, fill: FIGURE_BACKGROUND });
  root.append(svgElement("title", {}, printable(title)), background, heading.group, picture.group);
  return `<?xml version="1.0" encoding="UTF-8"?>\n${new XMLSerializer().serializeToString(root)}\n`;
}
