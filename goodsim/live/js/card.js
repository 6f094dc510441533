// The card of a picked point: its prediction, each column's effect, and the nearest training rows.

import { effectsSum, effectsTable, nameOf, nearestTable, valuesNote } from "./card_tables.js";
import { TEST } from "./decision.js";
import { button, element, fill, number, textBox, write } from "./text.js";

// Longer names of classes need more lines.
const SHORT_NAME = 10;
const OFFLINE = "The effects are worked out in Python. To see them, open this table in the goodsim app or in a notebook.";
const BEHIND = "The effects will follow when the slider comes to rest.";
const WAITING = "Working out the effects…";
const ABOUT_EFFECTS = "The baseline is the mean over some typical training rows. The effects are Shapley values.";

// It follows the live sliders, since each frame has the scores.
function verdict(row, { card, codes, roles }, { scores, predicted }) {
  const name = (code) => element("b", {}, nameOf(card.classes[code]));
  const given = predicted?.[row] ?? (scores[row] > 0 ? card.positive : 1 - card.positive);
  const outcome = given === codes[row] ? "right" : element("span", { class: "gs-wrong" }, "wrong");
  const score = element("b", {}, `${scores[row] > 0 ? "+" : ""}${number(scores[row])}`);
  const meaning = predicted
    ? ["The picture's score, for ", nameOf(card.classes[card.positive]), " against the rest, is ", score, "."]
    : [`Its ${card.noun} is `, score, "; above 0 means ", nameOf(card.classes[card.positive]), "."];
  const role = roles[row] === TEST ? "test" : "training";
  return [`A ${role} row of class `, name(codes[row]), ". Predicted ", name(given), ", which is ", outcome, ". ", ...meaning];
}

export class Card {
  row = null;
  // With many classes, the one whose score is explained. Null is the predicted one.
  chosenClass = null;
  // For the picture to mark, with the one that the pointer or the focus is on.
  nearestRows = [];
  stressed = null;
  complaint = "";

