// Buttons, sliders, menus and text boxes.

import { element, setChildren } from "./dom.js";

export const NARROW = matchMedia("(max-width: 640px)");
// The direction of each arrow key on the screen, as [right, down].
export const ARROW_KEYS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
export const REDUCED_MOTION = matchMedia("(prefers-reduced-motion: reduce)");

export function button(label, onclick, attributes = {}) {
  return element("button", { type: "button", class: "gs-button", onclick, ...attributes }, label);
}

// `onEntered` is called on Enter, and on leaving it after a change.
export function textBox(onEntered, attributes) {
  const box = element("input", { type: "text", onchange: onEntered, onfocus: () => box.select(), ...attributes });
  // In JupyterLab, Enter brings no change event.
  box.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    onEntered();
  });
  return box;
}

export function rangeInput(label, onMoved, attributes = { min: 0 }) {
  return element("input", { type: "range", "aria-label": label, oninput: ({ target }) => onMoved(target.valueAsNumber), ...attributes });
}

// Each option is [value, words], with a third entry that is true if it is disabled.
export function fillMenu(menu, options, chosen) {
  setChildren(menu, options, () => options.map(([value, words, disabled]) => Object.assign(new Option(words, value), { disabled })));
  if (menu.value !== String(chosen)) menu.value = chosen;
}

// ‹ and ›, which call `step` with −1 and 1, around any other buttons.
export function stepButtons(step, [back, forward], ...between) {
  return [button("‹", () => step(-1), { "aria-label": back }), ...between, button("›", () => step(1), { "aria-label": forward })];
}

// The bar under something that plays: its buttons, and then its other parts.
export function playerBar(tag, name, buttons, ...parts) {
  return element(tag, { class: "gs-replay", "data-slider": name }, element("span", { class: "gs-player" }, ...buttons), ...parts);
}

export function playButton(onclick) {
  return button("", onclick, { class: "gs-button gs-play" });
}

export function showPlaying(play, isPlaying, subject) {
  play.setAttribute("aria-label", `${isPlaying ? "Pause" : "Play"} ${subject}`);
  play.classList.toggle("gs-playing", isPlaying);
}
