// The drawing operations that charts use, so that one function draws both the screen and the SVG file.

import { printable } from "../common/format.js";

const SUBSCRIPT = { size: 0.75, drop: 0.25 };
const MOST_LETTERS = 200;
const SMALL = { width: 255, height: 192 };
// The widths of texts, by font and words. Most labels are the same in every frame.
const widths = new Map();
document.fonts.addEventListener("loadingdone", () => widths.clear());

// A polyline is a list of places. This one goes round a rectangle.
export function rectangle(left, top, right, bottom) {
  return [[left, top], [right, top], [right, bottom], [left, bottom], [left, top]];
}

// A closed polyline round the origin, with a corner at each of these distances.
function polygon(radii) {
  const angle = (2 * Math.PI) / radii.length;
  return [...radii, radii[0]].map((radius, at) => [radius * Math.sin(at * angle), -radius * Math.cos(at * angle)]);
}

// Each mark's polylines, at radius 1. Any other mark is a circle.
const SHAPES = {
  square: [rectangle(-1, -1, 1, 1)],
  diamond: [polygon(Array(4).fill(1.3))],
  "triangle-up": [polygon(Array(3).fill(1.4))],
  "triangle-down": [polygon(Array(3).fill(-1.4))],
  star: [polygon(Array(5).fill([1, 0.42]).flat())],
  dash: [[[-1, 0], [1, 0]]],
  cross: [[[-1, 1], [1, -1]], [[-1, -1], [1, 1]]],
};

export function fontOf(family, size, bold) {
  return `${bold ? 700 : 400} ${size}px ${family}`;
}

// A line's look, as a key in a legend.
export function lineKey(stroke) {
  return { shape: "dash", radius: 5, stroke, width: 2 };
}

const canvases = new WeakMap();

export function canvasOf(pixels) {
  if (!canvases.has(pixels)) canvases.set(pixels, new OffscreenCanvas(pixels.width, pixels.height));
  canvases.get(pixels).getContext("2d").putImageData(pixels, 0, 0);
  return canvases.get(pixels);
}

// Split text into runs of one size, so that K_A and its like get their subscripts.
function runsOf(words, size) {
  const lowered = { size: SUBSCRIPT.size * size, drop: SUBSCRIPT.drop * size };
  const pieces = words.split(/(?<=\bK)_([AIM])\b/);
  return pieces.map((piece, at) => ({ words: piece, ...(at % 2 ? lowered : { size, drop: 0 }) })).filter((run) => run.words);
}

// CanvasRenderer and SvgRenderer each supply:
//   isOnScreen
//   paint(polylines, { fill, stroke, width, rule })
//   circle(x, y, { radius, fill, stroke, width })
//   clipTo(panel, draw)                       cuts off what `draw` puts outside the panel
//   image(left, top, right, bottom, pixels)   an ImageData, stretched without smoothing
//   drawText(runs, x, y, options)             for `text` alone
export class Renderer {
  // The context measures text, for either kind of renderer. `shortForms` lists, for each name that starts like another,
  // ever shorter forms of it that keep the difference.
  constructor(context, { width, height, ink, font, shortForms }) {
    Object.assign(this, { context, width, height, ink, font, shortForms: new Map(shortForms) });
  }

  // A small picture leaves out its finer labels, which show when it is enlarged.
  get isSmall() {
    return this.isOnScreen && (this.height < SMALL.height || this.width < SMALL.width);
  }

  line(places, look) {
    this.paint([places], look);
  }

  box(left, top, right, bottom, fill) {
    if (left !== right && top !== bottom) this.line(rectangle(left, top, right, bottom), { fill });
  }

  marks(places, look) {
    const { shape, radius } = look;
    for (const [x, y] of places) {
      const polylines = SHAPES[shape]?.map((corners) => corners.map(([across, down]) => [x + radius * across, y + radius * down]));
      if (polylines) this.paint(polylines, look);
      else this.circle(x, y, look);
    }
  }

  // Many marks at once. Each group is [places, look].
  scatter(groups) {
    for (const [places, look] of groups) this.marks(places, look);
  }

  // A mark as a legend shows it.
  swatch(x, y, look) {
    this.marks([[x, y]], { ...look, radius: Math.min(6.5, 1.35 * look.radius) });
  }

  widthOf(runs, bold) {
    return runs.reduce((sum, { words, size }) => {
      const font = fontOf(this.font, size, bold);
      if (!widths.has(font + words)) {
        this.context.font = font;
        widths.set(font + words, this.context.measureText(words).width);
      }
      return sum + widths.get(font + words);
    }, 0);
  }

  measure(words, { size = 12, bold } = {}) {
    return this.widthOf(runsOf(printable(words), size), bold);
  }

  // Draw one line of text, with its middle at y. What is wider than `room` is cut short.
  text(words, x, y, { align = "center", size = 12, bold, upright, room } = {}) {
    if (!words) return;
    const forms = [words, ...((room && this.shortForms.get(words)) || [])];
    const fitting = room && forms.find((form) => this.measure(form, { size, bold }) <= room);
    const letters = [...printable(fitting || forms.at(-1))];
    const upTo = (count) => runsOf(letters.slice(0, count).join("") + (count < letters.length ? "…" : ""), size);
    let count = Math.min(letters.length, MOST_LETTERS);
    while (room && count > 1 && this.widthOf(upTo(count), bold) > room) count--;
    this.drawText(upTo(count), x, y, { align, size, bold, upright });
  }
}
