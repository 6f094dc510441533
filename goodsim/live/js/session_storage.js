// The records that Python asks this browser to keep. Each has a key of its own, so two tabs never write over each other.

const OURS = "goodsim.";
const PINS = "goodsim.pin.";

export class Shelf {
  // What Python last asked for, where null means removed. Without storage, this still outlives a server.
  asked = {};
  isRefused = false;

  attempt(use) {
    try {
      return use(localStorage);
    } catch {
      this.isRefused = true;
    }
  }

  all() {
    const inStorage = this.attempt((storage) => Object.entries(storage).filter(([key]) => key.startsWith(OURS)));
    return Object.fromEntries([...(inStorage ?? []), ...Object.entries(this.asked)]);
  }

  keep(records) {
    for (const [key, record] of Object.entries(records)) {
      if (this.asked[key] === record) continue;
      this.asked[key] = record;
      this.attempt((storage) => (record === null ? storage.removeItem(key) : storage.setItem(key, record)));
    }
  }

  // Pins are shared with the other tabs. A drawing that one of them has done with may still be in use here.
  watch(onPin) {
    addEventListener("storage", ({ key, newValue }) => {
      if (key?.startsWith(PINS)) onPin(key, (this.asked[key] = newValue));
      else if (newValue === null && this.asked[key]) this.attempt((storage) => storage.setItem(key, this.asked[key]));
    });
  }
}
