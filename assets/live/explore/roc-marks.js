// What moves on the ROC plot: the picks with their names, and a metric's isometrics.
import { clipped } from "../axes.js";
import { clamp, pathThrough, svg } from "../dom.js";
import { significant } from "../format.js";
import { measures, slope, stepAt } from "../formulas.js";
import { contour } from "../lessons/contour.js";
import { symbol } from "../symbols.js";
import { roundTicks } from "./chart.js";
import { inView, ratesInView } from "./roc-axes.js";

const [LETTER, LINE] = [5.9, 16];

const overlap = (a, b) =>
  Math.max(0, Math.min(a.x + a.width, b.x + b.width) - Math.max(a.x, b.x)) *
  Math.max(0, Math.min(a.y + a.height, b.y + b.height) - Math.max(a.y, b.y));

function nameOf(pickers) {
  const [first, ...rest] = pickers;
  const named = [first, ...rest.filter((picker) => picker.alwaysNamed || rest.length === 1)];
  const more = pickers.length - named.length;
  return named.map(({ title }) => title).join(", ") + (more ? ` +${more}` : "");
}

/** Beside the marker, where it covers least. Below and to the right is under the hull. */
function placeLabel(frame, [x, y], width, taken) {
  const [right, left, middle] = [x + 8, x - 8 - width, x - width / 2];
  const spots = [
    [right, y - LINE / 2],
    [right, y + 3],
    [left, y - LINE - 3],
    [right, y - LINE - 3],
    [middle, y + 9],
    [middle, y - LINE - 9],
    [left, y - LINE / 2],
    [left, y + 3],
    ...[1, 2, 3].flatMap((row) => [1, -1].map((way) => [right, y - LINE / 2 + way * row * 22])),
  ].map(([spotX, spotY]) => ({
    x: clamp(spotX, frame.left, frame.left + frame.width - width),
    y: clamp(spotY, frame.top, frame.top + frame.height - LINE),
    width,
    height: LINE,
  }));
  const covered = spots.map((spot) => taken.reduce((sum, box) => sum + overlap(spot, box), 0));
  return spots[covered.indexOf(Math.min(...covered))];
}

/** A marker for each point that was picked, with who picked it. The first is drawn on top. */
export function pickMarks(frame, picks) {
  const points = [...Map.groupBy(picks, ({ rule }) => `${rule.fpr} ${rule.tpr}`).values()]
    .map((pickers) => ({
      pickers,
      at: [frame.x(pickers[0].rule.fpr), frame.y(pickers[0].rule.tpr)],
    }))
    .filter(({ at }) => inView(frame, at));
  const taken = points.map(({ at: [x, y] }) => ({ x: x - 7, y: y - 7, width: 14, height: 14 }));
  const labels = points.map(({ pickers, at }) => {
    const name = nameOf(pickers);
    const box = placeLabel(frame, at, name.length * LETTER + 8, taken);
    taken.push(box);
    return svg(
      "g",
      { transform: `translate(${box.x.toFixed(1)},${box.y.toFixed(1)})` },
      svg("rect", { class: "live-tag", width: box.width, height: LINE, rx: 4 }),
      svg("text", { x: 2, y: 12, "font-weight": pickers[0] === picks[0] ? 600 : null }, name),
    );
  });
  const markers = points.map(({ pickers: [first], at }) =>
    symbol(first.symbol, ...at, first === picks[0] ? 7.5 : 6, {
      class: "live-pick",
      fill: first.rule.colour,
    }),
  );
  return [svg("g", {}, labels), svg("g", {}, markers.reverse())];
}

/** A measure's best corner under these conditions, and its value there. */
export function bestBy(name, measure, conditions) {
  const costs = measure.isCost ? conditions : { fn: 1, fp: 1 };
  const prior = measure.seesPrior ? conditions.prior : 0.5;
  const rule = stepAt(measure, slope({ ...costs, prior }));
  return { rule, value: measures[name](conditions, rule) };
}

/** Lines of equal value, at round values and through the best corner. */
export function isometrics(frame, name, conditions, best) {
  const { fpr, tpr } = ratesInView(frame);
  const [[left, right], [bottom, top]] = [fpr.map(frame.x), tpr.map(frame.y)];
  // Traced over the part in view, so that a zoom or a log axis leaves them smooth.
  const pixel = (share) => [left + share.fpr * (right - left), bottom + share.tpr * (top - bottom)];
  function valueAt(share) {
    const [x, y] = pixel(share);
    const [across, up] = [frame.valueX(x), frame.valueY(y)];
    return measures[name](conditions, {
      fpr: clamp(across, 1e-15, 1 - 1e-12),
      tpr: clamp(up, 1e-12, 1 - 1e-12),
    });
  }
  const ends = [valueAt({ fpr: 0, tpr: 1 }), valueAt({ fpr: 1, tpr: 0 })].sort((a, b) => a - b);
  const slack = (ends[1] - ends[0]) / 100;
  const traced = (level) => contour(valueAt, level).map(pixel);
  const [paths, labels, anchors] = [[], [], []];
  for (const level of roundTicks(ends[0] + slack, ends[1] - slack, 8)) {
    const points = traced(level);
    if (!points.length) continue;
    paths.push(pathThrough(points));
    const [x, y] = points[21];
    if (anchors.some(([a, b]) => Math.abs(a - x) < 34 && Math.abs(b - y) < 16)) continue;
    anchors.push([x, y]);
    labels.push(svg("text", { class: "explore-level", x: x + 3, y: y + 11 }, significant(level)));
  }
  return clipped(
    frame,
    svg("path", { class: "explore-contour", d: paths.join("") }),
    svg("path", { class: "explore-contour explore-best", d: pathThrough(traced(best.value)) }),
    labels,
  );
}
