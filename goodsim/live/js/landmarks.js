// The weights α, over all candidate landmarks.

import { nearest } from "./chart.js";
import { INK, METHOD_COLOURS } from "./palette.js";
import { Panel, largest, niceTicks } from "./panel.js";
import { number } from "./text.js";

export function drawLandmarks(pen, scene, frame) {
  const last = scene.numbers.at(-1);
  const wide = (pen.width - 18) / 2;
  const stems = Object.entries({ K_A: frame.landmarks, K_I: scene.plainLandmarks }).flatMap(([method, weights], at) => {
    const box = [18 + at * wide + 42, 22, 18 + (at + 1) * wide - 8, pen.height - 35];
    const panel = new Panel(pen, box, [-0.04 * last, 1.04 * last], [-1.15, 1.15]);
    const reach = largest(weights.map(([, alpha]) => alpha));
    const ends = reach ? [[-1, number(-reach, 2)], [1, number(reach, 2)]] : [];
    for (const [height] of ends) panel.level(height);
    panel.level(0, INK, 2);
    panel.beside([[0, "0"], ...ends], at ? "" : "weight α");
    panel.below(niceTicks([0, last], wide / 60), "candidate's row");
    pen.text(`${method}: ${weights.length} landmark${weights.length === 1 ? "" : "s"}`, (panel.left + panel.right) / 2, 10);
    const fill = METHOD_COLOURS[method];
    return weights.map(([row, alpha]) => {
      const [x, y] = [panel.x(scene.numbers[row]), panel.y(alpha / reach)];
      pen.box(x - 0.75, panel.y(0), x + 0.75, y, fill);
      pen.marks([[x, y]], at ? { shape: "square", radius: 3, fill } : { shape: "star", radius: 8, fill });
      return { place: [x, y], words: `row ${scene.numbers[row]}\nα = ${number(alpha)}` };
    });
  });
  return (x, y) => stems[nearest(stems.map(({ place }) => place), x, y)]?.words;
}

// As rows of the original table.
export function landmarkRows(scene, method, weights) {
  return weights.map(([row, alpha]) => [method, String(scene.numbers[row]), number(alpha, 4), ...scene.originals[row]]);
}
