// The headline numbers and the line on the rivals. Three numbers show at first, and More unfolds the rest.

import { element, setChildren, setText } from "../common/dom.js";
import { button } from "../common/inputs.js";

// Fill a list with a card for each [name, value, detail].
export function showFigures(list, figures) {
  const card = () => element("div", {}, element("dt"), element("dd", {}, element("b"), element("small")));
  setChildren(list, figures.length, () => figures.map(card));
  const texts = figures.flatMap(([name, value, detail]) => [name, value, detail.replace(/ %$/, "\u00a0%")]);
  list.querySelectorAll("dt, b, small").forEach((part, at) => setText(part, texts[at]));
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
    const [store, isUnfolded] = [this.store, this.isUnfolded && !scene.layout.isSimple];
    this.headline.hidden = !shows("figures");
    this.rivals.hidden = !shows("rivals") || store.isWatching;
    if (!frame) return;
    showFigures(this.figures, frame.figures);
    this.headline.classList.toggle("gs-folded", !isUnfolded);
    setText(this.more, isUnfolded ? "Less" : "More");
    this.more.hidden = scene.layout.isSimple;
    this.more.setAttribute("aria-expanded", isUnfolded);
    // A line about other settings keeps its room through a drag, or the views below it would jump.
    const shown = rivals ?? (store.rivals?.key === store.scene.rivalsKey ? store.rivals : null);
    setText(this.line, shown?.line ?? scene.waiting);
    setText(this.details, shown?.details ?? "");
    this.details.hidden = !isUnfolded;
    this.line.classList.toggle("gs-late", !rivals && scene !== store.scene);
  }
}
