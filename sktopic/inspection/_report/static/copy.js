// Put the numbers of a chart or a table on the clipboard, for a slide or a spreadsheet.

import { data, make, themes } from "./data.js";

const NUMBER = /^[-+]?[\d,]*\.?\d+%?$/;
const SHARE_AND_COUNT = /^(\S+%) \(([\d,]+)\)$/;
const sources = [];

/** Say how to get the rows for a button inside an element that matches the selector. */
export const onCopy = (selector, rowsOf) => sources.push({ selector, rowsOf });

export const exactly = (share) => (share === null ? "" : `${(100 * share).toFixed(2)}%`);

/** Return a value as a spreadsheet reads it. A name must not turn into a formula. */
function asCell(value) {
  const text = String(value).replace(/\s+/g, " ").trim();
  if (NUMBER.test(text)) return text.replaceAll(",", "");
  return /^[-+=@"]/.test(text) ? `'${text}` : text;
}

function rowsOfTable(holder) {
  const read = ({ tagName, textContent }) => {
    const text = textContent.replace(/\s+/g, " ").trim();
    return tagName === "TH" ? text : text.replace(/[▲▼]| points$/g, "").replace("−", "-");
  };
  const rows = [...holder.querySelectorAll("tr")]
    .filter((row) => row.offsetParent)
    .map((row) => [...row.cells].map(read));
  const isPair = rows[0].map((_, n) => n > 0 && rows.some((row) => SHARE_AND_COUNT.test(row[n])));
  const split = (text, place) =>
    text.match(SHARE_AND_COUNT)?.slice(1) ?? (place ? ["", text] : [text, `${text}: count`]);
  return rows.map((row, place) =>
    rows[0].flatMap((_, n) => (isPair[n] ? split(row[n], place) : (row[n] ?? ""))),
  );
}

onCopy(".table", rowsOfTable);
onCopy("#sizes", (list) => [
  ["Theme", "Part of", `Mentions, in ${data.unit}s`, "Share"],
  ...[...list.querySelectorAll("[data-theme]")].map((row) => {
    const { name, parent, size } = themes.get(row.dataset.theme);
    return [name, themes.get(parent)?.name ?? "", size[0], exactly(size[1])];
  }),
]);

function copy(button) {
  const { selector, rowsOf } = sources.find((source) => button.closest(source.selector));
  const rows = rowsOf(button.closest(selector)).map((row) => row.map(asCell));
  const asRow = (row) => make("tr", {}, ...row.map((cell) => make("td", {}, cell)));
  const write = (event) => {
    event.preventDefault();
    event.clipboardData.setData("text/plain", rows.map((row) => row.join("\t")).join("\n"));
    event.clipboardData.setData("text/html", make("table", {}, rows.map(asRow)).outerHTML);
  };
  // Unlike navigator.clipboard, this needs no permission in a mail's preview. Safari wants a selection.
  addEventListener("copy", write);
  getSelection().selectAllChildren(button);
  const outcome = document.execCommand("copy") ? "Copied" : "This browser refuses to copy";
  getSelection().removeAllRanges();
  removeEventListener("copy", write);

  const note = make("small", { role: "status", className: "screen" });
  button.after(note);
  note.append(` ${outcome}`);
  setTimeout(() => note.remove(), 3000);
}

addEventListener("click", ({ target }) => target.matches(".copy") && copy(target));
