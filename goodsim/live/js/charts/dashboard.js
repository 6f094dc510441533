// The headline numbers and the views, drawn from a store. The data are on the left, and the rest beside them.

import { element, paragraph, setChildren, setText } from "../common/dom.js";
import { number } from "../common/format.js";
import { NARROW, button, fillMenu } from "../common/inputs.js";
import { DrawingLayoutLock } from "../controls/drawing_layout_lock.js";
import { Enlarger } from "../controls/enlarger.js";
import { PointEditor } from "../controls/point_editor.js";
import { ReplayPlayer } from "../controls/replay_player.js";
import { Zoom } from "../controls/zoom.js";
import { INK } from "../palette.js";
import { Card } from "./card.js";
import { Chart, drawCharts, nearest } from "./chart.js";
import { drawCorners, nameCorners, onClassMap } from "./class_map.js";
import {
  decisionKeys, drawExactBoundary, drawNearest, drawReaches, drawRegions, drawRows, plane, ring, rowTooltip, scoreDetail,
} from "./decision.js";
import { DetailTables } from "./detail_tables.js";
import { drawLandmarkSpace, drawLandmarks } from "./landmarks.js";
import { curveReading, drawCurve } from "./learning_curve.js";
import { drawMargins, marginKeys } from "./margins.js";
import { drawMatrix } from "./matrix.js";
import { previewList } from "./previews.js";
import { lineKey } from "./renderer.js";
import { SimilarityPanels } from "./similarity_panels.js";
import { Summary } from "./summary.js";

const DATA_TITLE = "Data and predictions";

export class Dashboard {
  picked = null;
  subject = null;
  firstShown = null;
  // Whether the visitor has switched the landmarks' view to their space or their weights. Null if not.
  wantsSpace = null;
  // Likewise for the landmarks' sentences or pictures, which can take the matrix's place.
  wantsExamples = null;
  wantsAllClasses = true;

  constructor(store, submit) {
    Object.assign(this, { store, submit });
    const changed = () => store.changed();
    this.charts = Object.fromEntries(["decision", "matrix", "margins", "landmarks", "learning"].map((name) => [name, new Chart(name)]));
    const { decision, matrix, margins, landmarks, learning } = this.charts;
    this.root = element("div", { class: "gs-dashboard" });
    this.listen(decision);

    this.summary = new Summary(store);
    this.editor = new PointEditor(decision, store, submit);
    this.player = new ReplayPlayer(store, submit);
    this.zoom = new Zoom(decision, changed);
    this.penaltyMenu = element("select", { "aria-label": "Shape of A", onchange: () => submit({ penalty: this.penaltyMenu.value }) });
    this.details = new DetailTables();
    this.card = new Card(store, (row) => this.pick(row));
    this.similarities = new SimilarityPanels(store, (chart) => this.listen(chart));
    this.overlay = element("input", { type: "checkbox", onchange: changed });
    this.overlayName = element("span");
    this.close = button("Close", () => this.pick(null));
    const toggle = (chart, flip) => chart.tools.appendChild(button("", () => changed(flip())));
    this.spaceSwitch = toggle(landmarks, () => (this.wantsSpace = !this.showsSpace));
    this.classSwitch = toggle(decision, () => (this.wantsAllClasses = !this.wantsAllClasses));
    this.exampleSwitch = toggle(matrix, () => (this.wantsExamples = this.examples.hidden));
    this.examples = element("div", { class: "gs-examples", hidden: "" });
    this.examples.addEventListener("click", ({ target }) => {
      const row = target.closest("[data-row]")?.dataset.row;
      if (row) this.pick(Number(row));
    });
    matrix.canvas.after(this.examples);
    decision.tools.append(this.player.opener, this.zoom.root);
    matrix.tools.append(element("label", { class: "gs-shape" }, "Shape", this.penaltyMenu));
    margins.tools.append(element("label", { class: "gs-overlay" }, this.overlay, this.overlayName));
    margins.root.append(this.details.margins);
    landmarks.root.append(this.details.landmarks);
    this.similarities.tools.append(this.close);
    this.enlarger = new Enlarger({ ...this.charts, similarities: this.similarities }, this.root, changed);

    this.heading = element("h2", { class: "gs-scene-title" });
    this.notes = element("div", { class: "gs-notes", role: "status" });
    this.main = element("div", { class: "gs-main" }, decision.root);
    this.side = element("div", { class: "gs-side" }, this.similarities.root, learning.root, matrix.root, margins.root, landmarks.root);
    this.below = element("div", { class: "gs-below" });
    this.layoutLock = new DrawingLayoutLock(this.root, decision, [this.summary.headline, this.summary.rivals], [this.player.root]);
    this.main.prepend(this.layoutLock.above);
    store.dock = element("div", { class: "gs-dock gs-controls" });
    this.views = element("div", { class: "gs-views" }, this.main, this.notes, this.card.root, this.side, this.below);
    this.root.append(this.heading, this.views, store.dock);
  }

