// The two tables of a point's card. Names and values are the user's, so they are never typeset.

import { element } from "../common/dom.js";
import { whole } from "../common/format.js";

// A name comes with its short form. Right-to-left text must not reorder the words around it.
export function nameOf([name, short]) {
  return element("bdi", name === short ? {} : { title: name }, short);
}

function valueCell(value, attributes = {}) {
  if (value === undefined) return element("td", attributes);
  if (value === null) return element("td", attributes, element("i", { class: "gs-gap" }, "missing"));
  return element("td", attributes, nameOf(Array.isArray(value) ? value : [value, value]));
}

// Which way each sign pushes. The picture's two sides keep their colours; any other class has none.
function directions({ code }, { classes, positive }) {
  const name = nameOf(classes[code]);
  if (classes.length === 2) return { colours: "classes", words: [["towards ", nameOf(classes[1 - code])], ["towards ", name]] };
  return { colours: code === positive ? "classes" : "signs", words: [["away from ", name], ["towards ", nameOf(classes[code])]] };
}

export function effectsTable(chart, columns, cells, card, isBlank) {
  const { colours, words } = directions(chart, card);
  const [lower, higher] = words.map((parts, side) => element("span", { "data-side": side }, ...parts));
  const rest = `the other ${whole(columns.length - chart.bars.length + 1)}`;
  const line = ({ column, effect, length }) => {
    const name = column === null ? rest : nameOf(columns[column]);
    const bar = element("i", { "data-side": Number(length > 0), style: `width:${50 * Math.abs(length)}%` });
    const figures = isBlank ? [[], []] : [[bar], [effect]];
    const cell = column === null ? element("td") : valueCell(cells[column]);
    return element("tr", {}, element("th", { scope: "row" }, name), cell, ...figures.map((parts) => element("td", {}, ...parts)));
  };
  const key = element("caption", {}, element("div", {}, lower, higher));
  return element("table", { "data-colours": colours }, key, element("tbody", {}, ...chart.bars.map(line)));
}

export function effectsSum({ baseline, total, score }, noun) {
  const [start, change, end] = [baseline, total, score].map((words) => element("b", {}, words));
  return ["From the baseline ", start, " (typical training rows), the effects add ", change, `, for a ${noun} of `, end, "."];
}

// The picked row comes first, then its nearest rows or its landmarks. Each of them is a column of this table.
export function nearestTable(picked, { columns, cells, nearest, measures }, { card, codes, numbers, sides }) {
  const rows = [picked, ...nearest[picked].map(([row]) => row)];
  const marked = (at) => (at ? { "data-row": rows[at], class: "gs-divided" } : {});
  const line = (name, cell) => element("tr", {}, element("th", { scope: "row" }, name), ...rows.map(cell));
  const rowHeading = (row, at) => {
    const opener = element("button", { type: "button", "aria-label": `Explain row ${numbers[row]}` }, String(numbers[row]));
    return element("th", { scope: "col", ...marked(at) }, at ? opener : String(numbers[row]));
  };
  const classCell = (row, at) => {
    if (!at) return element("td", {}, "this row");
    return element("th", { scope: "col", class: "gs-divided", "data-side": sides[row] }, nameOf(card.classes[codes[row]]));
  };
  const measureLine = (name, which) => line(name, (_, at) => element("td", marked(at), at ? nearest[picked][at - 1][which + 1] : "–"));
  const values = cells[picked].map((_, column) => line(nameOf(columns[column]), (row, at) => valueCell(cells[row][column], marked(at))));
  const head = element("thead", {}, line("class", classCell), line("row", rowHeading), ...measures.map(measureLine));
  return element("table", {}, head, element("tbody", {}, ...values));
}

export function valuesNote(picked, { columns, cells, nearest }) {
  const [own, others] = [picked, nearest[picked][0][0]].map((row) => cells[row].length);
  if (own < columns.length) return ` This page has the first ${own} columns.`;
  return others < own ? ` Their first ${others} values are listed.` : "";
}
