// Draw the map of documents, which can be zoomed and read dot by dot.

import { counted, data, link, make, OTHER, themeOptions, themes } from "./data.js";
import { library } from "./lists.js";
import { current, onShow, setMenus } from "./views.js";

const BORDER = 12;
const PRINT_WIDTH = 680;
const FONT = "12px system-ui, sans-serif";
const LINE_HEIGHT = 15;
/** Names may cover this much of the map. The rest appear as one zooms in. */
const NAMED_AREA = 0.08;
const NAME_OFFSETS = [-14, 14, -26, 26, -40, 40];
/** How many pixels from a dot a finger or a mouse may be. */
const REACH = 24;
const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const ruler = Object.assign(document.createElement("canvas").getContext("2d"), { font: FONT });
const widthOf = (text) => ruler.measureText(text).width;

/** Cut a name to so many pixels, after a whole word if it can. */
function shorten(name, width) {
  if (widthOf(name) <= width) return name;
  const letters = [...name.slice(0, 60)];
  while (widthOf(`${letters.join("")}…`) > width) letters.pop();
  return `${letters.join("").replace(/(?<=..[^,]),? \S*$|,$/, "")}…`;
}

class DocumentMap {
  plane = d3.select("#plane");
  menu = document.querySelector("#shown");
  named = document.querySelector("#named");
  view = d3.zoomIdentity;

  constructor({ points, centres }) {
    const withParents = (columns) =>
      columns.flatMap((n) => [data.themes[n].key, data.themes[n].parent]);
    this.centres = centres.map((own) => ({ ...own, keys: withParents([own.topic]) }));
    this.dots = points.x.map((x, row) => ({
      x,
      y: points.y[row],
      topic: points.topic[row],
      mentions: points.mentions[row],
      keys: withParents(points.mentions[row]),
      source: library[points.text[row]],
    }));
    const keys = new Set(this.dots.flatMap((dot) => dot.keys));
    this.menu.append(
      ...themeOptions(data.themes.filter(({ key }) => key !== OTHER && keys.has(key))),
    );
    const count = document.querySelector("#n-dots");
    count.append(
      counted(this.dots.length),
      this.dots.length < count.dataset.of ? " drawn at random" : "",
    );
    this.listenToZoom();
    this.listenToPointer();
    this.listenToControls();
  }

  /** The theme that the menu asks for, if any. */
  get asked() {
    return themes.get(this.menu.value);
  }

  /** Return the dots that mention that theme, or its centres. */
  wanted(items) {
    return this.asked ? items.filter(({ keys }) => keys.includes(this.asked.key)) : items;
  }

  /** Show the whole map, and in it the middle of the theme that is asked for. */
  reset() {
    this.draw();
    this.zoom.translateExtent([
      [0, 0],
      [this.width, this.height],
    ]);
    this.plane.call(this.zoom.transform, d3.zoomIdentity);
    const centre = this.start();
    const distance = (dot) => Math.hypot(dot.x - centre.x, dot.y - centre.y);
    if (this.asked) this.choose(d3.least(this.wanted(this.dots), distance));
  }

  /** Return where reading starts. A topic that is no dot's main one has no centre. */
  start() {
    return this.wanted(this.centres)[0] ?? this.wanted(this.dots)[0];
  }