  listen(chart) {
    const isEditing = () => this.editor.tool !== null;
    const step = (by) => {
      const count = this.store.scene.ys.length;
      if (!isEditing()) this.choose(((this.picked ?? (by > 0 ? -1 : 0)) + by + count) % count);
    };
    chart.listenForPicks((row) => isEditing() || this.pick(row), step);
    chart.canvas.addEventListener("keydown", (event) => {
      if (event.key !== "Escape" || this.picked === null || isEditing()) return;
      event.preventDefault();
      this.choose(null);
    });
    // A held key runs through many rows, and Python is asked about the last.
    for (const type of ["keyup", "blur"]) chart.canvas.addEventListener(type, () => this.store.unsent.has("picked") && this.submit());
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
    if (this.store.unsent.has("picked")) this.submit();
  }

  // Clear the picked point, the zoom and the drawing tools when the data or a lesson's step change.
  resetIfNew({ table, layout, editable }) {
    const subject = JSON.stringify([table, layout.row, layout.overlay, layout.isAsking]);
    if (this.subject === subject) return;
    [this.subject, this.picked] = [subject, layout.row];
    this.zoom.reset();
    this.views.scrollLeft = 0;
    if (!editable?.isDrawn) this.editor.close();
    if (layout.overlay !== null) this.overlay.checked = layout.overlay;
  }

  // Shows the views that the layout asks for, or the one that is enlarged.
  arrange({ layout, card }, frame, online) {
    const asks = (name) => layout.views.includes(name);
    const arePanelsAsked = asks("similarities") || asks("plain");
    const arePanelsOpened = this.picked !== null && layout.canPick && (asks("decision") || !card);
    const wanted = {
      decision: asks("decision") || asks("learning") || !frame || this.layoutLock.isLocked,
      similarities: (arePanelsAsked || arePanelsOpened) && !this.store.isWatching,
      learning: Boolean(online),
      matrix: asks("matrix"),
      margins: asks("margins"),
      // The curve takes the place of the landmarks, of which a matrix of rank one has just one.
      landmarks: (asks("landmarks") || asks("landmark_space")) && !online,
    };
    const shown = this.enlarger.show(wanted, layout.isSideBySide);
    // Where the views are swiped, as in a lesson on a phone, the one that is named first comes first.
    const first = layout.views.find((name) => name in wanted);
    this.spaceSwitch.hidden = !asks("landmarks") || !asks("landmark_space");
    this.showsSpace = this.spaceSwitch.hidden ? asks("landmark_space") : (this.wantsSpace ?? Boolean(frame?.areExemplars));
    setText(this.spaceSwitch, this.showsSpace ? "Weights" : "Space");
    for (const [name, { root }] of Object.entries(this.enlarger.views)) root.classList.toggle("gs-first", name === first);
    const beside = shown.filter((name) => name !== "decision").length;
    // Without a model their column stays empty, so that the plot does not move when one comes.
    this.side.hidden = !frame || !beside;
    Object.assign(this.root.dataset, { beside, hasData: shown.includes("decision") });
    this.close.hidden = arePanelsAsked || Boolean(card);
    // The first view can arrive after the others. Scroll back to it, or a phone would keep it out of sight.
    const firstShown = shown.includes(first) ? first : null;
    if (firstShown !== this.firstShown) this.views.scrollLeft = 0;
    this.firstShown = firstShown;
  }

