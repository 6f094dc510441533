// What Python has sent, and what the visitor has done since. Nothing is solved here.

import { FrameCache } from "./frame_cache.js";

const ARRAYS = { b: Int8Array, f: Float32Array, h: Int16Array, i: Int32Array };
const KEPT_AS_SENT = ["path", "rivals", "point", "space", "workedExample", "figures", "answers"];

function unpack(packed) {
  const text = atob(packed.slice(1));
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return new ARRAYS[packed[0]](bytes.buffer);
}

// Replace each { $array: position } by that array. It is unpacked when first read, since most of a path's are never drawn.
function linkArrays(part, arrays) {
  for (const [name, value] of Object.entries(part)) {
    if (!value || typeof value !== "object") continue;
    const at = value.$array;
    const get = () => {
      if (typeof arrays[at] === "string") arrays[at] = unpack(arrays[at]);
      return Object.defineProperty(part, name, { value: arrays[at] })[name];
    };
    if (at >= 0) Object.defineProperty(part, name, { get });
    else if (!Array.isArray(value) || typeof value[0] === "object") linkArrays(value, arrays);
  }
}

// The stores that hold a value which Python has not confirmed.
const unconfirmed = new Set();

// Set data-goodsim-unconfirmed on the document: the awaited report's sequence, or empty while a change is unsent.
export function markUnconfirmed() {
  const store = [...unconfirmed].find((each) => each.isOnPage && !each.controls?.isOffline);
  const { dataset } = document.documentElement;
  const awaited = store && (store.unsent.size ? "" : String(store.sequence));
  if (!store) delete dataset.goodsimUnconfirmed;
  else if (awaited !== dataset.goodsimUnconfirmed) dataset.goodsimUnconfirmed = awaited;
}

export class Store {
  // The latest message of each kind is the field of its name: `controls`, `scene`, `rivals`, and the others in `receive`.

  // On a page without Python: the PrecomputedGrid that supplies its scenes.
  grid = null;
  // The run of the Streamlit page that answers requests for frames.
  run = null;
  // The replay's step that is shown.
  step = 0;
  // The element at the foot of the views that takes two sliders on a phone.
  dock = null;
  // Values that Python has not confirmed. They win over a late reply, which would pull a thumb back.
  held = {};
  unsent = new Set();
  sequence = 0;
  // Whether the last report went to a server that may not have been ready for it.
  mustReportAgain = false;
  frames = new FrameCache(this);
  // The slider that ▶ is playing, as { name, timer }. There is one autoplay at most.
  autoplay = null;
  lastShown = null;
  // The functions to call when it is time to draw, by the element that each is for.
  watchers = new Map();
  isQueued = false;
  areViewsStale = false;

  receive(message) {
    if (message.arrays) linkArrays(message, message.arrays);
    // A page without Python shows the same message again and again.
    delete message.arrays;
    const { controls, scene, stop, replay, space, answers } = message;
    if (stop) return this.addFrame(stop);
    if (controls) {
      // What was held for another page or lesson step must not carry over.
      if (controls.subject !== this.controls?.subject) {
        this.pauseAutoplay();
        [this.held, this.unsent] = [{}, new Set()];
      }
      const isImposed = ([name, value]) => !(name in this.held) && value !== this.controls?.values[name];
      if (Object.entries(controls.values).some(isImposed)) this.dropAutoplay();
      this.controls = controls;
      this.confirm(controls.sequence, (name) => name !== "points");
    }
    if (scene) {
      if (scene.table !== this.scene?.table) this.dropAutoplay();
      this.scene = scene;
      this.frames.addScene(scene);
      this.confirm(scene.sequence, (name) => name !== "map" && !(name in (this.controls?.values ?? {})));
    }
    if (space) this.confirm(space.sequence, (name) => name === "map");
    if (answers) this.confirm(answers.sequence, () => true);
    // A replay may come before its scene, which says whether this is a lesson.
    this.newReplay = replay ?? this.newReplay;
    if (this.newReplay && this.newReplay.key === this.scene?.replayKey) this.takeReplay();
    for (const kind of KEPT_AS_SENT) this[kind] = message[kind] ?? this[kind];
    this.changed();
  }

  // Keep a replay, and choose its step. A lesson opens at the last step, which its answer is about.
  // Elsewhere other settings keep the step, for comparison, and other data start again.
  takeReplay() {
    const [replay, isLesson] = [this.newReplay, !this.scene.layout.canAsk];
    const isOther = replay.key !== this.replay?.key || replay.seen.length !== this.replay.seen.length;
    if (isLesson && isOther) this.step = replay.frames.length - 1;
    if (!isLesson && replay.scene.table !== this.replay?.scene.table) this.step = 0;
    [this.replay, this.newReplay] = [replay, null];
  }

  // Keep a frame. The views are redrawn only if it is the one awaited, since drawing would delay the frames to come.
  addFrame(stop) {
    this.frames.add(stop);
    if (Object.values(this.held).includes(stop.value)) this.changed();
    else this.queueDrawing();
  }

  pauseAutoplay() {
    clearInterval(this.autoplay?.timer);
    this.autoplay = null;
    this.changed();
  }

