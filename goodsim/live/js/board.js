// The headline numbers and the views, drawn from a store.

import { Card } from "./card.js";
import { Chart, nearest } from "./chart.js";
import { decisionKeys, drawExactBoundary, drawNearest, drawRegions, drawRows, plane, ring, rowProbe, scoreDetail } from "./decision.js";
import { Easel } from "./easel.js";
import { drawLandmarks, landmarkRows } from "./landmarks.js";
import { drawMargins, marginKeys } from "./margins.js";
import { drawMatrix, drawSortedSimilarities, matrixTitle } from "./matrix.js";
import { Player, curveKeys, curveReading, drawCurve } from "./player.js";
import { ShapeMenu } from "./shapes.js";
import { drawSimilarity, similaritiesTo, similarityHeading, similarityReading } from "./similarity.js";
import { Sketch } from "./sketch.js";
import { button, element, fill, tableRows, typeset, write } from "./text.js";

const VIEWS = ["decision", "matrix", "margins", "landmarks"];
// More than the landmarks' table shows without scrolling.
const ROWS_IN_SIGHT = 8;
const ROW_STEPS = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };

function table(kind, ...parts) {
  return element("div", { class: `gs-table ${kind}`, tabindex: 0 }, element("table", {}, ...parts));
}

function figure([name, value, detail]) {
  const shown = element("dd", {}, element("b", {}, value), element("small", {}, ...typeset(detail.replace(/ %$/, "\u00a0%"))));
  return element("div", {}, element("dt", {}, ...typeset(name)), shown);
}

export class Board {
  picked = null;
  table = null;
  shortForms = new Map();
  // Whether the visitor has scrolled down the landmarks' table.
  isTableScrolled = false;
  // Each chart's places of the rows, for picking one.
  places = new Map();
  // The strip's chart for each method, by its name.
  panels = new Map();

  constructor(store, release) {
    Object.assign(this, { store, release });
    this.charts = Object.fromEntries([...VIEWS, "learning"].map((name) => [name, new Chart(name)]));
    const { decision, matrix, margins, landmarks, learning } = this.charts;
    this.sketch = new Sketch(decision, store, release);
    this.player = new Player(store, release);
    this.shapes = new ShapeMenu(store, release);
    decision.tools.append(this.player.opener);
    matrix.tools.append(this.shapes.root);
    this.heading = element("h3", { class: "gs-case" });
    this.figures = element("dl", { class: "gs-figures" });
    this.rivals = element("p", { class: "gs-rivals" });
    this.notes = element("div", { role: "status" });

    this.overlay = element("input", { type: "checkbox", onchange: () => store.changed() });
    this.overlayName = element("span");
    margins.tools.append(element("label", {}, this.overlay, this.overlayName));
    this.shares = ["thead", "tbody"].map((tag) => element(tag));
    this.details = [
      element("div", {}, table("shares", ...this.shares)),
      element("div"),
    ];
    this.details[0].append(
      element("p", { class: "gs-reading" }, ...typeset(
        "A margin is a vote of all the reasonable points, which the larger class can win outright. " +
          "So K_I can have poor margins and still classify well on chosen landmarks.",
      )),
    );
    this.landmarkParts = ["thead", "tbody", "tbody"].map((tag) => element(tag));
    this.landmarkTable = table("landmarks", ...this.landmarkParts);
    this.landmarkTable.addEventListener("scroll", () => (this.isTableScrolled = this.landmarkTable.scrollTop > 0));
    this.details[1].append(
      element("p", { class: "gs-reading" }, "The landmarks, as rows of the table, counted from 0. Scroll for more."),
      this.landmarkTable,
    );
    margins.root.append(this.details[0]);
    landmarks.root.append(this.details[1]);

    this.pickedTitle = element("h3", { class: "gs-title" });
    this.close = button("Close", () => this.pick(null));
    this.strip = element("section", { class: "gs-strip" }, element("header", {}, this.pickedTitle, this.close), element("div"));
    this.card = new Card(store, (row) => this.pick(row));
    this.listen(decision);
    const views = element("div", { class: "gs-views" }, decision.root, this.card.root, matrix.root, this.strip);
    views.append(margins.root, landmarks.root, learning.root);
    store.dock = element("div", { class: "gs-dock gs-controls" });
    this.root = element("div", { class: "gs-board" }, this.heading);
    this.easel = new Easel(this.root, decision, [this.figures, this.rivals], [this.notes, this.player.root]);
    this.root.append(this.easel.above, views, store.dock);
    // The style sheet gives the text's colour a transition, so this learns of a change of theme.
    this.root.addEventListener("transitionend", () => store.changed());
    this.resizes = new ResizeObserver(() => store.changed());
    for (const chart of Object.values(this.charts)) this.resizes.observe(chart.canvas);
    document.fonts.ready.then(() => store.changed());
  }

