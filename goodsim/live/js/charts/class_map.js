// The picture of all classes at once. It is drawn as the usual one is, from a scene and a frame with other axes.

import { FAINT } from "../common/colour.js";

const LIMITS = [-1.16, 1.16];
// More names than this would run into each other. The tooltips have them all.
const MOST_NAMED = 16;

export function onClassMap(scene, frame) {
  const { xs, ys, unit, mistakes, landmarks, reading } = frame.classMap;
  const axis = { label: "", limits: LIMITS };
  const [across, up] = [xs, ys].map((values) => Float32Array.from(values, (value) => value * unit));
  const mapped = { ...scene, ...scene.allClasses, x: axis, y: axis, xs: across, ys: up, sides: scene.codes, isMap: true };
  return [mapped, { ...frame, mistakes, landmarks: Array.from(landmarks, (row) => [row]), captions: { decision: reading } }];
}

export function drawCorners(panel, { corners }) {
  const places = corners.map((corner) => panel.place(corner));
  const spokes = places.map((place) => [panel.place([0, 0]), place]);
  panel.renderer.clipTo(panel, () => panel.renderer.paint([[...places, places[0]], ...spokes], { stroke: FAINT }));
}

// A name runs away from the middle, and is moved in where the picture ends.
export function nameCorners(panel, { corners, classes }) {
  const { renderer } = panel;
  if (classes.length > MOST_NAMED) return;
  corners.forEach(([across, up], code) => {
    const [x, y] = panel.place([across, up + (up < -0.01 ? -0.08 : 0.08)]);
    const look = { size: 13, bold: true, room: renderer.width * (Math.abs(across) < 0.1 ? 0.8 : 0.44) };
    const half = Math.min(look.room, renderer.measure(classes[code], look)) / 2;
    const middle = Math.min(renderer.width - half, Math.max(half, x + Math.sign(Math.round(10 * across)) * half));
    if (panel.shares(x, y)) renderer.text(classes[code], middle, y, look);
  });
}
