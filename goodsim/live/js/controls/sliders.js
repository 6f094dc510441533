// One slider for each setting, with a box to type in. σ, β and γ also step and play.

import { element, setText, typeset } from "../common/dom.js";
import { number, parseNumber } from "../common/format.js";
import { NARROW, button, fillMenu, playButton, rangeInput, showPlaying, stepButtons, textBox } from "../common/inputs.js";

const PLAY_MS = 160;

// The stop nearest to a value: by ratio, or by difference if the stops begin at or below 0.
export function nearestStop(stops, value) {
  const distance = (stop) => Math.abs(stops[0] > 0 ? Math.log(stop / value) : stop - value);
  return stops.reduce((best, stop) => (distance(stop) < distance(best) ? stop : best));
}

class SettingSlider {
  isKeyDown = false;

  constructor(about, store, submit) {
    Object.assign(this, { about, store, submit });
    const { name, label } = about;
    this.range = rangeInput(label, (position) => {
      store.pauseAutoplay();
      store.frames.activate(name);
      store.move(name, this.stops[position]);
    });
    // A held key is one drag, and is reported when it lifts.
    this.range.addEventListener("keydown", (event) => (this.isKeyDown = event.key !== "Tab"));
    this.range.addEventListener("change", () => this.isKeyDown || submit());
    for (const type of ["keyup", "blur", "pointerup"]) {
      this.range.addEventListener(type, () => {
        this.isKeyDown = false;
        if (!store.autoplay) submit();
      });
    }
    this.typed = textBox(() => this.takeTyped(), { "aria-label": `${label}, as a number` });
    this.isChoice = typeof about.stops[0] === "string";
    this.typed.readOnly = typeof about.stops.at(-1) === "string";
    this.play = playButton(() => (this.isPlaying ? this.stop() : this.start()));
    const steps = stepButtons((by) => this.step(by), [`Step ${about.symbol} down`, `Step ${about.symbol} up`], this.play);
    this.player = element("span", { class: "gs-player" }, ...steps);
    this.paperBand = element("i");
    this.note = element("p", { class: "gs-idle", role: "status" });
    const meaning = typeset(`${about.meaning} Changes ${about.changes}. `);
    const range = [...new Set(about.paper)].map((end) => number(end)).join(" to ");
    if (range) meaning.push("The grey band is what the paper tried: ", element("mark", {}, range), ".");
    this.paperBand.hidden = !range;
    const help = element("p", { class: "gs-meaning", hidden: "" }, ...meaning);
    const toggleHelp = ({ target }) => {
      help.hidden = !help.hidden;
      target.ariaExpanded = !help.hidden;
    };
    const closeHelp = (event) => event.key === "Escape" && !help.hidden && toggleHelp(event);
    const helpButton = { class: "gs-help", "aria-label": `About ${label}`, "aria-expanded": false, title: about.meaning };
    const opener = button("?", toggleHelp, { ...helpButton, onkeydown: closeHelp });
    const header = element("header", {}, element("b", {}, ...typeset(label)), opener, this.player, this.typed);
    const track = element("div", { class: "gs-track" }, this.paperBand, this.range);
    this.root = element("div", { class: "gs-setting", "data-slider": name }, header, track, help, this.note);
    for (const type of ["pointerenter", "focusin"]) this.root.addEventListener(type, () => this.activate(name));
    this.root.addEventListener("pointerleave", () => this.leave());
    this.root.addEventListener("focusout", () => setTimeout(() => this.leave()));
  }

  get isPlaying() {
    return this.store.autoplay?.name === this.about.name;
  }

  activate(name) {
    this.store.frames.activate(this.store.autoplay?.name ?? name);
  }

  // Go on fetching frames for the slider that still has the pointer, or else the focus.
  leave() {
    const [root, slider] = [this.root.closest(".gs-controls"), "[data-slider]"];
    const inUse = root?.querySelector(`${slider}:hover`) ?? root?.querySelector(`${slider}:focus-within`);
    if (this.store.frames.activeSlider === this.about.name) this.activate(inUse?.dataset.slider ?? null);
  }

  // The slider's stops, and Python's value if that lies between them, as a typed one may.
  get stops() {
    const own = this.store.controls.values[this.about.name];
    const stops = [...new Set([...(this.store.solvedStops(this.about.name) ?? this.about.stops), own])];
    return this.isChoice ? stops : stops.sort((first, second) => first - second);
  }

  get position() {
    const value = this.store.value(this.about.name);
    return this.stops.findIndex((stop) => (this.isChoice ? stop === value : stop >= value));
  }

  // Format a value. Those that a user's method lists may be words, and get more digits.
  text(value) {
    return typeof value === "string" ? value : number(value, this.about.takesStopsOnly ? 6 : 3);
  }

  takeTyped() {
    const { name, takesStopsOnly } = this.about;
    const stops = (this.store.solvedStops(name) ?? this.about.stops).filter(Number.isFinite);
    // What the box shows is rounded, and must not replace the value itself.
    if (this.shown === undefined || this.typed.value === this.text(this.shown)) return;
    let value = parseNumber(this.typed.value);
    const [low, high] = [stops[0], stops.at(-1)];
    const example = takesStopsOnly ? "" : ", such as 0.5 or 1e-2";
    this.error = value >= low && value <= high ? "" : `Type a number from ${number(low)} to ${number(high)}${example}.`;
    this.valueAtError = this.store.value(name);
    if (!this.error) {
      // Without Python only the stops have been solved.
      if (this.store.controls.isOffline || takesStopsOnly) value = nearestStop(stops, value);
      this.store.pauseAutoplay();
      this.submit({ [name]: value });
    }
    this.typed.value = this.text((this.shown = this.store.value(name)));
    this.drawnFor = null;
    this.store.changed();
  }

