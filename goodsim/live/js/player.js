// "Watch it learn": the controls of the online rule's replay, and its curve.

import { exactLook } from "./decision.js";
import { INK } from "./palette.js";
import { Panel } from "./panel.js";
import { button, element, number, percent, write } from "./text.js";

// Milliseconds for a step: slow enough at first to follow each point, then the rate of a drag.
const [FIRST_STEP_MS, QUICKER_BY_MS, LAST_STEP_MS] = [240, 6, 20];
const FAR = 1.5;
export const STILL = matchMedia("(prefers-reduced-motion: reduce)");

function whole(count) {
  return count.toLocaleString("en-US");
}

export class Player {
  timer = null;
  // Whether to play once the replay has come.
  isEager = false;

  constructor(store, release) {
    Object.assign(this, { store, release });
    this.opener = button("Watch it learn", () => this.watch(true));
    this.play = button("", () => (this.timer ? this.pause() : this.start()), { class: "gs-button gs-play" });
    this.slider = element("input", { type: "range", min: 0, "aria-label": "Points seen" });
    this.slider.addEventListener("input", () => this.jump(this.slider.valueAsNumber));
    this.buttons = [
      button("‹", () => this.jump(store.step - 1), { "aria-label": "One step back" }),
      this.play,
      button("›", () => this.jump(store.step + 1), { "aria-label": "One step on" }),
    ];
    this.back = button("Back to the exact solve", () => this.watch(false));
    this.position = element("b");
    this.about = element("p", { class: "gs-reading" });
    this.root = element(
      "section",
      { class: "gs-replay", "data-knob": "replay" },
      element("span", { class: "gs-player" }, ...this.buttons),
      element("div", { class: "gs-track" }, this.slider),
      this.position,
      this.back,
      this.about,
    );
  }

  get lastStep() {
    return this.store.hasReplay ? this.store.replay.frames.length - 1 : 0;
  }

  watch(isOn) {
    this.jump(0);
    this.isEager = isOn && !STILL.matches;
    this.store.move("watch", isOn);
    this.release();
    // The button that had the focus is about to be hidden.
    requestAnimationFrame(() => (isOn ? this.back : this.opener).focus({ preventScroll: true }));
  }

  jump(step) {
    this.pause();
    this.store.step = Math.max(0, Math.min(this.lastStep, step));
  }

  start() {
    const { store } = this;
    if (store.step >= this.lastStep) store.step = 0;
    const wait = () => {
      this.timer = setTimeout(advance, Math.max(LAST_STEP_MS, FIRST_STEP_MS - QUICKER_BY_MS * store.step));
      store.changed();
    };
    const advance = () => {
      const isOver = store.hasReplay && store.step >= this.lastStep;
      if (!this.root.isConnected || !store.isWatching || isOver) return this.pause();
      if (store.hasReplay) store.step++; // or else it waits for the replay of new settings
      wait();
    };
    wait();
  }

  pause() {
    clearTimeout(this.timer);
    this.timer = null;
    this.store.changed();
  }

  draw() {
    const { scene, replay, step, isWatching, hasReplay } = this.store;
    this.opener.hidden = !scene.replayKey || isWatching;
    this.root.hidden = !isWatching;
    this.back.hidden = !scene.layout.canAsk;
    if (!isWatching) return;
    for (const control of [...this.buttons, this.slider]) control.disabled = !hasReplay;
    if (hasReplay && this.isEager) {
      this.isEager = false;
      this.start();
    }
    this.play.setAttribute("aria-label", this.timer ? "Pause the learning" : "Play the learning");
    this.play.classList.toggle("gs-playing", Boolean(this.timer));
    write(this.about, `Not the exact solve: A is learned one point at a time. ${replay?.about ?? ""}`);
    if (!hasReplay) return write(this.position, "Learning…");
    const seen = replay.seen[step];
    const stride = seen - (replay.seen[step - 1] ?? 0);
    const words = `Point ${whole(seen)}${stride > 1 ? ` (+${whole(stride)})` : ""}, pass ${Math.ceil(seen / replay.perPass)}`;
    Object.assign(this.slider, { max: this.lastStep, value: step });
    this.slider.setAttribute("aria-valuetext", words);
    write(this.position, words);
  }
}

export function curveKeys(method) {
  const line = { shape: "dash", radius: 5 };
  return [["online", { ...line, stroke: INK, width: 2 }], ["exact solve", { ...line, ...exactLook(method) }]];
}

export function curveReading({ objectives, optimum }, step) {
  const ratio = objectives[step] / optimum;
  const distance = ratio < 2 ? `${percent(Math.max(0, ratio - 1))} above` : `${number(ratio)} times`;
  const advice = objectives.at(-1) > FAR * optimum ? " At so low a β or γ it needs many more passes." : "";
  return `The loss ε̂ plus the penalty is ${number(objectives[step])}: ${distance} the exact solve's ${number(optimum)}.${advice}`;
}

// Powers of ten within a range of exponents, and 3 times each if they are few.
function logTicks([low, high], most) {
  const powers = Array.from({ length: Math.floor(high) - Math.floor(low) + 1 }, (_, at) => Math.floor(low) + at);
  const every = Math.ceil(powers.length / most);
  const multiples = 2 * powers.length <= most ? [1, 3] : [1];
  const values = powers.filter((_, at) => at % every === 0).flatMap((power) => multiples.map((times) => times * 10 ** power));
  return values.map((value) => [Math.log10(value), number(value)]).filter(([place]) => place >= low && place <= high);
}

export function drawCurve(pen, { seen, objectives, optimum }, step, method) {
  const [xs, ys] = [seen, objectives].map((values) => values.map(Math.log10));
  const [low, high] = [Math.log10(optimum), Math.max(...ys)];
  const margin = Math.max(0.3, 0.06 * (high - low));
  const panel = new Panel(pen, [62, 8, pen.width - 20, pen.height - 35], [0, xs.at(-1)], [low - margin, high + margin]);
  const levels = logTicks(panel.up, 8);
  for (const [height] of levels) panel.level(height);
  panel.beside(levels, "loss + penalty");
  panel.below(logTicks(panel.across, 10), "points seen");
  panel.level(low, method.colour, 2);
  const line = pen.path();
  for (let at = 0; at <= step; at++) line.lineTo(panel.x(xs[at]), panel.y(ys[at]));
  pen.paint(line, { stroke: INK, width: 2 });
  pen.marks([[panel.x(xs[step]), panel.y(ys[step])]], { shape: "circle", radius: 3.5, fill: pen.ink });
  return (x, y) => {
    const at = xs.findLastIndex((each, position) => position <= step && panel.x(each) <= x);
    return panel.shares(x, y) && at >= 0 ? `after ${whole(seen[at])}: ${number(objectives[at])}` : null;
  };
}
