// The way in for pages that have no Python: a downloaded page, and those of `goodsim site`.

import { showExhibit } from "./exhibit.js";
import { offerGlossary } from "./glossary.js";
import { runIndex, runLesson, runPlayground } from "./site.js";

const PAGE_KINDS = {
  index: runIndex,
  lesson: runLesson,
  playground: runPlayground,
  download: ({ exhibit }) => showExhibit(exhibit, document.getElementById("views"), document.getElementById("sliders")),
};

const thisPage = JSON.parse(document.getElementById("page").textContent);
offerGlossary(thisPage.glossary);
PAGE_KINDS[thisPage.kind](thisPage);
