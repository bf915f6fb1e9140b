// Where a value over ROC space reaches a level.

const [ROUTES, HALVINGS] = [28, 22];
const INSET = 1e-7; // precision and MCC have no value at the ends of the diagonal

/**
 * The contour's points, or none if the level is out of reach.
 *
 * Each route runs from the perfect rule to the worst, with one bend on the diagonal. Every metric
 * only worsens along it, so it crosses the contour once. The outer routes are the plot's edges.
 */
export function contour(valueAt, level) {
  const [best, worst] = [valueAt({ fpr: 0, tpr: 1 }), valueAt({ fpr: 1, tpr: 0 })];
  if ((best - level) * (worst - level) > 0) return [];
  return Array.from({ length: ROUTES + 1 }, (_, route) => {
    const bend = INSET + ((1 - 2 * INSET) * (1 - Math.cos((Math.PI * route) / ROUTES))) / 2;
    const pointAt = (way) =>
      way < 1
        ? { fpr: bend * way, tpr: 1 - (1 - bend) * way }
        : { fpr: bend + (1 - bend) * (way - 1), tpr: bend * (2 - way) };
    let [low, high] = [0, 2];
    for (let halving = 0; halving < HALVINGS; halving += 1) {
      const middle = (low + high) / 2;
      if ((valueAt(pointAt(middle)) - level) * (best - worst) > 0) low = middle;
      else high = middle;
    }
    return pointAt(low);
  });
}