  step(by) {
    this.store.pauseAutoplay();
    const value = this.stops[this.position + by];
    if (value !== undefined) this.store.move(this.about.name, value);
    this.submit();
  }

  // Play down to the lowest stop, up to the highest, and back to the start.
  start() {
    const { stops, position } = this;
    const queue = [...stops.slice(0, position).reverse(), ...stops.slice(1), ...stops.slice(position, -1).reverse()];
    const { store } = this;
    const { name } = this.about;
    const isAwaited = (value) => store.frames.missing(name).some(({ at }) => this.about.stops[at] === value);
    const advance = () => {
      if (!this.root.isConnected) store.dropAutoplay();
      else if (!queue.length || !store.isLive(name)) this.stop();
      else if (!isAwaited(queue[0])) store.move(name, queue.shift());
    };
    this.stop();
    store.autoplay = { name, timer: setInterval(advance, PLAY_MS) };
    this.activate(name);
  }

  stop() {
    this.store.pauseAutoplay();
    this.submit();
  }

  draw() {
    const { controls } = this.store;
    const { name, symbol, paper, canPlay } = this.about;
    const { stops } = this;
    const value = this.store.value(name);
    // Writing to an input lays the page out again, even if nothing changes.
    if (this.shown !== value || this.drawnFor !== controls || Number(this.range.max) !== stops.length - 1) {
      Object.assign(this.range, { max: stops.length - 1, value: this.position });
      this.range.setAttribute("aria-valuetext", this.text(value));
      const [low, high] = (paper ?? []).map((end) => stops.findIndex((stop) => stop >= end) / (stops.length - 1));
      this.paperBand.style.cssText = `left:${100 * low}%;right:${100 - 100 * high}%`;
    }
    if (this.shown !== value) this.typed.value = this.text((this.shown = value));
    this.drawnFor = controls;
    this.player.hidden = !(canPlay && controls.canPlay);
    this.play.disabled = !this.store.isLive(name) && !this.isPlaying;
    showPlaying(this.play, this.isPlaying, symbol);
    this.root.dataset.missing = this.store.isLive(name) ? this.store.frames.missing(name).length : "";
    // A note stays through a drag, or the slider below it would jump. It is about the values at rest.
    const error = this.valueAtError === value && this.error;
    const reasons = (controls.canPlay && !controls.isOffline && this.store.scene?.whyNotLive) || {};
    // A reason that holds for several sliders in a row is said once.
    const above = controls.sliders[controls.sliders.findIndex((each) => each.name === name) - 1];
    const whyNotLive = reasons[above?.name] === reasons[name] ? "" : reasons[name];
    const note = error || [controls.idle[name], whyNotLive].filter(Boolean).join(" ");
    const hasMoved = Object.entries(this.store.held).some(([each, held]) => each in controls.values && held !== controls.values[each]);
    this.note.classList.toggle("gs-late", Boolean(hasMoved && !error && controls.idle[name]));
    setText(this.note, note);
    this.note.hidden = !note;
    // The dock has no room for other notes.
    this.note.style.display = error || whyNotLive ? "block" : "";
  }
}

export class Sliders {
  sliders = [];

  constructor(store, submit) {
    Object.assign(this, { store, submit });
    this.root = element("div", { class: "gs-controls" });
    this.dockHint = element("p", { class: "gs-reading" }, "The sliders are at the foot of the picture.");
    this.classMenu = element("select", { onchange: () => submit({ positive_class: this.classMenu.value }) });
    this.classChoice = element("label", { class: "gs-setting" }, element("b", {}, "Class shown, against the rest"), this.classMenu);
  }

  // On a phone the sliders would hide the views, so two that play move to the views' foot.
  placeSliders() {
    const { dock, controls, scene } = this.store;
    const isDocked = NARROW.matches && controls.canPlay && dock?.isConnected && scene.layout.hasDock && scene.layout.hasSliders;
    const docked = this.sliders.filter((slider) => isDocked && slider.about.canPlay).slice(0, 2).map((slider) => slider.root);
    const staying = this.sliders.map((slider) => slider.root).filter((root) => !docked.includes(root));
    if (controls.classes.length) staying.unshift(this.classChoice);
    if (docked.length && !staying.length) staying.push(this.dockHint);
    for (const [parent, children] of [[dock, docked], [this.root, staying]]) {
      const isSo = parent?.children.length === children.length && children.every((child) => child.parentElement === parent);
      if (!isSo) parent?.replaceChildren(...children);
    }
  }

  draw() {
    const { sliders, classes } = this.store.controls;
    const offered = JSON.stringify([sliders, classes]);
    if (this.offered !== offered) {
      this.offered = offered;
      this.sliders = sliders.map((about) => new SettingSlider(about, this.store, this.submit));
    }
    fillMenu(this.classMenu, classes.map((name) => [name, name]), this.store.value("positive_class"));
    this.placeSliders();
    for (const slider of this.sliders) slider.draw();
  }
}
