// A chart as an SVG file: its title, its legend, and its picture.

import { FIGURE_BACKGROUND } from "./palette.js";
import { SvgPen, svgElement } from "./svg_pen.js";
import { element, printable } from "./text.js";

const FILE = { width: 640, height: 420, margin: 14 };
const TITLE_HEIGHT = 26;
// Two keys with the longest of names fit on one line.
const KEY = { height: 20, indent: 18, gap: 14, room: 260 };

// Returns the height that it took.
function drawHeading(pen, title, keys) {
  pen.text(title, 0, 9, { align: "left", size: 16, bold: true, room: pen.width });
  let [left, top] = [0, TITLE_HEIGHT];
  for (const [name, look] of keys) {
    const width = KEY.indent + Math.min(KEY.room, pen.measure(name));
    if (left + width > pen.width) [left, top] = [0, top + KEY.height];
    pen.swatch(left + 7, top + 7, look);
    pen.text(name, left + KEY.indent, top + 7, { align: "left", room: KEY.room });
    left += width + KEY.gap;
  }
  return top + (keys.length ? KEY.height : 0);
}

function svgFile({ title, keys }, paint, shortForms) {
  const { width, height, margin } = FILE;
  const heading = new SvgPen(width - 2 * margin, height - 2 * margin);
  heading.shortForms = shortForms;
  const taken = drawHeading(heading, title, keys);
  const picture = new SvgPen(heading.width, heading.height - taken);
  picture.shortForms = shortForms;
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

export function saveFile(name, content, type) {
  const address = URL.createObjectURL(new Blob([content], { type }));
  element("a", { href: address, download: name }).click();
  // Not at once: a browser may first ask where to save it.
  setTimeout(() => URL.revokeObjectURL(address), 60_000);
}

// `heading` is { title, keys }, and `paint` takes a pen.
export function downloadSvg(name, heading, paint, shortForms) {
  saveFile(`goodsim-${name}.svg`, svgFile(heading, paint, shortForms), "image/svg+xml");
}
