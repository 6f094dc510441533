// The margins' histograms, in units of γ.

import { ALARM, CLASS_COLOURS, METHOD_COLOURS, Panel, tint } from "./pen.js";
import { number, percent } from "./text.js";

const MARGIN_RANGE = [-3, 5];
const MARGIN_TICKS = ["≤ −3γ", "−2γ", "−γ", "0", "γ", "2γ", "3γ", "4γ", "≥ 5γ"];
// Rows pile up at γ, or at 0. On a root scale the pile and the tails both fit a fixed axis.
const SHARE_TICKS = [0.05, 0.25, 1].map((share) => [Math.sqrt(share), `${100 * share}%`]);
// The second class is an outline, so that the first shows through it.
const BARS = [
  { fill: tint(CLASS_COLOURS[0], 0.6) },
  { fill: tint(CLASS_COLOURS[1], 0.25), stroke: CLASS_COLOURS[1], width: 1.3 },
];
const PLAIN_LINE = { stroke: METHOD_COLOURS.K_I, width: 2 };

export function marginKeys({ classes }, overlay) {
  const keys = [...classes.map((name, side) => [name, BARS[side]]), ...(overlay ? [["K_I", PLAIN_LINE]] : [])];
  return keys.map(([name, look]) => [name, { ...look, shape: "square", radius: 3.6 }]);
}

export function drawMargins(pen, scene, frame, overlay) {
  // For training rows, then test rows: each class's shares, then K_I's.
  const bins = frame.histograms.length / 6;
  const series = (part, which) => frame.histograms.subarray((3 * part + which) * bins, (3 * part + which + 1) * bins);
  const step = (MARGIN_RANGE[1] - MARGIN_RANGE[0]) / bins;
  const edge = (bin) => MARGIN_RANGE[0] + bin * step;
  const tall = (pen.height - 35) / 2;
  const panels = ["training", "test"].map((name, part) => {
    const panel = new Panel(pen, [50, part * tall + 7, pen.width - 16, (part + 1) * tall], MARGIN_RANGE, [0, 1]);
    panel.band(MARGIN_RANGE[0], 0, tint(ALARM, 0.14));
    panel.band(0, 1, tint(ALARM, 0.06));
    for (const [height] of [[0], ...SHARE_TICKS]) panel.level(height);
    panel.beside(SHARE_TICKS, name);
    for (const side of [0, 1]) {
      const bars = new Path2D();
      series(part, side).forEach((share, bin) => {
        const [left, right, top] = [panel.x(edge(bin)) + 0.5, panel.x(edge(bin + 1)) - 0.5, panel.y(Math.sqrt(share))];
        if (share) bars.rect(left, top, right - left, panel.bottom - top);
      });
      pen.paint(bars, BARS[side]);
    }
    if (overlay) {
      const outline = new Path2D();
      series(part, 2).forEach((share, bin) => {
        for (const end of [bin, bin + 1]) outline.lineTo(panel.x(edge(end)), panel.y(Math.sqrt(share)));
      });
      pen.paint(outline, PLAIN_LINE);
    }
    panel.upright(0);
    panel.upright(1, { dash: 5 });
    return panel;
  });
  const ticks = MARGIN_TICKS.map((label, at) => [at - 3, label, at === 3 || at === 4]);
  panels[1].below(
    pen.width < 330 ? ticks.filter((_, at) => [0, 3, 4, 8].includes(at)) : ticks,
    pen.width < 400 ? "margin" : "margin: how much more similar a row is to its own class",
  );
  for (const [words, place] of [["wrong side", -1.5], ["short", 0.5], ["clear of γ", 3]]) {
    pen.text(words, panels[0].x(place), 16, { size: 11 });
  }
  return (x, y) => {
    const part = panels.findIndex((panel) => panel.shares(x, y));
    if (part < 0) return null;
    const bin = Math.floor(panels[part].shares(x, y)[0] * bins);
    const lines = scene.classes.map((name, side) => `${name}: ${percent(series(part, side)[bin])} of the class`);
    return [`near ${number(edge(bin + 0.5))} γ`, ...lines].join("\n");
  };
}
