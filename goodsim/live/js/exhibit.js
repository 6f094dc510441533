// Views and sliders on a page that has no Python, from what live/exhibits.py has solved beforehand.

import { Mount } from "./mount.js";
import { loadParts } from "./parts.js";
import { Store } from "./store.js";
import { element } from "./text.js";

// Hands the store the cell that its sliders and its menu stand on.
class Lattice {
  // The position of the cell that is shown, or on its way.
  position = null;

  constructor({ axes, cells }, store, show, fail) {
    Object.assign(this, { axes: Object.entries(axes), cells, store, show, fail });
  }

  cellAt(position) {
    return this.cells[position.reduce((index, at, axis) => index * this.axes[axis][1].stops.length + at, 0)];
  }

  follow() {
    const position = this.axes.map(([name, { stops, opening }]) => stops.indexOf(this.store.held[name] ?? opening));
    if (position.includes(-1) || String(position) === String(this.position)) return;
    this.position = position;
    const arrive = (messages) => {
      if (position !== this.position) return;
      this.show(messages);
      this.snapToPath();
      this.loadAround(position);
    };
    loadParts(this.cellAt(position)).then(arrive, this.fail);
  }

  // This cell's path may have fewer stops than the last one's.
  snapToPath() {
    for (const [name, stops] of Object.entries(this.store.hasPath ? this.store.path.stops : {})) {
      const distance = (stop) => Math.abs(Math.log(stop / this.store.value(name)));
      const nearestStop = stops.reduce((best, stop) => (distance(stop) < distance(best) ? stop : best));
      if (distance(nearestStop)) this.store.move(name, nearestStop);
    }
  }

  // The cells that one slider can reach from here, nearest first, so that a drag need not wait.
  async loadAround(position) {
    const moves = this.axes.flatMap(([, { stops }], axis) => stops.map((_, at) => ({ axis, at, steps: Math.abs(at - position[axis]) })));
    for (const { axis, at } of moves.sort((first, second) => first.steps - second.steps)) {
      await new Promise((resume) => setTimeout(resume, 30));
      if (position !== this.position || !this.store.isOnPage) return;
      await loadParts(this.cellAt(position.with(axis, at))).catch(() => null);
    }
  }
}

// Adds the exhibit's views to `place`, and its sliders to `sliderPlace`. Gives their store.
export function showExhibit({ controls, lattice }, place, sliderPlace = place) {
  const store = new Store();
  if (controls) new Mount(sliderPlace, store).show(controls);
  const failure = place.appendChild(element("p", { class: "gs-warning", role: "alert", hidden: "" }));
  const warn = (words) => Object.assign(failure, { hidden: !words, textContent: words });
  const views = new Mount(place, store);
  const show = (messages) => {
    warn(messages[0]?.failure ?? "");
    for (const message of messages) views.show(message);
  };
  store.lattice = new Lattice(lattice, store, show, ({ message }) => warn(message));
  store.changed();
  return store;
}