  draw(width = this.plane.node().clientWidth, view = this.view) {
    const height = Math.min(Math.max(0.65 * width, 320), 560);
    const x = view.rescaleX(d3.scaleLinear([0, 1], [BORDER, width - BORDER]));
    const y = view.rescaleY(d3.scaleLinear([0, 1], [BORDER, height - BORDER]));
    Object.assign(this, { x, y, width, height });

    const place = { x: (dot) => x(dot.x), y: (dot) => y(dot.y) };
    const visible = this.dots.filter((dot) => this.isInside(dot));
    const r = Math.min(Math.max(width / 8 / Math.sqrt(visible.length), 1.5), 5);
    const names = this.named.checked || this.isPrinting ? this.placeNames(visible) : [];
    const plot = Plot.plot({
      width,
      height,
      margin: 0,
      x: { type: "identity", axis: null },
      y: { type: "identity", axis: null },
      style: { font: FONT },
      marks: [
        this.menu.value ? Plot.dot(visible, { ...place, r, fill: "#dfe3e8" }) : null,
        Plot.dot(this.wanted(visible), {
          ...place,
          r,
          fill: (dot) => (this.asked ?? data.themes[dot.topic]).color,
          fillOpacity: 0.75,
          className: "dots",
        }),
        Plot.link(names, { x1: "x0", y1: "y0", x2: "x", y2: "y", strokeWidth: 0.5 }),
        Plot.text(names, {
          x: "x",
          y: "y",
          text: "text",
          fill: "currentColor",
          stroke: "white",
          strokeWidth: 3,
          className: "names",
        }),
      ],
    });
    this.plane.node().replaceChildren(plot);
    this.ring = d3.select(plot).attr("aria-hidden", true).append("circle").attr("class", "cursor");
    if (this.shown) this.show(this.shown);
  }

  isInside(dot) {
    const [x, y] = [this.x(dot.x), this.y(dot.y)];
    return x >= 0 && x <= this.width && y >= 0 && y <= this.height;
  }

  /** Return the names that fit, each beside its topic where it covers the fewest dots. */
  placeNames(visible) {
    const centres = this.wanted(this.centres).filter((centre) => this.isInside(centre));
    const dots = this.wanted(visible).map((dot) => [this.x(dot.x), this.y(dot.y)]);
    const names = [];
    let room = (NAMED_AREA * this.width * this.height) / LINE_HEIGHT;
    const longest = Math.min(Math.max(room / centres.length, 80), 200);
    for (const centre of centres) {
      const text = shorten(data.themes[centre.topic].name, longest);
      const reach = widthOf(text) / 2;
      if (room < 2 * reach) continue;
      const [x0, y0] = [this.x(centre.x), this.y(centre.y)];
      const spots = d3.cross([0, -reach, reach], NAME_OFFSETS, (dx, dy) => ({
        x: Math.min(Math.max(x0 + dx, reach), this.width - reach),
        y: Math.min(Math.max(y0 + dy, BORDER), this.height - BORDER),
      }));
      const overlaps = (spot, x, y, width, height) =>
        Math.abs(spot.x - x) < reach + width && Math.abs(spot.y - y) < LINE_HEIGHT / 2 + height;
      const isFree = (spot) =>
        !names.some((name) => overlaps(spot, name.x, name.y, name.reach + 3, LINE_HEIGHT / 2));
      const near = dots.filter(([x, y]) => overlaps({ x: x0, y: y0 }, x, y, 2 * reach, 50));
      const cost = (spot) =>
        d3.sum(near, ([x, y]) => overlaps(spot, x, y, 0, 0)) +
        Math.hypot(spot.x - x0, spot.y - y0) / 4;
      const spot = d3.least(spots.filter(isFree), cost);
      if (!spot) continue;
      room -= 2 * reach;
      names.push({ ...spot, x0, y0, text, reach });
    }
    return names;
  }

  /** Ring a dot, and put its document into the reader. */
  show(dot) {
    this.shown = dot;
    this.ring.attr("cx", this.x(dot.x)).attr("cy", this.y(dot.y)).attr("r", 7);
    const { source, topic } = dot;
    const mentioned = d3.sort(dot.mentions, (own) => own !== topic).map((n) => data.themes[n]);
    document
      .querySelector("#dot div")
      .replaceChildren(
        make("cite", {}, source && link(`#texts?text=${source.id}`, source.label)),
        ...mentioned.map(({ key, name }) => link(`#${key}`, name, { className: "theme" })),
        make(
          "p",
          { dir: "auto" },
          source?.excerpt.text ?? "This report does not quote the documents.",
        ),
      );
  }

  /** Show a dot, and return to it after the mouse has passed over others. */
  choose(dot) {
    if (!dot) return;
    this.chosen = dot;
    if (!this.isInside(dot)) {
      const point = this.view.invert([this.x(dot.x), this.y(dot.y)]);
      this.plane.call(this.zoom.translateTo, ...point);
    }
    this.show(dot);
  }

