// A click outside the live view waits until Python knows what the screen shows.
// Sent together, the two would be applied in Streamlit's order, or the later would drop the earlier.

import { isInHeader } from "../hosts/streamlit_page.js";

const CONTROL = "a, button, input, select, textarea, summary, label, [role=option], [role=slider], .js-plotly-plot";
const HELD = "a, button, [role=option]";
// After this a click goes through anyway: a page must never stay dead.
const LONGEST_WAIT_MS = 15000;

export function submitLiveView() {
  document.dispatchEvent(new Event("goodsim-submit"));
}

export function opensElsewhere(event) {
  return event.ctrlKey || event.metaKey || event.shiftKey || event.button > 0;
}

// Returns what to call whenever `isWaiting` may have changed.
export function delayClicks(isWaiting) {
  let held = [];
  let timer = null;
  let isReplaying = false;

  function replay() {
    clearTimeout(timer);
    const targets = held;
    held = [];
    isReplaying = true;
    for (const target of targets) target.click();
    isReplaying = false;
  }

  function intercept(event) {
    const { target, type } = event;
    // Streamlit's header changes nothing that Python knows, so a slider that is playing plays on.
    if (isReplaying || !target.closest?.(CONTROL) || target.closest(".gs-live") || isInHeader(target)) return;
    submitLiveView();
    const control = target.closest(HELD);
    if (!control || opensElsewhere(event) || type === "focusin" || !isWaiting()) return;
    // A menu takes its option as the pointer lifts, before any click.
    if (type !== "click" && !(type === "pointerup" && control.matches("[role=option]"))) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    if (!held.length) timer = setTimeout(replay, LONGEST_WAIT_MS);
    if (!held.includes(control)) held.push(control);
  }

  for (const type of ["pointerdown", "focusin", "pointerup", "click"]) addEventListener(type, intercept, true);
  // Replay in a later task, once Streamlit has drawn what came with the answer.
  return () => held.length && setTimeout(() => isWaiting() || replay());
}