  listen(chart) {
    chart.canvas.tabIndex = 0;
    chart.canvas.addEventListener("click", (event) => {
      const row = nearest(this.places.get(chart) ?? [], ...chart.place(event));
      // A tap's click lands a little off its touch, which may have raised another row's tip.
      chart.hover(chart.place(event));
      if (this.sketch.tool === null && row !== null) this.pick(row);
    });
    chart.canvas.addEventListener("keydown", (event) => {
      if (this.sketch.tool !== null || !(event.key in ROW_STEPS || event.key === "Escape")) return;
      event.preventDefault();
      const count = this.store.scene.ys.length;
      const from = this.picked ?? (ROW_STEPS[event.key] > 0 ? -1 : 0);
      this.choose(event.key === "Escape" ? null : (from + ROW_STEPS[event.key] + count) % count);
    });
    // A held key runs through many rows, and Python is asked about the last.
    for (const type of ["keyup", "blur"]) chart.canvas.addEventListener(type, () => this.store.unsent.has("picked") && this.release());
  }

  panel(method) {
    if (!this.panels.has(method)) {
      const chart = new Chart(method, `similarity-${method}`);
      chart.shortForms = this.shortForms;
      this.listen(chart);
      this.resizes.observe(chart.canvas);
      this.panels.set(method, chart);
    }
    return this.panels.get(method);
  }

  choose(row) {
    const { card, layout, table } = this.store.scene;
    this.picked = row;
    if (card && layout.canAsk) this.store.move("picked", { table, row });
    this.store.changed();
    // A card opens right under the picture, which then stays where it is for the next click.
    if (!card) requestAnimationFrame(() => this.strip.scrollIntoView({ block: "nearest", behavior: "smooth" }));
  }

  pick(row) {
    // The button that closes the card is about to be hidden.
    if (row === null) this.charts.decision.canvas.focus({ preventScroll: true });
    this.choose(row);
    if (this.store.unsent.has("picked")) this.release();
  }

