// The card of a picked point: its prediction, each column's effect, and the nearest training rows.

import { element, setChildren, setText, typeset } from "../common/dom.js";
import { number } from "../common/format.js";
import { button, fillMenu, stepButtons, textBox } from "../common/inputs.js";
import { effectsPicture, effectsSum, effectsTable, nameOf, nearestPreviews, nearestTable, valuesNote } from "./card_tables.js";
import { TEST } from "./decision.js";

// Longer names of classes need more lines.
const SHORT_NAME = 10;
const NEAREST = "This row, and the training rows that it resembles";
const OFFLINE = "The effects are worked out in Python. To see them, open this table in the goodsim app or in a notebook.";
const BEHIND = "The effects will follow when the slider comes to rest.";
const WAITING = "Working out the effects…";
const ABOUT_EFFECTS = "The baseline is the mean over some typical training rows. The effects are Shapley values.";

// The sentence on a row's prediction. It follows the live sliders, since each frame has the scores.
function prediction(row, { card, codes, roles, isMap }, { scores, predicted }) {
  const name = (code) => element("b", {}, nameOf(card.classes[code]));
  const given = predicted?.[row] ?? (scores[row] > 0 ? card.positive : 1 - card.positive);
  const outcome = given === codes[row] ? "right" : element("span", { class: "gs-wrong" }, "wrong");
  const score = element("b", {}, `${scores[row] > 0 ? "+" : ""}${number(scores[row])}`);
  const meaning = predicted
    ? ["The picture's score, for ", nameOf(card.classes[card.positive]), " against the rest, is ", score, "."]
    : [`Its ${card.noun} is `, score, "; above 0 means ", nameOf(card.classes[card.positive]), "."];
  const role = roles[row] === TEST ? "test" : "training";
  const verdict = [`A ${role} row of class `, name(codes[row]), ". Predicted ", name(given), ", which is ", outcome, ". "];
  return isMap ? verdict : [...verdict, ...meaning];
}

export class Card {
  row = null;
  // With many classes, the one whose score is explained. Null is the predicted one.
  chosenClass = null;
  // The rows for the picture to mark, and the one of them that has the pointer or the focus.
  nearestRows = [];
  highlighted = null;
  error = "";

  constructor(store, pick) {
    Object.assign(this, { store, pick });
    this.typed = textBox(() => this.takeTyped(), { inputmode: "numeric", "aria-label": "Row to explain" });
    this.prediction = element("p", { class: "gs-prediction", role: "status" });
    const steps = stepButtons((by) => this.step(by), ["Previous row", "Next row"]);
    const label = element("label", { class: "gs-title", title: "Rows are counted from 0." }, "Row ", this.typed);
    const chooser = element("div", { class: "gs-player" }, label, ...steps);
    const chooseClass = () => {
      this.chosenClass = Number(this.menu.value);
      store.changed();
    };
    this.menu = element("select", { "aria-label": "Class whose score is explained", onchange: chooseClass });
    this.effects = this.part("gs-effects", "Each value's effect");
    this.effects.header.append(this.menu);
    this.effects.foot.title = ABOUT_EFFECTS;
    this.nearest = this.part("gs-nearest", NEAREST);
    const header = element("header", {}, chooser, this.prediction, button("Close", () => pick(null)));
    const parts = element("div", {}, this.effects.root, this.nearest.root);
    this.root = element("section", { class: "gs-card", "aria-label": "The picked point", hidden: "" }, header, parts);
    this.root.addEventListener("keydown", (event) => event.key === "Escape" && pick(null));
    this.listenToNearest(this.nearest.box);
  }

  part(kind, title) {
    const heading = element("h2", { class: "gs-title" }, title);
    const header = element("header", {}, heading);
    const box = element("div", { class: "gs-box", tabindex: 0, role: "group", "aria-label": title });
    const foot = element("p", { class: "gs-reading" });
    return { heading, header, box, foot, root: element("div", { class: kind }, header, box, foot) };
  }

  listenToNearest(box) {
    const rowOf = ({ target }) => {
      const holder = target.closest("[data-row]");
      return holder && Number(holder.dataset.row);
    };
    const highlight = (row) => {
      if (row !== this.highlighted) this.store.changed();
      this.highlighted = row;
    };
    for (const type of ["pointerover", "focusin"]) box.addEventListener(type, (event) => highlight(rowOf(event)));
    for (const type of ["pointerleave", "focusout"]) box.addEventListener(type, () => highlight(null));
    box.addEventListener("click", (event) => {
      if (!event.target.closest("button")) return;
      // The button is about to be replaced.
      box.focus({ preventScroll: true });
      this.pick(rowOf(event));
    });
  }

  step(by) {
    const count = this.store.scene.numbers.length;
    this.pick((this.row + by + count) % count);
  }

