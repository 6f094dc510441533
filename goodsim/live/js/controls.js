// One slider for each setting, with a box to type in. σ, β and γ also step and play.

import { button, element, number, parseNumber, textBox, typeset, write } from "./text.js";

const PLAY_MS = 160;
const NARROW = matchMedia("(max-width: 640px)");

class Knob {
  isKeyDown = false;

  constructor(about, store, release) {
    Object.assign(this, { about, store, release });
    const { name, label } = about;
    this.slider = element("input", { type: "range", min: 0, "aria-label": label });
    this.slider.addEventListener("input", () => {
      store.pauseTour();
      store.frames.reach(name);
      store.move(name, this.stops[this.slider.valueAsNumber]);
    });
    // A held key is one drag, and is reported when it lifts.
    this.slider.addEventListener("keydown", (event) => (this.isKeyDown = event.key !== "Tab"));
    this.slider.addEventListener("change", () => this.isKeyDown || release());
    for (const type of ["keyup", "blur", "pointerup"]) {
      this.slider.addEventListener(type, () => {
        this.isKeyDown = false;
        if (!store.tour) release();
      });
    }
    this.typed = textBox(() => this.type(), { "aria-label": `${label}, as a number` });
    this.isChoice = typeof about.stops[0] === "string";
    this.typed.readOnly = this.isChoice;
    this.play = button("", () => (this.isPlaying ? this.stop() : this.start()), { class: "gs-button gs-play" });
    this.player = element(
      "span",
      { class: "gs-player" },
      button("‹", () => this.step(-1), { "aria-label": `Step ${about.symbol} down` }),
      this.play,
      button("›", () => this.step(1), { "aria-label": `Step ${about.symbol} up` }),
    );
    this.paper = element("i");
    this.note = element("p", { class: "gs-idle", role: "status" });
    const meaning = typeset(`${about.meaning} Changes ${about.changes}. `);
    const range = [...new Set(about.paper)].map((end) => number(end)).join(" to ");
    if (range) meaning.push("The grey band is what the paper tried: ", element("mark", {}, range), ".");
    this.paper.hidden = !range;
    const help = element("p", { class: "gs-meaning", hidden: "" }, ...meaning);
    const toggleHelp = ({ target }) => {
      help.hidden = !help.hidden;
      target.ariaExpanded = !help.hidden;
    };
    const closeHelp = (event) => event.key === "Escape" && !help.hidden && toggleHelp(event);
    const helpButton = { class: "gs-help", "aria-label": `About ${label}`, "aria-expanded": false, title: about.meaning };
    const opener = button("?", toggleHelp, { ...helpButton, onkeydown: closeHelp });
    this.root = element(
      "div",
      { class: "gs-knob", "data-knob": name },
      element("header", {}, element("b", {}, ...typeset(label)), opener, this.player, this.typed),
      element("div", { class: "gs-track" }, this.paper, this.slider),
      help,
      this.note,
    );
    for (const type of ["pointerenter", "focusin"]) this.root.addEventListener(type, () => this.reach(name));
    this.root.addEventListener("pointerleave", () => this.leave());
    this.root.addEventListener("focusout", () => setTimeout(() => this.leave()));
  }

  get isPlaying() {
    return this.store.tour?.name === this.about.name;
  }

  reach(name) {
    this.store.frames.reach(this.store.tour?.name ?? name);
  }

  // The frames go on for the slider that still has the pointer, or else the focus.
  leave() {
    const [root, knob] = [this.root.closest(".gs-controls"), "[data-knob]"];
    const inUse = root?.querySelector(`${knob}:hover`) ?? root?.querySelector(`${knob}:focus-within`);
    if (this.store.frames.reached === this.about.name) this.reach(inUse?.dataset.knob ?? null);
  }

  // With a value that was typed, or that came in a link.
  get stops() {
    const own = this.store.controls.values[this.about.name];
    const stops = [...new Set([...(this.store.solvedStops(this.about.name) ?? this.about.stops), own])];
    return this.isChoice ? stops : stops.sort((first, second) => first - second);
  }

  get position() {
    const value = this.store.value(this.about.name);
    return this.stops.findIndex((stop) => (this.isChoice ? stop === value : stop >= value));
  }

  // What a user's method lists, which may be words, is not rounded to three digits.
  text(value) {
    return this.isChoice ? value : number(value, this.about.takesStopsOnly ? 6 : 3);
  }

  type() {
    const { name, takesStopsOnly } = this.about;
    const stops = this.store.solvedStops(name) ?? this.about.stops;
    // What the box shows is rounded, and must not replace the value itself.
    if (this.shown === undefined || this.typed.value === this.text(this.shown)) return;
    let value = parseNumber(this.typed.value);
    const [low, high] = [stops[0], stops.at(-1)];
    const example = takesStopsOnly ? "" : ", such as 0.5 or 1e-2";
    this.complaint = value >= low && value <= high ? "" : `Type a number from ${number(low)} to ${number(high)}${example}.`;
    this.complainedAt = this.store.value(name);
    if (!this.complaint) {
      const distance = (stop) => Math.abs(low > 0 ? Math.log(stop / value) : stop - value);
      // Without Python only the stops have been solved.
      if (this.store.controls.isOffline || takesStopsOnly) {
        value = stops.reduce((best, stop) => (distance(stop) < distance(best) ? stop : best));
      }
      this.store.pauseTour();
      this.store.move(name, value);
      this.release();
    }
    this.typed.value = this.text((this.shown = this.store.value(name)));
    this.store.changed();
  }

