// A click on any marked symbol explains it.

import { element, typeset } from "../common/dom.js";

export function offerGlossary(terms) {
  if (document.querySelector(".gs-definition")) return;
  const card = element("div", { class: "gs-definition", popover: "auto", role: "status" });
  document.body.append(card);
  document.addEventListener("keydown", (event) => {
    if (!["Enter", " "].includes(event.key) || !event.target.matches?.(".gs-term[role=button]")) return;
    event.preventDefault();
    event.target.click();
  });
  document.addEventListener("click", (event) => {
    const symbol = event.target.closest?.(".gs-term");
    const entry = terms[symbol?.dataset.term];
    if (!entry || symbol.closest("button, label, a")) return;
    const { left, bottom } = symbol.getBoundingClientRect();
    card.replaceChildren(element("b", {}, ...typeset(entry[0])), element("p", {}, ...typeset(entry[1])));
    card.showPopover();
    card.style.left = `${Math.max(8, Math.min(left, innerWidth - card.offsetWidth - 8))}px`;
    card.style.top = `${Math.min(bottom + 6, innerHeight - card.offsetHeight - 8)}px`;
  });
}
