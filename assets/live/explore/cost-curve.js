// Expected cost against the prior. Dragging across it moves the prior.
import { axes, clipped } from "../axes.js";
import { shareScale } from "../controls.js";
import { clamp, pathThrough, svg } from "../dom.js";
import { percent, significant } from "../format.js";
import { cost, stretches } from "../formulas.js";
import { onDrag } from "../pointer.js";
import { chart, pickDot, roundTicks, upright } from "./chart.js";

const MARGIN = { left: 58, right: 22, top: 8, bottom: 40 };
const TITLES = ["Prior (share of positives)", "Expected cost"];
const RAREST = 1e-4;
const LINEAR = {
  ticks: [0, 0.2, 0.4, 0.6, 0.8, 1],
  share: (prior) => prior,
  prior: (share) => share,
};
const LOGIT = {
  ticks: [0.0001, 0.01, 0.1, 0.5, 0.9, 0.99, 0.9999],
  share: (prior) => {
    const position = shareScale.position(clamp(prior, RAREST / 10, 1 - RAREST / 10));
    return (position - shareScale.low) / (shareScale.high - shareScale.low);
  },
  prior: (share) =>
    1 / (1 + Math.exp(-shareScale.low - share * (shareScale.high - shareScale.low))),
};

export function costCurve(store, { cheapest, named }) {
  const label = "Cost curve: expected cost against the prior";
  const picture = chart(store, { label, margin: MARGIN, class: "live-cost" });
  let [axis, scale] = [LINEAR, null];
  const x = (prior) => picture.area.left + axis.share(prior) * picture.area.width;
  const y = (value) =>
    picture.area.top + (1 - clamp(scale.share(value), -1e4, 1e4)) * picture.area.height;
  const line = (points, attributes) =>
    svg("path", { d: pathThrough(points.map(([p, c]) => [x(p), y(c)])), ...attributes });
  const trace = ({ fn, fp }, point, from, to) =>
    priorsBetween(axis, from, to).map((prior) => [prior, cost({ prior, fn, fp }, point)]);

  onDrag(picture.node, {
    move(event) {
      const prior = axis.prior((picture.place(event)[0] - MARGIN.left) / picture.area.width);
      store.move({
        prior: shareScale.value(shareScale.position(clamp(prior, RAREST, 1 - RAREST))),
      });
    },
    release: () => store.commit(),
  });

  /** The axes and the curves, which the prior does not move. */
  function curves(costs) {
    const envelope = (steps) =>
      stretches(steps, costs).map((s) => ({ ...s, points: trace(costs, s.pick, s.from, s.to) }));
    const lowest = envelope(cheapest);
    const peak = Math.max(...lowest.flatMap(({ points }) => points.map(([, value]) => value)));
    scale = costScale(peak || Math.min(costs.fn, costs.fp) / 10, axis === LOGIT);
    const ticks = axis.ticks.filter((_, k) => picture.area.width > 330 || axis === LINEAR || k % 2);
    return [
      axes(
        picture.area,
        ticks.map((prior) => [x(prior), percent(prior, 4)]),
        scale.ticks.map((value) => [y(value), significant(value)]),
        TITLES,
      ),
      clipped(
        picture.area,
        named
          .filter((model) => model.envelope)
          .map((model) =>
            line(
              envelope(model.envelope).flatMap((s) => s.points),
              { class: "live-faint", stroke: model.colour },
            ),
          ),
        byColour(lowest).map((run) =>
          line(run.points, { class: "live-envelope", stroke: run.colour }),
        ),
      ),
    ];
  }

  function paint({ conditions, pick, values }) {
    const { area } = picture;
    if (!area) return;
    axis = values.log ? LOGIT : LINEAR;
    picture.background([conditions.fn, conditions.fp, values.log], () => curves(conditions));
    const [across, down] = [x(conditions.prior), y(cost(conditions, pick))];
    const inside = [
      clamp(across, area.left, area.left + area.width),
      clamp(down, area.top, area.top + area.height),
    ];
    picture.draw(
      clipped(
        area,
        line(trace(conditions, pick, 0, 1), { class: "live-iso" }),
        upright(area, across),
      ),
      pickDot(inside, pick.colour),
    );
  }
  return { node: picture.node, paint, destroy: picture.destroy };
}

/** The ends, and on the logit axis, where a rule's cost is no straight line, points between. */
function priorsBetween(axis, from, to) {
  if (axis === LINEAR) return [from, to];
  const [start, end] = [axis.share(from), axis.share(to)];
  const pieces = Math.ceil(Math.abs(end - start) * 60) || 1;
  return Array.from({ length: pieces + 1 }, (_, i) =>
    axis.prior(start + ((end - start) * i) / pieces),
  );
}

function byColour(envelope) {
  const runs = [];
  for (const { pick, points } of envelope) {
    if (runs.at(-1)?.colour === pick.colour) runs.at(-1).points.push(...points);
    else runs.push({ colour: pick.colour, points: [...points] });
  }
  return runs;
}

function costScale(peak, logarithmic) {
  if (logarithmic) {
    const top = Math.log10(peak * 2);
    const ticks = [0, 1, 2, 3].map((k) => 10 ** (Math.floor(top) - k));
    return { ticks, share: (value) => 1 + (Math.log10(value) - top) / 4 };
  }
  const top = peak * 1.45;
  return { ticks: roundTicks(0, top, 4), share: (value) => value / top };
}
