// The chart of the data points and the classifier's regions.

import { tint } from "../common/colour.js";
import { number } from "../common/format.js";
import { ACCENT, ALARM, CLASS_COLOURS, CLASS_SYMBOLS, INK, LANDMARK_STAR, MARK_OUTLINE, REGION_OPACITY } from "../palette.js";
import { nearest } from "./chart.js";
import { Panel, largest, niceTicks, squareIn } from "./panel.js";
import { preview } from "./previews.js";
import { lineKey, rectangle } from "./renderer.js";

export const [OTHER, REASONABLE, TEST] = [0, 1, 2];
const ROLES = ["training point", "reasonable training point", "test point"];
const MISTAKE = { shape: "cross", radius: 3.5, stroke: ALARM, width: 1.4 };
const LANDMARK = { shape: "star", radius: 9, fill: LANDMARK_STAR, stroke: MARK_OUTLINE, width: 1.2 };
// A landmark that is a real example is ringed, so that its own mark still shows.
const EXEMPLAR = { shape: "circle", radius: 9, stroke: LANDMARK_STAR, width: 2.6 };
const [FEW_POINTS, FEW_RINGS, MANY_MISTAKES] = [40, 16, 150];

// A class's colour and shape. Only the map of all classes has more than two.
export function lookOf({ looks }, side) {
  return looks?.[side] ?? [CLASS_COLOURS[side], CLASS_SYMBOLS[side]];
}

export function pointLook(side, role = REASONABLE, [colour, shape] = lookOf({}, side)) {
  if (role === TEST) return { shape, radius: 2.6, stroke: colour };
  return role === OTHER ? { shape, radius: 2.2, fill: tint(colour, 0.35) } : { shape, radius: 2.7, fill: tint(colour, 0.9) };
}

// The mistakes that get a cross: none if there are many, since a crowd of crosses hides the points' colours.
function crossed(mistakes) {
  return mistakes.length > MANY_MISTAKES ? [] : mistakes;
}

// The legend's keys, for the marks that the picture has.
export function decisionKeys(scene, { mistakes, landmarks, areExemplars }, online) {
  const { classes, roles, method, isMap } = scene;
  const grey = [INK, CLASS_SYMBOLS[0]];
  const areAllReasonable = areExemplars || !roles.includes(OTHER);
  const keys = [
    ...classes.map((name, side) => [name, pointLook(side), !isMap]),
    [areAllReasonable ? "training" : "reasonable", pointLook(0, REASONABLE, grey), true],
    ["other training", pointLook(0, OTHER, grey), !areAllReasonable],
    ["test", pointLook(0, TEST, grey), roles.includes(TEST)],
    ["mistake", MISTAKE, crossed(mistakes).length],
    ["landmark", areExemplars ? EXEMPLAR : LANDMARK, landmarks.length],
    ["just seen", ringLook(INK), online],
    ["exact solve", lineKey(method?.colour), online?.exact.surface],
  ];
  return keys.filter(([, , isDrawn]) => isDrawn).map(([name, look]) => [name, look]);
}

// The axes, and each row's place on them. A row outside the zoomed part has none: its place is NaN.
// `right` is the room to leave there. A small picture has no labels, and nor has the map of all classes.
export function plane(renderer, scene, frame, { zoom, right = 6 } = {}) {
  const [across, up] = [scene.x, scene.y].map(({ limits }, axis) => zoom?.limits(limits, axis) ?? limits);
  const { width, height } = renderer;
  const isSmall = renderer.isSmall || scene.isMap;
  const tall = scene.isToScale ? Math.min(height, width) : height;
  const ticks = niceTicks(up, tall / 60);
  // Six units a letter, or more in a wide font.
  // A set that can be edited leaves room for a drawing's labels, so that the first stroke moves no axis.
  const labels = [...ticks.map(([, label]) => label), ...(scene.editable ? ["−0.5"] : [])];
  const left = Math.max(...labels.flatMap((label) => [24 + 6 * label.length, 21 + renderer.measure(label)]));
  const room = isSmall ? [2, 2, width - right, height - 2] : [left, 6, width - right, height - 35];
  const panel = new Panel(renderer, scene.isToScale && !scene.isMap ? squareIn(room) : room, across, up);
  if (!isSmall) {
    panel.xAxis(niceTicks(across, (panel.right - panel.left) / 60), scene.x.label);
    panel.yAxis(ticks, scene.y.label, panel.left - left + 8);
  }
  const reach = scene.xs ? 1 : largest(frame.scores) || 1;
  const places = Array.from(scene.ys, (y, row) => {
    const place = [panel.x((scene.xs ?? frame.scores)[row] / reach), panel.y(y)];
    return zoom?.factor > 1 && !panel.shares(...place) ? [NaN, NaN] : place;
  });
  return { panel, places };
}

