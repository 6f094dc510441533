// A few points and a 2 × 2 matrix: the sums that a pencil would give, and entries that can be dragged.

import { Chart, drawCharts, watchLooks } from "./chart.js";
import { drawRegions, markScale, pointLook } from "./decision.js";
import { ALARM, INK } from "./palette.js";
import { Panel, niceTicks, squareIn } from "./panel.js";
import { headlineFigure } from "./summary.js";
import { button, element, fill, number, scrollingTable, tableRows, write } from "./text.js";

const FIELD = [-1.15, 1.15];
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
function handSums({ points, signs, beta }, A, gamma) {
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

// With A, the field is shaded by the class to which a point there would be more similar on average.
// `short` says of each point whether to ring it.
function drawHandPoints(pen, { points, signs, names }, A, short) {
  const panel = new Panel(pen, squareIn([50, 6, pen.width - 6, pen.height - 35]), FIELD, FIELD);
  const ticks = niceTicks(FIELD, 5);
  panel.below(ticks, "x1");
  panel.beside(ticks, "x2", panel.left - 42);
  panel.outline();
  panel.level(0);
  panel.upright(0, { width: 0.4 });
  if (A) {
    const vote = (place) => total(points.map((point, at) => signs[at] * form(A, place, point)));
    const surface = FIELD.flatMap((y) => FIELD.map((x) => vote([x, y])));
    if (surface.some(Boolean)) drawRegions(panel, { x: { limits: FIELD }, y: { limits: FIELD } }, { surface });
  }
  points.forEach(([x, y], at) => {
    pen.marks([[panel.x(x), panel.y(y)]], { ...pointLook(Number(signs[at] > 0)), radius: 6 * markScale(pen) });
    if (short[at]) pen.marks([[panel.x(x), panel.y(y)]], { ...HAS_LOSS, radius: 10 * markScale(pen) });
    const label = panel.right - panel.left < 230 ? names[at] : `${names[at]} (${number(x)}, ${number(y)})`;
    const half = pen.measure(label, { size: 13 }) / 2 + 2;
    pen.text(label, Math.min(panel.right - half, Math.max(panel.left + half, panel.x(x))), panel.y(y) - 19, { size: 13 });
  });
  return () => null;
}

// By example, the student's A and best cost. The site makes a new view when a question is answered.
const attempts = new Map();

export class HandView {
  constructor(store) {
    this.store = store;
    this.chart = new Chart("points");
    this.sliders = ENTRY_NAMES.map((name, at) => {
      const oninput = ({ target }) => this.set(this.A.with(at, target.valueAsNumber));
      return element("input", { type: "range", step: ENTRY_STEP, "aria-label": `A's entry for ${name}`, oninput });
    });
    this.values = ENTRY_NAMES.map(() => element("b"));
    const entries = ENTRY_NAMES.map((name, at) =>
      element("div", {}, element("header", {}, name, this.values[at]), element("div", { class: "gs-track" }, this.sliders[at])),
    );
    this.toSolver = button("Use the solver's A", () => this.set(store.hand.solver.A));
    this.figures = element("dl", { class: "gs-figures" });
    this.standing = element("p", { class: "gs-reading", role: "status" });
    this.game = element(
      "section",
      { class: "gs-game" },
      element(
        "header",
        {},
        element("h2", { class: "gs-title" }, "Drag the entries of A"),
        element("div", { class: "gs-tools" }, this.toSolver, button("Start again", () => this.set(store.hand.A))),
      ),
      element("div", { class: "gs-entries" }, ...entries),
      this.figures,
      this.standing,
    );
    this.table = element("div");
    this.rule = element("p", { class: "gs-reading" });
    this.sums = element("section", { class: "gs-sums" }, element("h2", { class: "gs-title" }, "The sums"), this.table, this.rule);
    this.root = element("div", { class: "gs-hand" }, element("div", {}, this.chart.root, this.game, this.sums));
    watchLooks(this.root, () => store.changed())(this.chart);
  }

  set(A) {
    this.A = A;
    this.store.changed();
  }

  // The student's own A stays while only the views change, as they do when a question is answered.
  enter({ points, signs, A, beta, gamma, views }) {
    const subject = JSON.stringify([points, signs, A, views.includes("entries") && [beta, gamma]]);
    if (subject === this.subject) return;
    this.subject = subject;
    Object.assign(this, attempts.get(subject) ?? { A, best: Infinity });
  }

  draw() {
    const { hand, controls } = this.store;
    this.enter(hand);
    const shows = (view) => hand.views.includes(view);
    const gamma = hand.hasSliders && controls?.values.gamma ? this.store.value("gamma") : hand.gamma;
    const sums = handSums(hand, this.A, gamma);
    this.chart.root.hidden = !shows("points");
    this.sums.hidden = !shows("sums");
    this.game.hidden = !shows("entries");
    this.root.dataset.hasEntries = shows("entries");
    if (shows("entries")) this.drawGame(hand, sums);
    this.drawSums(hand, sums, gamma);
    const [a, b, c, d] = this.A.map((entry) => number(entry));
    const reading = shows("entries")
      ? "The shading shows which class a point there would be more similar to."
      : `K(x, x′) = xᵀA x′, where A has the rows (${a}, ${b}) and (${c}, ${d}).`;
    this.chart.describe(hand.title || `${hand.points.length} points`, reading);
    const boundary = shows("entries") && this.A.some(Boolean) ? [["margin 0", { shape: "dash", radius: 5, stroke: INK, width: 2 }]] : [];
    // A loss that the table rounds to 0.00 gets no ring.
    const short = sums.rows.map(({ loss }) => shows("sums") && loss >= 0.005);
    const shortKey = short.includes(true) ? [["margin short of γ", HAS_LOSS]] : [];
    this.chart.explain([...hand.classes.map((name, side) => [name, pointLook(side)]), ...boundary, ...shortKey]);
    drawCharts([[this.chart, (pen) => drawHandPoints(pen, hand, shows("entries") ? this.A : null, short)]]);
  }

  drawGame({ solver, reach, beta, views }, { loss, penalty, cost }) {
    const isSolvers = String(this.A) === String(solver.A);
    if (!isSolvers) this.best = Math.min(this.best, cost);
    attempts.set(this.subject, { A: this.A, best: this.best });
    this.sliders.forEach((slider, at) => {
      Object.assign(slider, { min: -reach, max: reach, value: this.A[at] });
      write(this.values[at], twoDecimals(this.A[at]));
    });
    this.toSolver.hidden = !views.includes("solver");
    const cards = [["Loss ε̂", loss], ["+ penalty β‖A‖²", penalty], ["= your cost", cost], ["The solver's cost", solver.cost]];
    fill(this.figures, cards, () => cards.map(([name, value]) => headlineFigure([name, value.toFixed(4), ""])));
    const whose = isSolvers ? "This is the solver's A. " : "";
    write(this.standing, `${whose}Lower is better. Your best so far: ${this.best.toFixed(4)}. β = ${number(beta)}.`);
  }

  drawSums({ names, points }, { rows, loss }, gamma) {
    const head = ["point", "margin", "loss", "own class", "other class", ...[...names].map((name) => `to ${name}`)];
    const body = rows.map((row, at) => [names[at], ...[row.margin, row.loss, row.own, row.other, ...row.similarities].map(twoDecimals)]);
    fill(this.table, body, () => [
      scrollingTable("sums", "The sums", element("thead", {}, ...tableRows([head], "th")), element("tbody", {}, ...tableRows(body, "td"))),
    ]);
    write(
      this.rule,
      `Margin = (own class − other class) ÷ ${points.length}. Loss = 1 − margin ÷ γ, or 0 if that is negative. ` +
        `At γ = ${number(gamma)}, the mean loss ε̂ is ${number(Math.round(1e9 * loss) / 1e9)}.`,
    );
  }
}
