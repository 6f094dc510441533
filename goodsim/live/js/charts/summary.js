// The headline numbers and the line on the rivals. Three numbers show at first, and More unfolds the rest.

import { element, setChildren, setText, typeset } from "../common/dom.js";
import { button } from "../common/inputs.js";

export function headlineFigure([name, value, detail]) {
  const shown = element("dd", {}, element("b", {}, value), element("small", {}, ...typeset(detail.replace(/ %$/, "\u00a0%"))));
  return element("div", {}, element("dt", {}, ...typeset(name)), shown);
}

export class Summary {
  isUnfolded = false;

  constructor(store) {
    this.store = store;
    this.figures = element("dl", { class: "gs-figures" });
    const toggle = () => {
      this.isUnfolded = !this.isUnfolded;
      store.changed();
    };
    this.more = button("", toggle);
    this.headline = element("div", { class: "gs-headline" }, this.figures, this.more);
    this.line = element("p", { class: "gs-rivals" });
    this.details = element("p", { class: "gs-reading" });
    this.rivals = element("div", {}, this.line, this.details);
  }

  // `rivals` is null until those of this scene have come.
  draw(scene, frame, rivals, shows) {
    const { store, isUnfolded } = this;
    this.headline.hidden = !shows("figures");
    this.rivals.hidden = !shows("rivals") || store.isWatching;
    if (!frame) return;
    setChildren(this.figures, frame.figures, (cards) => cards.map(headlineFigure));
    this.headline.classList.toggle("gs-folded", !isUnfolded);
    setText(this.more, isUnfolded ? "Less" : "More");
    this.more.setAttribute("aria-expanded", isUnfolded);
    // A line about other settings keeps its room through a drag, or the views below it would jump.
    const shown = rivals ?? (store.rivals?.key === store.scene.rivalsKey ? store.rivals : null);
    setText(this.line, shown?.line ?? scene.waiting);
    setText(this.details, shown?.details ?? "");
    this.details.hidden = !isUnfolded;
    this.line.classList.toggle("gs-late", !rivals && scene !== store.scene);
  }
}