// Marching squares: where a grid of values over the scene's limits is positive, and that region's edge, as polylines.
function trace(panel, { x, y }, surface) {
  const size = Math.sqrt(surface.length);
  const [[left, right], [bottom, top]] = [x.limits.map((end) => panel.x(end)), y.limits.map((end) => panel.y(end))];
  const [wide, tall] = [(right - left) / (size - 1), (bottom - top) / (size - 1)];
  const place = (column, row) => [left + column * wide, bottom - row * tall];
  const [region, edge] = [[], []];
  for (let row = 0; row < size - 1; row++) {
    let run = 0;
    for (let column = 0; column < size; column++) {
      const at = row * size + column;
      const values = [surface[at], surface[at + 1], surface[at + size + 1], surface[at + size]];
      const positives = column < size - 1 ? values.filter((value) => value > 0).length : 0;
      if (positives === 4) {
        run++;
        continue;
      }
      if (run) region.push(rectangle(...place(column - run, row + 1), ...place(column, row)));
      run = 0;
      if (!positives) continue;
      const corners = [[0, 0], [1, 0], [1, 1], [0, 1]].map(([right, up]) => place(column + right, row + up));
      const start = values.findIndex((value) => value > 0);
      region.push([corners[start]]);
      for (let step = 0; step < 4; step++) {
        const [from, to] = [(start + step) % 4, (start + step + 1) % 4];
        if (values[from] > 0 !== values[to] > 0) {
          const share = values[from] / (values[from] - values[to]);
          const crossing = corners[from].map((length, axis) => length + share * (corners[to][axis] - length));
          region.at(-1).push(crossing);
          if (values[from] > 0) edge.push([]);
          edge.at(-1).push(crossing);
        }
        if (values[to] > 0) region.at(-1).push(corners[to]);
      }
    }
  }
  return { region, edge };
}

export function drawRegions(panel, scene, frame) {
  const { renderer } = panel;
  const [low, high] = CLASS_COLOURS.map((colour) => tint(colour, REGION_OPACITY));
  renderer.clipTo(panel, () => {
    if (!frame.surface) {
      panel.band(scene.x.limits[0], 0, low);
      panel.band(0, scene.x.limits[1], high);
      panel.verticalLine(0, { width: 2 });
      return;
    }
    const { region, edge } = trace(panel, scene, frame.surface);
    renderer.paint([...region, rectangle(panel.left, panel.top, panel.right, panel.bottom)], { fill: low, rule: "evenodd" });
    renderer.paint(region, { fill: high });
    renderer.paint(edge, { stroke: INK, width: 1.8 });
  });
}

export function drawExactBoundary(panel, scene, { surface }) {
  if (surface) panel.renderer.clipTo(panel, () => panel.renderer.paint(trace(panel, scene, surface).edge, lineKey(scene.method.colour)));
}

// How much larger than usual the marks are in a picture of this size.
export function markScale({ width, height }) {
  return Math.min(1.4, Math.max(0.7, Math.min(width, height) / 370));
}

