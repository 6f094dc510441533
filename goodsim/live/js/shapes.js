// The menu beside the matrix, which chooses its shape.

import { element, fill } from "./text.js";

export class ShapeMenu {
  constructor(store, release) {
    this.store = store;
    const onchange = () => {
      store.move("penalty", this.menu.value);
      release();
    };
    this.menu = element("select", { "aria-label": "Shape of A", onchange });
    this.root = element("label", { class: "gs-shape" }, "Shape", this.menu);
  }

  draw() {
    const { scene, held, isWatching } = this.store;
    this.root.hidden = !scene.shapes || isWatching;
    if (!scene.shapes) return;
    fill(this.menu, scene.shapes.options, (options) =>
      options.map(([value, label, isOffered]) =>
        isOffered ? element("option", { value }, label) : element("option", { value, disabled: "" }, `${label} (not with ‖A‖ ≤ 1)`),
      ),
    );
    this.menu.value = held.penalty ?? scene.shapes.chosen;
  }
}
