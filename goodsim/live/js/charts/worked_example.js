// A few points and a 2 × 2 matrix: the sums that a pencil would give, and entries that can be dragged.

import { Table, element, setText } from "../common/dom.js";
import { number } from "../common/format.js";
import { button, rangeInput } from "../common/inputs.js";
import { ALARM, INK } from "../palette.js";
import { Chart, drawCharts } from "./chart.js";
import { drawRegions, markScale, pointLook } from "./decision.js";
import { Panel, niceTicks, squareIn } from "./panel.js";
import { lineKey } from "./renderer.js";
import { showFigures } from "./summary.js";

const EXAMPLE_LIMITS = [-1.15, 1.15];
const HAS_LOSS = { shape: "circle", radius: 6, stroke: ALARM, width: 2 };
const ENTRY_STEP = 0.01;
const ENTRY_NAMES = ["x1 with x1′", "x1 with x2′", "x2 with x1′", "x2 with x2′"];

function twoDecimals(value) {
  return (Math.round(100 * value) / 100 + 0).toFixed(2).replace("-", "−");
}

function total(values) {
  return values.reduce((sum, value) => sum + value, 0);
}

function form([a, b, c, d], [x1, x2], [y1, y2]) {
  return x1 * (a * y1 + b * y2) + x2 * (c * y1 + d * y2);
}

// The same sums as lessons/worked_example.py. A is its four entries, row by row.
function exampleSums({ points, signs, beta }, A, gamma) {
  const rows = points.map((point, row) => {
    const similarities = points.map((other) => form(A, point, other));
    const [own, other] = [1, -1].map((side) => total(similarities.filter((_, at) => signs[at] === side * signs[row])));
    const margin = (own - other) / points.length;
    return { margin, loss: Math.max(0, 1 - margin / gamma), own, other, similarities };
  });
  const loss = total(rows.map((row) => row.loss)) / rows.length;
  const penalty = beta * total(A.map((entry) => entry ** 2));
  return { rows, loss, penalty, cost: loss + penalty };
}

// Draw the points. With A, shade the plane by the class to which a point there would be more similar on average.
// `short` says of each point whether to ring it.
function drawExamplePoints(renderer, { points, signs, names }, A, short) {
  const panel = new Panel(renderer, squareIn([50, 6, renderer.width - 6, renderer.height - 35]), EXAMPLE_LIMITS, EXAMPLE_LIMITS);
  const ticks = niceTicks(EXAMPLE_LIMITS, 5);
  panel.xAxis(ticks, "x1");
  panel.yAxis(ticks, "x2", panel.left - 42);
  panel.outline();
  panel.horizontalLine(0);
  panel.verticalLine(0, { width: 0.4 });
  if (A) {
    const vote = (place) => total(points.map((point, at) => signs[at] * form(A, place, point)));
    const surface = EXAMPLE_LIMITS.flatMap((y) => EXAMPLE_LIMITS.map((x) => vote([x, y])));
    if (surface.some(Boolean)) drawRegions(panel, { x: { limits: EXAMPLE_LIMITS }, y: { limits: EXAMPLE_LIMITS } }, { surface });
  }
  points.forEach(([x, y], at) => {
    renderer.marks([panel.place([x, y])], { ...pointLook(Number(signs[at] > 0)), radius: 6 * markScale(renderer) });
    if (short[at]) renderer.marks([panel.place([x, y])], { ...HAS_LOSS, radius: 10 * markScale(renderer) });
    const label = panel.right - panel.left < 230 ? names[at] : `${names[at]} (${number(x)}, ${number(y)})`;
    const half = renderer.measure(label, { size: 13 }) / 2 + 2;
    renderer.text(label, Math.min(panel.right - half, Math.max(panel.left + half, panel.x(x))), panel.y(y) - 19, { size: 13 });
  });
  return () => null;
}

// The student's A and best cost for each example. Kept here, since the site makes a new view when a question is answered.
const attempts = new Map();

// The student's own A stays while only the views change, as they do when a question is answered.
function attemptAt({ points, signs, A, beta, gamma, views }) {
  const subject = JSON.stringify([points, signs, A, views.includes("entries") && [beta, gamma]]);
  if (!attempts.has(subject)) attempts.set(subject, { A, best: Infinity });
  return attempts.get(subject);
}

