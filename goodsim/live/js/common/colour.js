// Arithmetic on colours, which are hex with an optional opacity. The colours themselves come from
// "./palette.js", which assets.py generates from palette.py.

import { GRID_OPACITY, NEUTRAL } from "../palette.js";

function hexByte(value) {
  return Math.round(value).toString(16).padStart(2, "0");
}

export function tint(colour, opacity) {
  return colour + hexByte(255 * opacity);
}

export function channels(colour) {
  return [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));
}

export function opacityOf(colour) {
  return colour.length > 7 ? parseInt(colour.slice(7), 16) / 255 : 1;
}

export function blend(from, to, share) {
  const end = channels(to);
  return `#${channels(from).map((start, at) => hexByte(start + share * (end[at] - start))).join("")}`;
}

export const FAINT = tint(NEUTRAL, GRID_OPACITY);
