// Draw each topic's share over time, with a cursor that reads out any period.

const { timelines, topics, unit } = JSON.parse(document.querySelector("#data").textContent);

// One size for screen and paper, so that the letters stay legible on both.
const SIZE = { width: 340, height: 140, marginLeft: 38, marginRight: 12, marginBottom: 22 };
const LETTER_WIDTH = 6.5;
const STEPS = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity };

const percent = (share) => d3.format(share > 0 && share < 0.0995 ? ".1%" : ".0%")(share);

function describe({ label, share, low, high, count, effective, thin }) {
  const answers = `${count.toLocaleString("en")} ${unit}${count === 1 ? "" : "s"}`;
  const weighted = effective ? `effective size ${effective.toLocaleString("en")}; ` : "";
  const doubt = thin ? "too little to trust" : `likely ${percent(low)} to ${percent(high)}`;
  return `${label}: ${percent(share)} of ${answers} (${weighted}${doubt}).`;
}

/** Return the periods whose labels fit side by side on the axis. */
function chooseTicks(periods) {
  const range = [SIZE.marginLeft, SIZE.width - SIZE.marginRight];
  const place = d3.scaleLinear([periods[0].x, periods.at(-1).x], range);
  let free = -Infinity;
  return periods.filter((period) => {
    const reach = (period.tick.length * LETTER_WIDTH) / 2;
    const centre = place(period.x);
    if (centre - reach < free || centre + reach > SIZE.width + 4) return false;
    free = centre + reach + 14;
    return true;
  });
}

function draw(rows, color) {
  const solid = rows.filter((row) => !row.thin);
  const line = solid.length > 1 ? solid : rows;
  // One very wide interval must not flatten the line.
  const highest = d3.max(line, (row) => Math.min(row.high ?? row.share, 1.5 * row.share));
  const [, top] = d3.nice(0, Math.min(highest, 1) || 0.01, 3);
  const ticks = chooseTicks(rows);
  return Plot.plot({
    ...SIZE,
    marginTop: 8,
    style: { fontSize: "11px", overflow: "visible" },
    x: {
      label: null,
      ticks: ticks.map((period) => period.x),
      tickFormat: (_, place) => ticks[place].tick,
    },
    y: {
      label: null,
      domain: [0, top],
      clamp: true,
      grid: true,
      ticks: 3,
      tickFormat: "~%",
    },
    marks: [
      Plot.ruleY([0], { strokeOpacity: 0.4 }),
      Plot.areaY(solid, { x: "x", y1: "low", y2: "high", fill: color, fillOpacity: 0.18 }),
      Plot.lineY(line, { x: "x", y: "share", stroke: color }),
      Plot.dot(rows, {
        x: "x",
        y: "share",
        r: rows.length > 60 ? 1.2 : 2.5,
        symbol: (row) => (row.share > top ? "triangle" : "circle"),
        stroke: color,
        strokeWidth: 1,
        fill: (row) => (row.thin ? "white" : color),
      }),
    ],
  });
}

function mount(figure) {
  const { name, color } = topics[figure.dataset.topic];
  const timeline = timelines[figure.dataset.question];
  const rows = timeline.topics[figure.dataset.topic].map(([share, low, high], place) => ({
    ...timeline.periods[place],
    share,
    low,
    high,
  }));
  const plot = draw(rows, color);
  const x = plot.scale("x");
  const caption = figure.querySelector("figcaption");
  const resting = caption.textContent;
  const cursor = d3.select(plot).append("line").attr("class", "cursor");
  const chart = d3.select(figure).select(".chart");
  let current = rows.length - 1;

  function read(place) {
    current = Math.max(0, Math.min(place, rows.length - 1));
    const across = x.apply(rows[current].x);
    cursor.attr("x1", across).attr("x2", across);
    cursor.attr("y2", SIZE.height - SIZE.marginBottom);
    caption.textContent = describe(rows[current]);
    chart.attr("aria-valuenow", current).attr("aria-valuetext", caption.textContent);
  }

  function rest() {
    cursor.attr("y2", 0);
    caption.textContent = resting;
  }

  chart
    .attr("tabindex", 0)
    .attr("role", "slider")
    .attr("aria-label", `Share of ${name}, by period`)
    .attr("aria-valuemax", rows.length - 1)
    .on("pointerdown pointermove", (event) => {
      const time = x.invert(d3.pointer(event, plot)[0]);
      read(d3.minIndex(rows, (row) => Math.abs(row.x - time)));
    })
    .on("keydown", (event) => {
      if (!(event.key in STEPS) || event.altKey) return;
      event.preventDefault();
      read(current + STEPS[event.key]);
    })
    .on("focus", () => read(current))
    .on("blur mouseleave", rest)
    .append(() => plot)
    .attr("aria-hidden", true);
}

document.querySelectorAll(".timeline").forEach(mount);
