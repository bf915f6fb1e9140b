// The scene that Python sent, with its references followed and its columns turned into points.

export const NOBODY = { fpr: 0, tpr: 0 };
export const EVERYBODY = { fpr: 1, tpr: 1 };
export const GREY = "#7d8590";

const pointOf = (pair) => pair && { fpr: pair[0], tpr: pair[1] };
const closed = (points) => [NOBODY, ...points, EVERYBODY];
const curveOf = (rates) => rates && closed(rates.fpr.map((fpr, k) => ({ fpr, tpr: rates.tpr[k] })));
const ratesAt = (counts, k) =>
  counts && { fpr: counts.fp[k] / counts.negatives, tpr: counts.tp[k] / counts.positives };

export function unpack(content) {
  const { rules } = content;
  const followed = (steps) => ({ ...steps, picks: steps.picks.map((place) => rules[place]) });
  const selectors = content.selectors.map(followed);
  const [lead] = selectors;
  const models = content.models.map(unpackModel);
  const measures = Object.entries(content.measures).map(([name, measure]) => [
    name,
    measure.picks ? followed(measure) : { ...measure, breaks: lead.breaks, picks: lead.picks },
  ]);
  return {
    ...content,
    selectors,
    lead,
    cheapest: content.cheapest ? followed(content.cheapest) : lead,
    models,
    named: models.filter((model) => model.named),
    corners: content.corners.map((place) => rules[place]),
    measures: Object.fromEntries(measures),
    decided: rules[content.decided],
  };
}

/** A model's `stops` are rules like any other: one for each threshold that Python counted. */
function unpackModel(model) {
  const { name, sign, colour = GREY } = model;
  const stops = model.thresholds?.map((threshold, k) => ({
    label: `${name} ${sign} ${threshold}`,
    model: name,
    threshold,
    colour,
    ...ratesAt(model.counts, k),
    test: ratesAt(model.testCounts, k),
  }));
  const point = model.point && { label: name, colour, ...pointOf(model.point) };
  return {
    ...model,
    stops,
    point,
    testPoint: pointOf(model.testPoint),
    curve: stops ? closed(stops) : curveOf(model.curve),
    testCurve: curveOf(model.testCurve),
  };
}
