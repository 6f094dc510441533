// The way in for all three hosts: a Streamlit component, a Jupyter widget and a plain page.

import { Board } from "./board.js";
import { Controls } from "./controls.js";
import { offerGlossary } from "./glossary.js";
import { downloadPlotlyChart } from "./plotly_download.js";
import { Store } from "./store.js";
import { element } from "./text.js";

// Shows the sliders or the views, whichever a message has, and passes the rest to the store.
class Mount {
  parts = {};

  constructor(parent, store) {
    this.store = store;
    this.root = parent.appendChild(element("div", { class: "gs-live" }));
  }

  show(message) {
    if (message.glossary) offerGlossary(message.glossary);
    const release = () => this.store.release(this.send);
    for (const [name, Part] of Object.entries({ controls: Controls, scene: Board })) {
      if (!message[name] || this.parts[name]) continue;
      const part = (this.parts[name] = new Part(this.store, release));
      this.root.append(part.root);
      this.store.watch(this.root, () => Object.values(this.parts).forEach((each) => each.draw()));
    }
    this.store.receive(message);
  }
}

// Instances on one channel share a store: the sidebar's sliders drive the page's views.
const channelStores = {};

function inStreamlit({ parentElement, data, setTriggerValue }) {
  document.addEventListener("click", downloadPlotlyChart); // adding it again does nothing
  let mount = parentElement.goodsimMount;
  if (mount?.root.parentElement !== parentElement) mount = null;
  if (mount?.data !== data) {
    const [channel, message] = JSON.parse(new TextDecoder().decode(data));
    const store = (channelStores[channel] ??= new Store());
    for (const root of store.watchers.keys()) if (!root.isConnected) store.watchers.delete(root);
    mount = parentElement.goodsimMount = mount ?? new Mount(parentElement, store);
    mount.data = data;
    mount.show(message);
  }
  mount.send = (report) => setTriggerValue("report", report);
}

function inJupyter({ model, el }) {
  const mount = new Mount(el, new Store());
  mount.root.classList.add("gs-alone");
  // Or JupyterLab would take the arrow keys.
  el.addEventListener("focusin", (event) => event.target.setAttribute("data-lm-suppress-shortcuts", "true"));
  mount.send = (report) => model.send(report);
  for (const trait of ["_view", "_path", "_rivals", "_replay", "_point"]) {
    const show = () => [JSON.parse(model.get(trait))].flat().forEach((message) => mount.show(message));
    model.on(`change:${trait}`, show);
    show();
  }
}

function inPage(parent, messages) {
  const mount = new Mount(parent, new Store());
  mount.root.classList.add("gs-alone");
  for (const message of messages) mount.show(message);
}

export default function start(host) {
  if (host?.parentElement) return inStreamlit(host);
  return host?.messages ? inPage(host.parent, host.messages) : { render: inJupyter };
}
