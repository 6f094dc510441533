// The tables and pictures of a point's card. Names and values are the user's, so they are never typeset.

import { channels } from "../common/colour.js";
import { element } from "../common/dom.js";
import { whole } from "../common/format.js";
import { NEGATIVE, POSITIVE } from "../palette.js";
import { lookOf } from "./decision.js";
import { pictureOf, preview, previewList } from "./previews.js";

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

// The row's picture, and each pixel's effect in its place. A pixel of several colours has their sum.
export function effectsPicture({ code, byPixel }, scene, row) {
  const [height, width, depth = 1] = scene.card.imageShape;
  const colourAt = (pixel) => {
    const effect = byPixel.subarray(pixel * depth, (pixel + 1) * depth).reduce((sum, each) => sum + each);
    return [...channels(effect > 0 ? POSITIVE : NEGATIVE), 255 * Math.abs(effect) ** 0.7];
  };
  const keys = directions({ code }, scene.card).words.map((parts, side) => element("div", { "data-side": side }, ...parts));
  const effects = pictureOf([height, width], colourAt, "Each pixel's effect");
  return element("div", { class: "gs-pixels", "data-colours": "signs" }, preview(scene, row), effects, element("div", {}, ...keys));
}

export function effectsSum({ baseline, total, score }, noun) {
  const [start, change, end] = [baseline, total, score].map((words) => element("b", {}, words));
  return ["From the baseline ", start, " (typical training rows), the effects add ", change, `, for a ${noun} of `, end, "."];
}

// The picked row comes first, then each group of other rows. Each of them is a column of this table.
export function nearestTable(picked, { columns, cells, titles, groups }, scene) {
  const { card, codes, numbers, sides } = scene;
  const entries = [[picked, "–", ""], ...groups[picked].flat()];
  const marked = (at) => (at ? { "data-row": entries[at][0], class: "gs-divided" } : {});
  const line = (name, cell) => element("tr", {}, element("th", { scope: "row" }, name), ...entries.map(cell));
  const rowHeading = ([row], at) => {
    const opener = element("button", { type: "button", "aria-label": `Explain row ${numbers[row]}` }, String(numbers[row]));
    return element("th", { scope: "col", ...marked(at) }, at ? opener : String(numbers[row]));
  };
  const classCell = ([row], at) => {
    const [colour, shape] = lookOf(scene, sides[row]);
    const attributes = { scope: "col", ...marked(at), "data-shape": shape, style: `--side:${colour}` };
    return element("th", attributes, nameOf(card.classes[codes[row]]));
  };
  const groupCell = (title, at) => element("th", { colspan: groups[picked][at].length, class: "gs-divided gs-group-title" }, title);
  const measure = (name, which) => line(name, (entry, at) => element("td", marked(at), entry[which]));
  const titleLine = element("tr", {}, element("td"), element("td", {}, "this row"), ...titles.map(groupCell));
  const head = [titleLine, line("class", classCell), line("row", rowHeading), measure("distance or similarity", 1)];
  if (entries[1][2]) head.push(measure("share of the vote", 2));
  const values = cells[picked].map((_, column) => line(nameOf(columns[column]), ([row], at) => valueCell(cells[row][column], marked(at))));
  if (scene.previews) values.unshift(line("", ([row], at) => element("td", marked(at), preview(scene, row))));
  return element("table", {}, element("thead", {}, ...head), element("tbody", {}, ...values));
}

// The same groups, as their sentences or pictures.
export function nearestPreviews(picked, { titles, groups }, scene) {
  const list = (title, at) => {
    const entries = groups[picked][at].map(([row, measure, share]) => [row, share || measure]);
    return element("section", {}, element("h3", {}, title), previewList(scene, entries));
  };
  const own = scene.previews.texts ? [element("p", {}, preview(scene, picked))] : [];
  return element("div", { class: "gs-groups" }, ...own, ...titles.map(list));
}

export function valuesNote(picked, { columns, cells, groups }) {
  const [own, others] = [picked, groups[picked][0][0][0]].map((row) => cells[row].length);
  if (own < columns.length) return ` This page has the first ${own} columns.`;
  return others < own ? ` Their first ${others} values are listed.` : "";
}