export class WorkedExample {
  constructor(store) {
    this.store = store;
    this.chart = new Chart("points");
    const setEntry = (at) => (entry) => this.set(this.attempt.A.with(at, entry));
    this.sliders = ENTRY_NAMES.map((name, at) => rangeInput(`A's entry for ${name}`, setEntry(at), { step: ENTRY_STEP }));
    this.values = ENTRY_NAMES.map(() => element("b"));
    const tracks = this.sliders.map((slider) => element("div", { class: "gs-track" }, slider));
    const entries = ENTRY_NAMES.map((name, at) => element("div", {}, element("header", {}, name, this.values[at]), tracks[at]));
    this.toSolver = button("Use the solver's A", () => this.set(store.workedExample.solver.A));
    this.figures = element("dl", { class: "gs-figures" });
    this.bestCost = element("p", { class: "gs-reading", role: "status" });
    const tools = element("div", { class: "gs-tools" }, this.toSolver, button("Start again", () => this.set(store.workedExample.A)));
    const header = element("header", {}, element("h2", { class: "gs-title" }, "Drag the entries of A"), tools);
    const matrix = element("div", { class: "gs-entries" }, ...entries);
    this.entryEditor = element("section", { class: "gs-entry-editor" }, header, matrix, this.figures, this.bestCost);
    this.table = new Table("sums", "The sums");
    this.rule = element("p", { class: "gs-reading" });
    this.sums = element("section", { class: "gs-sums" }, element("h2", { class: "gs-title" }, "The sums"), this.table.root, this.rule);
    this.root = element("div", { class: "gs-example" }, element("div", {}, this.chart.root, this.entryEditor, this.sums));
  }

  set(A) {
    this.attempt.A = A;
    this.store.changed();
  }

  draw() {
    const { workedExample: example, controls } = this.store;
    const { A } = (this.attempt = attemptAt(example));
    const shows = (view) => example.views.includes(view);
    const gamma = example.hasSliders && controls?.values.gamma ? this.store.value("gamma") : example.gamma;
    const sums = exampleSums(example, A, gamma);
    this.chart.root.hidden = !shows("points");
    this.sums.hidden = !shows("sums");
    this.entryEditor.hidden = !shows("entries");
    this.root.dataset.hasEntries = shows("entries");
    if (shows("entries")) this.drawEntryEditor(example, sums);
    this.drawSums(example, sums, gamma);
    const [a, b, c, d] = A.map((entry) => number(entry));
    const reading = shows("entries")
      ? "The shading shows which class a point there would be more similar to."
      : `K(x, x′) = xᵀA x′, where A has the rows (${a}, ${b}) and (${c}, ${d}).`;
    this.chart.describe(example.title || `${example.points.length} points`, reading);
    const boundary = shows("entries") && A.some(Boolean) ? [["margin 0", lineKey(INK)]] : [];
    // A loss that the table rounds to 0.00 gets no ring.
    const short = sums.rows.map(({ loss }) => shows("sums") && loss >= 0.005);
    const shortKey = short.includes(true) ? [["margin short of γ", HAS_LOSS]] : [];
    this.chart.setLegend([...example.classes.map((name, side) => [name, pointLook(side)]), ...boundary, ...shortKey]);
    drawCharts([[this.chart, (renderer) => drawExamplePoints(renderer, example, shows("entries") ? A : null, short)]]);
  }

  drawEntryEditor({ solver, entryLimit, beta, views }, { loss, penalty, cost }) {
    const { attempt } = this;
    const isSolvers = String(attempt.A) === String(solver.A);
    if (!isSolvers) attempt.best = Math.min(attempt.best, cost);
    this.sliders.forEach((slider, at) => {
      Object.assign(slider, { min: -entryLimit, max: entryLimit, value: attempt.A[at] });
      setText(this.values[at], twoDecimals(attempt.A[at]));
    });
    this.toSolver.hidden = !views.includes("solver");
    const cards = [["Loss ε̂", loss], ["+ penalty β‖A‖²", penalty], ["= your cost", cost], ["The solver's cost", solver.cost]];
    showFigures(this.figures, cards.map(([name, value]) => [name, value.toFixed(4), ""]));
    const whose = isSolvers ? "This is the solver's A. " : "";
    setText(this.bestCost, `${whose}Lower is better. Your best so far: ${attempt.best.toFixed(4)}. β = ${number(beta)}.`);
  }

  drawSums({ names, points }, { rows, loss }, gamma) {
    const head = ["point", "margin", "loss", "own class", "other class", ...[...names].map((name) => `to ${name}`)];
    const body = rows.map((row, at) => [names[at], ...[row.margin, row.loss, row.own, row.other, ...row.similarities].map(twoDecimals)]);
    this.table.show(head, body);
    const rule = `Margin = (own class − other class) ÷ ${points.length}. Loss = 1 − margin ÷ γ, or 0 if that is negative.`;
    setText(this.rule, `${rule} At γ = ${number(gamma)}, the mean loss ε̂ is ${number(Math.round(1e9 * loss) / 1e9)}.`);
  }
}
