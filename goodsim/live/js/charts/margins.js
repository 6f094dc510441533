// The margins' histograms.

import { tint } from "../common/colour.js";
import { number, percent } from "../common/format.js";
import { ALARM, CLASS_COLOURS, SHORT_OPACITY, WRONG_SIDE_OPACITY } from "../palette.js";
import { Panel } from "./panel.js";
import { lineKey, rectangle } from "./renderer.js";

// The second class is an outline, so that the first shows through it.
const BARS = [{ fill: tint(CLASS_COLOURS[0], 0.6) }, { fill: tint(CLASS_COLOURS[1], 0.25), stroke: CLASS_COLOURS[1], width: 1.3 }];

export function marginKeys({ classes, baseline, method }, overlay, exact) {
  const keys = classes.map((name, side) => [name, BARS[side]]);
  if (overlay) keys.push([baseline.name, lineKey(baseline.colour)]);
  if (exact) keys.push(["exact solve", lineKey(method.colour)]);
  return keys.map(([name, look]) => [name, { ...look, shape: "square", radius: 3.6 }]);
}

// Below 0, from 0 to γ, and beyond γ: as much of each as lies in the range.
function marginZones([low, high], gamma) {
  const [zero, goal] = [0, gamma].map((value) => Math.min(high, Math.max(low, value)));
  return [
    { words: "wrong side", from: low, to: zero, opacity: WRONG_SIDE_OPACITY },
    { words: "short", from: zero, to: goal, opacity: SHORT_OPACITY },
    { words: "clear of γ", from: goal, to: high },
  ].filter(({ from, to }) => from < to);
}

// The axis is { edges, ticks, gamma, title, shareTicks }, with γ in the units of the edges.
// A narrow screen keeps the bold ticks and the two ends, and the title up to its colon.
export function drawMargins(renderer, scene, frame, overlay, exact) {
  const axis = scene.marginAxis;
  const { edges, gamma } = axis;
  const [bins, range] = [edges.length - 1, [edges[0], edges.at(-1)]];
  const isInRange = (value) => value >= range[0] && value <= range[1];
  // For training rows, then test rows: each class's shares, then the baseline's.
  const series = (part, which, of = frame) => of.histograms.subarray((3 * part + which) * bins, (3 * part + which + 1) * bins);
  // Rows pile up at γ, or at 0. On a root scale the pile and the tails both fit a fixed axis.
  const shareTicks = axis.shareTicks.map((share) => [Math.sqrt(share), `${number(100 * share)}%`]);
  const zones = marginZones(range, gamma);
  const ticks = axis.ticks.filter(([value]) => isInRange(value));
  const end = renderer.width - Math.max(16, renderer.measure(ticks.at(-1)?.[1] ?? "") / 2);
  const tall = (renderer.height - 35) / 2;
  const panels = ["training", "test"].map((name, part) => {
    const panel = new Panel(renderer, [50, part * tall + 7, end, (part + 1) * tall], range, [0, 1]);
    for (const { from, to, opacity } of zones) if (opacity) panel.band(from, to, tint(ALARM, opacity));
    for (const [height] of [[0], ...shareTicks]) panel.horizontalLine(height);
    panel.yAxis(renderer.isSmall ? shareTicks.slice(1) : shareTicks, name);
    const bar = (share, bin) =>
      rectangle(panel.x(edges[bin]) + 0.5, panel.y(Math.sqrt(share)), panel.x(edges[bin + 1]) - 0.5, panel.bottom);
    BARS.forEach((look, side) => renderer.paint([...series(part, side)].map((share, bin) => (share ? bar(share, bin) : [])), look));
    const outline = (shares) => [...shares].flatMap((share, bin) => [bin, bin + 1].map((at) => panel.place([edges[at], Math.sqrt(share)])));
    if (overlay) renderer.line(outline(series(part, 2)), lineKey(scene.baseline.colour));
    // Around the taller of the two classes' bars, so that they come to fill it.
    const taller = exact && series(part, 0, exact).map((share, bin) => Math.max(share, series(part, 1, exact)[bin]));
    if (exact) renderer.line(outline(taller), lineKey(scene.method.colour));
    if (isInRange(0)) panel.verticalLine(0);
    if (isInRange(gamma)) panel.verticalLine(gamma, { dash: 5 });
    return panel;
  });
  const fewTicks = ticks.filter(([, , isBold], at) => isBold || at === 0 || at === ticks.length - 1);
  panels[1].xAxis(renderer.width < 330 ? fewTicks : ticks, renderer.width < 400 ? axis.title.split(":")[0] : axis.title);
  for (const { words, from, to } of renderer.isSmall ? [] : zones) {
    const [left, right] = [panels[0].x(from), panels[0].x(to)];
    if (renderer.measure(words, { size: 11 }) <= right - left) renderer.text(words, (left + right) / 2, 16, { size: 11 });
  }
  return (x, y) => {
    const part = panels.findIndex((panel) => panel.shares(x, y));
    if (part < 0) return null;
    const bin = edges.slice(0, -1).findLastIndex((edge) => panels[part].x(edge) <= x);
    const middle = (edges[bin] + edges[bin + 1]) / 2;
    const place = gamma === 1 ? `${number(middle)} γ` : `${number(middle)}, or ${number(middle / gamma)} γ`;
    const lines = scene.classes.map((name, side) => `${name}: ${percent(series(part, side)[bin])} of the class`);
    return [`near ${place}`, ...lines].join("\n");
  };
}