export function drawRows(renderer, places, scene, frame) {
  const areFew = !frame.areExemplars && scene.roles.filter((role) => role === REASONABLE).length <= FEW_POINTS;
  const scale = markScale(renderer);
  const scaled = (look) => ({ ...look, radius: scale * look.radius });
  const marks = (chosen, look) => renderer.marks(chosen, scaled(look));
  const groups = [];
  for (const role of [OTHER, TEST, REASONABLE]) {
    for (const side of scene.classes.keys()) {
      const emphasis = role === REASONABLE && areFew ? { radius: 5, stroke: MARK_OUTLINE } : {};
      const chosen = places.filter((_, row) => scene.roles[row] === role && scene.sides[row] === side);
      const look = pointLook(side, frame.areExemplars && role === OTHER ? REASONABLE : role, lookOf(scene, side));
      groups.push([chosen, scaled({ ...look, ...emphasis })]);
    }
  }
  renderer.scatter(groups);
  marks(Array.from(crossed(frame.mistakes), (row) => places[row]), MISTAKE);
  const landmarks = frame.landmarks.map(([row]) => places[row]);
  if (!frame.areExemplars) return marks(landmarks, LANDMARK);
  const [radius, width] = landmarks.length > FEW_RINGS || renderer.isSmall ? [6, 1.4] : [EXEMPLAR.radius, EXEMPLAR.width];
  marks(landmarks, { ...EXEMPLAR, radius, stroke: MARK_OUTLINE, width: 1.7 * width });
  marks(landmarks, { ...EXEMPLAR, radius, width });
}

// Each landmark's outline, in its class's colour. The heaviest landmarks have the strongest.
export function drawReaches(panel, scene, { reaches, landmarks }) {
  if (!reaches) return;
  const length = reaches.length / landmarks.length;
  landmarks.forEach(([row, weight], at) => {
    const places = panel.places(reaches.subarray(at * length, (at + 1) * length));
    const stroke = tint(CLASS_COLOURS[scene.sides[row]], 0.2 + 0.6 * Math.abs(weight / landmarks[0][1]));
    panel.renderer.clipTo(panel, () => panel.renderer.line(places, { stroke, width: 1.4 }));
  });
}

export function ringLook(stroke) {
  return { shape: "circle", radius: 7, stroke, width: 2 };
}

export function ring(renderer, place) {
  renderer.marks([place], { ...ringLook(renderer.ink), radius: 7 * Math.max(1, markScale(renderer)) });
}

export function nearestLook(colour, scale = 1) {
  return { shape: "square", radius: 4.5 * scale, stroke: colour, width: 1.2 };
}

// A square on each of the picked row's nearest rows, and a line to it. One of them may stand out.
export function drawNearest(renderer, places, picked, rows, highlighted) {
  const plain = nearestLook(renderer.ink, Math.max(1, markScale(renderer)));
  for (const row of rows) {
    const look = row === highlighted ? { stroke: ACCENT, width: 3, radius: 7 } : plain;
    renderer.line([places[picked], places[row]], { ...look, width: look.width / 1.5 });
    renderer.marks([places[row]], { ...look, shape: "square" });
  }
}

// A still picture of a classifier's regions and the points.
export function drawBoundary(renderer, scene, frame) {
  const { panel, places } = plane(renderer, scene, frame);
  drawRegions(panel, scene, frame);
  drawRows(renderer, places, scene, frame);
  return rowTooltip(places, scene, scoreDetail(frame));
}

export function rowTooltip(places, scene, detail) {
  return (x, y) => {
    const row = nearest(places, x, y);
    if (row === null) return null;
    const name = scene.allClasses?.classes[scene.codes[row]] ?? scene.classes[scene.sides[row]];
    const words = `row ${scene.numbers[row]}: ${name}, ${ROLES[scene.roles[row]]}\n${detail(row)}`;
    return scene.previews ? [preview(scene, row), words] : words;
  };
}

export function scoreDetail(frame, { isMap, classes } = {}) {
  const outcome = (row) => (isMap ? `predicted ${classes[frame.predicted[row]]}` : `decision value ${number(frame.scores[row])}`);
  return (row) => `${outcome(row)}${frame.landmarks.some(([at]) => at === row) ? ", landmark" : ""}`;
}
