// Sort the table of themes, and let a table of shares be one stop of the Tab key.

import { OTHER, themes } from "./data.js";
import { onShow } from "./views.js";

const COLLATOR = new Intl.Collator(undefined, { numeric: true });
const ORDERS = {
  size: (a, b) => b.size[1] - a.size[1] || a.column - b.column,
  coherence: (a, b) => b.coherence - a.coherence,
  name: (a, b) => COLLATOR.compare(a.name, b.name),
  number: (a, b) => a.column - b.column,
};
const MOVES = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };

function sortThemes(view) {
  const order = ORDERS[view.querySelector("[name=order]").value];
  const rows = [...view.querySelectorAll("tr[data-theme]")].map((row) => ({
    ...themes.get(row.dataset.theme),
    coherence: Number(row.dataset.coherence) || -1,
    row,
  }));
  rows.sort((a, b) => (a.key === OTHER) - (b.key === OTHER) || order(a, b) || ORDERS.size(a, b));
  view.querySelector("tbody").append(...rows.map(({ row }) => row));
}

/** Return the next link in a direction, past empty cells and hidden rows. */
function linkBeside(cell, [down, right]) {
  const { rows } = cell.closest("table");
  let [row, column] = [cell.parentNode.rowIndex + down, cell.cellIndex + right];
  for (; rows[row]?.cells[column]; row += down, column += right) {
    const anchor = rows[row].cells[column].querySelector("a");
    if (anchor?.offsetParent) return anchor;
  }
}

/** Let Tab stop at the headings, and leave the figures to the arrow keys. */
function prepare(table) {
  if (table.dataset.isPrepared) return;
  table.dataset.isPrepared = true;
  for (const anchor of table.querySelectorAll("td a")) anchor.tabIndex = -1;
  table.addEventListener("keydown", (event) => {
    if (!(event.key in MOVES) || event.altKey) return;
    event.preventDefault();
    linkBeside(event.target.closest("td, th"), MOVES[event.key])?.focus({ preventScroll: true });
  });
  // Browsers leave a link where it is if the pinned headings merely cover it.
  table.addEventListener("focusin", ({ target }) => {
    if (!target.matches(":focus-visible")) return;
    const [cell, corner] = [target.closest("td, th"), table.rows[0].cells[0]];
    const top = cell.parentNode.rowIndex ? corner.offsetHeight : 0;
    const left = cell.cellIndex ? corner.offsetWidth : 0;
    table.parentNode.style.scrollPadding = `${top}px 0 0 ${left}px`;
    cell.scrollIntoView({ block: "nearest", inline: "nearest" });
  });
}

onShow(({ view }) => {
  if (view.id === "themes") sortThemes(view);
  view.querySelectorAll(".shares").forEach(prepare);
});
