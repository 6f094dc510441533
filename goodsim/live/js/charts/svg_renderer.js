// The renderer that writes SVG. It keeps to SVG 1.1, which is what editors and PDF converters read.

import { opacityOf } from "../common/colour.js";
import { FIGURE_TEXT } from "../palette.js";
import { Renderer, canvasOf } from "./renderer.js";

// These have the same widths, so text that is measured here fits wherever the file is opened.
const SVG_FONT = 'Arial, Helvetica, "Liberation Sans", sans-serif';
const ANCHORS = { left: "start", center: "middle", right: "end" };
// From a line's middle to its baseline, in ems. Not every reader knows dominant-baseline.
const BASELINE = 0.3;
const IMAGE_PIXELS = 1200;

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

// The part of Path2D that the painters use.
class SvgPath {
  steps = [];

  // A canvas skips a step that is not finite; a reader of SVG would drop the rest of the path.
  add(command, ...lengths) {
    if (lengths.every(Number.isFinite)) this.steps.push(command + lengths.map(rounded).join(" "));
  }

  moveTo(x, y) {
    this.add("M", x, y);
  }

  lineTo(x, y) {
    this.add(this.steps.length ? "L" : "M", x, y);
  }

  // In two halves, since one step cannot make a whole circle.
  arc(x, y, radius, from, to) {
    const at = (angle) => [x + radius * Math.cos(angle), y + radius * Math.sin(angle)];
    this.lineTo(...at(from));
    for (const angle of [(from + to) / 2, to]) this.add("A", radius, radius, 0, 0, 1, ...at(angle));
  }

  rect(x, y, width, height) {
    this.moveTo(x, y);
    for (const corner of [[x + width, y], [x + width, y + height], [x, y + height]]) this.lineTo(...corner);
    this.closePath();
  }

  closePath() {
    if (this.steps.length) this.add("Z");
  }

  addPath(other) {
    this.steps = this.steps.concat(other.steps);
  }
}

// What it draws collects in `group`.
export class SvgRenderer extends Renderer {
  isOnScreen = false;

  constructor(width, height, shortForms) {
    super(new OffscreenCanvas(1, 1).getContext("2d"), { width, height, ink: FIGURE_TEXT, font: SVG_FONT, shortForms });
    this.group = svgElement("g", { "font-family": this.font, "stroke-linejoin": "round", "stroke-linecap": "round" });
  }

  path() {
    return new SvgPath();
  }

  paint(path, { fill, stroke, width = 1, rule }) {
    if (!path.steps.length) return;
    const outline = stroke && { ...colouring("stroke", stroke), "stroke-width": width };
    this.group.append(svgElement("path", { d: path.steps.join(""), ...colouring("fill", fill), "fill-rule": rule, ...outline }));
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

  box(left, top, right, bottom, colour) {
    const [width, height] = [Math.abs(right - left), Math.abs(bottom - top)];
    if (!width || !height) return;
    const corner = { x: Math.min(left, right), y: Math.min(top, bottom) };
    this.group.append(svgElement("rect", { ...corner, width, height, ...colouring("fill", colour) }));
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
    const attributes = {
      x,
      y: y + BASELINE * size,
      transform: upright ? `rotate(-90 ${rounded(x)} ${rounded(y)})` : undefined,
      "text-anchor": ANCHORS[align],
      "font-size": size,
      "font-weight": bold ? "bold" : undefined,
      fill: this.ink,
    };
    this.group.append(svgElement("text", attributes, ...spans));
  }
}
