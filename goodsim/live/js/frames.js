// The frames along each live slider: those that have come, and the requests for the rest.

// A pointer that only crosses a slider asks for nothing.
const DWELL_MS = 25;
// A thumb that has outrun its frames asks again, for those around it, at most this often.
const AGAIN_MS = 250;

export class Frames {
  // By a slider's key, which covers every other setting, and then by its value.
  // Null stands for a value at which nothing can be learned.
  lines = new Map();
  // The name of the slider that the visitor reaches for.
  reached = null;
  ask = null;
  // Whether the host waits to be asked for the rivals' line.
  asksForRivals = false;
  last = null;
  timer = null;

  constructor(store) {
    this.store = store;
  }

  // A scene is itself a frame of each of its sliders. Frames of other settings are dropped.
  enter(scene) {
    const kept = Object.entries(scene.sliderKeys ?? {}).map(([name, key]) => [
      key,
      (this.lines.get(key) ?? new Map()).set(scene.values[name], scene),
    ]);
    this.lines = new Map(kept);
  }

  add({ key, value, solved }) {
    this.lines.get(key)?.set(value, solved);
  }

  line(name) {
    return this.lines.get(this.store.scene?.sliderKeys?.[name]);
  }

  // The host may have dropped the last request, so it is made again.
  connect(ask = this.ask) {
    [this.ask, this.last] = [ask, null];
    this.update();
  }

  reach(name) {
    if (name !== this.reached) this.postpone(DWELL_MS);
    this.reached = name;
  }

  // The positions of a slider's stops that have no frame, nearest to its thumb first.
  missing(name) {
    const { controls, isWatching } = this.store;
    const [line, knob] = [this.line(name), controls?.knobs.find((each) => each.name === name)];
    if (!line || !knob || !controls.canPlay || controls.isOffline || isWatching) return [];
    const value = this.store.value(name);
    const thumb = knob.stops.includes(value) ? knob.stops.indexOf(value) : knob.stops.findIndex((stop) => stop > value) - 0.5;
    const stops = knob.stops.map((_, at) => ({ at, distance: Math.abs(at - thumb) }));
    return stops.filter(({ at }) => !line.has(knob.stops[at])).sort((first, second) => first.distance - second.distance);
  }

  postpone(wait) {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      this.timer = null;
      this.request();
    }, wait);
  }

  update() {
    if (this.ask && !this.timer) this.postpone(0);
  }

  request() {
    const { store, last, reached } = this;
    // The reply to a report will bring another scene.
    if (!this.ask || !store.scene?.frame || store.isAwaitingReply) return;
    const { rivalsKey, sliderKeys } = store.scene;
    const [missing, key] = [this.missing(reached), sliderKeys[reached]];
    const rivals = store.rivals?.key ?? null;
    const stops = missing.map(({ at }) => at);
    const isOutrun = missing[0]?.distance === 0 && !last?.stops.slice(0, 2).includes(stops[0]);
    const needsFrames = stops.length > 0 && (last?.key !== key || isOutrun);
    const needsRivals = this.asksForRivals && rivals !== rivalsKey && last?.rivalsKey !== rivalsKey;
    if (!needsFrames && !needsRivals) return;
    const wait = needsFrames && last?.key === key ? last.time + AGAIN_MS - performance.now() : 0;
    if (wait > 0) return this.postpone(wait);
    this.last = { key, stops, rivalsKey, time: performance.now() };
    this.ask({ key, stops, rivals, isWaiting: missing[0]?.distance <= 1 });
  }
}
