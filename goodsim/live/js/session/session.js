// The tab's side of a visit to the app. It holds the address and the stored records, and can report them to any server.
// ui/session.py is the other side.

import { element } from "../common/dom.js";
import { STATE_ATTRIBUTES, areSlidersStale, isConnected, isScriptIdle, opensFold, pageLinkPath } from "../hosts/streamlit_page.js";
import { delayClicks, opensElsewhere, submitLiveView } from "./delayed_clicks.js";
import { LocalStore } from "./local_store.js";

const RESEND_MS = 2000;
const DISCONNECTED = "The connection is lost, so this page cannot follow your changes. It will catch up when the server is back.";

// The present query. A history entry's state has all of it, with what does not fit into the address.
const queryHere = () => history.state?.goodsim ?? location.search.slice(1);
// Make Streamlit, and the session, read the address again.
const followAddress = () => dispatchEvent(new PopStateEvent("popstate", { state: history.state }));

class Session {
  localStore = new LocalStore();
  // The report that Python has not answered. It is sent until it has, since Streamlit may drop one.
  report = null;
  sequence = 0;
  // The live view's last report that Python has taken in.
  heardSequence = 0;
  isDisconnected = false;
  isResuming = false;
  // From Back or Forward until the next click, the address alone says which page is shown.
  addressLeads = false;
  // What other tabs have changed.
  fromOtherTabs = {};
  pages = [];

  constructor() {
    this.banner = element("p", { class: "gs-disconnected", role: "alert" }, DISCONNECTED);
    this.releaseClick = delayClicks(() => this.isWaiting);
    document.addEventListener("click", (event) => this.interceptClick(event), true);
    addEventListener("popstate", ({ isTrusted }) => {
      this.addressLeads ||= isTrusted;
      if (!this.isResuming) submitLiveView();
      this.addToReport({ query: queryHere() });
    });
    // Streamlit's late answer to an earlier Back would add an entry for its page, and erase those ahead.
    const push = history.pushState.bind(history);
    history.pushState = (state, ...rest) => (this.addressLeads && !state?.goodsim) || push(state, ...rest);
    this.localStore.watch((key, record) => {
      this.fromOtherTabs[key] = record;
      this.check();
    });
    const attributeFilter = [...STATE_ATTRIBUTES, "data-goodsim-unconfirmed"];
    new MutationObserver(() => this.check()).observe(document.documentElement, { attributeFilter, subtree: true });
    // A report that left with a fragment's request starts no run of the page, and so gets no answer.
    setInterval(() => this.report && isScriptIdle() && this.send(), RESEND_MS);
    // Most first visits bring nothing, and need no second run.
    const records = this.localStore.all();
    if (queryHere() !== location.search.slice(1)) this.addToReport({ query: queryHere(), records });
    else if (Object.keys(records).length || this.localStore.isRefused) this.addToReport({ records });
  }

  // Whether the screen shows something that Python does not know yet.
  get isWaiting() {
    const awaited = document.documentElement.dataset.goodsimUnconfirmed;
    const isUnheard = awaited !== undefined && !(Number(awaited) > 0 && this.heardSequence >= Number(awaited));
    return !this.isDisconnected && (isUnheard || Boolean(this.report) || this.isResuming);
  }

  // Whether Python has yet to answer Back or Forward.
  get isTravelling() {
    return this.report?.query !== undefined;
  }

  addToReport({ records, ...rest }) {
    // The clock keeps it rising across reloads, which Python's side may outlive.
    this.sequence = Math.max(this.sequence + 1, Date.now());
    this.report = { ...this.report, ...rest, records: { ...this.report?.records, ...records }, sequence: this.sequence };
    this.send();
  }

  send() {
    if (!this.isDisconnected) this.trigger?.("report", { ...this.report, isRefused: this.localStore.isRefused });
  }

  keep(records) {
    const { isRefused } = this.localStore;
    this.localStore.keep(records);
    if (this.localStore.isRefused !== isRefused) this.addToReport({});
  }

  show({ page, pages, address, whole, answered, heard }) {
    this.heardSequence = heard;
    if (this.report && answered < this.report.sequence) return this.send();
    this.pages = pages;
    const [isArrival, isHere] = [this.isTravelling, page === this.pageAt(location.pathname)];
    if (!isHere && this.addressLeads) return followAddress();
    this.report = null;
    if (isHere) this.writeAddress(address, whole, isArrival);
    this.check();
  }

  pageAt(path) {
    const last = path.split("/").findLast(Boolean);
    return this.pages.includes(last) ? last : this.pages[0];
  }

  interceptClick(event) {
    this.addressLeads &&= this.isTravelling;
    const path = pageLinkPath(event.target);
    // Streamlit would add a history entry for such a link, which Back then seems to ignore.
    const isToSamePage = typeof path === "string" && !opensElsewhere(event) && this.pageAt(path) === this.pageAt(location.pathname);
    // Streamlit fetches a widget's code when it first shows one, and never tries again if that fails.
    const opensFoldOffline = this.isDisconnected && opensFold(event.target);
    if (!isToSamePage && !opensFoldOffline) return;
    event.preventDefault();
    event.stopPropagation();
    if (isToSamePage) this.addToReport({});
  }

  // Put the address in the history. An entry just reached by Back or Forward is replaced: a new one after it would trap Back.
  writeAddress(address, whole, isArrival) {
    const isSame = location.search.slice(1) === address;
    if (isSame && history.state?.goodsim === whole) return;
    const isNew = !isSame && !isArrival && history.state?.goodsim !== undefined;
    try {
      history[isNew ? "pushState" : "replaceState"]({ goodsim: whole }, "", `?${address}`);
    } catch {
      // Some browsers refuse more than so many changes a minute. The next run writes it again.
    }
  }

  // The styles need this class. With body:has() instead, drawing a chart restyles the whole page.
  showBanner(isShown) {
    document.body.classList.toggle("gs-offline", isShown);
    if (isShown) document.body.append(this.banner);
    else this.banner.remove();
  }

  check() {
    const wasDisconnected = this.isDisconnected;
    this.isDisconnected = !isConnected();
    if (this.isDisconnected && !wasDisconnected) this.showBanner(true);
    if (wasDisconnected && !this.isDisconnected) this.resume();
    if (this.isDisconnected || this.report) return;
    // A new server takes the sliders' reports only once it has drawn them.
    if (this.isResuming && !areSlidersStale()) {
      this.isResuming = false;
      this.showBanner(false);
      document.dispatchEvent(new Event("goodsim-reconnected"));
    }
    // Another tab's pins must not interrupt this one's work.
    if (isScriptIdle() && Object.keys(this.fromOtherTabs).length) {
      this.addToReport({ records: this.fromOtherTabs });
      this.fromOtherTabs = {};
    }
    this.releaseClick();
  }

  // Report everything after a reconnection, since the server may be a new one.
  resume() {
    this.isResuming = true;
    this.addToReport({ records: this.localStore.all() });
    followAddress();
  }
}

export default function inSession({ data, setTriggerValue }) {
  const session = (window.goodsimSession ??= new Session());
  const text = new TextDecoder().decode(data);
  const { screen, records } = JSON.parse(text);
  session.trigger = setTriggerValue;
  if (session.shown === text) return;
  session.shown = text;
  // The same records again must not bring back what another tab has removed since.
  if (session.kept !== JSON.stringify(records)) session.keep(records);
  session.kept = JSON.stringify(records);
  session.show(screen);
}
