// Search the topics, the groups and the quoted documents. The page itself is never filtered.

const { map, topics, unit, words } = JSON.parse(document.querySelector("#data").textContent);

const MOST_DOCUMENTS = 10;
const MOST_OTHERS = 12;
/** The score of a whole name or number, which no sum of single words reaches. */
const EXACT = 100;
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}]/u;

/** Return a text's words in one spelling. "c#" and "c++" keep their signs. */
function split(text) {
  const plain = text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "");
  const found = plain.toLowerCase().match(/[\p{L}\p{M}\p{N}]+[#+]*|\p{Extended_Pictographic}/gu);
  return found ?? [];
}

/** Return a text with one space before and after each word, so that a search can see its edges. */
const spaced = (text) => ` ${split(text).join(" ")} `;
const textOf = (parent, selector) => parent.querySelector(selector)?.textContent.trim() ?? "";
const singular = (word) => word.replace(/(?<=...)s$/, "");
const quoted = (terms) => terms.map(({ text }) => `“${text}”`).join(", ");

function readPage() {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const cards = all("#topics [data-number]").map((card) => ({
    number: Number(card.dataset.number),
    href: `#${card.id}`,
    size: textOf(card, "header p"),
    name: spaced(textOf(card, "h3")),
    description: spaced(textOf(card, ".description")),
    words: spaced(textOf(card, ".words")),
  }));
  const groups = all(".group-list > li").map((group) => ({
    href: `#${group.id}`,
    title: textOf(group, "h4"),
    key: spaced(textOf(group, "h4")),
    note: group.dataset.question,
    why: [...group.querySelectorAll("li")].map((line) => line.textContent).join("; "),
  }));
  const examples = all("blockquote").map((quote) => ({
    href: `#${quote.id}`,
    title: textOf(quote, "cite bdi") || "Other",
    text: textOf(quote, "p"),
  }));
  const dots = (map?.points.text ?? []).map((text, row) => ({
    href: "#plane",
    title: map.points.label[row],
    text,
    row,
  }));
  return {
    cards,
    groups,
    documents: [...examples, ...dots].map((item) => ({ ...item, key: spaced(item.text) })),
    index: words.map(([word, counts]) => ({ word, key: spaced(word), counts: new Map(counts) })),
  };
}

/** Return what to look for: each word, or a phrase if it is quoted or was counted as one. */
function readQuery(query, { index, documents }) {
  const entryOf = (needle) => index.find(({ key }) => key.includes(needle));
  const exactly = (text) => index.find(({ key }) => key === ` ${text} `);
  // In a script without spaces, a query can be several of the known words in a row.
  const apart = (text) => {
    if (!UNSPACED.test(text) || entryOf(text)) return [text];
    const known = index.map(({ key }) => key.trim()).filter((word) => text.includes(word));
    const longest = known.filter((word) => !known.some((w) => w !== word && w.includes(word)));
    const rest = longest.reduce((left, word) => left.replaceAll(word, ""), text);
    return 2 * rest.length < text.length ? longest : [text];
  };
  const whole = split(query).join(" ");
  const parts = exactly(whole) ? [`"${whole}"`] : query.match(/["“„«].+?["”“»]|\S+/g);
  return parts.flatMap((part) => {
    const isQuoted = /^["“„«'‘].+["”“»'’]$/.test(part);
    const texts = isQuoted ? [split(part).join(" ")] : split(part).flatMap(apart);
    return texts.filter(Boolean).map((text) => {
      if (UNSPACED.test(text)) return { text, needle: text, entry: exactly(text) ?? entryOf(text) };
      // Only what is no word by itself stands for longer ones, or "new" would find "news".
      const isWord = exactly(text) || documents.some(({ key }) => key.includes(` ${text} `));
      if (isQuoted || isWord || text.length < 3) {
        return { text, needle: ` ${text} `, entry: exactly(text) };
      }
      const needle = ` ${singular(text)}`;
      return { text, needle, entry: entryOf(needle) };
    });
  });
}

/** Return why a topic matches a term, and how well: 1 if it has all of the word's documents. */
function weigh(card, { needle, entry }) {
  const count = entry?.counts.get(card.number);
  const within = (key, weight, place) => {
    const start = key.indexOf(needle);
    if (start < 0) return undefined;
    const word = key.slice(start, key.indexOf(" ", start + needle.length - 1)).trim();
    return [weight, `“${word}” is ${place}`];
  };
  const reasons = [
    within(card.name, 0.5, "in its name"),
    within(card.description, 0.3, "in its description"),
    count
      ? [
          count / d3.sum(entry.counts.values()),
          `“${entry.word}” is in ${count.toLocaleString("en")} of its ${unit}s`,
        ]
      : within(card.words, 0.2, "among its words"),
  ];
  return reasons.filter(Boolean);
}

function findTopics(query, terms, cards) {
  const number = Number(query.match(/^(?:topic\s*|#)?(\d+)$/i)?.[1]);
  return cards.map((card) => {
    const { name, members } = topics[card.number];
    const reasons = terms.flatMap((term) => weigh(card, term));
    if (card.name === spaced(query)) reasons.push([EXACT]);
    if (members.includes(number)) reasons.push([EXACT, `It has the number ${number}`]);
    return {
      kind: "Topic",
      href: card.href,
      title: name,
      note: card.size,
      why: reasons.flatMap(([, why]) => why ?? []).join("; "),
      score: d3.sum(reasons, ([weight]) => weight),
    };
  });
}

function findGroups(query, terms, groups) {
  const starts = terms.map(({ text, needle }) =>
    text.length < 4 ? needle : ` ${singular(text)}`.slice(UNSPACED.test(text) ? 1 : 0),
  );
  return groups.map((group) => {
    const isExact = terms.length ? group.key === spaced(query) : group.title === query;
    const isLike = terms.length > 0 && starts.every((start) => group.key.includes(start));
    return { ...group, kind: "Group", score: isExact ? 2 * EXACT : 0.6 * isLike };
  });
}

function findDocuments(query, terms, documents) {
  const labelled = documents.filter(({ title }) => title.toLowerCase() === query.toLowerCase());
  const holds = ({ key, text }) =>
    terms.length ? terms.every(({ needle }) => key.includes(needle)) : text.includes(query);
  const different = d3.groups([...labelled, ...documents.filter(holds)], ({ key }) => key);
  return different.map(([, [item]]) => {
    const lead = item.text.toLowerCase().indexOf(terms[0]?.text ?? query) - 40;
    const start = lead > 0 ? lead + item.text.slice(lead, lead + 20).indexOf(" ") + 1 : 0;
    const why = `${start ? "…" : ""}${item.text.slice(start, start + 160)}`;
    return { ...item, kind: "Text", why: item.text.length > start + 160 ? `${why}…` : why };
  });
}

function search(query, page) {
  const isNumber = /^topic\s*\d+$/i.test(query);
  const terms = isNumber ? [] : readQuery(query, page);
  const scored = [
    ...findGroups(query, terms, page.groups),
    ...findTopics(query, terms, page.cards),
  ];
  const others = scored.filter(({ score }) => score > 0).sort((a, b) => b.score - a.score);
  const documents = findDocuments(query, terms, page.documents);
  const results = [...others.slice(0, MOST_OTHERS), ...documents.slice(0, MOST_DOCUMENTS)];

  const total = others.length + documents.length;
  const amount = results.length < total ? `${results.length} of ${total}` : total;
  const order = others.length > 1 ? ", the best first" : "";
  const notes = [total ? `${amount} found${order}.` : `Nothing found for “${query}”.`];
  const unknown = terms.filter(({ entry }) => !entry);
  if (unknown.length && !(others[0]?.score >= EXACT)) {
    notes.push(
      `This report has no counts for ${quoted(unknown)}.`,
      "It has none for phrases, numbers, single letters, and very common or rare words.",
      page.documents.length
        ? "Only the quoted texts were searched for that."
        : "It quotes no text.",
    );
  }
  if (isNumber && !total) notes.push("No topic here has that number.");
  if (!others.length && Number(form.dataset.unlisted)) {
    notes.push(`The smallest ${form.dataset.unlisted} groups are not in this report.`);
  }
  return { results, status: notes.join(" ") };
}

const form = document.querySelector("#search");
const input = form.querySelector("input");
const panel = document.querySelector("#results");
let page;

function update() {
  const query = input.value.trim();
  panel.hidden = !query;
  if (!query) return;
  page ??= readPage();
  const { results, status } = search(query, page);
  panel.querySelector("p").textContent = status;
  const list = d3.select(panel).select("ol").text("");
  const links = list.selectAll("li").data(results).join("li").append("a");
  links.attr("href", ({ href }) => href).on("click", follow);
  links.append("small").text(({ kind }) => kind);
  links.append("bdi").text(({ title }) => title);
  links
    .selectAll("span")
    .data(({ note, why }) => [note, why].filter(Boolean))
    .join("span")
    .attr("dir", "auto")
    .text((line) => line);
  panel.scrollTop = 0;
}

function follow(_event, { row }) {
  if (row !== undefined) dispatchEvent(new CustomEvent("showdot", { detail: row }));
  panel.hidden = true;
}

form.hidden = false;
input.addEventListener("input", update);
input.addEventListener("click", update);
form.addEventListener("submit", (event) => {
  event.preventDefault();
  update();
  if (!panel.hidden) panel.querySelector("a")?.click();
});
form.addEventListener("keydown", (event) => {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step) {
    event.preventDefault();
    if (panel.hidden) update();
    const stops = [input, ...panel.querySelectorAll("a")];
    stops[stops.indexOf(document.activeElement) + step]?.focus();
  } else if (event.key === "Escape") {
    input.focus();
    panel.hidden = true;
  }
});
for (const type of ["pointerdown", "focusin"]) {
  addEventListener(type, ({ target }) => {
    if (target instanceof Node && !form.contains(target)) panel.hidden = true;
  });
}
