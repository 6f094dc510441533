// Numbers and words, as the Python side writes them. Users' text only ever becomes text nodes.

const SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹";
const SYMBOL = /(\b(?:K_[AI]|LMNN)\b|‖A‖|ε̂|[σβγτλραμ])/;

// By the number of digits. To make one takes far longer than to use it.
const formats = {};

export function number(value, digits = 3) {
  if (!Number.isFinite(value)) return "∞";
  const [mantissa, exponent] = value.toExponential(digits - 1).split("e").map(Number);
  if (value === 0 || (exponent >= -3 && exponent <= Math.max(4, digits - 1))) {
    formats[digits] ??= new Intl.NumberFormat("en-US", { maximumSignificantDigits: digits });
    return formats[digits].format(value).replace("-", "−");
  }
  const raised = [...String(exponent)].map((sign) => SUPERSCRIPTS[sign] ?? "⁻").join("");
  return mantissa === 1 ? `10${raised}` : `${mantissa}×10${raised}`.replace("-", "−");
}

// NaN unless it is like 0.5, 0,5, 1e-5, 17,800 or what `number` writes.
export function parseNumber(typed) {
  const plain = typed
    .trim()
    .replace(/(×?)10([⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+)$/, (_, times, raised) => {
      const exponent = [...raised].map((sign) => (sign === "⁻" ? "-" : SUPERSCRIPTS.indexOf(sign)));
      return `${times ? "" : 1}e${exponent.join("")}`;
    })
    .replace(/^([1-9]\d{0,2}),(\d{3})$/, "$1$2")
    .replace("−", "-")
    .replace(",", ".");
  return plain ? Number(plain) : NaN;
}

export function percent(share) {
  return `${(100 * share).toFixed(1)} %`;
}

// On one line, and without the characters that XML forbids.
export function printable(words) {
  return words.replace(/[\t\n\r]/g, " ").replace(/[\p{Cc}\p{Cs}\ufffe\uffff]/gu, "\ufffd");
}

export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) made.addEventListener(name.slice(2), value);
    else made.setAttribute(name, value);
  }
  made.append(...children);
  return made;
}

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

// With subscripts, and each symbol marked for the glossary.
export function typeset(words) {
  return words.split(SYMBOL).map((piece, at) => {
    if (at % 2 === 0) return piece;
    const shown = piece.startsWith("K_") ? ["K", element("sub", {}, piece[2])] : [piece];
    return element("span", { class: "gs-term", "data-term": piece }, ...shown);
  });
}

const written = new WeakMap();

// Builds the children again only if `content` has changed.
export function fill(target, content, build) {
  const key = JSON.stringify(content);
  if (written.get(target) === key) return;
  written.set(target, key);
  target.replaceChildren(...build(content));
}

export function write(target, words) {
  fill(target, words, typeset);
}

// It takes the focus, so that the arrow keys can scroll it.
export function scrollingTable(kind, label, ...parts) {
  return element("div", { class: `gs-table ${kind}`, tabindex: 0, role: "group", "aria-label": label }, element("table", {}, ...parts));
}

export function tableRows(rows, tag) {
  return rows.map((cells) => element("tr", {}, ...cells.map((cell) => element(tag, {}, ...typeset(cell)))));
}
