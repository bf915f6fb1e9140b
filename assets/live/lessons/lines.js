// Lesson 3: a line of equal cost, to slide until it touches the hull.
import { clamp } from "../dom.js";
import { significant } from "../format.js";
import { cost, slope, stepAt } from "../formulas.js";
import { isoLine } from "../roc-overlay.js";
import { derivation } from "./derivation.js";
import { heading } from "./panel.js";
import {
  cornerNames,
  cornerOptions,
  labelled,
  modelKeys,
  numbersOf,
  rocPanel,
  tiedWith,
} from "./roc-panel.js";

const SNAP = 0.0051; // half a stop of the slider, so that one stop always touches

/** The slider runs along the diagonal from the worst rule to the perfect one. */
const onDiagonal = (share) => ({ fpr: 1 - share, tpr: share });
const shareThrough = (conditions, point) =>
  1 - cost(conditions, point) / cost(conditions, onDiagonal(0));

export function ask({ corners, cheapest }, conditions) {
  const best = corners[stepAt(cheapest, slope(conditions))];
  const tied = tiedWith(best, corners, (corner) => cost(conditions, corner));
  return {
    options: cornerOptions(corners),
    correct: numbersOf(tied),
    variant: tied.length > 1 ? "tie" : "corner",
    get fields() {
      return {
        corners: labelled(tied),
        slope: significant(slope(conditions)),
        cost: significant(cost(conditions, best)),
        slopes: slopesInWords(cheapest, best),
      };
    },
    best,
    tied,
  };
}

export function build(content, store, controls) {
  const { models, corners } = content;
  const roc = rocPanel("The hull, and a line of equal cost");
  const formulas = derivation();
  const { frame } = roc;
  roc.background(roc.curves(models, "faint"), roc.hull(corners));
  const marks = [corners.map((corner) => roc.corner(corner)), roc.legend(...modelKeys(content))];
  roc.follow(store, (x, y) => {
    const point = { fpr: clamp(frame.valueX(x), 0, 1), tpr: clamp(frame.valueY(y), 0, 1) };
    return controls.snap("line", shareThrough(store.values, point));
  });

  function paint(values, revealed, { best, tied }) {
    const { prior, fn, fp } = values;
    const steepness = slope(values);
    const gap = values.line - shareThrough(values, best);
    const touches = Math.abs(gap) <= SNAP;
    const through = touches ? best : onDiagonal(values.line);
    const lineCost = cost(values, through);
    const height = Number((through.tpr - steepness * through.fpr).toFixed(10));
    const apart = gap < 0 ? "some rules cost less" : "no rule is this cheap";
    const verdict = touches ? `it touches ${cornerNames(tied)}` : apart;
    roc.draw(
      heading(frame.left, 15, `Cost ${significant(lineCost)}: ${verdict}`),
      revealed && isoLine(frame, best, steepness),
      isoLine(frame, through, steepness, { class: "ink accent-line" }),
      (touches || revealed) && tied.map(roc.halo),
      marks,
    );
    const numbers = { prior, rest: 1 - prior, fn, fp, cost: lineCost, slope: steepness };
    formulas.show({
      ...Object.fromEntries(Object.entries(numbers).map(([name, n]) => [name, significant(n)])),
      sign: height < 0 ? "−" : "+",
      height: significant(Math.abs(height)),
    });
  }
  return { panels: [roc, formulas], paint };
}

function slopesInWords({ breaks, picks }, corner) {
  const step = picks.indexOf(corner.number - 1);
  const [low, high] = [breaks[step - 1], breaks[step]].map((end) => end && significant(end));
  if (low) return high ? `slopes from ${low} to ${high}` : `slopes above ${low}`;
  return high ? `slopes below ${high}` : "every slope";
}
