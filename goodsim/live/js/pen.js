// What the painters draw with, so that one drawing serves the screen and the SVG file.

import { printable } from "./text.js";

const SUBSCRIPT = { size: 0.75, drop: 0.25 };
const MOST_LETTERS = 200;
const SMALL = { width: 255, height: 192 };

function polygon(path, x, y, radii) {
  radii.forEach((radius, at) => {
    const angle = (2 * Math.PI * at) / radii.length;
    path[at ? "lineTo" : "moveTo"](x + radius * Math.sin(angle), y - radius * Math.cos(angle));
  });
  path.closePath();
}

const SHAPES = {
  circle(path, x, y, radius) {
    path.moveTo(x + radius, y);
    path.arc(x, y, radius, 0, 2 * Math.PI);
  },
  square: (path, x, y, radius) => path.rect(x - radius, y - radius, 2 * radius, 2 * radius),
  diamond: (path, x, y, radius) => polygon(path, x, y, Array(4).fill(1.3 * radius)),
  star: (path, x, y, radius) => polygon(path, x, y, Array.from({ length: 10 }, (_, at) => (at % 2 ? 0.42 : 1) * radius)),
  dash(path, x, y, radius) {
    path.moveTo(x - radius, y);
    path.lineTo(x + radius, y);
  },
  saltire(path, x, y, radius) {
    for (const side of [-radius, radius]) {
      path.moveTo(x - radius, y - side);
      path.lineTo(x + radius, y + side);
    }
  },
};

export function fontOf(family, size, bold) {
  return `${bold ? 700 : 400} ${size}px ${family}`;
}

// Stretches of one size, so that K_A and K_I get their subscripts.
function runsOf(words, size) {
  const lowered = { size: SUBSCRIPT.size * size, drop: SUBSCRIPT.drop * size };
  const pieces = words.split(/(?<=\bK)_([AI])\b/);
  return pieces.map((piece, at) => ({ words: piece, ...(at % 2 ? lowered : { size, drop: 0 }) })).filter((run) => run.words);
}

// CanvasPen and SvgPen each supply:
//   isOnScreen
//   path()                                    with moveTo, lineTo, arc, rect, closePath and addPath
//   paint(path, { fill, stroke, width, rule })
//   within(panel, draw)                       cuts off what `draw` puts outside the panel
//   box(left, top, right, bottom, colour)
//   image(left, top, right, bottom, pixels)   an ImageData, stretched without smoothing
//   letter(runs, x, y, options)               for `text` alone
export class Pen {
  // For a name that starts like another: ever shorter forms of it, which keep the difference.
  shortForms = new Map();

  // The context measures text, for either kind of pen.
  constructor(context, { width, height, ink, font }) {
    Object.assign(this, { context, width, height, ink, font });
  }

  // A small picture leaves out its finer labels, which show when it is enlarged.
  get isSmall() {
    return this.isOnScreen && (this.height < SMALL.height || this.width < SMALL.width);
  }

  marks(places, look) {
    // One small path each is quicker than a long one that overlaps itself.
    for (const [x, y] of places) {
      const path = this.path();
      (SHAPES[look.shape] ?? SHAPES.circle)(path, x, y, look.radius);
      this.paint(path, look);
    }
  }

  // A mark as a legend shows it.
  swatch(x, y, look) {
    this.marks([[x, y]], { ...look, radius: Math.min(6.5, 1.35 * look.radius) });
  }

  widthOf(runs, bold) {
    return runs.reduce((sum, { words, size }) => {
      this.context.font = fontOf(this.font, size, bold);
      return sum + this.context.measureText(words).width;
    }, 0);
  }

  measure(words, { size = 12, bold } = {}) {
    return this.widthOf(runsOf(printable(words), size), bold);
  }

  // One line, with its middle at y. What is wider than `room` is cut short.
  text(words, x, y, { align = "center", size = 12, bold, upright, room } = {}) {
    if (!words) return;
    const forms = [words, ...((room && this.shortForms.get(words)) || [])];
    const fitting = room && forms.find((form) => this.measure(form, { size, bold }) <= room);
    const letters = [...printable(fitting || forms.at(-1))];
    const upTo = (count) => runsOf(letters.slice(0, count).join("") + (count < letters.length ? "…" : ""), size);
    let count = Math.min(letters.length, MOST_LETTERS);
    while (room && count > 1 && this.widthOf(upTo(count), bold) > room) count--;
    this.letter(upTo(count), x, y, { align, size, bold, upright });
  }
}
