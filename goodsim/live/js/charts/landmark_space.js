// The points by their similarities to the landmarks, where the classifier is a straight line.

import { tint } from "../common/colour.js";
import { CLASS_COLOURS, INK, REGION_OPACITY } from "../palette.js";
import { drawRows, rowTooltip, scoreDetail } from "./decision.js";
import { Panel, niceTicks } from "./panel.js";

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
