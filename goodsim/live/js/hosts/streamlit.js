// The live view in Streamlit. Each page has one instance of this code, which draws the instances of message_relay.js.

import { offerGlossary } from "../controls/glossary.js";
import { Store, markUnconfirmed } from "../session/store.js";
import { Mount } from "./mount.js";
import { containerOf, markLessonContainers, plotlyViewOf } from "./streamlit_page.js";

// The mounts with sliders or views, which may hold a value that Python does not have.
const mounts = new Set();

function mountsOnPage() {
  for (const mount of mounts) if (!mount.root.isConnected) mounts.delete(mount);
  // Those with sliders come first: a store reports through them, since Python does not listen to a lesson's views.
  return [...mounts].sort((first, second) => Boolean(second.parts.controls) - Boolean(first.parts.controls));
}

// Whether this is the mount through which its store reports.
function isReporter(mount) {
  return mount === mountsOnPage().find(({ store }) => store === mount.store);
}

// Report all that the screen shows, before the visitor uses a control that depends on it.
function submitPending() {
  for (const { store, parts, send } of mountsOnPage()) {
    store.pauseAutoplay();
    for (const slider of parts.controls?.sliders ?? []) slider.takeTyped();
    store.reportUnsent(send);
  }
}

// Repeat every report and request after a reconnection, since the server may have missed them.
function reportAgain() {
  for (const { store, send } of mountsOnPage().filter(isReporter)) {
    store.pauseAutoplay();
    store.report(send);
    store.mustReportAgain = true;
    store.frames.connect();
  }
}

// Instances on one channel share a store: the sidebar's sliders drive the page's views.
const channelStores = {};

function storeOf(channel) {
  return (channelStores[channel] ??= new Store());
}

// Take in a batch of messages that have no place on the page. Each run brings a function that asks it for frames.
function receiveBatch({ parentElement, data, setTriggerValue }) {
  if (parentElement.goodsimData === data) return;
  parentElement.goodsimData = data;
  const [channel, ...messages] = JSON.parse(new TextDecoder().decode(data));
  const [store, ask] = [storeOf(channel), (request) => setTriggerValue("request", request)];
  for (const message of messages) {
    if (!message.run) store.receive(message);
    else if (message.run === store.run) store.frames.ask = ask;
    else store.frames.connect(ask);
    store.run = message.run ?? store.run;
  }
}

function readRelayed() {
  for (const instance of window.goodsimRelayed?.splice(0) ?? []) (instance.name === "goodsim_part" ? showPart : receiveBatch)(instance);
  markUnconfirmed();
}

// The "SVG" button under a Plotly chart presses that chart's own download button, which only a pointer can reach.
function downloadPlotlyChart({ target }) {
  if (target.closest?.(".gs-plotly-download")) plotlyViewOf(target)?.querySelector(".modebar-btn[data-title^=Download]")?.click();
}

const doneScrolls = new Set();

// Scroll to a container of the app's page and give it the focus, once for each request.
function scrollToContainer({ key, id }) {
  const part = containerOf(key);
  if (!part || doneScrolls.has(id)) return;
  doneScrolls.add(id);
  part.tabIndex = -1;
  part.focus({ preventScroll: true });
  // Charts take their size in the frame after they are mounted.
  requestAnimationFrame(() => requestAnimationFrame(() => part.scrollIntoView({ block: "nearest" })));
}

const STREAMLIT_LISTENERS = {
  click: downloadPlotlyChart,
  "goodsim-relayed": readRelayed,
  "goodsim-submit": submitPending,
  "goodsim-reconnected": reportAgain,
};

function showPart({ parentElement, data, setTriggerValue }) {
  let mount = parentElement.goodsimMount;
  if (mount?.root.parentElement !== parentElement) mount = null;
  const isNew = mount?.data !== data;
  if (isNew) {
    const [channel, message] = JSON.parse(new TextDecoder().decode(data));
    const store = storeOf(channel);
    for (const root of store.watchers.keys()) if (!root.isConnected) store.watchers.delete(root);
    mount = parentElement.goodsimMount = mount ?? new Mount(parentElement, store);
    mount.data = data;
    markLessonContainers(mount.root);
    if (message.scrollTo) scrollToContainer(message.scrollTo);
    mount.show(message);
  }
  mount.send = (report) => setTriggerValue("report", report);
  if (Object.keys(mount.parts).length) mounts.add(mount);
  // A new server takes a component's reports only once it has drawn it.
  if (isNew && mount.store.mustReportAgain && isReporter(mount)) {
    mount.store.mustReportAgain = false;
    mount.store.report(mount.send);
  }
}

export default function inStreamlit({ data }) {
  // Adding a listener twice does nothing.
  for (const [type, listener] of Object.entries(STREAMLIT_LISTENERS)) document.addEventListener(type, listener);
  offerGlossary(JSON.parse(new TextDecoder().decode(data)).glossary);
  readRelayed();
}
