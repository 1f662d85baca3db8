// Open the folded part that a link leads into, which not every browser does by itself.

function unfold(hash) {
  const target = document.getElementById(hash.slice(1));
  const details = target?.closest("details:not([open])");
  if (!details) return;
  details.open = true;
  target.scrollIntoView();
}

addEventListener("click", ({ target }) => unfold(target.closest("a")?.hash ?? ""));
unfold(location.hash);
