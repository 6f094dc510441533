// The two views of the landmarks: their weights, and their space.

import { tint } from "../common/colour.js";
import { number } from "../common/format.js";
import { CLASS_COLOURS, INK, REGION_OPACITY } from "../palette.js";
import { tooltipsAt } from "./chart.js";
import { drawRows, rowTooltip, scoreDetail } from "./decision.js";
import { Panel, largest, niceTicks } from "./panel.js";

const LONGEST_NAME = 16;

// The points by their similarities to the landmarks, where the classifier is a straight line.
export function drawLandmarkSpace(renderer, scene, frame) {
  const { x, y, below, above, separator } = frame.landmarkSpace;
  const { width, height, isSmall } = renderer;
  const ticks = isSmall ? [] : niceTicks(y.limits, height / 60);
  const left = 20 + Math.max(0, ...ticks.map(([, label]) => 4 + renderer.measure(label)));
  const panel = new Panel(renderer, [left, 4, width - 8, height - (isSmall ? 18 : 35)], x.limits, y.limits);
  [below, above].forEach((corners, side) => renderer.line(panel.places(corners), { fill: tint(CLASS_COLOURS[side], REGION_OPACITY) }));
  renderer.line(panel.places(separator), { stroke: INK, width: 1.8 });
  panel.yAxis(ticks, y.label);
  if (isSmall) renderer.text(x.label, (panel.left + panel.right) / 2, height - 8, { size: 13, room: width - left });
  else panel.xAxis(niceTicks(x.limits, width / 80), x.label);
  const places = Array.from(scene.ys, (_, row) => panel.place([x.values[row] * x.unit, y.values[row] * y.unit]));
  drawRows(renderer, places, scene, frame);
  return rowTooltip(places, scene, scoreDetail(frame));
}

// The weights α, over all candidate landmarks.
export function drawLandmarks(renderer, scene, frame) {
  const { width, height, isSmall } = renderer;
  const last = scene.numbers.at(-1);
  // Side by side, or in a small picture one above the other.
  const [wide, tall] = isSmall ? [width - 18, (height - 35) / 2] : [(width - 18) / 2, height - 35];
  const sides = [[scene.method, frame.landmarks], [scene.baseline, scene.baselineLandmarks]];
  const stems = sides.flatMap(([{ name, colour: fill, symbol }, weights], at) => {
    const [x0, y0] = isSmall ? [18, at * tall] : [18 + at * wide, 0];
    const box = [x0 + (isSmall ? 4 : 42), y0 + 22, x0 + wide - 8, y0 + tall];
    const panel = new Panel(renderer, box, [-0.04 * last, 1.04 * last], [-1.15, 1.15]);
    const reach = largest(weights.map(([, alpha]) => alpha));
    const ends = reach ? [[-1, number(-reach, 2)], [1, number(reach, 2)]] : [];
    for (const [end] of ends) panel.horizontalLine(end);
    panel.horizontalLine(0, INK, 2);
    if (isSmall) panel.yAxis([], "α");
    else panel.yAxis([[0, "0"], ...ends], at ? "" : "weight α");
    if (at || !isSmall) panel.xAxis(niceTicks([0, last], wide / 60), isSmall ? "row" : "row of the table");
    const size = `: ${weights.length} landmark${weights.length === 1 ? "" : "s"}`;
    const shortName = name.length > LONGEST_NAME ? `${name.slice(0, LONGEST_NAME - 1)}…` : name;
    renderer.text(shortName + size, (panel.left + panel.right) / 2, y0 + 10, { room: wide - 30 });
    const mark = { shape: symbol, radius: symbol === "star" ? 8 : 3, fill };
    return weights.map(([row, alpha]) => {
      const [x, y] = [panel.x(scene.numbers[row]), panel.y(alpha / reach)];
      renderer.box(x - 0.75, panel.y(0), x + 0.75, y, fill);
      renderer.marks([[x, y]], mark);
      return [[x, y], `row ${scene.numbers[row]}\nα = ${number(alpha)}`];
    });
  });
  return tooltipsAt(stems);
}