  constructor(store, pick) {
    Object.assign(this, { store, pick });
    this.typed = textBox(() => this.type(), { inputmode: "numeric", "aria-label": "Row to explain" });
    this.verdict = element("p", { class: "gs-prediction", role: "status" });
    const steps = [
      button("‹", () => this.step(-1), { "aria-label": "Previous row" }),
      button("›", () => this.step(1), { "aria-label": "Next row" }),
    ];
    const label = element("label", { class: "gs-title", title: "Rows are counted from 0." }, "Row ", this.typed);
    const chooser = element("div", { class: "gs-player" }, label, ...steps);
    this.menu = element("select", { "aria-label": "Class whose score is explained", onchange: () => this.chooseClass() });
    this.effects = this.part("gs-effects", "Each value's effect");
    this.effects.header.append(this.menu);
    this.nearest = this.part("gs-nearest", "Its values, and the nearest training rows of each class");
    this.root = element(
      "section",
      { class: "gs-card", "aria-label": "The picked point", hidden: "" },
      element("header", {}, chooser, this.verdict, button("Close", () => pick(null))),
      element("div", {}, this.effects.root, this.nearest.root),
    );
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
    const stress = (row) => {
      if (row !== this.stressed) this.store.changed();
      this.stressed = row;
    };
    for (const type of ["pointerover", "focusin"]) box.addEventListener(type, (event) => stress(rowOf(event)));
    for (const type of ["pointerleave", "focusout"]) box.addEventListener(type, () => stress(null));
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

  type() {
    const { numbers } = this.store.scene;
    const digits = this.typed.value.replace(/[\s,]/g, "");
    const row = /^\d+$/.test(digits) ? numbers.indexOf(Number(digits)) : -1;
    const sample = numbers.at(-1) < numbers.length ? "" : " Only a sample of them is drawn.";
    const absent = `Row “${this.typed.value}” is not in the picture, whose rows run from ${numbers[0]} to ${numbers.at(-1)}.`;
    this.complaint = row < 0 ? `${absent}${sample} This is still row ${numbers[this.row]}.` : "";
    if (row >= 0) return this.pick(row);
    this.typed.value = numbers[this.row];
    this.store.changed();
  }

  chooseClass() {
    this.chosenClass = Number(this.menu.value);
    this.store.changed();
  }

  // Words for the picked point, on a screen where the card has opened out of sight.
  signpost() {
    const isSeen = this.effects.box.getBoundingClientRect().top < window.innerHeight - this.store.dock.offsetHeight;
    return isSeen ? null : `Row ${this.store.scene.numbers[this.row]} is explained below ↓`;
  }

  draw(row, scene, frame, isBehind) {
    this.root.hidden = row === null;
    if (row !== this.row) {
      Object.assign(this, { row, chosenClass: null, stressed: null, complaint: "" });
      if (row !== null) this.typed.value = scene.numbers[row];
    }
    this.nearestRows = [];
    if (row === null) return;
    const { card } = scene;
    const { point, held } = this.store;
    this.root.style.setProperty("--bars", card.barCount);
    this.root.classList.toggle("gs-long-names", card.classes.some(([, short]) => short.length > SHORT_NAME));
    const said = [this.complaint, row, scene.table, scene.roles[row], card.positive, frame.scores[row], frame.predicted?.[row]];
    fill(this.verdict, said, () => (this.complaint ? [this.complaint] : verdict(row, scene, frame)));
    const rows = point?.rows.key === card.rowsKey && point.rows.nearest[row] ? point.rows : null;
    this.drawNearest(scene, rows);
    // Python explains the scene's own frame, and not those that a live slider passes through.
    const isAtRest = frame === scene.frame && !isBehind && !held.points;
    const effects = rows && point.effects?.row === row ? point.effects : null;
    if (!scene.layout.canAsk) this.drawEffects(scene, rows, null, OFFLINE);
    else if (!isAtRest) this.drawEffects(scene, rows, effects, held.points ? WAITING : BEHIND);
    else this.drawEffects(scene, rows, effects, effects?.key === card.effectsKey ? effects.failure : WAITING);
  }

  drawNearest(scene, rows) {
    const { row, nearest } = this;
    this.nearestRows = rows?.nearest[row].map(([other]) => other) ?? [];
    fill(nearest.box, [row, rows?.key, scene.card.positive], () => (rows ? [nearestTable(row, rows, scene)] : []));
    fill(nearest.foot, [row, rows?.key], () => {
      if (!rows) return [];
      // Where scroll bars are hidden, a class could be missed.
      const more = nearest.box.scrollWidth > nearest.box.clientWidth ? "Scroll right for more rows. " : "";
      return [`${more}Squares mark them in the picture. ${rows.measure}${valuesNote(row, rows)}`];
    });
  }

  // With an `excuse`, the effects are not those of the picture: their columns stay, and no figure does.
  drawEffects(scene, rows, effects, excuse) {
    const { heading, box, foot, root } = this.effects;
    const { classes, positive, noun } = scene.card;
    write(heading, `Each value's effect on the ${noun}`);
    const charts = effects?.charts ?? [];
    const chart = charts.find(({ code }) => code === this.chosenClass) ?? charts[0];
    root.dataset.state = excuse ? "excused" : "shown";
    this.menu.hidden = classes.length <= 2 || !scene.layout.canAsk;
    const options = charts.map(({ code, score }) => [code, `for ${classes[code][1]}${excuse ? "" : `: ${score}`}`]);
    fill(this.menu, options, () => options.map(([value, words]) => element("option", { value }, words)));
    this.menu.value = chart?.code ?? "";
    fill(box, [this.row, rows?.key, chart, positive, excuse], () => [
      ...(chart ? [effectsTable(chart, rows.columns, rows.cells[this.row], scene.card, Boolean(excuse))] : []),
      ...(excuse ? [element("p", { class: "gs-excuse" }, excuse)] : []),
    ]);
    foot.title = ABOUT_EFFECTS;
    fill(foot, [chart, noun, excuse], () => (excuse ? [] : effectsSum(chart, noun)));
  }
}
