// Find the texts that an address asks for, and say how many there truly are.

import { counted, data, digits, OTHER, themes } from "./data.js";
import { readQuery } from "./words.js";

export const KINDS = ["question", "group", "period", "outcome", "new"];
const { choices, lists, labels, is_sample: isSample, is_complete: isComplete } = data.texts;
/** In a list of counts, the column after those of the themes. */
const ALL = data.themes.length;

function readExcerpt([text, ...places]) {
  const mentions = d3.range(0, places.length, 3).map((n) => {
    const { key, parent } = data.themes[places[n]];
    return { key, parent, start: places[n + 1], end: places[n + 2] };
  });
  const keys = mentions.flatMap(({ key, parent }) => (parent ? [key, parent] : [key]));
  return { text, mentions, keys: new Set(keys.length ? keys : [OTHER]) };
}

const excerpts = data.texts.excerpts.values.map(readExcerpt);
const tagLists = data.texts.tags.values.map((own) => own.map((n) => choices[n]));
const wordings = excerpts.map(({ text }) => text);

/** The documents in the file, in random order. */
export const library = labels.map((label, id) => ({
  id,
  label,
  excerpt: excerpts[data.texts.excerpts.codes[id]],
  tags: tagLists[data.texts.tags.codes[id]],
}));

function countThemes(rows) {
  const counts = data.themes.map(() => 0);
  for (const { excerpt } of rows) for (const key of excerpt.keys) counts[themes.get(key).column]++;
  return [...counts, rows.length];
}

/** Return the documents that a query such as "Row 17" names, if it is such a query. */
function findLabelled(query, rows) {
  const own = query.toLowerCase();
  const named = /\d/.test(own) ? rows.filter(({ label }) => label.toLowerCase() === own) : [];
  return named.length || /^(row|document) \d+$/.test(own) ? named : undefined;
}

/**
 * Return the `rows` to show, their `counts` by theme, and a sentence on them.
 * `wanted` has a `theme`, a query `q`, and a number for any of the `KINDS`.
 */
export function findTexts(wanted) {
  const chosen = KINDS.flatMap((kind) =>
    choices.filter((own) => own.kind === kind && String(own.number) === wanted[kind]),
  );
  const theme = themes.get(wanted.theme);
  const pool = library.filter(({ tags }) => chosen.every((own) => tags.includes(own)));
  const narrow = (rows) => rows.filter(({ excerpt }) => !theme || excerpt.keys.has(theme.key));
  const query = wanted.q?.trim();
  const find = query ? search : browse;
  return { terms: [], theme, chosen, ...find(pool, narrow, theme?.column ?? ALL, chosen, query) };
}

function browse(pool, narrow, column, chosen) {
  const known = lists?.[chosen.map(({ kind, number }) => `${kind}=${number}`).join("&")];
  const counts = known?.counts ?? countThemes(pool);
  const [total, sampled] = [counts[column], known?.sampled[column]];
  const rows = narrow(pool).slice(0, sampled || undefined);
  let status = `${counted(total)}.`;
  if (!library.length) {
    status = `${known ? status : ""} This report quotes no text.`;
  } else if (isSample && !known) {
    status = `${counted(total)} in this file's sample. It has no full count for these filters.`;
  } else if (rows.length < total) {
    const why = isSample && sampled ? ": a random sample" : " are in this file";
    status = `${digits(rows.length)} of ${counted(total)}${why}.`;
  }
  return { rows, counts, status, isExact: !isSample || Boolean(known) };
}

function search(pool, narrow, column, chosen, query) {
  const labelled = library.length && findLabelled(query, pool);
  if (labelled) {
    const status = labelled.length
      ? ""
      : `${query} is not among these texts. A blank one is in no list.`;
    return { rows: narrow(labelled), counts: countThemes(labelled), status, isExact: true };
  }
  const terms = readQuery(query, wordings);
  const found = new Set(excerpts.filter(({ text }) => terms.every((term) => term.isIn(text))));
  const matches = pool.filter(({ excerpt }) => found.has(excerpt));
  const [rows, seen] = [narrow(matches), countThemes(matches)];

  const only = terms.length === 1 ? terms[0] : {};
  const entry = chosen.length ? undefined : only.entry;
  // Where a script has no spaces, the quotes can hold a word that the model read otherwise.
  const isCounted = entry?.counts[ALL] >= seen[ALL];
  const counts = isCounted ? entry.counts : seen;
  const stated = !chosen.length && column === ALL ? only.total : undefined;
  const total = stated ?? counts[column];
  const isAllQuoted = found.size > 0 && terms.every((term) => term.isAllQuoted);
  const isExact = isComplete || isCounted || isAllQuoted;

  const what = terms.map(({ label }) => label).join(" and ");
  const hold = `${counted(total)} ${total === 1 ? "holds" : "hold"} ${what}`;
  const forms = isCounted ? (column === ALL ? entry.forms : []) : countForms(only, rows);
  const ranked = d3.sort(forms, ([, n]) => -n).map(([form, n]) => `${form} (${digits(n)})`);
  const isOther = forms.some(([form]) => `“${form}”` !== what.toLowerCase());
  const notes = [isOther ? `${hold} in some form: ${ranked.join(", ")}.` : `${hold}.`];
  if (!isExact && !stated) {
    notes[0] = total ? `At least ${notes[0]}` : `No quote holds ${what}.`;
    notes.push(
      library.length
        ? "The file lacks some texts, or parts of them."
        : "This report quotes no text.",
      total
        ? "Only a single word, without filters, has a full count."
        : "Rare words have no count.",
    );
  } else if (rows.length < total) {
    notes.push(`The quotes in this file show it in ${rows.length ? digits(rows.length) : "none"}.`);
  }
  return { rows, counts, status: notes.join(" "), terms, isExact };
}

/** Return each form of a term's word, with the documents that hold it. */
function countForms(term, rows) {
  const forms = rows.flatMap(({ excerpt }) => [...new Set(term.formsIn?.(excerpt.text))]);
  return d3.rollups(
    forms,
    (own) => own.length,
    (form) => form,
  );
}
