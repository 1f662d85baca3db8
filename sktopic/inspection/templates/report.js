// Search and sorting. The page is complete without them.
"use strict";

const search = document.getElementById("search");
const order = document.getElementById("order");

// Neither case nor accents should hide a word.
const fold = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase();

const topics = Array.from(document.querySelectorAll("article"), (card) => {
  const words = JSON.parse(card.dataset.words);
  return {
    card,
    words,
    folded: words.map(fold),
    name: fold(card.querySelector("h2 bdi").textContent),
    marks: document.querySelectorAll(`#map [data-topic="${card.dataset.topic}"]`),
  };
});

// Names and phrases have several words.
const startsWord = (text, term) => ` ${text.replaceAll("_", " ")} ${text}`.includes(` ${term}`);

function update() {
  const terms = fold(search.value).split(/[\s,]+/).filter(Boolean);
  for (const topic of topics) {
    const places = terms.map((term) => topic.folded.findIndex((w) => startsWord(w, term)));
    const isFound = terms.every((term, i) => places[i] >= 0 || startsWord(topic.name, term));
    // At the same place, "car" is a better match for itself than "card" is.
    const cost = (rank, i) => (rank < 0 ? 0 : rank + (topic.folded[rank] !== terms[i]) / 2);
    topic.rank = places.reduce((sum, rank, i) => sum + cost(rank, i), 0);
    topic.card.hidden = !isFound;
    topic.card.querySelector(".match").textContent = places
      .filter((rank) => rank >= 0)
      .map((rank) => `“${topic.words[rank]}” is word ${rank + 1}`)
      .join(", ");
    for (const mark of topic.marks) mark.classList.toggle("faded", !isFound);
  }
  const sign = order.value === "topic" ? 1 : -1;
  const value = (topic) => sign * Number(topic.card.dataset[order.value]);
  topics.sort((a, b) => a.rank - b.rank || value(a) - value(b));
  document.querySelector("main").append(...topics.map((topic) => topic.card));
  const shown = topics.filter((topic) => !topic.card.hidden).length;
  document.getElementById("found").textContent = terms.length
    ? `${shown} of ${topics.length} topics, best match first`
    : "";
}

search.addEventListener("input", update);
order.addEventListener("change", update);
// A link must not lead to a card that the search hides.
document.addEventListener("click", (event) => {
  const target = event.target.closest("a")?.getAttribute("href");
  if (target && document.querySelector(target).hidden) {
    search.value = "";
    update();
  }
});
document.querySelector("nav").hidden = false;
