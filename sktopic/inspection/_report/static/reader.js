// Show a list of texts in the open view, with its filters and its pages.

import { counted, data, digits, link, make, OTHER, themeOptions, themes } from "./data.js";
import { findTexts, KINDS, library } from "./lists.js";
import { addressWith, onShow, setMenus } from "./views.js";

const PAGE = 20;
const reader = document.querySelector("#reader");
const FILTER_NAMES = {
  question: "Question",
  group: "Group",
  period: "Period",
  outcome: data.outcome?.name,
  new: "Proposed theme",
};

/** The list that is shown. */
export const listed = { found: undefined };

function addFilter(name, label, options) {
  const menu = make("select", { name, autocomplete: "off" }, options);
  reader.querySelector(".controls").append(make("label", {}, make("bdi", {}, label), menu));
}

function addFilters() {
  addFilter("theme", "Theme", themeOptions(data.themes));
  const option = ({ number, label }) => make("option", { value: number }, label);
  for (const kind of KINDS) {
    const own = data.texts.choices.filter((choice) => choice.kind === kind);
    const options = d3
      .groups(own, ({ section }) => section)
      .flatMap(([label, some]) =>
        label ? make("optgroup", { label }, some.map(option)) : some.map(option),
      );
    const all = make("option", { value: "" }, "All");
    if (own.length) addFilter(kind, FILTER_NAMES[kind], [all, ...options]);
  }
}

/** Return a text's mentions, with their places as JavaScript counts them: an emoji is two. */
function locate({ text, mentions }) {
  const letters = [...text];
  const placeOf = (n) => letters.slice(0, n).join("").length;
  return mentions.map((own) => ({ ...own, span: [placeOf(own.start), placeOf(own.end)] }));
}

/** Return the stretch of a long text that a list shows: its start, or that around a span. */
function stretchAround(text, [start, end] = [0, 0]) {
  const { length } = data.texts;
  if (text.length <= 1.2 * length) return [0, text.length];
  const first = end <= length ? 0 : Math.min(start - length / 5, text.length - length);
  const atEdge = (place) => {
    const space = text.lastIndexOf(" ", place);
    if (place <= 0 || place >= text.length) return Math.max(0, Math.min(place, text.length));
    return space > place - 20 ? space + 1 : place - /[\udc00-\udfff]/.test(text[place]);
  };
  return [first, first + length].map((place) => atEdge(Math.round(place)));
}

/** Return the pieces of a stretch, with the `spans` marked and the `hits` of a search bold. */
function marked(text, [from, to], spans, hits) {
  const cuts = [from, to, ...spans.flat(), ...hits.flat()].filter((n) => from <= n && n <= to);
  const pieces = d3.pairs(d3.sort(new Set(cuts))).map(([start, end]) => {
    const covers = ([first, last]) => first <= start && end <= last;
    const piece = text.slice(start, end);
    const inner = hits.some(covers) ? make("mark", { className: "hit" }, piece) : piece;
    return spans.some(covers) ? make("mark", {}, inner) : inner;
  });
  return [from > 0 && "…", ...pieces, to < text.length && "…"];
}

/** Return what all the documents that have one text share. */
function describeSource([first, ...copies], chosen) {
  const tags = first.tags
    .filter((own) => own.is_shown && !chosen.includes(own))
    .filter((own) => copies.every((copy) => copy.tags.includes(own)))
    .map(({ kind, label }) => (kind === "outcome" ? `${FILTER_NAMES.outcome} ${label}` : label));
  return make(
    "cite",
    {},
    link(addressWith({ text: first.id }), first.label),
    copies.length > 0 && ` and ${digits(copies.length)} more with this text`,
    tags.flatMap((tag) => [" · ", make("bdi", {}, tag)]),
  );
}

function quote(documents, { theme, terms, chosen }, isWhole) {
  const { text } = documents[0].excerpt;
  const mentions = locate(documents[0].excerpt);
  const spans = mentions
    .filter(({ key, parent }) => theme && [key, parent].includes(theme.key))
    .map(({ span }) => span);
  const hits = terms.flatMap((term) => term.spansIn(text));
  const [from, to] = isWhole ? [0, text.length] : stretchAround(text, hits[0] ?? spans[0]);
  const keys = mentions.filter(({ span }) => span[1] >= from && span[0] < to).map(({ key }) => key);
  const others = [...new Set(mentions.length ? keys : [OTHER])]
    .filter((key) => key !== theme?.key)
    .map((key) => link(`#${key}`, themes.get(key).name, { className: "chip" }));
  const body = make("p", { dir: "auto" }, marked(text, [from, to], spans, hits));
  const footer = make("footer", {}, describeSource(documents, chosen), others);
  return make("li", {}, make("blockquote", {}, body, footer));
}

/** Return the different texts to show, and the links to further ones. */
function turnTo(different, params) {
  const step = (text, rel, changes) =>
    changes && make("a", { href: addressWith(changes), rel }, text);
  const place = different.findIndex((own) => own.some(({ id }) => `${id}` === params.get("text")));
  if (place >= 0) {
    const at = (n) => different[n] && { text: different[n][0].id };
    const position = make("span", {}, `Text ${digits(place + 1)} of ${digits(different.length)}`);
    const back = step("The whole list", "up", { page: Math.floor(place / PAGE) + 1 });
    const [before, after] = [
      step("Previous", "prev", at(place - 1)),
      step("Next", "next", at(place + 1)),
    ];
    return [[[library[params.get("text")]]], [before, position, after, back]];
  }
  const last = Math.ceil(different.length / PAGE);
  const page = Math.max(1, Math.min(Math.floor(params.get("page")) || 1, last));
  const links = [
    step("Previous", "prev", page > 1 && { page: page - 1 }),
    make("span", {}, `Page ${digits(page)} of ${digits(last)}`),
    step("Next", "next", page < last && { page: page + 1 }),
  ];
  return [different.slice((page - 1) * PAGE, page * PAGE), last > 1 ? links : []];
}

onShow(({ view, params }) => {
  const slot = view.querySelector(".reading");
  if (!slot) return;
  if (reader.parentNode !== slot) slot.append(reader);
  const { theme, group } = view.dataset;
  const found = findTexts({ ...Object.fromEntries(params), ...view.dataset });
  listed.found = found;
  for (const menu of reader.querySelectorAll("select")) {
    menu.parentNode.hidden = Boolean({ theme, group }[menu.name]);
  }
  setMenus({ view, params });

  const different = [...d3.group(found.rows, ({ excerpt }) => excerpt.text).values()];
  const [shown, links] = turnTo(different, params);
  const filters = found.chosen.filter(({ kind }) => !view.dataset[kind]);
  reader.querySelector("#status").replaceChildren(
    make("b", {}, found.status),
    different.length < found.rows.length ? ` ${counted(different.length, "different text")}.` : "",
    found.rows.length > PAGE && !params.has("text") && !data.texts.is_sample
      ? " In random order."
      : "",
    make(
      "span",
      { className: "printed" },
      filters.map(({ label }) => ` ${label}.`),
    ),
  );
  reader
    .querySelector("#quotes")
    .replaceChildren(...shown.map((own) => quote(own, found, params.has("text"))));
  reader.querySelector("#pages").replaceChildren(...links.filter(Boolean));
});

addFilters();
