// Building and updating HTML elements. Users' text only ever becomes text nodes.

const SYMBOL = /(\b(?:K_[AIM]|LMNN)\b|‖A‖|ε̂|[σβγτλραμ])/;

export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) made.addEventListener(name.slice(2), value);
    else made.setAttribute(name, value);
  }
  made.append(...children);
  return made;
}

// Turn text into nodes, with subscripts, and with each symbol marked for the glossary.
export function typeset(words) {
  return words.split(SYMBOL).map((piece, at) => {
    if (at % 2 === 0) return piece;
    const shown = piece.startsWith("K_") ? ["K", element("sub", {}, piece[2])] : [piece];
    return element("span", { class: "gs-term", "data-term": piece }, ...shown);
  });
}

export function paragraph(kind, words) {
  return element("p", { class: kind }, ...typeset(words));
}

const written = new WeakMap();

// Builds the children again only if `content` has changed.
export function setChildren(target, content, build) {
  const key = JSON.stringify(content);
  if (written.get(target) === key) return;
  written.set(target, key);
  target.replaceChildren(...build(content));
}

export function setText(target, words) {
  if (written.get(target) === words) return;
  written.set(target, words);
  const [pieces, nodes] = [words.split(SYMBOL), target.childNodes];
  const hasSameSymbols = pieces.length === nodes.length && pieces.every((piece, at) => at % 2 === 0 || piece === nodes[at].dataset?.term);
  // New nodes would have the page's styles worked out again.
  if (!hasSameSymbols) target.replaceChildren(...typeset(words));
  else for (let at = 0; at < pieces.length; at += 2) nodes[at].data = pieces[at];
}

// A table of text in a scrolling box, which takes the focus so that the arrow keys can scroll it.
export class Table {
  constructor(kind, label) {
    this.table = element("table", {}, element("thead"));
    this.root = element("div", { class: `gs-table ${kind}`, tabindex: 0, role: "group", "aria-label": label }, this.table);
  }

  // Each body is a list of rows. Only the parts that have changed are built again.
  show(head, ...bodies) {
    [[head], ...bodies].forEach((rows, at) => {
      const part = this.table.children[at] ?? this.table.appendChild(element("tbody"));
      const cell = (words) => element(at ? "td" : "th", {}, ...typeset(words));
      setChildren(part, rows, () => rows.map((cells) => element("tr", {}, ...cells.map(cell))));
    });
    return this.root;
  }
}

export function saveFile(name, content, type) {
  const address = URL.createObjectURL(new Blob([content], { type }));
  element("a", { href: address, download: name }).click();
  // Not at once: a browser may first ask where to save it.
  setTimeout(() => URL.revokeObjectURL(address), 60_000);
}
