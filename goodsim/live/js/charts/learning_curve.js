// The online rule's loss plus penalty, against the number of points seen.

import { number, percent, whole } from "../common/format.js";
import { INK } from "../palette.js";
import { Panel } from "./panel.js";

// A last value above this multiple of the optimum has not converged.
const FAR = 1.5;

export function curveReading({ objectives, optimum, seen, perPass }, step) {
  const ratio = objectives[step] / optimum;
  const distance = ratio < 2 ? `${percent(Math.max(0, ratio - 1))} above` : `${number(ratio)} times`;
  const isSlow = seen.at(-1) > perPass && objectives.at(-1) > FAR * optimum;
  const advice = isSlow ? " At so low a β or γ it needs many more passes." : "";
  return `The loss ε̂ plus the penalty is ${number(objectives[step])}: ${distance} the exact solve's ${number(optimum)}.${advice}`;
}

// Powers of ten within a range of exponents, and 3 times each if they are few.
function logTicks([low, high], most) {
  const powers = Array.from({ length: Math.floor(high) - Math.floor(low) + 1 }, (_, at) => Math.floor(low) + at);
  const every = Math.ceil(powers.length / most);
  const multiples = 2 * powers.length <= most ? [1, 3] : [1];
  const values = powers.filter((_, at) => at % every === 0).flatMap((power) => multiples.map((times) => times * 10 ** power));
  return values.map((value) => [Math.log10(value), number(value)]).filter(([place]) => place >= low && place <= high);
}

export function drawCurve(renderer, { seen, objectives, optimum }, step, method) {
  const [xs, ys] = [seen, objectives].map((values) => values.map(Math.log10));
  const [low, high] = [Math.log10(optimum), Math.max(...ys)];
  const margin = Math.max(0.3, 0.06 * (high - low));
  const panel = new Panel(renderer, [62, 8, renderer.width - 20, renderer.height - 35], [0, xs.at(-1)], [low - margin, high + margin]);
  const levels = logTicks(panel.up, 8);
  for (const [height] of levels) panel.horizontalLine(height);
  panel.yAxis(levels, "loss + penalty");
  panel.xAxis(logTicks(panel.across, 10), "points seen");
  panel.horizontalLine(low, method.colour, 2);
  const places = xs.slice(0, step + 1).map((x, at) => panel.place([x, ys[at]]));
  renderer.line(places, { stroke: INK, width: 2 });
  renderer.marks(places.slice(-1), { shape: "circle", radius: 3.5, fill: renderer.ink });
  return (x, y) => {
    const at = xs.findLastIndex((each, position) => position <= step && panel.x(each) <= x);
    return panel.shares(x, y) && at >= 0 ? `after ${whole(seen[at])}: ${number(objectives[at])}` : null;
  };
}
