// Shows whichever parts its messages have, and passes every message to the store.

import { Answers } from "./answers.js";
import { Board } from "./board.js";
import { Controls } from "./controls.js";
import { Figures } from "./figures.js";
import { offerGlossary } from "./glossary.js";
import { HandView } from "./hand.js";
import { followLead } from "./lead.js";
import { SpaceView } from "./space.js";
import { element } from "./text.js";

const PARTS = { controls: Controls, scene: Board, space: SpaceView, hand: HandView, figures: Figures, answers: Answers };

export class Mount {
  parts = {};
  // What tells Python of a change, if the page has Python.
  send = null;

  constructor(parent, store) {
    this.store = store;
    this.root = parent.appendChild(element("div", { class: "gs-live" }));
  }

  show(message) {
    if (message.glossary) offerGlossary(message.glossary);
    if (message.lead) followLead(message.lead);
    const release = () => this.store.release(this.send);
    for (const [name, Part] of Object.entries(PARTS)) {
      if (!message[name] || this.parts[name]) continue;
      const part = (this.parts[name] = new Part(this.store, release));
      this.root.append(part.root);
      this.store.watch(this.root, (areViewsStale) => this.draw(areViewsStale));
    }
    this.store.receive(message);
  }

  draw(areViewsStale) {
    for (const [name, part] of Object.entries(this.parts)) if (areViewsStale || name === "controls") part.draw();
  }
}
