// Show the view that the address names, such as "#topic-7?group=2&page=3".

const TITLE = document.title;
const NARROW = matchMedia("(max-width: 55rem)");
const listeners = [];

/** The view that is open, and the rest of its address. */
export const current = { view: undefined, params: new URLSearchParams() };

/** Call a function whenever the address has changed. */
export const onShow = (listener) => listeners.push(listener);

/** Return the address with some parameters changed. An empty one is left out. */
export function addressWith(changes, id = current.view.id) {
  const all = { ...Object.fromEntries(current.params), page: "", text: "", ...changes };
  const query = new URLSearchParams(Object.entries(all).filter(([, value]) => value !== ""));
  return `#${id}${query.size ? "?" : ""}${query}`;
}

/** Open an address. With `replace`, Back skips the present one. */
export function go(address, replace = false) {
  if (!replace) remember();
  history[replace ? "replaceState" : "pushState"](null, "", address);
  show();
}

const linksTo = (href) => [...current.view.querySelectorAll("a")].filter((a) => a.hash === href);

/** Note where the reader is, for Back to return there. */
function remember(anchor) {
  const place = anchor ? linksTo(anchor.hash).indexOf(anchor) : -1;
  history.replaceState({ top: scrollY, href: anchor?.hash, place }, "");
}

function focusOn(node, block) {
  if (node.tabIndex < 0) node.tabIndex = -1;
  node.focus({ preventScroll: true });
  if (block) node.scrollIntoView({ block, inline: "nearest" });
}

function show() {
  const [, id, query] = location.hash.match(/^#?([^?]*)\??(.*)/);
  const view = document.getElementById(id)?.closest(".view") ?? document.querySelector(".view");
  const [last, focused] = [current.view, document.activeElement];
  Object.assign(current, { view, params: new URLSearchParams(query) });
  last?.classList.remove("open");
  view.classList.add("open");
  document.body.dataset.view = view.id;
  for (const listener of listeners) listener(current);

  const heading = view.querySelector("h2");
  document.title = view.id === "summary" ? TITLE : `${heading.textContent} · ${TITLE}`;
  for (const anchor of document.querySelectorAll("#bar a")) {
    anchor.ariaCurrent = anchor.hash === `#${view.id}` ? "page" : null;
  }
  if (history.state) {
    const anchor = linksTo(history.state.href)[history.state.place];
    const folded = anchor?.closest("details");
    if (folded) folded.open = true;
    scrollTo(0, history.state.top);
    focusOn(anchor ?? heading, anchor && "nearest");
  } else if (view !== last) {
    scrollTo(0, 0);
    if (last && !focused.matches("input")) focusOn(heading);
  } else if (!focused.matches("input, select")) {
    // Stepping from text to text keeps the link that does it under the keyboard.
    const step = current.params.has("text") && view.querySelector(`a[rel="${focused.rel}"]`);
    focusOn(view.querySelector("#reader") ?? heading, "start");
    if (step) focusOn(step, "nearest");
  }
}

/** Let each menu that has a name show that parameter. Its first option is the default. */
export function setMenus({ view, params }) {
  for (const menu of view.querySelectorAll("select[name]")) {
    menu.value = params.get(menu.name);
    if (menu.selectedIndex < 0) menu.selectedIndex = 0;
    if (menu.name === "level") view.dataset.shown = menu.value;
  }
}

onShow(setMenus);
addEventListener("change", ({ target }) => {
  if (target.matches("select[name]")) go(addressWith({ [target.name]: target.value }));
});
addEventListener("click", (event) => {
  const anchor = event.target.closest("a[href]");
  if (!anchor || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  remember(anchor);
  if (document.activeElement !== anchor) anchor.focus({ preventScroll: true });
  history[anchor.hash === location.hash ? "replaceState" : "pushState"](null, "", anchor.hash);
  show();
});
addEventListener("popstate", show);
// To print, Chromium searches the whole page for the target of every link, hidden or not.
addEventListener("beforeprint", () => {
  for (const view of document.querySelectorAll(".view:not(.open)")) {
    const gap = new Comment();
    view.replaceWith(gap);
    addEventListener("afterprint", () => gap.replaceWith(view), { once: true });
  }
});
history.scrollRestoration = "manual";
// On a phone, the texts come first.
if (NARROW.matches) for (const part of document.querySelectorAll(".about")) part.open = false;
// By then every module has said what it draws.
queueMicrotask(show);
