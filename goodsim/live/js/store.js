// What Python has sent, and what the visitor has done since. Nothing is solved here.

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

export class Store {
  controls = null;
  scene = null;
  path = null;
  rivals = null;
  replay = null;
  point = null;
  // The replay's step that is shown.
  step = 0;
  // Where the views have room for sliders.
  dock = null;
  // Values that Python has not confirmed. They win over a late reply, which would pull a thumb back.
  held = {};
  unsent = new Set();
  sequence = 0;
  watchers = new Map();
  isQueued = false;

  receive({ controls, scene, path, rivals, replay, point }) {
    if (controls) {
      // What was held for another page or lesson step must not carry over.
      if (controls.subject !== this.controls?.subject) [this.held, this.unsent] = [{}, new Set()];
      this.controls = controls;
      this.confirm(controls.sequence, (name) => name !== "points");
    }
    if (scene) {
      this.scene = withArrays(scene, scene.blobs);
      this.confirm(scene.sequence, (name) => name === "points");
    }
    if (path) this.path = path;
    if (point) this.point = point;
    // Other settings are best compared at the same step, but other data start afresh.
    if (replay && replay.scene.table !== this.replay?.scene.table) this.step = 0;
    if (replay) this.replay = { ...replay, scene: withArrays(replay.scene, replay.scene.blobs) };
    if (rivals) this.rivals = { ...rivals, similarities: rivals.similarities.map((each) => withArrays(each, rivals.blobs)) };
    this.changed();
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
    if (!send || !this.unsent.size) return;
    this.unsent.clear();
    // The clock keeps it rising across reloads, which Python's side may outlive.
    this.sequence = Math.max(this.sequence + 1, Date.now());
    send({ sequence: this.sequence, subject: this.controls?.subject, changes: { ...this.held } });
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

  // The solve for the live sliders' values; or Python's last one, marked as behind them.
  shown() {
    const { scene, path } = this;
    const isUnmoved = ([name, value]) => this.value(name) === value;
    const isCurrent = !scene.frame || !scene.layout.hasSliders || Object.entries(scene.values).every(isUnmoved);
    if (this.isWatching && this.hasReplay) return { ...this.replayed(), isBehind: !isCurrent };
    const isWaiting = this.isWatching || (scene.shapes && (this.held.penalty ?? scene.shapes.chosen) !== scene.shapes.chosen);
    const step = (index, [name, stops]) => index?.[stops.indexOf(this.value(name))];
    const at = this.hasPath ? Object.entries(path.stops).reduce(step, path.index) : undefined;
    if (!isCurrent && at !== undefined) {
      return { scene, frame: frameOf(path, path.frames[at]), gamma: this.value("gamma"), isBehind: isWaiting };
    }
    return { scene, frame: scene.frame && frameOf(scene, scene.frame), gamma: scene.values?.gamma, isBehind: isWaiting || !isCurrent };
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
    if (this.isQueued) return;
    this.isQueued = true;
    requestAnimationFrame(() => {
      this.isQueued = false;
      for (const draw of this.watchers.values()) draw();
    });
  }
}