  step(by) {
    this.store.pauseTour();
    const value = this.stops[this.position + by];
    if (value !== undefined) this.store.move(this.about.name, value);
    this.release();
  }

  // Down to the lowest stop, up to the highest, and back to where it began.
  start() {
    const { stops, position } = this;
    const tour = [...stops.slice(0, position).reverse(), ...stops.slice(1), ...stops.slice(position, -1).reverse()];
    const { store } = this;
    const { name } = this.about;
    const isAwaited = (value) => store.frames.missing(name).some(({ at }) => this.about.stops[at] === value);
    const advance = () => {
      if (!this.root.isConnected) store.dropTour();
      else if (!tour.length || !store.isLive(name)) this.stop();
      else if (!isAwaited(tour[0])) store.move(name, tour.shift());
    };
    this.stop();
    store.tour = { name, timer: setInterval(advance, PLAY_MS) };
    this.reach(name);
  }

  stop() {
    this.store.pauseTour();
    this.release();
  }

  draw() {
    const { controls } = this.store;
    const { name, symbol, paper, canPlay } = this.about;
    const { stops, position } = this;
    const value = this.store.value(name);
    Object.assign(this.slider, { max: stops.length - 1, value: position });
    this.slider.setAttribute("aria-valuetext", this.text(value));
    if (this.shown !== value) this.typed.value = this.text((this.shown = value));
    const [low, high] = (paper ?? []).map((end) => stops.findIndex((stop) => stop >= end) / (stops.length - 1));
    this.paper.style.cssText = `left:${100 * low}%;right:${100 - 100 * high}%`;
    this.player.hidden = !(canPlay && controls.canPlay);
    this.play.disabled = !this.store.isLive(name) && !this.isPlaying;
    this.play.setAttribute("aria-label", `${this.isPlaying ? "Pause" : "Play"} ${symbol}`);
    this.play.classList.toggle("gs-playing", this.isPlaying);
    this.root.dataset.missing = this.store.isLive(name) ? this.store.frames.missing(name).length : "";
    // A note stays through a drag, or the slider below it would jump. It is about the values at rest.
    const complaint = this.complainedAt === value && this.complaint;
    const whyNotLive = controls.canPlay && !controls.isOffline && this.store.scene?.whyNotLive?.[name];
    const note = complaint || [controls.idle[name], whyNotLive].filter(Boolean).join(" ");
    const hasMoved = Object.entries(this.store.held).some(([each, held]) => each in controls.values && held !== controls.values[each]);
    this.note.classList.toggle("gs-late", Boolean(hasMoved && !complaint && controls.idle[name]));
    write(this.note, note);
    this.note.hidden = !note;
    // The dock has no room for other notes.
    this.note.style.display = complaint || whyNotLive ? "block" : "";
  }
}

export class Controls {
  knobs = [];

  constructor(store, release) {
    Object.assign(this, { store, release });
    this.root = element("div", { class: "gs-controls" });
    this.signpost = element("p", { class: "gs-reading" }, "The sliders are at the foot of the picture.");
  }

  classPicker(classes) {
    const onchange = (event) => {
      this.store.move("positive_class", event.target.value);
      this.release();
    };
    const options = classes.map((name) => element("option", { value: name }, name));
    this.picker = element("select", { onchange }, ...options);
    return element("label", { class: "gs-knob" }, element("b", {}, "Class shown, against the rest"), this.picker);
  }

  // On a phone the sliders would hide the views, so two that play move to the views' foot.
  placeKnobs() {
    const { dock, controls, scene } = this.store;
    const isDocked = NARROW.matches && controls.canPlay && dock?.isConnected && scene.layout.hasDock;
    const docked = this.knobs.filter((knob) => isDocked && knob.about.canPlay).slice(0, 2).map((knob) => knob.root);
    const staying = [...this.extras, ...this.knobs.map((knob) => knob.root).filter((root) => !docked.includes(root))];
    if (docked.length && !staying.length) staying.push(this.signpost);
    for (const [parent, children] of [[dock, docked], [this.root, staying]]) {
      const isSo = parent?.children.length === children.length && children.every((child) => child.parentElement === parent);
      if (!isSo) parent?.replaceChildren(...children);
    }
  }

  settle() {
    for (const knob of this.knobs) knob.type();
  }

  draw() {
    const { knobs, classes } = this.store.controls;
    const offered = JSON.stringify([knobs, classes]);
    if (this.offered !== offered) {
      this.offered = offered;
      this.knobs = knobs.map((about) => new Knob(about, this.store, this.release));
      this.extras = classes.length ? [this.classPicker(classes)] : [];
    }
    if (classes.length) this.picker.value = this.store.value("positive_class");
    this.placeKnobs();
    for (const knob of this.knobs) knob.draw();
  }
}