  // An open card stands beside the picture, under the similarities, and the views that were there move below.
  // On a phone it holds to the foot of the screen.
  placeCard() {
    const { root } = this.card;
    const isBeside = this.card.row !== null && !this.side.hidden && !this.enlarger.name;
    const wide = isBeside ? this.side : this.views;
    const place = NARROW.matches ? this.root : wide;
    if (place === root.parentElement) return;
    const { matrix, margins, landmarks } = this.charts;
    (place === this.side ? this.below : this.side).append(matrix.root, margins.root, landmarks.root);
    if (place === this.side) this.similarities.root.after(root);
    else if (place === this.views) this.notes.after(root);
    else this.root.append(root);
  }

  draw() {
    const shown = this.store.shown();
    const { scene, gamma, isBehind, online } = shown;
    const { layout } = scene;
    const frame = layout.isSimple ? { ...shown.frame, landmarks: [], figures: shown.frame.figures.slice(0, 2) } : shown.frame;
    const { decision } = this.charts;
    this.resetIfNew(scene);
    this.layoutLock.update(this.editor.tool !== null, Boolean(frame));
    this.editor.showTools();
    this.zoom.draw(!this.layoutLock.isLocked);
    if (scene.card && layout.canAsk) this.picked = this.store.picked;
    const rivals = this.store.rivals?.key === scene.rivalsKey ? this.store.rivals : null;
    const shows = (name) => layout.views.includes(name) && Boolean(frame);
    this.root.classList.toggle("gs-behind", Boolean(isBehind));
    // Sliders that were taken off the page can no longer take themselves out of the dock.
    if (!layout.hasDock || !layout.hasSliders) this.store.dock.replaceChildren();
    this.arrange(scene, frame, online);
    this.classSwitch.hidden = !scene.allClasses;
    setText(this.classSwitch, this.wantsAllClasses ? "One class" : "All classes");
    // The scene and the frame as the data view has them.
    const data = scene.allClasses && this.wantsAllClasses ? onClassMap(scene, frame) : [scene, frame];
    const hasCard = scene.card && shows("decision") && layout.canPick && !this.store.isWatching;
    this.card.draw(hasCard ? this.picked : null, data[0], frame, isBehind || scene !== this.store.scene);
    this.placeCard();
    this.heading.hidden = !layout.title;
    setText(this.heading, layout.title);
    this.summary.draw(scene, frame, rivals, shows);
    this.player.draw();
    this.drawPenaltyMenu(this.store.scene.shapes);
    this.details.draw(shows("details") && this.enlarger.name, shown, scene === this.store.scene);
    setChildren(this.notes, [...scene.notes, ...(frame?.notes ?? [])], (notes) => notes.map((note) => paragraph("gs-warning", note)));
    if (frame) this.describe(scene, frame, gamma, online);
    else decision.describe(DATA_TITLE, "Draw two classes. The model appears once it has enough points.");
    if (data[0].isMap) decision.describe("All classes", data[1].captions.decision);
    this.drawExamples(scene, frame);
    decision.setLegend(frame ? decisionKeys(...data, online) : [], scene.shortForms);
    drawCharts(this.painters(scene, frame, gamma, rivals, online, data), scene.shortForms);
    this.root.dispatchEvent(new CustomEvent("goodsim-frame", { bubbles: true, detail: shown }));
  }

  drawExamples(scene, frame) {
    const { matrix } = this.charts;
    this.exampleSwitch.hidden = !scene.previews || !frame;
    this.examples.hidden = this.exampleSwitch.hidden || !(this.wantsExamples ?? frame.areExemplars);
    setText(this.exampleSwitch, this.examples.hidden ? "Landmarks" : "Matrix");
    if (this.examples.hidden) return;
    const rows = [...(frame.classMap?.landmarks ?? frame.landmarks.map(([row]) => row))].sort((a, b) => scene.codes[a] - scene.codes[b]);
    matrix.describe(rows.length === 1 ? "The landmark" : `The ${rows.length} landmarks`, "Click one to see it explained.");
    setChildren(this.examples, [scene.table, rows], () => [previewList(scene, rows.map((row) => [row]))]);
  }

  drawPenaltyMenu(penalties) {
    this.penaltyMenu.parentElement.hidden = !penalties || this.store.isWatching;
    if (!penalties) return;
    const option = ([name, label, isOffered]) => [name, isOffered ? label : `${label} (not with ‖A‖ ≤ 1)`, !isOffered];
    fillMenu(this.penaltyMenu, penalties.options.map(option), this.store.held.penalty ?? penalties.chosen);
  }

