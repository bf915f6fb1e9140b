// Lesson 4: a metric's contours and best corner, and what the selectors' corners cost now.
import { percent, significant } from "../format.js";
import { cost, measures, priorAtSlope, slope, stepAt } from "../formulas.js";
import { symbol } from "../symbols.js";
import { contour } from "./contour.js";
import { box, centred, flushRight, heading, NARROW, panel, text } from "./panel.js";
import {
  cornerNames,
  cornerOptions,
  EQUAL_COSTS,
  labelled,
  numbersOf,
  rocPanel,
  tiedWith,
} from "./roc-panel.js";

const MORE_NEGATIVES = 5;
const LABELLED_POINT = 20; // towards the far end, where the contours of a fan have spread

/** A metric under some conditions: its value anywhere, and its best corners. */
function judged({ corners, ...content }, metric, conditions) {
  const measure = content.measures[metric];
  const costs = measure.isCost ? conditions : EQUAL_COSTS;
  const steepness = slope({ ...costs, prior: measure.seesPrior ? conditions.prior : 0.5 });
  const best = corners[stepAt(measure, steepness)];
  const valueAt = (point) => measures[metric](conditions, point);
  return { conditions, valueAt, value: valueAt(best), tied: tiedWith(best, corners, valueAt) };
}

function whyItStays({ seesPrior }, metric, { number }) {
  if (!seesPrior) return "blind";
  if (metric === "precision") return metric;
  if (number === 1) return "nobody";
  return number === 2 && ["f1", "mcc"].includes(metric) ? "strictest" : "close";
}

export function ask(content, { metric, prior, fn }) {
  const measure = content.measures[metric];
  const rarer = priorAtSlope(MORE_NEGATIVES * slope({ prior, ...EQUAL_COSTS }), EQUAL_COSTS);
  const [now, later] = [prior, rarer].map((at) =>
    judged(content, metric, { prior: at, fn, fp: 1 }),
  );
  const [winner] = later.tied;
  const alone = now.tied.includes(winner) ? "stays" : "moves";
  return {
    options: cornerOptions(content.corners),
    correct: numbersOf(later.tied),
    variant: later.tied.length > 1 ? "tie" : alone,
    get fields() {
      const { title } = measure;
      return {
        corners: labelled(later.tied),
        metric: /^[A-Z][a-z ]+$/.test(title) ? title.toLowerCase() : title,
        prior: percent(prior),
        rarer: percent(rarer),
        now: cornerNames(now.tied),
        why: content.phrases[`Stays: ${whyItStays(measure, metric, winner)}`],
      };
    },
    now,
    later,
  };
}

export function build({ corners, selectors, validationPrior, phrases, ...content }) {
  const roc = rocPanel("A metric's contours over ROC space, and its best corner");
  const side = panel("The metric's best corner, and the cost of three selectors' picks", NARROW);
  roc.background(roc.hull(corners));
  const cornerMarks = corners.map((corner) => roc.corner(corner));

  /** The contours, with a value on each that has room for one. */
  function isometrics(valueAt, levels) {
    const contours = levels.map((level) => contour(valueAt, level));
    const anchors = contours.map((points) => roc.at(points[LABELLED_POINT]));
    const taken = corners.map(roc.at);
    const labels = anchors.map((at, i) => {
      const squeezed = [anchors[i - 1], anchors[i + 1]].some((next) => next && near(next, at, 0.5));
      if (squeezed || taken.some((other) => near(other, at))) return null;
      taken.push(at);
      const words = significant(levels[i]).replace("-", "−");
      return [
        box(at[0] - 17, at[1] - 9, 34, 18, { class: "blank" }),
        centred(at[0], at[1] + 5, words, { class: "accent-ink small" }),
      ];
    });
    return [
      contours.map((points, i) => roc.path(points, { class: "contour", "data-level": levels[i] })),
      labels,
    ];
  }

  function paint({ metric, prior }, revealed, { now, later }) {
    const { title } = content.measures[metric];
    const { conditions, valueAt, value, tied } = now;
    const levels = roundLevels(valueAt({ fpr: 0, tpr: 1 }), valueAt({ fpr: 1, tpr: 0 }));
    roc.draw(
      heading(roc.frame.left, 15, `${title} at a prior of ${percent(prior)}`),
      isometrics(valueAt, levels),
      roc.path(contour(valueAt, value), { class: "ink accent-line", "data-level": value }),
      revealed && roc.path(contour(later.valueAt, later.value), { class: "live-iso" }),
      tied.map(roc.halo),
      cornerMarks,
    );
    const steepness = slope(conditions);
    const picks = selectors.map((each) => ({ ...each, ...corners[stepAt(each, steepness)] }));
    side.draw(
      text(16, 56, title, { class: "large" }),
      text(16, 86, phrases[`Shape: ${metric}`]),
      text(16, 112, `Best: ${significant(value)}, at ${cornerNames(tied)}`, {
        class: "strong accent-ink",
        "data-best": tied[0].number,
      }),
      heading(16, 184, "Expected cost of each pick, now"),
      text(16, 208, `The first two chose at a prior of ${percent(validationPrior)}`, {
        class: "soft",
      }),
      costBars(picks, conditions),
    );
  }
  return { panels: [roc, side], paint };
}

/** About ten round values strictly between two others. */
function roundLevels(...ends) {
  const [low, high] = [Math.min(...ends), Math.max(...ends)];
  const step = [0.1, 0.2, 0.25, 0.5, 1].find((size) => (high - low) / size < 11.5);
  const count = Math.ceil((high - low) / step - 1e-9) - 1;
  return Array.from({ length: count }, (_, i) => Number((low + (i + 1) * step).toFixed(6)));
}

const near = (a, b, labels = 1) =>
  Math.abs(a[0] - b[0]) < 40 * labels && Math.abs(a[1] - b[1]) < 26 * labels;

function costBars(picks, conditions) {
  const costs = picks.map((pick) => cost(conditions, pick));
  const scale = 270 / Math.max(0.45, ...costs);
  return picks.map((pick, i) => {
    const y = 250 + 64 * i;
    return [
      symbol(pick.symbol, 24, y - 5, 7, { fill: pick.colour }),
      text(40, y, pick.title),
      flushRight(364, y, `corner ${pick.number}`, { class: "soft" }),
      box(16, y + 9, costs[i] * scale, 20, { fill: pick.colour }),
      heading(24 + costs[i] * scale, y + 25, significant(costs[i])),
    ];
  });
}
