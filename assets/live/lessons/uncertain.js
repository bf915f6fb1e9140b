// Lesson 6: the stretch of the hull for a range of priors, and the hybrid's coin.
import { linearFrame } from "../axes.js";
import { nearestStop } from "../controls.js";
import { percent, significant } from "../format.js";
import { slope, stretches } from "../formulas.js";
import { isoLine } from "../roc-overlay.js";
import { symbol } from "../symbols.js";
import { box, centred, dot, heading, NARROW, panel, segment, shortened, text } from "./panel.js";
import { cornerOptions, EQUAL_COSTS, labelled, numbersOf, rocPanel, stroke } from "./roc-panel.js";

const PRIORS = linearFrame({ left: 22, top: 98, width: 336, height: 34 });
const COINS = { left: 24, top: 306, perRow: 20, gap: 17.4 };

const hybridMark = (x, y) => symbol("diamond", x, y, 9, { class: "solid" });

const placeOn = (controls, name, value) =>
  nearestStop(controls.find((control) => control.name === name).stops, value);

export function ask({ corners, ranges, controls }, values) {
  const [low, high] = [Math.min(values.low, values.high), Math.max(values.low, values.high)];
  const range = ranges[placeOn(controls, "high", high)][placeOn(controls, "low", low)];
  const safest = range.safest.map((place) => corners[place]);
  const fields = {
    corners: labelled(safest),
    low: percent(low),
    high: percent(high),
    regret: significant(range.regret),
  };
  const variant = `${range.regret ? "risk" : "sure"}${safest.length > 1 ? ", tie" : ""}`;
  const asked = { options: cornerOptions(corners), correct: numbersOf(safest), variant, fields };
  return { ...asked, low, high, range, safest };
}

export function build({ corners, cheapest, hybrids, tosses, controls }) {
  const roc = rocPanel("The stretch of the hull for a range of priors, and a hybrid on its edge");
  const side = panel("The best corner at each prior, and a hundred tosses of the coin", NARROW);
  roc.background(roc.hull(corners));
  side.background(priorStrip(corners, cheapest));
  const legend = roc.legend(
    [
      [stroke({ class: "live-iso" }), "ends of the range"],
      [stroke({ class: "stretch" }), "stretch that can win"],
      [hybridMark, "hybrid"],
    ],
    194,
  );

  function paint(values, revealed, { low, high, range, safest }) {
    const hybrid = hybrids[placeOn(controls, "budget", values.budget)];
    const [steep, flat] = [low, high].map((prior) => slope({ prior, ...EQUAL_COSTS }));
    const stretch = corners.slice(range.first, range.last + 1);
    roc.draw(
      roc.path([stretch[0], ...stretch], { class: "stretch" }),
      isoLine(roc.frame, stretch[0], steep),
      isoLine(roc.frame, stretch.at(-1), flat),
      revealed && safest.map(roc.halo),
      corners.map((corner) => roc.corner(corner, { dim: !stretch.includes(corner) })),
      hybridMark(...roc.at({ fpr: values.budget, tpr: hybrid.tpr })),
      legend,
    );
    const [left, right] = [PRIORS.x(low), PRIORS.x(high)];
    side.draw(
      text(16, 66, `Your range: slopes from ${significant(flat)} to ${significant(steep)}`),
      segment([left, PRIORS.top - 11], [right, PRIORS.top - 11], { class: "stretch" }),
      heading(16, 226, `The hybrid: FPR ${percent(values.budget)}, TPR ${percent(hybrid.tpr)}`),
      coin(corners, hybrid, tosses),
    );
  }
  return { panels: [roc, side], paint };
}

function priorStrip(corners, cheapest) {
  const { top, height } = PRIORS;
  return [
    heading(16, 42, "The best corner at each prior"),
    stretches(cheapest, EQUAL_COSTS).map(({ pick, from, to }) => {
      const [left, right] = [PRIORS.x(to), PRIORS.x(from)];
      const fill = { fill: corners[pick].colour, "fill-opacity": 0.45, rx: 0 };
      return [
        box(left + 1, top, Math.max(right - left - 2, 0), height, fill),
        centred((left + right) / 2, top + 23, corners[pick].number, { class: "strong" }),
      ];
    }),
    [0, 0.25, 0.5, 0.75, 1].map((prior) => centred(PRIORS.x(prior), top + 60, percent(prior))),
  ];
}

function coin(corners, { strict, lenient, share }, tosses) {
  const mark = (at, isLenient) => {
    const { colour } = corners[isLenient ? lenient : strict];
    return dot(at, 6, isLenient ? { fill: colour } : { class: "ring thin", stroke: colour });
  };
  const key = (y, isLenient, chance) => {
    const { number, label } = corners[isLenient ? lenient : strict];
    const words = `${percent(chance)} of cases go to corner ${number} (${shortened(label, 14)})`;
    return [mark([COINS.left, y - 5], isLenient), text(38, y, words)];
  };
  const count = tosses.filter((toss) => toss < share).length;
  const { left, top, perRow, gap } = COINS;
  return [
    key(252, false, 1 - share),
    share > 0 ? key(276, true, share) : text(38, 276, "On a corner, no coin is needed"),
    tosses.map((toss, i) =>
      mark([left + (i % perRow) * gap, top + Math.floor(i / perRow) * gap], toss < share),
    ),
    text(16, 412, `These ${tosses.length} tosses fell ${tosses.length - count} to ${count}`, {
      class: "soft",
    }),
  ];
}
