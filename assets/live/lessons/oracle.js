// Lesson 7: picks from many validation sets, where they land on test data, and the oracle's.
import { linearFrame } from "../axes.js";
import { element } from "../dom.js";
import { significant } from "../format.js";
import { cost } from "../formulas.js";
import { symbol } from "../symbols.js";
import { box, dot, heading, labelledAxes, NARROW, panel, segment, text } from "./panel.js";
import { rocPanel, stroke } from "./roc-panel.js";

const NEUTRAL = "#7d8590";
const point = ([fpr, tpr]) => ({ fpr, tpr });
const outline = (thousandths) => thousandths.map((pair) => point(pair.map((rate) => rate / 1000)));

const promisedMark = (x, y, colour = NEUTRAL) => dot([x, y], 8, { class: "ring", stroke: colour });
const pickMark = (x, y, colour = NEUTRAL) => dot([x, y], 10, { class: "live-pick", fill: colour });
const oracleMark = (x, y, size = 9) => symbol("star", x, y, size, { class: "solid" });

export function ask({ series }, { size }) {
  const { draws, hits, often, means } = series[size];
  const total = draws.length;
  const costs = Object.entries(means).map(([name, mean]) => [name, mean.toFixed(3)]);
  const fields = { ...Object.fromEntries(costs), size: significant(size), draws: total, hits };
  const [third, twoThirds] = [1, 2].map((part) => Math.ceil((part * total) / 3));
  const options = [
    ["seldom", `0 to ${third - 1}`],
    ["sometimes", `${third} to ${twoThirds - 1}`],
    ["mostly", `${twoThirds} to ${total}`],
  ];
  return { options, correct: [often], fields };
}

export function build({ conditions, models, series }, store) {
  const total = Object.values(series)[0].draws.length;
  const roc = rocPanel("The models' true curves, the latest validation hull, and all picks");
  const side = panel("Each draw's regret", NARROW);
  const colourOf = ({ model }) => models.find(({ name }) => name === model)?.colour ?? NEUTRAL;
  const regretOf = ({ pick, oracle }) =>
    cost(conditions, point(pick)) - cost(conditions, point(oracle));
  const chart = regretChart(
    Object.values(series).flatMap(({ draws }) => draws.map(regretOf)),
    total,
  );
  roc.background(
    models.map(({ curve, colour }) => roc.path(outline(curve), { class: "faint", stroke: colour })),
  );
  side.background(heading(36, 15, "A star means that pick and oracle agree"), chart.axes);
  const legend = roc.legend(
    [
      [stroke({ class: "faint", stroke: models[0].colour }), "true curves"],
      [stroke({ class: "hull" }), "this draw's hull"],
      [promisedMark, "its pick, as it looked"],
      [pickMark, "its pick, on test data"],
      [oracleMark, "its oracle"],
      [(x, y) => dot([x, y], 7, { fill: NEUTRAL }), "earlier picks"],
    ],
    198,
  );

  function drawAgain() {
    const { draws, seed } = store.values;
    store.commit(draws < total ? { draws: draws + 1 } : { draws: 1, seed: seed + 1 });
  }

  function paint({ size, draws: count }) {
    const { draws } = series[size];
    const shown = draws.slice(0, count);
    const latest = shown.at(-1);
    const at = (rates) => roc.at(point(rates));
    const regret = shown.reduce((sum, draw) => sum + regretOf(draw), 0) / count;
    roc.draw(
      heading(roc.frame.left, 15, `Draw ${count}, with ${significant(size)} validation cases`),
      roc.hull(outline(latest.hull)),
      shown.map((draw) => dot(at(draw.pick), 7, { fill: colourOf(draw), opacity: 0.8 })),
      segment(at(latest.promised), at(latest.pick), { class: "guide" }),
      promisedMark(...at(latest.promised), colourOf(latest)),
      pickMark(...at(latest.pick), colourOf(latest)),
      oracleMark(...at(latest.oracle)),
      legend,
    );
    side.draw(
      shown.map((draw, i) =>
        draw.hit ? chart.star(i + 1) : chart.bar(i + 1, regretOf(draw), colourOf(draw)),
      ),
      text(84, 52, `Mean regret so far: ${significant(regret, 2)}`, { class: "strong accent-ink" }),
    );
  }
  const attributes = { type: "button", name: "again", class: "primary", onclick: drawAgain };
  return { panels: [roc, side], buttons: [element("button", attributes, "Draw again")], paint };
}

/** One scale for all sizes, so that the regrets can be seen to shrink. */
function regretChart(regrets, total) {
  const step = Math.max(...regrets) > 0.1 ? 0.05 : 0.02;
  const ticks = Array.from({ length: Math.max(...regrets) / step + 2 }, (_, i) => i * step);
  const area = { left: 72, top: 33, width: 296, height: 386 };
  const frame = linearFrame(area, [0, total + 1], [-ticks.at(-1) / 25, ticks.at(-1)]);
  const axes = labelledAxes(
    frame,
    { title: "Draw", ticks: [1, total / 2, total], print: String },
    { title: "Regret: test cost above the oracle's", ticks, print: significant },
  );
  function bar(draw, regret, fill) {
    const [x, top] = [frame.x(draw), frame.y(regret)];
    return box(x - 5, top - 1.5, 10, frame.y(0) - top + 3, { fill, rx: 2 });
  }
  return { axes, bar, star: (draw) => oracleMark(frame.x(draw), frame.y(0), 6) };
}
