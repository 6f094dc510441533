// What Python has sent, and what the visitor has done since. Nothing is solved here.

import { Frames } from "./frames.js";

const ARRAYS = { b: Int8Array, f: Float32Array, h: Int16Array, i: Int32Array };

function unpack(packed) {
  const text = atob(packed.slice(1));
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return new ARRAYS[packed[0]](bytes.buffer);
}

// `part.arrays` holds places in `blobs`, where equal arrays are kept once.
export function withArrays(part, blobs) {
  for (const [name, at] of Object.entries(part.arrays ?? {})) {
    if (typeof blobs[at] === "string") blobs[at] = unpack(blobs[at]);
    part[name] = blobs[at];
  }
  return part;
}

// One of a message's frames, with what its frames share.
function frameOf({ blobs, originals }, frame) {
  return Object.assign(withArrays(frame, blobs), { originals });
}

// Those that hold a value which Python has not confirmed.
const unconfirmed = new Set();

// The attribute holds the sequence of the report that is awaited, or nothing while one is unsent.
export function markUnconfirmed() {
  const store = [...unconfirmed].find((each) => each.isOnPage && !each.controls?.isOffline);
  const { dataset } = document.documentElement;
  if (store) dataset.goodsimUnconfirmed = store.unsent.size ? "" : store.sequence;
  else delete dataset.goodsimUnconfirmed;
}

export class Store {
  controls = null;
  scene = null;
  path = null;
  rivals = null;
  replay = null;
  point = null;
  space = null;
  hand = null;
  figures = null;
  answers = null;
  // On a page without Python: the solves that it has, beyond those of the path.
  lattice = null;
  // The run of the Streamlit page that answers requests for frames.
  run = null;
  // The replay's step that is shown.
  step = 0;
  // Where the views have room for sliders.
  dock = null;
  // Values that Python has not confirmed. They win over a late reply, which would pull a thumb back.
  held = {};
  unsent = new Set();
  sequence = 0;
  // Whether the last report went to a server that may not have been ready for it.
  isInDoubt = false;
  frames = new Frames(this);
  // The slider that ▶ is playing, as { name, timer }. There is one tour at most.
  tour = null;
  lastShown = null;
  watchers = new Map();
  isQueued = false;
  areViewsStale = false;

  receive({ controls, scene, stop, path, rivals, replay, point, space, hand, figures, answers }) {
    if (stop) return this.addFrame(stop);
    if (controls) {
      // What was held for another page or lesson step must not carry over.
      if (controls.subject !== this.controls?.subject) this.forget();
      const isImposed = ([name, value]) => !(name in this.held) && value !== this.controls?.values[name];
      if (Object.entries(controls.values).some(isImposed)) this.dropTour();
      this.controls = controls;
      this.confirm(controls.sequence, (name) => name !== "points");
    }
    if (scene) {
      if (scene.table !== this.scene?.table) this.dropTour();
      this.scene = withArrays(scene, scene.blobs);
      this.frames.enter(scene);
      this.confirm(scene.sequence, (name) => name !== "map" && !(name in (this.controls?.values ?? {})));
    }
    if (space) {
      this.space = withArrays(space, space.blobs);
      for (const end of space.ends ?? []) withArrays(end, space.blobs);
      this.confirm(space.sequence, (name) => name === "map");
    }
    if (answers) this.confirm(answers.sequence, () => true);
    for (const [name, part] of Object.entries({ path, point, hand, figures, answers })) if (part) this[name] = part;
    if (replay) this.enterReplay(replay);
    if (rivals) this.rivals = { ...rivals, similarities: rivals.similarities.map((each) => withArrays(each, rivals.blobs)) };
    this.changed();
  }

  // A lesson's replay opens at its end, which the answer speaks of. Elsewhere, other settings are best
  // compared at the same step, but other data start afresh.
  enterReplay(replay) {
    const isLesson = this.scene?.layout.canAsk === false;
    if (isLesson && replay.key !== this.replay?.key) this.step = replay.frames.length - 1;
    if (!isLesson && replay.scene.table !== this.replay?.scene.table) this.step = 0;
    this.replay = { ...replay, scene: withArrays(replay.scene, replay.scene.blobs) };
  }

  // Drawing the views for each frame that comes would take the processor from those still to come.
  addFrame(stop) {
    this.frames.add(stop);
    if (Object.values(this.held).includes(stop.value)) this.changed();
    else this.queueDrawing();
  }

  forget() {
    this.pauseTour();
    [this.held, this.unsent] = [{}, new Set()];
  }

  pauseTour() {
    clearInterval(this.tour?.timer);
    this.tour = null;
    this.changed();
  }

  // A tour belongs to the table and the settings on which it began.
  dropTour() {
    if (!this.tour) return;
    delete this.held[this.tour.name];
    this.unsent.delete(this.tour.name);
    this.pauseTour();
  }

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

  release(send) {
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
    return Boolean(this.controls?.isOffline || this.frames.line(name));
  }

  // Without Python, a slider on the path has only the stops that were solved beside the others' values.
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

  get frameAtRest() {
    return this.scene.frame && frameOf(this.scene, this.scene.frame);
  }

  // The solve for the sliders' values; or the last one shown, marked as behind them.
  shown() {
    const { scene } = this;
    const names = scene.frame && scene.layout.hasSliders ? Object.keys(scene.values) : [];
    const moved = names.filter((name) => this.value(name) !== scene.values[name]);
    if (this.isWatching && this.hasReplay) return { ...this.replayed(), isBehind: moved.length > 0 };
    const isWaiting = this.isWatching || (scene.shapes && (this.held.penalty ?? scene.shapes.chosen) !== scene.shapes.chosen);
    const atRest = { scene, frame: this.frameAtRest, gamma: scene.values?.gamma };
    const exact = moved.length ? (this.alongSlider(moved) ?? this.alongPath(moved)) : atRest;
    if (exact || this.lastShown?.from !== scene) this.lastShown = { from: scene, solve: exact ?? atRest };
    return { ...this.lastShown.solve, isBehind: Boolean(isWaiting) || !exact };
  }

  // A slider's frames hold every other one where the scene has it.
  alongSlider([name, ...others]) {
    const solved = others.length ? null : this.frames.line(name)?.get(this.value(name));
    if (!solved) return null;
    withArrays(solved, solved.blobs);
    // It may be an earlier scene, whose layout is out of date.
    const { layout, notes, sketch } = this.scene;
    const scene = { ...this.scene, ...solved, layout, notes, sketch };
    return { scene, frame: frameOf(solved, solved.frame), gamma: solved.values.gamma };
  }

  alongPath(moved) {
    const { scene, path } = this;
    if (!moved.every((name) => this.solvedStops(name))) return null;
    const step = (index, [name, stops]) => index?.[stops.indexOf(this.value(name))];
    const at = Object.entries(path.stops).reduce(step, path.index);
    return at === undefined ? null : { scene, frame: frameOf(path, path.frames[at]), gamma: this.value("gamma") };
  }

  // The replay has a scene of its own, since the online rule sets some of the settings aside.
  replayed() {
    const { replay } = this;
    this.step = Math.min(this.step, replay.frames.length - 1);
    const scene = { ...replay.scene, layout: { ...this.scene.layout, canPick: false } };
    const online = { exact: frameOf(scene, scene.frame), lastRow: replay.lastRows[this.step] };
    return { scene, frame: frameOf(replay, replay.frames[this.step]), gamma: scene.values.gamma, online };
  }

  watch(root, draw) {
    this.watchers.set(root, draw);
  }

  changed() {
    this.lattice?.follow();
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
