// One place on a page. It builds the parts that its messages call for, and passes every message to the store.

import { Dashboard } from "../charts/dashboard.js";
import { LessonFigures } from "../charts/lesson_figures.js";
import { SpaceView } from "../charts/space_view.js";
import { WorkedExample } from "../charts/worked_example.js";
import { element } from "../common/dom.js";
import { AnswersPanel } from "../controls/answers_panel.js";
import { offerGlossary } from "../controls/glossary.js";
import { Sliders } from "../controls/sliders.js";

// What shows each kind of message.
const PARTS = {
  controls: Sliders, scene: Dashboard, space: SpaceView, workedExample: WorkedExample, figures: LessonFigures, answers: AnswersPanel,
};

export class Mount {
  parts = {};
  // The function that reports a change to Python, if the page has Python.
  send = null;

  constructor(parent, store) {
    this.store = store;
    this.root = parent.appendChild(element("div", { class: "gs-live" }));
    // The style sheet gives the text's colour a transition, so a change of theme ends one.
    for (const type of ["goodsim-resize", "transitionend"]) this.root.addEventListener(type, () => store.changed());
  }

  // Apply any more changes, by name, and report all that are unsent.
  submit(changes = {}) {
    for (const [name, value] of Object.entries(changes)) this.store.move(name, value);
    this.store.reportUnsent(this.send);
  }

  show(message) {
    if (message.glossary) offerGlossary(message.glossary);
    for (const [name, Part] of Object.entries(PARTS)) {
      if (!message[name] || this.parts[name]) continue;
      const part = (this.parts[name] = new Part(this.store, (changes) => this.submit(changes)));
      this.root.append(part.root);
      this.store.watchers.set(this.root, (areViewsStale) => {
        for (const [kind, each] of Object.entries(this.parts)) if (areViewsStale || kind === "controls") each.draw();
      });
      document.fonts.ready.then(() => this.store.changed());
    }
    this.store.receive(message);
  }
}
