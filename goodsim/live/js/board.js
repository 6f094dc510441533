// The headline numbers and the views, drawn from a store. The data are on the left, and the rest beside them.

import { Card } from "./card.js";
import { Chart, drawCharts, nearest, watchLooks } from "./chart.js";
import { decisionKeys, drawExactBoundary, drawNearest, drawRegions, drawRows, plane, ring, rowProbe, scoreDetail } from "./decision.js";
import { Details } from "./details.js";
import { Easel } from "./easel.js";
import { Enlarger } from "./enlarger.js";
import { drawLandmarks } from "./landmarks.js";
import { drawMargins, marginKeys } from "./margins.js";
import { drawMatrix, drawSortedSimilarities, matrixTitle } from "./matrix.js";
import { Player, curveKeys, curveReading, drawCurve } from "./player.js";
import { ShapeMenu } from "./shapes.js";
import { Sketch } from "./sketch.js";
import { Strip } from "./strip.js";
import { Summary } from "./summary.js";
import { button, element, fill, typeset, write } from "./text.js";
import { Zoom } from "./zoom.js";

export const ROW_STEPS = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };
const DATA_TITLE = "Data and predictions";

export class Board {
  picked = null;
  table = null;
  firstShown = null;

  constructor(store, release) {
    Object.assign(this, { store, release });
    const changed = () => store.changed();
    this.charts = Object.fromEntries(["decision", "matrix", "margins", "landmarks", "learning"].map((name) => [name, new Chart(name)]));
    const { decision, matrix, margins, landmarks, learning } = this.charts;
    this.root = element("div", { class: "gs-board" });
    this.watch = watchLooks(this.root, changed);
    Object.values(this.charts).forEach(this.watch);
    this.listen(decision);

    this.summary = new Summary(store);
    this.sketch = new Sketch(decision, store, release);
    this.player = new Player(store, release);
    this.zoom = new Zoom(decision, changed);
    this.shapes = new ShapeMenu(store, release);
    this.details = new Details();
    this.card = new Card(store, (row) => this.pick(row));
    this.strip = new Strip(store, (chart) => {
      this.watch(chart);
      this.listen(chart);
    });
    this.overlay = element("input", { type: "checkbox", onchange: changed });
    this.overlayName = element("span");
    this.close = button("Close", () => this.pick(null));
    decision.tools.append(this.player.opener, this.zoom.root);
    matrix.tools.append(this.shapes.root);
    margins.tools.append(element("label", { class: "gs-overlay" }, this.overlay, this.overlayName));
    margins.root.append(this.details.margins);
    landmarks.root.append(this.details.landmarks);
    this.strip.tools.append(this.close);
    this.enlarger = new Enlarger({ ...this.charts, similarities: this.strip }, this.root, changed);

    this.heading = element("h2", { class: "gs-case" });
    this.notes = element("div", { class: "gs-notes", role: "status" });
    this.main = element("div", { class: "gs-main" }, decision.root);
    this.side = element("div", { class: "gs-side" }, this.strip.root, learning.root, matrix.root, margins.root, landmarks.root);
    this.easel = new Easel(this.root, decision, [this.summary.headline, this.summary.rivals], [this.player.root]);
    this.main.prepend(this.easel.above);
    store.dock = element("div", { class: "gs-dock gs-controls" });
    this.views = element("div", { class: "gs-views" }, this.main, this.notes, this.card.root, this.side);
    this.root.append(this.heading, this.views, store.dock);
  }

  listen(chart) {
    chart.canvas.tabIndex = 0;
    chart.canvas.addEventListener("click", (event) => {
      if (chart === this.charts.decision && this.zoom.hasDragged) return;
      const row = nearest(chart.places, ...chart.place(event));
      // A tap's click lands a little off its touch, which may have raised another row's tip.
      chart.hover(chart.place(event));
      if (this.sketch.tool === null && row !== null) this.pick(row);
    });
    chart.canvas.addEventListener("keydown", (event) => {
      const isClosing = event.key === "Escape" && this.picked !== null;
      if (this.sketch.tool !== null || event.shiftKey || !(event.key in ROW_STEPS || isClosing)) return;
      event.preventDefault();
      const count = this.store.scene.ys.length;
      const from = this.picked ?? (ROW_STEPS[event.key] > 0 ? -1 : 0);
      this.choose(isClosing ? null : (from + ROW_STEPS[event.key] + count) % count);
    });
    // A held key runs through many rows, and Python is asked about the last.
    for (const type of ["keyup", "blur"]) chart.canvas.addEventListener(type, () => this.store.unsent.has("picked") && this.release());
  }

