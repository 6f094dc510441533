// Views and sliders on a page that has no Python, from what live/precomputed.py has solved beforehand.

import { element } from "../common/dom.js";
import { nearestStop } from "../controls/sliders.js";
import { Store } from "../session/store.js";
import { Mount } from "./mount.js";

const loadedMessages = new Map();

// A message is in the page itself, or in a script of its own: a page that was opened from a disk may not fetch a file.
async function packedMessage(name) {
  const inPage = document.getElementById(`part-${name}`);
  if (inPage) return inPage.textContent;
  const src = `${document.querySelector("main").dataset.parts}/${name}.js`;
  const script = element("script", { src });
  await new Promise((resume) => document.head.append(Object.assign(script, { onload: resume, onerror: resume })));
  script.remove();
  if (!script.packed) throw new Error(`The file ${src} did not load. Check the connection, or copy the whole site again.`);
  return script.packed;
}

async function unpackedMessage(name) {
  const bytes = Uint8Array.from(atob(await packedMessage(name)), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

// Load and unpack messages by name. One that failed is tried again when it is next asked for.
function loadMessages(names) {
  for (const name of names.filter((each) => !loadedMessages.has(each))) {
    loadedMessages.set(name, unpackedMessage(name));
    loadedMessages.get(name).catch(() => loadedMessages.delete(name));
  }
  return Promise.all(names.map((name) => loadedMessages.get(name)));
}

// A solve for each combination of the sliders' stops and the menu's options. It loads and shows the one that is chosen.
class PrecomputedGrid {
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
    loadMessages(this.cellAt(position)).then(arrive, this.fail);
  }

  // Move β and γ to solved stops, since this cell's path may have fewer than the last one's.
  snapToPath() {
    for (const [name, stops] of Object.entries(this.store.hasPath ? this.store.path.stops : {})) {
      if (!stops.includes(this.store.value(name))) this.store.move(name, nearestStop(stops, this.store.value(name)));
    }
  }

  // Preload the cells that one slider can reach from here, nearest first, so that a drag need not wait.
  async loadAround(position) {
    const moves = this.axes.flatMap(([, { stops }], axis) => stops.map((_, at) => ({ axis, at, steps: Math.abs(at - position[axis]) })));
    for (const { axis, at } of moves.sort((first, second) => first.steps - second.steps)) {
      await new Promise((resume) => setTimeout(resume, 30));
      if (position !== this.position || !this.store.isOnPage) return;
      await loadMessages(this.cellAt(position.with(axis, at))).catch(() => null);
    }
  }
}

// Add the views to `place`, and the sliders to `sliderPlace`. Returns their store.
export function showPrecomputed({ controls, grid }, place, sliderPlace = place) {
  const store = new Store();
  if (controls) new Mount(sliderPlace, store).show(controls);
  const failure = place.appendChild(element("p", { class: "gs-warning", role: "alert", hidden: "" }));
  const warn = (words) => Object.assign(failure, { hidden: !words, textContent: words });
  const views = new Mount(place, store);
  const show = (messages) => {
    warn(messages[0]?.failure ?? "");
    for (const message of messages) views.show(message);
  };
  store.grid = new PrecomputedGrid(grid, store, show, ({ message }) => warn(message));
  store.changed();
  return store;
}
