// A chart as an SVG file: its title, its legend, and its picture.

import { printable } from "../common/format.js";
import { FIGURE_BACKGROUND } from "../palette.js";
import { SvgRenderer, svgElement } from "./svg_renderer.js";

const FILE = { width: 640, height: 420, margin: 14 };
const TITLE_HEIGHT = 26;
// Two keys with the longest of names fit on one line.
const KEY = { height: 20, indent: 18, gap: 14, room: 260 };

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
  const root = svgElement(
    "svg",
    { version: "1.1", width, height, viewBox: `0 0 ${width} ${height}` },
    svgElement("title", {}, printable(title)),
    svgElement("rect", { width, height, fill: FIGURE_BACKGROUND }),
    heading.group,
    picture.group,
  );
  return `<?xml version="1.0" encoding="UTF-8"?>\n${new XMLSerializer().serializeToString(root)}\n`;
}
