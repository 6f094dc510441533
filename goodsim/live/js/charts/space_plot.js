// The picture of space: the points, the grid and the curves of equal distance, part of the way through a map.

import { FAINT, tint } from "../common/colour.js";
import { ACCENT, ALARM, GREEN, INK } from "../palette.js";
import { drawNearest, markScale, nearestLook, pointLook, ring, ringLook } from "./decision.js";
import { Panel, squareIn } from "./panel.js";
import { lineKey } from "./renderer.js";

// Python fits the points between −1 and 1.
const EXTENT = [-1.08, 1.08];
const [LEAST_RADIUS, MOST_RADIUS, OUTLINE_STEPS] = [0.1, 0.25, 240];
const VOTERS = 3;
const OUTLINE_COLOURS = [INK, ACCENT];
const TARGET = { shape: "square", radius: 6.5, stroke: GREEN, width: 2 };
const IMPOSTOR = { shape: "circle", radius: 7, stroke: ALARM, width: 2 };

function between(from, to, share) {
  return from + share * (to - from);
}

// A point's entries in an array that has as many for each point.
function listedFor(row, entries, { sides }) {
  const width = entries.length / sides.length;
  return [...entries.subarray(row * width, (row + 1) * width)].filter((other) => other >= 0 && other !== row);
}

// Impostors are known at the two ends of the transition.
function impostorsOf(row, space, share) {
  return listedFor(row, space.ends[Math.round(share)].impostors, space);
}

// While a lesson asks about a distance in the plane, the three points that would vote are all that is marked.
function votersOf(row, { ends: [{ places }], sides, gridLines, outlines }) {
  if (!gridLines || !outlines.length) return [];
  const distance = (other) => Math.hypot(...[0, 1].map((axis) => places[2 * other + axis] - places[2 * row + axis]));
  const others = [...sides.keys()].filter((other) => other !== row);
  return others.sort((first, second) => distance(first) - distance(second)).slice(0, VOTERS);
}

export function spaceKeys(space, row, share) {
  const classes = space.classes.map((name, side) => [name, pointLook(side)]);
  if (space.isAsking) {
    const voters = [["one point", ringLook(INK)], [`its ${VOTERS} nearest`, nearestLook(INK)]];
    return [...classes, ...(votersOf(row, space).length ? voters : [])];
  }
  const curves = space.outlines.map(([name], at) => [name, lineKey(OUTLINE_COLOURS[at])]);
  const targets = listedFor(row, space.targets, space).length ? [["target neighbour", TARGET]] : [];
  const impostors = impostorsOf(row, space, share).length ? [["impostor", IMPOSTOR]] : [];
  return [...classes, [`row ${space.numbers[row]}`, ringLook(INK)], ...targets, ...impostors, ...curves];
}

// The curves of equal distance round a centre, which is in the data's units.
function drawOutlines(panel, outlines, centre, share) {
  // Small enough that a much stretched circle is still seen to be an ellipse.
  const stretch = Math.max(...outlines.flatMap(([, ends]) => ends.map((matrix) => Math.hypot(...matrix.flat()))));
  const radius = Math.min(MOST_RADIUS, Math.max(LEAST_RADIUS, 0.9 / stretch));
  outlines.forEach(([, [from, to]], position) => {
    const matrix = from.map((entries, down) => entries.map((entry, across) => radius * between(entry, to[down][across], share)));
    const curve = Array.from({ length: OUTLINE_STEPS + 1 }, (_, step) => {
      const angle = (2 * Math.PI * step) / OUTLINE_STEPS;
      return panel.place(matrix.map(([first, second], axis) => centre[axis] + first * Math.cos(angle) + second * Math.sin(angle)));
    });
    panel.renderer.line(curve, { stroke: OUTLINE_COLOURS[position], width: 2 });
  });
}

function drawNeighbours(renderer, space, places, row, share) {
  if (space.isAsking) {
    const voters = votersOf(row, space);
    drawNearest(renderer, places, row, voters);
    if (voters.length) ring(renderer, places[row]);
    return;
  }
  for (const [others, look] of [[impostorsOf(row, space, share), IMPOSTOR], [listedFor(row, space.targets, space), TARGET]]) {
    for (const other of others) renderer.line([places[row], places[other]], { stroke: tint(look.stroke, 0.6) });
    renderer.marks(others.map((other) => places[other]), look);
  }
  ring(renderer, places[row]);
}

// `share` is 0 before the map, and 1 after it. Gives the panel, and each point's place.
export function drawSpace(renderer, space, row, share, zoom) {
  const [before, after] = space.ends;
  const square = squareIn([22, 2, renderer.width - 2, renderer.height - 22]);
  const panel = new Panel(renderer, square, zoom.limits(EXTENT, 0), zoom.limits(EXTENT, 1));
  const moved = (name) => Float64Array.from(before[name], (length, at) => between(length, after[name][at], share));
  const points = moved("places");
  const [places, grid] = [panel.places(points), panel.places(moved("grid"))];
  panel.outline();
  renderer.clipTo(panel, () => {
    const samples = grid.length / space.gridLines;
    for (let at = 0; at < grid.length; at += samples) renderer.line(grid.slice(at, at + samples), { stroke: FAINT });
    if (!space.isAsking) drawOutlines(panel, space.outlines, points.subarray(2 * row, 2 * row + 2), share);
    const scale = markScale(renderer) * (places.length < 120 ? 1.35 : 1);
    for (const side of [0, 1]) {
      const look = pointLook(side);
      renderer.marks(places.filter((_, at) => space.sides[at] === side), { ...look, radius: scale * look.radius });
    }
    drawNeighbours(renderer, space, places, row, share);
  });
  // Between its ends the picture has no axes that could be named.
  const [across, up] = space.ends[share]?.labels ?? ["", ""];
  const room = panel.right - panel.left;
  renderer.text(across, (panel.left + panel.right) / 2, panel.bottom + 12, { size: 13, room });
  renderer.text(up, panel.left - 12, (panel.top + panel.bottom) / 2, { size: 13, upright: true, room });
  return { panel, places };
}
