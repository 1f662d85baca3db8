// Put the topics' cards in the order that the menu shows.

const menu = document.querySelector("#order");
const cards = document.querySelector("#cards");

const nameOf = (card) => card.querySelector("h3").textContent;
const comparisons = {
  size: (a, b) => b.dataset.size - a.dataset.size,
  coherence: (a, b) => b.dataset.coherence - a.dataset.coherence,
  name: (a, b) => nameOf(a).localeCompare(nameOf(b)),
  number: (a, b) => a.dataset.number - b.dataset.number,
};

function arrange() {
  const sorted = [...cards.children].sort(comparisons[menu.value]);
  // Moving a card would take the focus from it.
  if (sorted.some((card, place) => card !== cards.children[place])) cards.append(...sorted);
}

menu.parentElement.hidden = false;
menu.addEventListener("change", arrange);
// After Back, a browser may have restored the menu on its own.
addEventListener("pageshow", arrange);