  // Stop playing and discard the value reached, which belongs to the table and settings on which it began.
  dropAutoplay() {
    if (!this.autoplay) return;
    delete this.held[this.autoplay.name];
    this.unsent.delete(this.autoplay.name);
    this.pauseAutoplay();
  }

  // Stop holding the values that Python has taken in, of those whose name `applies`.
  confirm(sequence, applies) {
    if (sequence < this.sequence) return;
    for (const name of Object.keys(this.held)) {
      if (applies(name) && !this.unsent.has(name)) delete this.held[name];
    }
  }

  value(name) {
    return this.held[name] ?? this.controls?.values[name] ?? this.scene?.values?.[name];
  }

  move(name, value) {
    this.held[name] = value;
    this.unsent.add(name);
    this.changed();
  }

  reportUnsent(send) {
    if (this.unsent.size) this.report(send);
  }

  report(send) {
    if (!send || !Object.keys(this.held).length) return;
    this.unsent.clear();
    // The clock keeps it rising across reloads, which Python's side may outlive.
    this.sequence = Math.max(this.sequence + 1, Date.now());
    send({ sequence: this.sequence, subject: this.controls?.subject, changes: { ...this.held } });
    markUnconfirmed();
  }

  get isAwaitingReply() {
    return Object.keys(this.held).some((name) => !this.unsent.has(name));
  }

  get isOnPage() {
    return [...this.watchers.keys()].some((root) => root.isConnected);
  }

  isLive(name) {
    return Boolean(this.controls?.isOffline || this.frames.framesOf(name));
  }

  // On a page without Python, the stops that were solved for a slider on the path.
  solvedStops(name) {
    return this.hasPath ? this.path.stops[name] : undefined;
  }

  get hasPath() {
    return Boolean(this.path) && this.path.key === this.scene?.pathKey;
  }

  get isWatching() {
    return Boolean(this.scene?.replayKey) && (this.held.watch ?? this.scene.layout.isWatching);
  }

  // The row that Python explains, or is about to.
  get picked() {
    const { held, scene } = this;
    return held.picked && held.picked.table === scene.table ? held.picked.row : scene.layout.picked;
  }

  get hasReplay() {
    return Boolean(this.replay) && this.replay.key === this.scene?.replayKey;
  }

  // What to draw: the solve at the sliders' values, or else the last one drawn, marked `isBehind`.
  // A frame that is one of many comes with the `originals` that they share: their landmarks' rows of the table.
  shown() {
    const { scene } = this;
    const names = scene.frame && scene.layout.hasSliders ? Object.keys(scene.values) : [];
    const moved = names.filter((name) => this.value(name) !== scene.values[name]);
    if (this.isWatching && this.hasReplay) return { ...this.replayed(), isBehind: moved.length > 0 };
    const isWaiting = this.isWatching || (scene.shapes && (this.held.penalty ?? scene.shapes.chosen) !== scene.shapes.chosen);
    const atRest = { scene, frame: scene.frame, gamma: scene.values?.gamma };
    const exact = moved.length ? (this.alongSlider(moved) ?? this.alongPath(moved)) : atRest;
    if (exact || this.lastShown?.from !== scene) this.lastShown = { from: scene, solve: exact ?? atRest };
    return { ...this.lastShown.solve, isBehind: Boolean(isWaiting) || !exact };
  }

  // The cached solve, if just one slider has left the scene's values.
  alongSlider([name, ...others]) {
    const solved = others.length ? null : this.frames.framesOf(name)?.get(this.value(name));
    if (!solved) return null;
    // It may be an earlier scene, whose layout is out of date.
    const { layout, notes, editable } = this.scene;
    const scene = { ...this.scene, ...solved, layout, notes, editable };
    return { scene, frame: solved.frame, gamma: solved.values.gamma };
  }

  // The precomputed solve, if only the path's sliders have moved.
  alongPath(moved) {
    const { scene, path } = this;
    if (!moved.every((name) => this.solvedStops(name))) return null;
    const step = (index, [name, stops]) => index?.[stops.indexOf(this.value(name))];
    const at = Object.entries(path.stops).reduce(step, path.index);
    return at === undefined ? null : { scene, frame: path.frames[at], gamma: this.value("gamma"), originals: path.originals };
  }

  // The replay's present step. It has a scene of its own, since the online rule ignores some settings.
  replayed() {
    const { replay } = this;
    this.step = Math.min(this.step, replay.frames.length - 1);
    const scene = { ...replay.scene, layout: { ...this.scene.layout, canPick: false } };
    const online = { exact: scene.frame, lastRow: replay.lastRows[this.step] };
    return { scene, frame: replay.frames[this.step], gamma: scene.values.gamma, originals: replay.originals, online };
  }

  changed() {
    this.grid?.follow();
    unconfirmed[Object.keys(this.held).length ? "add" : "delete"](this);
    markUnconfirmed();
    this.areViewsStale = true;
    this.queueDrawing();
  }

  queueDrawing() {
    this.frames.update();
    if (this.isQueued) return;
    this.isQueued = true;
    requestAnimationFrame(() => {
      const { areViewsStale } = this;
      this.isQueued = this.areViewsStale = false;
      for (const draw of this.watchers.values()) draw(areViewsStale);
    });
  }
}
