// The tab's side of a visit to the app. It holds the address and the stored records, so it can tell any server what it showed.
// ui/session.py is the other side.

import { holdClicks, opensElsewhere, settle } from "./session_clicks.js";
import { Shelf } from "./session_storage.js";
import { element } from "./text.js";

const RESEND_MS = 2000;
const UNOPENED = "[data-testid=stPopoverButton][aria-expanded=false], [data-testid=stExpander] details:not([open]) > summary";
const CUT_OFF = "The connection is lost, so this page cannot follow your changes. It will catch up when the server is back.";

const appState = (name) => document.querySelector("[data-testid=stApp]")?.getAttribute(`data-test-${name}-state`);
// An entry of the history also has what does not fit into the address.
const queryHere = () => history.state?.goodsim ?? location.search.slice(1);

class Session {
  shelf = new Shelf();
  // What Python has not answered. It is sent again until it has, since Streamlit may drop a report.
  report = null;
  sequence = 0;
  // The live view's last report that Python has taken in.
  heard = 0;
  isCutOff = false;
  isResuming = false;
  // What other tabs have changed.
  news = {};
  pages = [];

  constructor() {
    this.banner = element("p", { class: "gs-cut-off", role: "alert" }, CUT_OFF);
    this.releaseClick = holdClicks(() => this.isWaiting);
    document.addEventListener("click", (event) => this.stay(event), true);
    document.addEventListener("click", (event) => this.keepShut(event), true);
    addEventListener("popstate", () => {
      if (!this.isResuming) settle();
      this.tell({ query: queryHere() });
    });
    this.shelf.watch((key, record) => {
      this.news[key] = record;
      this.check();
    });
    const attributeFilter = ["data-test-connection-state", "data-test-script-state", "data-stale", "data-goodsim-unconfirmed"];
    new MutationObserver(() => this.check()).observe(document.documentElement, { attributeFilter, subtree: true });
    // A report that left with a fragment's request starts no run of the page, and so gets no answer.
    setInterval(() => this.report && appState("script") === "notRunning" && this.send(), RESEND_MS);
    // Most first visits bring nothing, and need no second run.
    const records = this.shelf.all();
    if (queryHere() !== location.search.slice(1)) this.tell({ query: queryHere(), records });
    else if (Object.keys(records).length || this.shelf.isRefused) this.tell({ records });
  }

  // Whether the screen shows something that Python does not know yet.
  get isWaiting() {
    const awaited = document.documentElement.dataset.goodsimUnconfirmed;
    const isUnheard = awaited !== undefined && !(Number(awaited) > 0 && this.heard >= Number(awaited));
    return !this.isCutOff && (isUnheard || Boolean(this.report) || this.isResuming);
  }

  tell({ records, ...rest }) {
    // The clock keeps it rising across reloads, which Python's side may outlive.
    this.sequence = Math.max(this.sequence + 1, Date.now());
    this.report = { ...this.report, ...rest, records: { ...this.report?.records, ...records }, sequence: this.sequence };
    this.send();
  }

  send() {
    if (!this.isCutOff) this.trigger?.("report", { ...this.report, isRefused: this.shelf.isRefused });
  }

  keep(records) {
    const { isRefused } = this.shelf;
    this.shelf.keep(records);
    if (this.shelf.isRefused !== isRefused) this.tell({});
  }

  show({ page, pages, address, whole, answered, heard }) {
    this.heard = heard;
    if (this.report && answered < this.report.sequence) return this.send();
    const isArrival = this.report?.query !== undefined;
    this.report = null;
    this.pages = pages;
    if (page === this.pageAt(location.pathname)) this.write(address, whole, isArrival);
    this.check();
  }

  pageAt(path) {
    const last = path.split("/").findLast(Boolean);
    return this.pages.includes(last) ? last : this.pages[0];
  }

  // For a link to the page that is open, Streamlit would add an entry that Back then seems to ignore.
  stay(event) {
    const path = event.target.closest?.("[data-testid=stPageLink-NavLink]")?.getAttribute("href");
    if (typeof path !== "string" || opensElsewhere(event) || this.pageAt(path) !== this.pageAt(location.pathname)) return;
    event.preventDefault();
    event.stopPropagation();
    this.tell({});
  }

  // Streamlit fetches a widget's code when it first shows one, and never tries again if that fails.
  keepShut(event) {
    if (!this.isCutOff || !event.target.closest?.(UNOPENED)) return;
    event.preventDefault();
    event.stopPropagation();
  }

  // An entry that the visitor has just come to is only completed. A new one after it would trap Back.
  write(address, whole, isArrival) {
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
    const [wasCutOff, isIdle] = [this.isCutOff, appState("script") === "notRunning"];
    this.isCutOff = appState("connection") !== "CONNECTED";
    if (this.isCutOff && !wasCutOff) this.showBanner(true);
    if (wasCutOff && !this.isCutOff) this.resume();
    if (this.isCutOff || this.report) return;
    // A new server hears the sliders only once it has drawn them.
    if (this.isResuming && !document.querySelector("[class*=st-key-live-][class*=-controls][data-stale=true]")) {
      this.isResuming = false;
      this.showBanner(false);
      document.dispatchEvent(new Event("goodsim-reconnected"));
    }
    // Another tab's pins must not interrupt this one's work.
    if (isIdle && Object.keys(this.news).length) {
      this.tell({ records: this.news });
      this.news = {};
    }
    this.releaseClick();
  }

  // The server may be a new one, or may have missed a Back. As after a Back, Streamlit and we read the address again.
  resume() {
    this.isResuming = true;
    this.tell({ records: this.shelf.all() });
    dispatchEvent(new PopStateEvent("popstate", { state: history.state }));
  }
}

export default function inSession({ data, setTriggerValue }) {
  const session = (window.goodsimSession ??= new Session());
  const text = new TextDecoder().decode(data);
  const { screen, records } = JSON.parse(text);
  if (records) return session.keep(records);
  session.trigger = setTriggerValue;
  if (session.shown !== text) session.show(screen);
  session.shown = text;
}