  choose(row) {
    const { card, layout, table } = this.store.scene;
    this.picked = row;
    if (card && layout.canAsk) this.store.move("picked", { table, row });
    this.store.changed();
  }

  pick(row) {
    // The button that closes the card is about to be hidden.
    if (row === null) this.charts.decision.canvas.focus({ preventScroll: true });
    this.choose(row);
    if (this.store.unsent.has("picked")) this.release();
  }

  // What the visitor chose to look at does not carry over to other data.
  enter({ table, layout, sketch }) {
    const subject = JSON.stringify([table, layout.row, layout.overlay, layout.isAsking]);
    if (this.table === subject) return;
    [this.table, this.picked] = [subject, layout.row];
    this.zoom.reset();
    this.views.scrollLeft = 0;
    if (!sketch?.isDrawn) this.sketch.close();
    if (layout.overlay !== null) this.overlay.checked = layout.overlay;
  }

  // Shows the views that the layout asks for, or the one that is enlarged.
  arrange({ layout, card }, frame, online) {
    const asks = (name) => layout.views.includes(name);
    const isStripAsked = asks("similarities") || asks("plain");
    const isStripOpened = this.picked !== null && layout.canPick && (asks("decision") || !card);
    const wanted = {
      decision: asks("decision") || asks("learning") || !frame || this.easel.isOpen,
      similarities: (isStripAsked || isStripOpened) && !this.store.isWatching,
      learning: Boolean(online),
      matrix: asks("matrix"),
      margins: asks("margins"),
      // The curve takes the place of the landmarks, of which a matrix of rank one has just one.
      landmarks: asks("landmarks") && !online,
    };
    const shown = this.enlarger.show(wanted);
    // Where the views are a band, as in a lesson on a phone, the one that is named first comes first.
    const first = layout.views.find((name) => name in wanted);
    for (const [name, { root }] of Object.entries(this.enlarger.views)) root.classList.toggle("gs-first", name === first);
    const beside = shown.filter((name) => name !== "decision").length;
    // Without a model their place stays empty, so that the field does not move when one comes.
    this.side.hidden = !frame || !beside;
    Object.assign(this.root.dataset, { beside, hasData: shown.includes("decision") });
    this.close.hidden = isStripAsked || Boolean(card);
    // The first view can arrive after the others. Scroll back to it, or a phone would keep it out of sight.
    const firstShown = shown.includes(first) ? first : null;
    if (firstShown !== this.firstShown) this.views.scrollLeft = 0;
    this.firstShown = firstShown;
  }

  draw() {
    const { scene, frame, gamma, isBehind, online } = this.store.shown();
    const { layout } = scene;
    const { decision } = this.charts;
    this.enter(scene);
    this.easel.update(this.sketch.tool !== null, Boolean(frame));
    this.sketch.showTools();
    this.zoom.draw(!this.easel.isOpen);
    if (scene.card && layout.canAsk) this.picked = this.store.picked;
    const rivals = this.store.rivals?.key === scene.rivalsKey ? this.store.rivals : null;
    const shows = (name) => layout.views.includes(name) && Boolean(frame);
    this.root.classList.toggle("gs-behind", Boolean(isBehind));
    // Sliders that were taken off the page can no longer take themselves out of the dock.
    if (!layout.hasDock) this.store.dock.replaceChildren();
    this.arrange(scene, frame, online);
    const hasCard = scene.card && shows("decision") && layout.canPick && !this.store.isWatching;
    this.card.draw(hasCard ? this.picked : null, scene, frame, isBehind || scene !== this.store.scene);
    this.heading.hidden = !layout.title;
    write(this.heading, layout.title);
    this.summary.draw(scene, frame, rivals, shows);
    this.player.draw();
    this.shapes.draw();
    this.details.draw(shows("details") && this.enlarger.name, scene, frame, scene === this.store.scene);
    fill(this.notes, [...scene.notes, ...(frame?.notes ?? [])], (notes) =>
      notes.map((note) => element("p", { class: "gs-warning" }, ...typeset(note))),
    );
    if (frame) this.describe(scene, frame, gamma, online);
    else decision.describe(DATA_TITLE, "Draw two classes. The model appears once it has enough points.");
    decision.explain(frame ? decisionKeys(scene, frame, online) : [], scene.shortForms);
    drawCharts(this.painters(scene, frame, gamma, rivals, online), scene.shortForms);
    this.root.dispatchEvent(new CustomEvent("goodsim-frame", { bubbles: true, detail: { scene, frame, gamma, isBehind, online } }));
  }