  describe(scene, frame, gamma, online) {
    const { decision, matrix, margins, landmarks, learning } = this.charts;
    const { captions } = frame;
    // A reading could answer a lesson's question.
    const reading = (words) => (scene.layout.isAsking ? "" : words);
    const about = (words) => (scene.against ? `${words}: ${scene.against}` : words);
    decision.describe(DATA_TITLE, reading(captions.decision));
    const { name, norm, title = `The learned matrix ${name}: ‖${name}‖ = ${number(gamma * norm)}` } = frame.matrix;
    matrix.describe(title, reading(online ? "Ticks mark v and μ of the exact solve." : captions.matrix));
    margins.describe("Goodness margins", reading(captions[this.overlay.checked ? "overlaid" : "margins"]));
    margins.setLegend(marginKeys(scene, this.overlay.checked, online?.exact), scene.shortForms);
    if (this.showsSpace) landmarks.describe("Landmark space", reading(frame.landmarkSpace.reading));
    else landmarks.describe("Landmark weights", reading(captions.landmarks));
    if (online) {
      learning.describe("Loss plus penalty, as points are seen", reading(curveReading(this.store.replay, this.store.step)));
      learning.setLegend([["online", lineKey(INK)], ["exact solve", lineKey(scene.method.colour)]]);
    }
    // A saved figure has no page around it to say which method and which class it shows.
    const subject = online ? `${scene.method.name}, online at point ${this.store.replay.seen[this.store.step]}` : scene.method.name;
    for (const { heading } of [decision, matrix, margins]) heading.title = `${subject}: ${heading.title}`;
    for (const { heading } of [decision, matrix, margins, landmarks]) heading.title = about(heading.title);
    setText(this.overlayName, `Overlay ${scene.baseline.name}`);
  }

  // Each chart, with what paints it.
  painters(scene, frame, gamma, rivals, online, data) {
    const { decision, matrix, margins, landmarks, learning } = this.charts;
    const hasPanels = frame && !this.similarities.root.hidden;
    const ringed = this.picked ?? scene.example;
    const painters = [
      [decision, (renderer) => this.drawDecision(renderer, ...data, online, hasPanels || this.card.row !== null ? ringed : null)],
      [matrix, (renderer) => drawMatrix(renderer, scene, frame, gamma, online?.exact)],
      [margins, (renderer) => drawMargins(renderer, scene, frame, this.overlay.checked, online?.exact)],
      [landmarks, (renderer) => (this.showsSpace ? drawLandmarkSpace : drawLandmarks)(renderer, scene, frame)],
      [learning, (renderer) => drawCurve(renderer, this.store.replay, this.store.step, scene.method)],
    ];
    if (!hasPanels) return painters;
    // Two panels show before and after learning. The rivals join them if no other view is shown.
    const isAlone = this.root.dataset.hasData === "false" && this.root.dataset.beside === "1";
    const { views } = scene.layout;
    let count = isAlone ? Infinity : 2;
    if (views.includes("plain")) count = views.includes("similarities") ? 2 : 1;
    return [...painters, ...this.similarities.painters(ringed, count, { scene: data[0], frame, rivals, zoom: this.zoom })];
  }

  drawDecision(renderer, scene, frame, online, ringed) {
    const { panel, places } = plane(renderer, scene, frame, { zoom: this.zoom });
    Object.assign(this.charts.decision, { panel, places });
    this.zoom.focus = places[ringed];
    if (scene.isMap) drawCorners(panel, scene);
    else if (frame) for (const draw of [drawRegions, drawReaches]) draw(panel, scene, frame);
    if (this.editor.draw(frame)) return () => null;
    drawRows(renderer, places, scene, frame);
    if (scene.isMap) nameCorners(panel, scene);
    if (online) {
      drawExactBoundary(panel, scene, online.exact);
      ring(renderer, places[online.lastRow]);
    }
    if (renderer.isOnScreen && ringed !== null) {
      drawNearest(renderer, places, ringed, this.card.nearestRows, this.card.highlighted);
      ring(renderer, places[ringed]);
    }
    if (this.editor.tool !== null) return () => null;
    const tooltipAt = rowTooltip(places, scene, scoreDetail(frame, scene));
    // The picked point's usual tip would hide its nearest rows, and its card says more.
    return (x, y) => (this.card.row !== null && nearest(places, x, y) === this.card.row ? this.card.scrollHint() : tooltipAt(x, y));
  }
}
