// Draw each theme's difference in the outcome against how often it is mentioned.

import { exactly, onCopy } from "./copy.js";
import { data, percent, themes } from "./data.js";
import { onShow } from "./views.js";

const MOST_NAMED = 12;
const LONGEST_NAME = 26;
const NAME_HEIGHT = 13;
const [WORSE, BETTER, UNCLEAR] = ["#c2410c", "#1f5fb8", "#7b8594"];

const pointsOf = ({ dataset }) => data.drivers[dataset.question][dataset.points];

/** Name the themes of the largest impact, each where it covers no other name. */
function addNames(plot, points, width) {
  const [x, y] = [plot.scale("x"), plot.scale("y")];
  const drivers = points.filter((point) => point.is_driver);
  const names = [];
  for (const point of d3.sort(drivers, (own) => -Math.abs(own.share * own.difference))) {
    const letters = [...themes.get(point.theme).name];
    const text = letters.slice(0, LONGEST_NAME).join("") + (letters[LONGEST_NAME] ? "…" : "");
    const size = d3.sum(text, (letter) => (letter > "\u2e7f" ? 12 : 6.5));
    const [across, top] = [x.apply(point.share), y.apply(point.difference)];
    const isFree = (left) =>
      left > x.range[0] &&
      left + size < width &&
      !names.some(
        (own) =>
          Math.abs(own.top - top) < NAME_HEIGHT &&
          own.left < left + size + 6 &&
          left < own.left + own.size + 6,
      );
    const left = [across + 8, across - 8 - size].find(isFree);
    if (left && names.length < MOST_NAMED)
      names.push({ text, left, top, size, isLeft: left < across });
  }
  d3.select(plot)
    .append("g")
    .attr("class", "names")
    .selectAll("text")
    .data(names)
    .join("text")
    .attr("text-anchor", ({ isLeft }) => (isLeft ? "end" : "start"))
    .attr("x", ({ left, size, isLeft }) => left + size * isLeft)
    .attr("y", ({ top }) => top + 4)
    .text(({ text }) => text);
}

function drawDrivers(figure) {
  const { name, is_share: isShare, higher_is_better: isHigherBetter } = data.outcome;
  const [points, width] = [pointsOf(figure), Math.min(figure.clientWidth, 820)];
  if (!width) return;
  const color = (point) => {
    if (!point.is_driver) return UNCLEAR;
    return point.difference > 0 === isHigherBetter ? BETTER : WORSE;
  };
  const clear = points.filter((point) => point.is_driver);
  const plot = Plot.plot({
    width,
    height: 440,
    marginTop: 28,
    marginBottom: 38,
    style: { fontSize: "12px" },
    x: {
      label: `Share of the ${data.unit}s that mention it`,
      type: "sqrt",
      zero: true,
      tickFormat: "~%",
      ticks: width / 90,
      insetRight: 20,
    },
    y: {
      label: `Difference in ${name}${isShare ? ", in points" : ""}`,
      grid: true,
      percent: isShare,
    },
    marks: [
      Plot.ruleY([0], { strokeOpacity: 0.5 }),
      Plot.ruleX(clear, { x: "share", y1: "low", y2: "high", stroke: color, strokeOpacity: 0.35 }),
      Plot.dot(points, {
        x: "share",
        y: "difference",
        r: 4,
        stroke: color,
        fill: (point) => (point.is_driver ? color(point) : "white"),
        title: ({ theme, share }) => `${themes.get(theme).name}: ${percent(share)}`,
      }),
    ],
  });
  const scaled = points.map((own) => ({
    ...own,
    difference: own.difference * (isShare ? 100 : 1),
  }));
  addNames(plot, scaled, width);
  plot.setAttribute("aria-hidden", true);
  figure.querySelector(".chart").replaceChildren(plot);
}

onShow(({ view }) => view.querySelectorAll(".drivers").forEach(drawDrivers));
onCopy(".drivers", (figure) => [
  ["Theme", "Mentions", "Share", "Mean", "Difference", "Likely from", "To"],
  ...pointsOf(figure).map(({ theme, n_mentions: n, share, mean, difference, low, high }) => {
    return [themes.get(theme).name, n, exactly(share), mean, difference, low, high];
  }),
]);