  describe(scene, frame, gamma, online) {
    const { decision, matrix, margins, landmarks, learning } = this.charts;
    const { captions } = frame;
    // A reading could answer a lesson's question.
    const reading = (words) => (scene.layout.isAsking ? "" : words);
    const about = (title) => (scene.against ? `${title}: ${scene.against}` : title);
    decision.describe(DATA_TITLE, reading(captions.decision));
    matrix.describe(matrixTitle(frame.matrix, gamma), reading(online ? "Ticks mark v and μ of the exact solve." : captions.matrix));
    margins.describe("Goodness margins", reading(captions[this.overlay.checked ? "overlaid" : "margins"]));
    margins.explain(marginKeys(scene, this.overlay.checked, online?.exact), scene.shortForms);
    landmarks.describe("Landmark weights", reading(captions.landmarks));
    if (online) {
      learning.describe("Loss plus penalty, as points are seen", reading(curveReading(this.store.replay, this.store.step)));
      learning.explain(curveKeys(scene.method));
    }
    // A saved figure has no page around it to say which method and which class it shows.
    const subject = online ? `${scene.method.name}, online at point ${this.store.replay.seen[this.store.step]}` : scene.method.name;
    for (const { heading } of [decision, matrix, margins]) heading.title = `${subject}: ${heading.title}`;
    for (const { heading } of [decision, matrix, margins, landmarks]) heading.title = about(heading.title);
    write(this.overlayName, `Overlay ${scene.baseline.name}`);
  }

  // Each chart, with what paints it.
  painters(scene, frame, gamma, rivals, online) {
    const { decision, matrix, margins, landmarks, learning } = this.charts;
    const hasStrip = frame && !this.strip.root.hidden;
    const ringed = this.picked ?? scene.example;
    const painters = [
      [decision, (pen) => this.drawDecision(pen, scene, frame, online, hasStrip || this.card.row !== null ? ringed : null)],
      [matrix, (pen) => (frame.matrix.classes ? drawSortedSimilarities(pen, frame) : drawMatrix(pen, scene, frame, gamma, online?.exact))],
      [margins, (pen) => drawMargins(pen, scene, frame, this.overlay.checked, online?.exact)],
      [landmarks, (pen) => drawLandmarks(pen, scene, frame)],
      [learning, (pen) => drawCurve(pen, this.store.replay, this.store.step, scene.method)],
    ];
    if (!hasStrip) return painters;
    // Before and after learning. The rivals join them where the strip has the board to itself.
    const isAlone = this.root.dataset.hasData === "false" && this.root.dataset.beside === "1";
    const { views } = scene.layout;
    let count = isAlone ? Infinity : 2;
    if (views.includes("plain")) count = views.includes("similarities") ? 2 : 1;
    return [...painters, ...this.strip.painters(ringed, count, { scene, frame, rivals, zoom: this.zoom })];
  }

  drawDecision(pen, scene, frame, online, ringed) {
    const { panel, places } = plane(pen, scene, frame, { zoom: this.zoom });
    this.charts.decision.places = places;
    Object.assign(this.zoom, { panel, focus: places[ringed] });
    if (frame) drawRegions(panel, scene, frame);
    if (this.sketch.draw(panel, frame)) return () => null;
    drawRows(pen, places, scene, frame);
    if (online) {
      drawExactBoundary(panel, scene, online.exact);
      ring(pen, places[online.lastRow]);
    }
    if (pen.isOnScreen && ringed !== null) {
      drawNearest(pen, places, ringed, this.card.nearestRows, this.card.stressed);
      ring(pen, places[ringed]);
    }
    if (this.sketch.tool !== null) return () => null;
    const probe = rowProbe(places, scene, scoreDetail(frame));
    // The picked point's usual tip would hide its nearest rows, and its card says more.
    return (x, y) => (this.card.row !== null && nearest(places, x, y) === this.card.row ? this.card.signpost() : probe(x, y));
  }
}
