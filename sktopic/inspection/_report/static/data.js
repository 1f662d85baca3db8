// Read the page's data, and write numbers and elements as its templates do.

/** A string holds gzipped JSON in Base64. */
async function unpack(content) {
  if (typeof content !== "string") return content;
  const letters = atob(content);
  const bytes = new Uint8Array(letters.length).map((_, place) => letters.charCodeAt(place));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).json();
}

export const data = await unpack(JSON.parse(document.querySelector("#data").textContent));

export const OTHER = "topic-other";
/** By key, each with its column in the lists of counts. */
export const themes = new Map(data.themes.map((own, column) => [own.key, { ...own, column }]));

export const digits = (number) => number.toLocaleString("en");
export const percent = (share) => d3.format(share > 0 && share < 0.0995 ? ".1%" : ".0%")(share);
export const counted = (n, noun = data.unit) => `${digits(n)} ${noun}${n === 1 ? "" : "s"}`;

/** Return a new element. Strings among its children stay text. */
export function make(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.flat().filter(Boolean));
  return node;
}

export const link = (href, text, more) => make("a", { href, ...more }, make("bdi", {}, text));

/** Return the options of a menu of these themes, the largest first, under their broad ones. */
export function themeOptions(shown) {
  const ranked = d3.sort(shown, ({ key, size }) => (key === OTHER ? 1 : -size[1]));
  const option = ({ key, name }, end = "") => make("option", { value: key }, name + end);
  const options = ranked
    .filter(({ parent }) => !parent)
    .map((own) => {
      const fine = ranked.filter(({ parent }) => parent === own.key).map((t) => option(t));
      const all = option(own, fine.length ? ": all" : "");
      return fine.length ? make("optgroup", { label: own.name }, all, fine) : all;
    });
  return [make("option", { value: "" }, "All"), ...options];
}
