// Closed-form values for display, as rocviz.core.conditions defines them, and the look-up of
// what Python chose. Conditions are { prior, fn, fp }, and a point is { fpr, tpr }.
// `fn` and `fp` are what a mistake costs above the right answer.

const PERFECT = { fpr: 0, tpr: 1 };

export const slope = ({ prior, fn, fp }, metric = "expected") =>
  metric === "expected" ? ((1 - prior) * fp) / (prior * fn) : fp / fn;

/** The prior at which these costs give this slope. */
export const priorAtSlope = (value, { fn, fp }) => fp / (fp + value * fn);

export const cost = ({ prior, fn, fp }, { fpr, tpr }, metric = "expected") =>
  metric === "expected"
    ? prior * (1 - tpr) * fn + (1 - prior) * fpr * fp
    : (1 - tpr) * fn + fpr * fp;

/**
 * With what right answers cost, `conditions.right`. Where each case has its own costs, the point
 * says where it is `priced`.
 */
export function totalCost(conditions, point, metric = "expected") {
  const { tp, tn } = point.priced?.right ?? conditions.right;
  const { prior } = conditions;
  const least = metric === "expected" ? prior * tp + (1 - prior) * tn : tp + tn;
  return least + cost(conditions, point.priced ?? point, metric);
}

export const ppv = ({ prior }, { fpr, tpr }) => (prior * tpr) / (prior * tpr + (1 - prior) * fpr);

const flagRate = ({ prior }, { fpr, tpr }) => prior * tpr + (1 - prior) * fpr;

/** The values of rocviz.core.isometrics.MEASURES. */
export const measures = {
  accuracy: ({ prior }, point) => 1 - cost({ prior, fn: 1, fp: 1 }, point),
  expected: (conditions, point) => cost(conditions, point),
  normalized: (conditions, point) => cost(conditions, point, "normalized"),
  precision: ppv,
  f1: ({ prior }, point) => (2 * prior * point.tpr) / (prior + flagRate({ prior }, point)),
  youden: (_, { fpr, tpr }) => tpr - fpr,
  mcc({ prior }, point) {
    const flagged = flagRate({ prior }, point);
    return (point.tpr - point.fpr) * Math.sqrt((prior * (1 - prior)) / (flagged * (1 - flagged)));
  },
};

/** The entry of `steps.picks` that holds at a slope. A slope on a break takes the later one. */
export function stepAt({ breaks, picks }, value) {
  let [low, high] = [0, breaks.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (value * (1 + 1e-12) >= breaks[middle]) low = middle + 1;
    else high = middle;
  }
  return picks[low];
}

/** Each step with the priors between which it holds, from the highest prior down. */
export function stretches({ breaks, picks }, conditions) {
  const edges = [1, ...breaks.map((slope) => priorAtSlope(slope, conditions)), 0];
  return picks.map((pick, k) => ({ pick, from: edges[k], to: edges[k + 1] }));
}

/** True positives a case, less false ones weighed by the odds of a threshold probability. */
export const netBenefit = ({ prior }, { fpr, tpr }, risk) =>
  prior * tpr - ((1 - prior) * fpr * risk) / (1 - risk);

/** The mean PPV over the positives, from the `shares` of them caught at each FPR / TPR. */
export const averagePrecision = ({ prior }, { values, shares }) =>
  values.reduce((sum, ratio, k) => sum + (shares[k] * prior) / (prior + (1 - prior) * ratio), 0);

/** From the `bounds` on both rates, combined as in rocviz.core.forecast. */
export function costInterval(conditions, { fpr, tpr, bounds }) {
  const { prior, fn, fp } = conditions;
  const errors = (side) => [
    Math.abs((1 - prior) * fp * (bounds.fpr[side] - fpr)),
    Math.abs(prior * fn * (bounds.tpr[1 - side] - tpr)),
  ];
  const [first, second] = errors(0);
  const flawless = bounds.fpr[0] === 0 || bounds.tpr[1] === 1;
  const below = flawless ? first + second : Math.hypot(first, second);
  const [value, least] = [{ fpr, tpr }, PERFECT].map((point) => totalCost(conditions, point));
  return [Math.max(value - below, least), value + Math.hypot(...errors(1))];
}
