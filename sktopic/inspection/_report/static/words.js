// Read a query, and find its words in a text, by the rules that counted the index.

import { data } from "./data.js";

const WORD = new RegExp(data.rules.word, "gu");
const UNSPACED = new RegExp(data.rules.unspaced, "u");
const IGNORED = new RegExp(data.rules.ignored, "gu");
const ENDINGS = data.rules.endings.map(([ending, rest]) => [new RegExp(ending, "u"), rest]);
const QUOTED = /^["“„«].*["”“»]$/;
const SHORTEST_START = 3;

export const fold = (text) => text.toLowerCase().normalize("NFKD").replace(IGNORED, "");
const stem = (word) => ENDINGS.reduce((own, [end, rest]) => own.replace(end, rest), fold(word));

function cached(compute) {
  const known = new Map();
  return (key) => known.get(key) ?? known.set(key, compute(key)).get(key);
}

/** A word with hyphens also holds each of its parts. */
const readWord = cached((written) => {
  const forms = [...new Set([written, ...written.split("-")])].map((f) => f.toLowerCase());
  return { forms, folded: forms.map(fold), stems: forms.map(stem) };
});
const wordsOf = cached((text) => (text.match(WORD) ?? []).map(readWord));

let entries;
/** Return what the index has for a stem: its documents in all, by form and by column. */
function lookUp(own) {
  entries ??= new Map(data.words.entries.map((entry) => [entry[0], entry]));
  if (!entries.has(own)) return undefined;
  const [, total, forms, pairs] = entries.get(own);
  const counts = data.themes.map(() => 0);
  for (let n = 0; n < pairs.length; n += 2) counts[pairs[n]] = pairs[n + 1];
  return { counts: [...counts, total], forms };
}

/** A run of words, each of which passes its test. */
function wordTerm(label, tests, more) {
  const startsAt = (words, n) => tests.every((test, k) => words[n + k] && test(words[n + k]));
  return {
    label,
    isIn: (text) => wordsOf(text).some((_, n, words) => startsAt(words, n)),
    spansIn(text) {
      const [found, words] = [[...text.matchAll(WORD)], wordsOf(text)];
      const end = (n) => found[n].index + found[n][0].length;
      const span = (match, n) => [[match.index, end(n + tests.length - 1)]];
      return found.flatMap((match, n) => (startsAt(words, n) ? span(match, n) : []));
    },
    ...more,
  };
}

/** Any stretch of characters, for signs and for scripts without spaces. */
function stretchTerm(text) {
  const pattern = new RegExp(text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "giu");
  return {
    label: `“${text}”`,
    isIn: (own) => own.search(pattern) >= 0,
    spansIn: (own) => [...own.matchAll(pattern)].map((m) => [m.index, m.index + m[0].length]),
    entry: lookUp(stem(text)),
  };
}

function phraseTerm(words) {
  const tests = words.map(fold).map((own) => (word) => word.folded.includes(own));
  const form = lookUp(stem(words[0]))?.forms.find(([own]) => own === words.join(" ").toLowerCase());
  return wordTerm(`exactly “${words.join(" ")}”`, tests, { total: form?.[1] });
}

/** A word in any form. Only what is no word by itself stands for longer ones. */
function formsTerm(written, isKnown) {
  const [own, start] = [stem(written), fold(written)];
  const term = wordTerm(`“${written}”`, [(word) => word.stems.includes(own)], {
    entry: lookUp(own),
    // The index lists each quoted word that further texts hold.
    isAllQuoted: data.words.is_whole && !lookUp(own),
    formsIn: (text) => wordsOf(text).flatMap((w) => w.forms.filter((_, n) => w.stems[n] === own)),
  });
  if (isKnown(term) || start.length < SHORTEST_START) return term;
  const test = (word) => word.folded.some((form) => form.startsWith(start));
  const longer = wordTerm(`a word that starts with “${written}”`, [test]);
  return isKnown(longer) ? longer : term;
}

/** Without spaces, several words are typed as one. Not every browser has a dictionary for that. */
function knownStretches(text, isKnown) {
  const parts = [""];
  for (const letter of text) {
    if (isKnown(stretchTerm(parts.at(-1) + letter))) parts.push(parts.pop() + letter);
    else parts.push(letter);
  }
  return parts.filter((part) => part.length > 1);
}

/** Return the terms of a query, all of which a text must hold. `texts` are those to search. */
export function readQuery(query, texts) {
  const isKnown = (term) => term.entry || texts.some(term.isIn);
  return (query.match(/["“„«].+?["”“»]|\S+/g) ?? []).flatMap((part) => {
    const bare = QUOTED.test(part) && part.length > 2 ? part.slice(1, -1) : part;
    const words = bare.match(WORD);
    if (words && !UNSPACED.test(bare)) {
      return bare === part ? words.map((word) => formsTerm(word, isKnown)) : phraseTerm(words);
    }
    const whole = stretchTerm(bare);
    if (bare !== part || isKnown(whole)) return whole;
    const parts = UNSPACED.test(bare) ? knownStretches(bare, isKnown) : [];
    return 2 * parts.join("").length > bare.length ? parts.map(stretchTerm) : whole;
  });
}
