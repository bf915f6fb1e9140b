// Lesson 3: a line of equal cost, to slide until it touches the hull.
import { clamp } from "../dom.js";
import { significant } from "../format.js";
import { cost, slope, stepAt } from "../formulas.js";
import { isoLine } from "../roc-overlay.js";
import { derivation } from "./derivation.js";
import { heading } from "./panel.js";
import { cornerOptions, modelKeys, rocPanel } from "./roc-panel.js";

const SNAP = 0.0051; // half a stop of the slider, so that one stop always touches

/** The slider runs along the diagonal from the worst rule to the perfect one. */
const onDiagonal = (share) => ({ fpr: 1 - share, tpr: share });
const shareThrough = (conditions, point) =>
  1 - cost(conditions, point) / cost(conditions, onDiagonal(0));

export function build({ models, corners, cheapest }, store, controls) {
  const roc = rocPanel("The hull, and a line of equal cost");
  const formulas = derivation();
  const { frame } = roc;
  roc.background(roc.curves(models, "faint"), roc.hull(corners));
  const marks = [corners.map((corner) => roc.corner(corner)), roc.legend(modelKeys(models), 108)];
  roc.follow(store, (x, y) => {
    const point = { fpr: clamp(frame.valueX(x), 0, 1), tpr: clamp(frame.valueY(y), 0, 1) };
    return controls.snap("line", shareThrough(store.values, point));
  });

  function paint(values, revealed) {
    const { prior, fn, fp } = values;
    const steepness = slope(values);
    const best = corners[stepAt(cheapest, steepness)];
    const gap = values.line - shareThrough(values, best);
    const touches = Math.abs(gap) <= SNAP;
    const through = touches ? best : onDiagonal(values.line);
    const lineCost = cost(values, through);
    const height = Number((through.tpr - steepness * through.fpr).toFixed(10));
    const apart = gap < 0 ? "some rules cost less" : "no rule is this cheap";
    const verdict = touches ? `it touches corner ${best.number}` : apart;
    roc.draw(
      heading(frame.left, 15, `Cost ${significant(lineCost)}: ${verdict}`),
      revealed && isoLine(frame, best, steepness),
      isoLine(frame, through, steepness, { class: "ink accent-line" }),
      (touches || revealed) && roc.halo(best),
      marks,
    );
    const numbers = { prior, rest: 1 - prior, fn, fp, cost: lineCost, slope: steepness };
    formulas.show({
      ...Object.fromEntries(Object.entries(numbers).map(([name, n]) => [name, significant(n)])),
      sign: height < 0 ? "−" : "+",
      height: significant(Math.abs(height)),
    });
    const fields = {
      ...best,
      slope: significant(steepness),
      cost: significant(cost(values, best)),
      reach: reachInWords(cheapest, best),
    };
    return { options: cornerOptions(corners), correct: best.number, fields };
  }
  return { panels: [roc, formulas], paint };
}

function reachInWords({ breaks, picks }, corner) {
  const step = picks.indexOf(corner.number - 1);
  const [low, high] = [breaks[step - 1], breaks[step]].map((end) => end && significant(end));
  if (low && high) return `from ${low} to ${high}`;
  return low ? `above ${low}` : `below ${high}`;
}
