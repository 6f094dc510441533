// The way in for the two hosts that have Python: a Streamlit component and a Jupyter widget.

import { Mount } from "./mount.js";
import { downloadPlotlyChart } from "./plotly_download.js";
import { Store, markUnconfirmed } from "./store.js";

// Those with sliders or views, which may hold something that Python has not heard.
const mounts = new Set();

function mountsOnPage() {
  for (const mount of mounts) if (!mount.root.isConnected) mounts.delete(mount);
  // A store reports through its sliders, if it has any: a lesson's views are not listened to.
  return [...mounts].sort((first, second) => Boolean(second.parts.controls) - Boolean(first.parts.controls));
}

// The visitor is about to use something else, which must find in Python what the screen shows.
function settle() {
  for (const { store, parts, send } of mountsOnPage()) {
    store.pauseTour();
    parts.controls?.settle();
    store.release(send);
  }
}

// The server may have missed any report or request, or be another one.
function reportAgain() {
  const reported = new Set();
  for (const { store, send } of mountsOnPage()) {
    if (reported.has(store)) continue;
    reported.add(store);
    store.pauseTour();
    store.report(send);
    store.isInDoubt = true;
    store.frames.connect();
  }
}

// Instances on one channel share a store: the sidebar's sliders drive the page's views.
const channelStores = {};

function storeOf(channel) {
  return (channelStores[channel] ??= new Store());
}

// What courier.js has left. Each run of the page names the way to ask it for frames.
function readMail() {
  for (const { data, ask } of window.goodsimMail?.splice(0) ?? []) {
    const [channel, ...messages] = JSON.parse(new TextDecoder().decode(data));
    const store = storeOf(channel);
    for (const message of messages) {
      if (!message.run) store.receive(message);
      else if (message.run === store.run) store.frames.ask = ask;
      else store.frames.connect(ask);
      store.run = message.run ?? store.run;
    }
  }
}

const STREAMLIT_LISTENERS = {
  click: downloadPlotlyChart,
  "goodsim-mail": readMail,
  "goodsim-settle": settle,
  "goodsim-reconnected": reportAgain,
};

function inStreamlit({ parentElement, data, setTriggerValue }) {
  // Adding one again does nothing.
  for (const [type, listener] of Object.entries(STREAMLIT_LISTENERS)) document.addEventListener(type, listener);
  let mount = parentElement.goodsimMount;
  if (mount?.root.parentElement !== parentElement) mount = null;
  const isNew = mount?.data !== data;
  if (isNew) {
    const [channel, message] = JSON.parse(new TextDecoder().decode(data));
    const store = storeOf(channel);
    for (const root of store.watchers.keys()) if (!root.isConnected) store.watchers.delete(root);
    mount = parentElement.goodsimMount = mount ?? new Mount(parentElement, store);
    mount.data = data;
    mount.show(message);
  }
  mount.send = (report) => setTriggerValue("report", report);
  if (Object.keys(mount.parts).length) mounts.add(mount);
  // A new server hears a component only once it has drawn it.
  if (isNew && mount.store.isInDoubt && mount === mountsOnPage().find(({ store }) => store === mount.store)) {
    mount.store.isInDoubt = false;
    mount.store.report(mount.send);
  }
  readMail();
  // What was held by a view that has left the page is no longer on the screen.
  return () => setTimeout(markUnconfirmed);
}

function inJupyter({ model, el }) {
  const mount = new Mount(el, new Store());
  mount.root.classList.add("gs-alone");
  // Or JupyterLab would take the arrow keys.
  el.addEventListener("focusin", (event) => event.target.setAttribute("data-lm-suppress-shortcuts", "true"));
  mount.send = (report) => model.send(report);
  const { frames } = mount.store;
  frames.asksForRivals = true;
  frames.connect((request) => model.send({ request }));
  model.on("msg:custom", (text) => {
    const message = JSON.parse(text);
    if (message.run) frames.connect();
    else mount.show(message);
  });
  for (const trait of ["_view", "_rivals", "_replay", "_point", "_space"]) {
    const show = () => [JSON.parse(model.get(trait))].flat().forEach((message) => mount.show(message));
    model.on(`change:${trait}`, show);
    show();
  }
}

export default function start(host) {
  return host?.parentElement ? inStreamlit(host) : { render: inJupyter };
}
