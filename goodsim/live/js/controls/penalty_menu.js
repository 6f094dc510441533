// The "Shape" menu beside the matrix, which chooses the penalty on A.

import { element } from "../common/dom.js";
import { fillMenu } from "../common/inputs.js";

export class PenaltyMenu {
  constructor(store, submit) {
    this.store = store;
    this.menu = element("select", { "aria-label": "Shape of A", onchange: () => submit({ penalty: this.menu.value }) });
    this.root = element("label", { class: "gs-shape" }, "Shape", this.menu);
  }

  draw() {
    const { scene: { shapes }, held, isWatching } = this.store;
    this.root.hidden = !shapes || isWatching;
    if (!shapes) return;
    const options = shapes.options.map(([name, label, isOffered]) => [name, isOffered ? label : `${label} (not with ‖A‖ ≤ 1)`, !isOffered]);
    fillMenu(this.menu, options, held.penalty ?? shapes.chosen);
  }
}
