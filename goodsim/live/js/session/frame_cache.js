// Keeps the frames of each live slider, and asks Python for the missing ones.

// A pointer that only crosses a slider asks for nothing.
const DWELL_MS = 25;
// A thumb that has outrun its frames asks again, for those around it, at most this often.
const AGAIN_MS = 250;

export class FrameCache {
  // Frames by their slider's key, which covers every other setting, and then by its value.
  // Null stands for a value at which nothing can be learned.
  bySlider = new Map();
  // The name of the slider that has the pointer or the focus, or is playing.
  activeSlider = null;
  ask = null;
  // Whether the host waits to be asked for the rivals' line.
  asksForRivals = false;
  last = null;
  timer = null;

  constructor(store) {
    this.store = store;
  }

  // A scene is itself a frame of each of its sliders. Frames of other settings are dropped.
  addScene(scene) {
    const kept = Object.entries(scene.sliderKeys ?? {}).map(([name, key]) => [
      key,
      (this.bySlider.get(key) ?? new Map()).set(scene.values[name], scene),
    ]);
    this.bySlider = new Map(kept);
  }

  add({ key, value, solved }) {
    this.bySlider.get(key)?.set(value, solved);
  }

  framesOf(name) {
    return this.bySlider.get(this.store.scene?.sliderKeys?.[name]);
  }

  // Set the function that sends requests, and repeat the last one, which the host may have dropped.
  connect(ask = this.ask) {
    [this.ask, this.last] = [ask, null];
    this.update();
  }

  activate(name) {
    if (name !== this.activeSlider) this.postpone(DWELL_MS);
    this.activeSlider = name;
  }

  // The positions of a slider's stops that have no frame, nearest to its thumb first.
  missing(name) {
    const { controls, isWatching } = this.store;
    const [frames, slider] = [this.framesOf(name), controls?.sliders.find((each) => each.name === name)];
    if (!frames || !slider || !controls.canPlay || controls.isOffline || isWatching) return [];
    const value = this.store.value(name);
    const thumb = slider.stops.includes(value) ? slider.stops.indexOf(value) : slider.stops.findIndex((stop) => stop > value) - 0.5;
    const stops = slider.stops.map((_, at) => ({ at, distance: Math.abs(at - thumb) }));
    return stops.filter(({ at }) => !frames.has(slider.stops[at])).sort((first, second) => first.distance - second.distance);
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
    const { store, last, activeSlider } = this;
    // The reply to a report will bring another scene.
    if (!this.ask || !store.scene?.frame || store.isAwaitingReply) return;
    const { rivalsKey, sliderKeys } = store.scene;
    const [missing, key] = [this.missing(activeSlider), sliderKeys[activeSlider]];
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
