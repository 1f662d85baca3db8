// Draw a theme's share over time, with a cursor that reads out any period.

import { exactly, onCopy } from "./copy.js";
import { counted, data, digits, percent, themes } from "./data.js";
import { onShow } from "./views.js";

// One size for screen and paper, so that the letters stay legible on both.
const SIZE = { width: 340, height: 140, marginLeft: 38, marginRight: 12, marginBottom: 22 };
const LETTER_WIDTH = 6.2;
const INK = "#1f5fb8";
const STEPS = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity };

const isWithin = ({ x }, range) => range?.[0] <= x && x <= range[1];

function periodsOf({ dataset }) {
  const { periods, themes: figures } = data.series[dataset.series];
  return figures[dataset.theme].map(([n, share, low, high], place) => {
    return { ...periods[place], n, share, low, high };
  });
}

function describe({ label, n, share, low, high, total, effective, thin }) {
  const weighted = data.is_weighted ? ` weighted, effective size ${digits(effective)}` : "";
  const doubt = thin ? "too little to trust" : `likely ${percent(low)} to ${percent(high)}`;
  return `${label}: ${digits(n)} of ${counted(total)} (${percent(share)}${weighted}; ${doubt}).`;
}

/** Return the periods whose labels fit side by side: the last, the first, then others. */
function chooseTicks(periods) {
  const range = [SIZE.marginLeft, SIZE.width - SIZE.marginRight];
  const place = d3.scaleLinear([periods[0].x, periods.at(-1).x], range);
  const ticks = [];
  for (const period of [periods.at(-1), ...periods]) {
    const reach = (period.tick.length * LETTER_WIDTH) / 2;
    const centre = Math.max(reach, Math.min(place(period.x), SIZE.width - reach));
    const isFree = (tick) => Math.abs(tick.centre - centre) > tick.reach + reach + 12;
    if (ticks.every(isFree)) ticks.push({ ...period, centre, reach });
  }
  return ticks;
}

function drawTimeline(rows, marked) {
  const solid = rows.filter((row) => !row.thin);
  const line = solid.length > 1 ? solid : rows;
  const isMarked = (row) => isWithin(row, marked);
  const highest = d3.max([...line, ...rows.filter(isMarked)], (row) =>
    row.thin ? row.share : row.high,
  );
  const [, top] = d3.nice(0, highest || 0.01, 3);
  const ticks = chooseTicks(rows);
  const plot = Plot.plot({
    ...SIZE,
    marginTop: 8,
    style: { fontSize: "11px", overflow: "visible" },
    x: { label: null, ticks: ticks.map(({ x }) => x), tickFormat: () => "" },
    y: { label: null, domain: [0, top], clamp: true, grid: true, ticks: 3, tickFormat: "~%" },
    marks: [
      Plot.ruleY([0], { strokeOpacity: 0.4 }),
      Plot.areaY(solid, { x: "x", y1: "low", y2: "high", fill: INK, fillOpacity: 0.15 }),
      Plot.lineY(line, { x: "x", y: "share", stroke: INK }),
      [rows, rows.filter(isMarked)].map((own, isOwn) => {
        const color = isOwn ? "#c2410c" : INK;
        return Plot.dot(own, {
          x: "x",
          y: "share",
          r: (rows.length > 60 ? 1.2 : 2.3) + isOwn,
          symbol: (row) => (row.share > top ? "triangle" : "circle"),
          stroke: color,
          strokeWidth: 1,
          fill: (row) => (row.thin ? "white" : color),
        });
      }),
    ],
  });
  // Plot would centre the last label on its tick, and so cut it off.
  d3.select(plot)
    .append("g")
    .attr("class", "ticks")
    .selectAll("text")
    .data(ticks)
    .join("text")
    .attr("x", ({ centre }) => centre)
    .attr("y", SIZE.height - 3)
    .text(({ tick }) => tick);
  return plot;
}

function mountTimeline(figure) {
  if (figure.querySelector("svg")) return;
  const rows = periodsOf(figure);
  const { marked } = data.series[figure.dataset.series];
  const plot = drawTimeline(rows, marked);
  const x = plot.scale("x");
  const readout = figure.querySelector(".readout");
  const cursor = d3.select(plot).append("line").attr("class", "cursor");
  const chart = d3.select(figure).select(".chart");
  const highest = d3.maxIndex(rows, (row) =>
    isWithin(row, marked) && !row.thin ? row.share : undefined,
  );
  const resting = highest < 0 ? rows.length - 1 : highest;
  let place;

  function read(wanted) {
    place = Math.max(0, Math.min(wanted, rows.length - 1));
    const across = x.apply(rows[place].x);
    cursor.attr("x1", across).attr("x2", across);
    cursor.attr("y2", SIZE.height - SIZE.marginBottom);
    readout.textContent = describe(rows[place]);
    chart.attr("aria-valuenow", place).attr("aria-valuetext", readout.textContent);
  }

  function rest() {
    read(resting);
    cursor.attr("y2", 0);
  }

  chart
    .attr("tabindex", 0)
    .attr("role", "slider")
    .attr("aria-label", `Share of ${themes.get(figure.dataset.theme).name}, by period`)
    .attr("aria-valuemax", rows.length - 1)
    .on("pointerdown pointermove", (event) => {
      const time = x.invert(d3.pointer(event, plot)[0]);
      read(d3.minIndex(rows, (row) => Math.abs(row.x - time)));
    })
    .on("keydown", (event) => {
      if (!(event.key in STEPS) || event.altKey) return;
      event.preventDefault();
      read(place + STEPS[event.key]);
    })
    .on("focus", () => {
      read(place);
      if (chart.node().matches(":focus-visible")) figure.scrollIntoView({ block: "nearest" });
    })
    .on("blur mouseleave pointercancel", rest)
    .append(() => plot)
    .attr("aria-hidden", true);
  rest();
}

onShow(({ view }) => view.querySelectorAll(".timeline").forEach(mountTimeline));
onCopy(".timeline", (figure) => [
  ["Period", themes.get(figure.dataset.theme).name, "Out of", "Share", "Likely from", "To"],
  ...periodsOf(figure).map(({ label, n, total, share, low, high }) => {
    return [label, n, total, ...[share, low, high].map(exactly)];
  }),
]);
