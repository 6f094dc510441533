// The records that Python asks this browser to keep. Each has a key of its own, so two tabs never write over each other.

const KEY_PREFIX = "goodsim.";
const PIN_PREFIX = "goodsim.pin.";

export class LocalStore {
  // The records as Python last gave them, where null means removed. If storage is refused, these still outlast a server.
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
    const inStorage = this.attempt((storage) => Object.entries(storage).filter(([key]) => key.startsWith(KEY_PREFIX)));
    return Object.fromEntries([...(inStorage ?? []), ...Object.entries(this.asked)]);
  }

  keep(records) {
    for (const [key, record] of Object.entries(records)) {
      if (this.asked[key] === record) continue;
      this.asked[key] = record;
      this.attempt((storage) => (record === null ? storage.removeItem(key) : storage.setItem(key, record)));
    }
  }

  // Call `onPin` when another tab changes a pin. If it removes a drawing that this tab uses, store that again.
  watch(onPin) {
    addEventListener("storage", ({ key, newValue }) => {
      if (key?.startsWith(PIN_PREFIX)) onPin(key, (this.asked[key] = newValue));
      else if (newValue === null && this.asked[key]) this.attempt((storage) => storage.setItem(key, this.asked[key]));
    });
  }
}