  draw() {
    const { scene, frame, gamma, isBehind, online } = this.store.shown();
    const { layout } = scene;
    const subject = JSON.stringify([scene.table, layout.row, layout.overlay]);
    if (this.table !== subject) {
      [this.table, this.picked] = [subject, layout.row];
      if (!scene.sketch?.isDrawn) this.sketch.close();
      if (layout.overlay !== null) this.overlay.checked = layout.overlay;
    }
    this.sketch.showTools();
    const wasSketching = this.easel.isOpen;
    this.easel.update(this.sketch.tool !== null, Boolean(frame));
    if (scene.card && layout.canAsk) this.picked = this.store.picked;
    this.shortForms = new Map(scene.shortForms);
    for (const chart of [...Object.values(this.charts), ...this.panels.values()]) chart.shortForms = this.shortForms;
    const rivals = this.store.rivals?.key === scene.rivalsKey ? this.store.rivals : null;
    const shows = (name) => layout.views.includes(name) && Boolean(frame);
    this.root.classList.toggle("gs-behind", Boolean(isBehind));
    // Sliders that were taken off the page can no longer take themselves out of the dock.
    if (!layout.hasSliders) this.store.dock.replaceChildren();
    if (!wasSketching || !this.easel.isOpen) this.root.dataset.views = VIEWS.filter(shows).length;
    for (const name of VIEWS) this.charts[name].root.hidden = !shows(name);
    this.charts.decision.root.hidden &&= Boolean(frame) && !this.easel.isOpen;
    // The curve takes the place of the landmarks, of which a matrix of rank one has just one.
    this.charts.learning.root.hidden = !online;
    this.charts.landmarks.root.hidden ||= Boolean(online);
    for (const part of this.details) part.hidden = !shows("details");
    this.close.hidden = shows("similarities") || Boolean(scene.card);
    this.picked ??= shows("similarities") ? layout.row : null;
    this.strip.hidden = this.picked === null || !frame || !layout.canPick || this.store.isWatching;
    this.strip.hidden ||= Boolean(scene.card) && !shows("decision");
    this.card.draw(this.strip.hidden || !scene.card ? null : this.picked, scene, frame, isBehind || scene !== this.store.scene);
    [this.figures.hidden, this.heading.hidden] = [!shows("figures"), !layout.title];
    this.rivals.hidden = !shows("rivals") || this.store.isWatching;
    write(this.heading, layout.title);
    this.player.draw();
    this.shapes.draw();
    fill(this.notes, [...scene.notes, ...(frame?.notes ?? [])], (notes) =>
      notes.map((note) => element("p", { class: "gs-warning" }, ...typeset(note))),
    );
    if (frame) this.describe(scene, frame, gamma, rivals, online);
    else this.charts.decision.describe("The data and the decision", "Draw two classes. The model appears once it has enough points.");
    this.charts.decision.explain(frame ? decisionKeys(scene, online) : []);

    const visible = this.painters(scene, frame, gamma, rivals, online).filter(([chart]) => !chart.root.closest("[hidden]"));
    for (const [chart] of visible) chart.measure();
    for (const [chart, paint] of visible) chart.draw(paint);
    this.root.dispatchEvent(new CustomEvent("goodsim-frame", { bubbles: true, detail: { scene, frame, gamma, isBehind, online } }));
  }

  describe(scene, frame, gamma, rivals, online) {
    const { decision, matrix, margins, landmarks, learning } = this.charts;
    const { captions } = frame;
    const offer = scene.card ? " Click a point to explain it." : " Click a row for its similarities.";
    const hint = scene.layout.canPick ? offer : "";
    fill(this.figures, frame.figures, (cards) => cards.map(figure));
    // A line about other settings keeps its room through a drag, or the views below it would jump.
    const isPassing = !rivals && scene !== this.store.scene;
    const lineAtRest = this.store.rivals?.key === this.store.scene.rivalsKey ? this.store.rivals.line : scene.waiting;
    write(this.rivals, rivals?.line ?? lineAtRest);
    this.rivals.classList.toggle("gs-late", isPassing);
    decision.describe("The data and the decision", captions.decision + hint);
    matrix.describe(matrixTitle(frame.matrix, gamma), online ? "Ticks mark v and μ of the exact solve." : captions.matrix);
    margins.describe("Goodness margins, as shares of each class", captions[this.overlay.checked ? "overlaid" : "margins"]);
    margins.explain(marginKeys(scene, this.overlay.checked, online?.exact));
    landmarks.describe("Landmark weights: most are exactly zero", captions.landmarks);
    if (online) {
      learning.describe("The objective, as points are seen", curveReading(this.store.replay, this.store.step));
      learning.explain(curveKeys(scene.method));
    }
    // A saved figure has no page around it to say which method it shows.
    const subject = online ? `${scene.method.name}, online at point ${this.store.replay.seen[this.store.step]}` : scene.method.name;
    for (const { heading } of [decision, matrix, margins]) heading.title = `${subject}: ${heading.title}`;
    write(this.overlayName, `Overlay ${scene.baseline.name}`);
    const shareNames = ["class and rows", "below γ", "below 0", `below 0 under ${scene.baseline.name}`];
    fill(this.shares[0], [shareNames], (rows) => tableRows(rows, "th"));
    fill(this.shares[1], frame.shares, (rows) => tableRows(rows, "td"));
    // During a drag, list only the rows in sight: laying out all of a wide table doubles a frame's time.
    const count = scene === this.store.scene || this.isTableScrolled ? Infinity : ROWS_IN_SIGHT;
    const parts = [
      [["similarity", "row", "weight α", ...scene.columns]],
      landmarkRows(scene, scene.method.name, frame.landmarks.slice(0, count), frame.originals),
      landmarkRows(scene, scene.baseline.name, scene.baselineLandmarks.slice(0, count), scene.originals),
    ];
    parts.forEach((rows, at) => fill(this.landmarkParts[at], rows, () => tableRows(rows, at ? "td" : "th")));
  }

