// "Watch it learn": the controls of the online rule's replay.

import { element, setText } from "../common/dom.js";
import { whole } from "../common/format.js";
import { REDUCED_MOTION, button, playButton, playerBar, rangeInput, showPlaying, stepButtons } from "../common/inputs.js";

// Milliseconds for a step: slow enough at first to follow each point, then the rate of a drag.
const [FIRST_STEP_MS, QUICKER_BY_MS, LAST_STEP_MS] = [240, 6, 20];

export class ReplayPlayer {
  timer = null;
  // Whether to play once the replay has come.
  playsOnArrival = false;

  constructor(store, submit) {
    Object.assign(this, { store, submit });
    this.opener = button("Watch it learn", () => this.watch(true));
    this.play = playButton(() => (this.timer ? this.pause() : this.start()));
    this.slider = rangeInput("Points seen", (step) => this.jump(step));
    this.buttons = stepButtons((by) => this.jump(store.step + by), ["One step back", "One step on"], this.play);
    this.back = button("Back to the exact solve", () => this.watch(false));
    this.position = element("b");
    this.about = element("p", { class: "gs-reading" });
    const track = element("div", { class: "gs-track" }, this.slider);
    this.root = playerBar("section", "replay", this.buttons, track, this.position, this.back, this.about);
  }

  get lastStep() {
    return this.store.hasReplay ? this.store.replay.frames.length - 1 : 0;
  }

  watch(isOn) {
    this.jump(0);
    this.playsOnArrival = isOn && !REDUCED_MOTION.matches;
    this.submit({ watch: isOn });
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
    if (hasReplay && this.playsOnArrival) {
      this.playsOnArrival = false;
      this.start();
    }
    showPlaying(this.play, Boolean(this.timer), "the learning");
    setText(this.about, `Not the exact solve: A is learned one point at a time. ${replay?.about ?? ""}`);
    if (!hasReplay) return setText(this.position, "Learning…");
    const seen = replay.seen[step];
    const stride = seen - (replay.seen[step - 1] ?? 0);
    const words = `Point ${whole(seen)}${stride > 1 ? ` (+${whole(stride)})` : ""}, pass ${Math.ceil(seen / replay.perPass)}`;
    Object.assign(this.slider, { max: this.lastStep, value: step });
    this.slider.setAttribute("aria-valuetext", words);
    setText(this.position, words);
  }
}