  takeTyped() {
    const { numbers } = this.store.scene;
    const digits = this.typed.value.replace(/[\s,]/g, "");
    const row = /^\d+$/.test(digits) ? numbers.indexOf(Number(digits)) : -1;
    const sample = numbers.at(-1) < numbers.length ? "" : " Only a sample of them is drawn.";
    const absent = `Row “${this.typed.value}” is not in the picture, whose rows run from ${numbers[0]} to ${numbers.at(-1)}.`;
    this.error = row < 0 ? `${absent}${sample} This is still row ${numbers[this.row]}.` : "";
    if (row >= 0) return this.pick(row);
    this.typed.value = numbers[this.row];
    this.store.changed();
  }

  // The picked point's tooltip, if the card has opened out of sight.
  scrollHint() {
    const isSeen = this.prediction.getBoundingClientRect().bottom < window.innerHeight;
    return isSeen ? null : `Row ${this.store.scene.numbers[this.row]} is explained below ↓`;
  }

  draw(row, scene, frame, isBehind) {
    this.root.hidden = row === null;
    if (row !== this.row) {
      Object.assign(this, { row, chosenClass: null, highlighted: null, error: "" });
      if (row !== null) this.typed.value = scene.numbers[row];
    }
    this.nearestRows = [];
    if (row === null) return;
    const { card } = scene;
    const { point, held } = this.store;
    this.root.style.setProperty("--bars", card.barCount);
    this.root.classList.toggle("gs-long-names", card.classes.some(([, short]) => short.length > SHORT_NAME));
    const inputs = [this.error, row, scene.table, scene.roles[row], card.positive, frame.scores[row], frame.predicted?.[row], scene.isMap];
    setChildren(this.prediction, inputs, () => (this.error ? [this.error] : prediction(row, scene, frame)));
    const rows = point?.rows.table === scene.table && point.rows.groups[row] ? point.rows : null;
    this.drawNearest(scene, rows);
    // Python explains the scene's own frame, and not those that a live slider passes through.
    const isAtRest = frame === scene.frame && !isBehind && !held.points;
    this.nearest.root.classList.toggle("gs-votes", frame.areExemplars || rows?.titles.length > 2);
    this.nearest.root.classList.toggle("gs-late", scene.layout.canAsk && !(isAtRest && rows?.key === card.rowsKey));
    this.effects.root.hidden = !card.hasEffects;
    const effects = rows && point.effects?.row === row ? point.effects : null;
    if (!scene.layout.canAsk) this.drawEffects(scene, rows, null, OFFLINE);
    else if (!isAtRest) this.drawEffects(scene, rows, effects, held.points ? WAITING : BEHIND);
    else this.drawEffects(scene, rows, effects, effects?.key === card.effectsKey ? effects.failure : WAITING);
  }

  drawNearest(scene, rows) {
    const { row, nearest } = this;
    this.nearestRows = rows?.groups[row].flat().map(([other]) => other) ?? [];
    const build = scene.previews?.isEnough ? nearestPreviews : nearestTable;
    this.root.dataset.previews = scene.previews?.isEnough ? Object.keys(scene.previews)[0] : "none";
    setChildren(nearest.box, [row, rows?.key, scene.card.positive, scene.isMap], () => (rows ? [build(row, rows, scene)] : []));
    setChildren(nearest.foot, [row, rows?.key], () => {
      if (!rows) return [];
      // Where scroll bars are hidden, a class could be missed.
      const more = nearest.box.scrollWidth > nearest.box.clientWidth ? "Scroll right for more rows. " : "";
      return typeset(`${more}Squares mark them in the picture. ${rows.about}${build === nearestTable ? valuesNote(row, rows) : ""}`);
    });
  }

  // With a `notice`, the effects are out of date: it shows over their column names, and the numbers are left out.
  drawEffects(scene, rows, effects, notice) {
    const { heading, box, foot, root } = this.effects;
    const { classes, positive, noun } = scene.card;
    setText(heading, `Each value's effect on the ${noun}`);
    const charts = effects?.charts ?? [];
    const chart = charts.find(({ code }) => code === this.chosenClass) ?? charts[0];
    root.dataset.state = notice ? "outdated" : "shown";
    this.menu.hidden = classes.length <= 2 || !scene.layout.canAsk;
    const options = charts.map(({ code, score }) => [code, `for ${classes[code][1]}${notice ? "" : `: ${score}`}`]);
    fillMenu(this.menu, options, chart?.code ?? "");
    const table = () => effectsTable(chart, rows.columns, rows.cells[this.row], scene.card, Boolean(notice));
    const shown = scene.card.imageShape ? () => effectsPicture(chart, scene, this.row) : table;
    const noticed = () => (notice ? [element("p", { class: "gs-notice" }, notice)] : []);
    setChildren(box, [this.row, rows?.key, chart, positive, notice], () => (chart ? [shown(), ...noticed()] : noticed()));
    setChildren(foot, [chart, noun, notice], () => (notice ? [] : effectsSum(chart, noun)));
  }
}