  // Pairs of a chart and what paints it.
  painters(scene, frame, gamma, rivals, online) {
    const { decision, matrix, margins, landmarks, learning } = this.charts;
    const painters = [
      [decision, (pen) => this.drawDecision(pen, scene, frame, online)],
      [matrix, (pen) => (frame.matrix.classes ? drawSortedSimilarities(pen, frame) : drawMatrix(pen, scene, frame, gamma, online?.exact))],
      [margins, (pen) => drawMargins(pen, scene, frame, this.overlay.checked, online?.exact)],
      [landmarks, (pen) => drawLandmarks(pen, scene, frame)],
      [learning, (pen) => drawCurve(pen, this.store.replay, this.store.step, scene.method)],
    ];
    if (this.strip.hidden) return painters;
    const row = this.picked;
    const about = scene.card ? "ringed" : `${scene.classes[scene.sides[row]]}, ringed`;
    write(this.pickedTitle, `How similar row ${scene.numbers[row]} (${about}) is to each row`);
    fill(this.strip.lastChild, scene.compared, (methods) => methods.map((method) => this.panel(method).root));
    // A frame of σ or λ brings no similarities. Those at rest stay, marked as late.
    const atRest = this.store.scene;
    const isLate = !rivals && this.store.rivals?.key === atRest.rivalsKey;
    const source = isLate ? [atRest, this.store.frameAtRest, this.store.rivals] : [scene, frame, rivals];
    for (const method of scene.compared) {
      const chart = this.panel(method);
      const values = similaritiesTo(row, method, ...source);
      const reading = isLate ? "It will follow when the slider comes to rest." : values && similarityReading(row, values, scene);
      chart.describe(`Under ${method}`, reading ?? "Fitting…");
      chart.root.classList.toggle("gs-late", isLate);
      chart.heading = similarityHeading(row, method, scene);
      chart.download.disabled = !values || isLate;
      const paint = (pen) => {
        if (!values) return () => null;
        const { places, probe } = drawSimilarity(pen, scene, frame, row, values);
        this.places.set(chart, places);
        return probe;
      };
      painters.push([chart, paint]);
    }
    return painters;
  }

  drawDecision(pen, scene, frame, online) {
    const { panel, places } = plane(pen, scene, frame);
    this.places.set(this.charts.decision, places);
    if (frame) drawRegions(panel, frame);
    if (this.sketch.draw(panel, frame)) return () => null;
    drawRows(pen, places, scene, frame);
    if (online) {
      drawExactBoundary(panel, online.exact, scene.method);
      ring(pen, places[online.lastRow]);
    }
    if (pen.isOnScreen && !this.strip.hidden) {
      drawNearest(pen, places, this.picked, this.card.nearestRows, this.card.stressed);
      ring(pen, places[this.picked]);
    }
    if (this.sketch.tool !== null) return () => null;
    const probe = rowProbe(places, scene, scoreDetail(frame));
    // The picked point's usual tip would hide its nearest rows, and its card says more.
    return (x, y) => (this.card.row !== null && nearest(places, x, y) === this.card.row ? this.card.signpost() : probe(x, y));
  }
}