  nearest(event) {
    const [x, y] = d3.pointer(event, this.plane.node());
    const distance = (dot) => Math.hypot(this.x(dot.x) - x, this.y(dot.y) - y);
    const dot = d3.least(this.wanted(this.dots), distance);
    return distance(dot) <= REACH ? dot : undefined;
  }

  /** Go to the next dot in a direction, or at first to the largest topic's centre. */
  move([right, down]) {
    const from = this.shown ?? this.start();
    const cost = (dot) => {
      const [dx, dy] = [dot.x - from.x, dot.y - from.y];
      const ahead = dx * right + dy * down;
      return ahead > 0 ? ahead + 2 * Math.abs(dx * down - dy * right) : undefined;
    };
    const dots = this.wanted(this.dots);
    this.choose(dots[d3.minIndex(dots, cost)] ?? this.shown ?? dots[0]);
  }

  /** Go through the dots in the order of the documents, which misses none. */
  step(by) {
    const dots = this.wanted(this.dots);
    const place = dots.indexOf(this.shown);
    this.choose(place < 0 ? dots[0] : dots.at((place + by) % dots.length));
  }

  listenToZoom() {
    // The wheel, and one finger on the whole map, are left to scroll the page.
    const isForMap = (event) =>
      event.type === "wheel"
        ? event.ctrlKey || event.metaKey
        : !event.button && (event.touches?.length > 1 || this.view.k > 1);
    this.zoom = d3
      .zoom()
      .filter(isForMap)
      .touchable(true)
      .scaleExtent([1, 40])
      .wheelDelta((event) => -Math.sign(event.deltaY) * Math.min(Math.abs(event.deltaY) / 50, 0.5))
      .on("zoom", ({ transform }) => {
        this.view = transform;
        this.plane.classed("zoomed", transform.k > 1);
        this.draw();
      });
    this.plane.call(this.zoom);

    new ResizeObserver(() => {
      const width = this.plane.node().clientWidth;
      if (width && width !== this.width && !this.isPrinting) this.reset();
    }).observe(document.querySelector("main"));
  }

  listenToPointer() {
    this.plane
      .on("click", (event) => {
        this.choose(this.nearest(event));
        // On a phone the reader is below the map.
        document.querySelector("#dot div").scrollIntoView({ block: "nearest" });
      })
      .on("pointermove", (event) => {
        const dot = event.pointerType === "mouse" && this.nearest(event);
        if (dot) this.show(dot);
      })
      .on("mouseleave", () => this.chosen && this.show(this.chosen));
  }

  listenToControls() {
    const zoomBy = (factor) => {
      const isAnchored = this.shown && this.isInside(this.shown);
      const anchor = isAnchored ? [this.x(this.shown.x), this.y(this.shown.y)] : undefined;
      this.plane.call(this.zoom.scaleBy, factor, anchor);
    };
    const factors = { "+": 2, "=": 2, "-": 0.5, 0: 0 };
    this.plane.on("keydown", (event) => {
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      if (event.key in DIRECTIONS) this.move(DIRECTIONS[event.key]);
      else if (event.key in factors) zoomBy(factors[event.key]);
      else return;
      event.preventDefault();
    });
    d3.select("#zoom-in").on("click", () => zoomBy(2));
    d3.select("#zoom-out").on("click", () => zoomBy(0.5));
    d3.select("#zoom-reset").on("click", () => zoomBy(0));
    d3.select("#previous").on("click", () => this.step(-1));
    d3.select("#next").on("click", () => this.step(1));
    d3.select(this.named).on("change", () => this.draw());
    addEventListener("beforeprint", () => {
      if (current.view.id !== "map") return;
      this.isPrinting = true;
      this.draw(PRINT_WIDTH, d3.zoomIdentity);
    });
    addEventListener("afterprint", () => {
      if (!this.isPrinting) return;
      this.isPrinting = false;
      this.draw();
    });
  }
}

let atlas;
onShow(({ view, params }) => {
  if (view.id !== "map") return;
  atlas ??= new DocumentMap(data.map);
  setMenus({ view, params });
  // Back from a dot's theme finds the map as it was left.
  if (atlas.drawnFor !== atlas.menu.value) atlas.reset();
  atlas.drawnFor = atlas.menu.value;
});
