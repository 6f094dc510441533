// The pages that have no Python: a downloaded page, and those of `goodsim site`, whose words are templates from site/pages.py.

import { element } from "../common/dom.js";
import { answerRecord } from "../controls/answers_panel.js";
import { offerGlossary } from "../controls/glossary.js";
import { stepKey } from "../session/answer_record.js";
import { Store } from "../session/store.js";
import { Mount } from "./mount.js";
import { showPrecomputed } from "./precomputed.js";

const RIGHT_BUTTON = 2;
// Safari refuses an address that changes as often as a drag would change it.
const ADDRESS_REST_MS = 200;

function byId(id) {
  return document.getElementById(id);
}

function addressed(name) {
  return new URLSearchParams(location.hash.slice(1)).get(name);
}

// From a disk, Firefox gives each file a storage of its own. So there the links carry the answers along.
function carryAnswers() {
  if (location.protocol !== "file:") return;
  const here = new URLSearchParams(location.hash.slice(1));
  if (here.has("answers")) {
    try {
      answerRecord.merge(JSON.parse(here.get("answers")));
    } catch {
      // A link that was cut short has nothing to add.
    }
    here.delete("answers");
    history.replaceState(null, "", `#${here}`);
  }
  const load = ({ target, button: pressed }) => {
    const link = target.closest?.("a[data-site]");
    // A link that is copied, or that stays on this page, would leave the answers visible in the address.
    if (!link || pressed === RIGHT_BUTTON || link.pathname === location.pathname) return;
    const there = new URLSearchParams(link.hash.slice(1));
    there.set("answers", JSON.stringify(answerRecord.read()));
    link.hash = there;
  };
  for (const type of ["click", "auxclick"]) document.addEventListener(type, load);
}

// Show the panel of answers. Returns a function that updates it.
function offerAnswers(course) {
  carryAnswers();
  const store = new Store();
  new Mount(byId("answers"), store).show({ answers: { course, sequence: 0 } });
  return () => store.changed();
}

function runIndex({ course, cover }) {
  offerAnswers(course);
  showScenes([cover]);
  const showProgress = () => {
    const { steps } = answerRecord.read();
    document.querySelectorAll(".gs-progress").forEach((place, position) => {
      const { name, steps: questions } = course[position];
      const done = questions.filter((_, at) => steps[stepKey(name, at + 1)]).length;
      place.textContent = `${done} of ${questions.length} answered`;
    });
  };
  for (const type of ["pageshow", "goodsim-forgotten"]) addEventListener(type, showProgress);
  showProgress();
}

function runLesson({ course, name, steps }) {
  const countAgain = offerAnswers(course);
  const show = () => {
    const at = steps[addressed("step") - 1] ? addressed("step") - 1 : 0;
    const { before, after, answers } = steps[at];
    const key = stepKey(name, at + 1);
    const said = answers.findIndex(({ choice }) => choice === answerRecord.choice(key));
    const answer = (given) => {
      answerRecord.setAnswer(key, given);
      countAgain();
      show();
      byId("talk").querySelector(given ? ".gs-answer" : "[data-choice]").focus({ preventScroll: true });
    };
    const words = byId(`step-${at + 1}`).content.cloneNode(true);
    words.querySelector(said < 0 ? "[data-answered]" : "[data-asking]").remove();
    for (const verdict of words.querySelectorAll("[data-said]")) if (Number(verdict.dataset.said) !== said) verdict.remove();
    for (const choice of words.querySelectorAll("[data-choice]")) choice.onclick = () => answer(answers[choice.dataset.choice]);
    words.querySelector("[data-again]")?.addEventListener("click", () => answer(null));
    byId("talk").replaceChildren(words);
    document.querySelectorAll(".gs-steps a").forEach((link, position) => (link.ariaCurrent = position === at ? "step" : null));
    showScenes(said < 0 ? [before] : after);
  };
  addEventListener("hashchange", () => {
    show();
    scrollTo(0, 0);
    byId("talk").focus({ preventScroll: true });
  });
  addEventListener("goodsim-forgotten", show);
  show();
}

function showScenes(scenes) {
  const places = scenes.map(() => element("div"));
  byId("sliders").replaceChildren();
  byId("views").replaceChildren(...places);
  byId("views").classList.toggle("gs-side-by-side", scenes.length > 1);
  return scenes.map((precomputed, at) => showPrecomputed(precomputed, places[at], byId("sliders")));
}

function addressText(stop) {
  return String(typeof stop === "number" ? Number(stop.toPrecision(3)) : stop);
}

// Moves the sliders and the menu to where the address has them, and from then on lets it follow them.
function keepInAddress(store, dataset) {
  const settings = new Map([...store.controls.sliders.map((slider) => [slider.name, slider]), ...store.grid.axes]);
  for (const [name, { stops }] of settings) {
    const stop = stops.find((each) => addressText(each) === addressed(name));
    if (stop !== undefined) store.move(name, stop);
  }
  const place = byId("views").firstElementChild;
  const writeAddress = () => {
    const moved = [...settings.keys()].filter((name) => name in store.held).map((name) => [name, addressText(store.held[name])]);
    if (place.isConnected && moved.length) history.replaceState(null, "", `#${new URLSearchParams([["dataset", dataset], ...moved])}`);
  };
  let timer;
  store.watchers.set(place, () => {
    clearTimeout(timer);
    timer = setTimeout(writeAddress, ADDRESS_REST_MS);
  });
}

function runPlayground({ sets }) {
  carryAnswers();
  const menu = byId("dataset");
  const show = () => {
    menu.value = Object.hasOwn(sets, addressed("dataset")) ? addressed("dataset") : Object.keys(sets)[0];
    byId("about").textContent = sets[menu.value].about;
    const [store] = showScenes([sets[menu.value].precomputed]);
    keepInAddress(store, menu.value);
  };
  menu.addEventListener("change", () => (location.hash = `dataset=${menu.value}`));
  addEventListener("hashchange", show);
  show();
}

const PAGE_KINDS = {
  index: runIndex,
  lesson: runLesson,
  playground: runPlayground,
  download: ({ precomputed }) => showPrecomputed(precomputed, byId("views"), byId("sliders")),
};

const thisPage = JSON.parse(byId("page").textContent);
offerGlossary(thisPage.glossary);
PAGE_KINDS[thisPage.kind](thisPage);
