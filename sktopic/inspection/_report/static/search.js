// The search box, and what the view of all texts shows beside its list.

import { data, digits, link, make, themes } from "./data.js";
import { listed } from "./reader.js";
import { addressWith, current, go, onShow } from "./views.js";
import { readQuery } from "./words.js";

const MOST_PLACES = 12;
/** A search waits so many milliseconds for the next letter. */
const PAUSE = 250;
const form = document.querySelector("#search");
const box = form.querySelector("input");
let typing;

function findPlaces(query) {
  const textOf = (view, selector) => view.querySelector(selector)?.textContent ?? "";
  const number = Number(query.match(/^(?:topic\s*|theme\s*|#)?(\d+)$/i)?.[1]);
  const places = [...document.querySelectorAll("article")].map((view) => ({
    view,
    name: textOf(view, "h2"),
    words: `${textOf(view, ".description")} ${textOf(view, ".words").split(", ", 3).join(" ")}`,
  }));
  const terms = readQuery(
    query,
    places.map(({ name, words }) => `${name} ${words}`),
  );
  const holds = (text) => terms.every((term) => term.isIn(text));
  const scoreOf = ({ view, name, words }) => {
    if (name.toLowerCase() === query.toLowerCase()) return 4;
    if (themes.get(view.id)?.members?.includes(number)) return 3;
    return holds(name) ? 2 : Number(holds(`${name} ${words}`));
  };
  return d3.sort(
    places.filter(scoreOf),
    (place) => -scoreOf(place),
    ({ name }) => name.length,
  );
}

function showPlaces(query) {
  const places = query ? findPlaces(query) : [];
  const items = places.slice(0, MOST_PLACES).map(({ view, name }) => {
    const size = themes.get(view.id)?.size[0];
    const kind = make("small", {}, size === undefined ? " group" : ` theme (${digits(size)})`);
    return make("li", {}, link(`#${view.id}`, name), kind);
  });
  const more = places.length - items.length;
  if (more) items.push(make("li", {}, `and ${more} more themes or groups`));
  document.querySelector("#places").replaceChildren(...items);
}

function showSpread({ counts, isExact }) {
  const parents = new Set(data.themes.map(({ parent }) => parent));
  const held = [...themes.values()].filter(
    ({ key, column }) => counts[column] && !parents.has(key),
  );
  const items = d3
    .sort(held, ({ column }) => -counts[column])
    .map(({ key, name, column }) => {
      const count = make("b", {}, ` ${isExact ? "" : "≥ "}${digits(counts[column])}`);
      return make("li", {}, link(addressWith({ theme: key }), name), count);
    });
  document.querySelector("#spread").replaceChildren(...items);
  document.querySelector("#spread").parentNode.hidden = !items.length;
}

onShow(({ view, params }) => {
  const query = params.get("q")?.trim() ?? "";
  clearTimeout(typing);
  if (box.value.trim() !== query) box.value = query;
  if (view.id !== "texts") return;
  view.querySelector("h2").textContent = query ? `Search for “${query}”` : "Texts";
  showPlaces(query);
  showSpread(listed.found);
});

function runSearch() {
  const query = box.value.trim();
  const isSearching = current.view.id === "texts" && current.params.has("q");
  if (!query && !isSearching) return;
  // Each further letter replaces the last search, so that Back leaves it in one step.
  go(query ? `#texts?${new URLSearchParams({ q: query })}` : "#texts", isSearching);
}

box.addEventListener("input", ({ isComposing }) => {
  clearTimeout(typing);
  if (!isComposing) typing = setTimeout(runSearch, PAUSE);
});
form.addEventListener("submit", (event) => {
  event.preventDefault();
  runSearch();
});
