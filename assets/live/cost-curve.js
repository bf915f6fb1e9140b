// Expected cost against the prior. The costs reshape its axes too, so it is all plain SVG.
import { axes, clipped } from "./axes.js";
import { shareScale } from "./controls.js";
import { clamp, element, pathThrough, redraw, svg } from "./dom.js";
import { percent, significant } from "./format.js";
import { cost, priorAtSlope } from "./formulas.js";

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

/**
 * `hull` and each of `others` are steps whose picks are { fpr, tpr, colour }.
 * Dragging across the chart moves the prior.
 */
export function costCurve(store, hull, others) {
  const [curves, marks] = [0, 1].map(() => svg("svg", { class: "live-overlay" }));
  const label = "Cost curve: expected cost against the prior";
  const node = element(
    "div",
    { class: "live-plot live-cost", role: "img", "aria-label": label },
    curves,
    marks,
  );
  let frame = null;
  let axis = LINEAR;

  const resized = new ResizeObserver(([{ contentRect }]) => {
    const width = contentRect.width - MARGIN.left - MARGIN.right;
    const height = contentRect.height - MARGIN.top - MARGIN.bottom;
    frame = width > 0 ? { ...MARGIN, width, height } : null;
    store.paint();
  });
  resized.observe(node);

  const priorUnder = ({ clientX }) => {
    const prior = axis.prior(
      (clientX - node.getBoundingClientRect().left - frame.left) / frame.width,
    );
    return { prior: shareScale.value(shareScale.position(clamp(prior, RAREST, 1 - RAREST))) };
  };
  node.onpointerdown = (event) =>
    event.pointerType === "mouse" && node.setPointerCapture(event.pointerId);
  node.onpointermove = (event) =>
    node.hasPointerCapture(event.pointerId) && store.move(priorUnder(event));
  node.onpointerup = (event) => store.commit(priorUnder(event));

  /** The axes and the curves, which the prior does not move. Returns their scales. */
  function drawCurves(costs) {
    const costAt = (prior, point) => cost({ ...costs, prior }, point);
    const trace = (point, from, to) =>
      priorsBetween(axis, from, to).map((prior) => [prior, costAt(prior, point)]);
    const envelope = (steps) =>
      stretches(steps, costs).map((s) => ({ ...s, points: trace(s.pick, s.from, s.to) }));
    const lowest = envelope(hull);
    const peak = Math.max(...lowest.flatMap(({ points }) => points.map(([, y]) => y)));
    const scale = costScale(peak || Math.min(costs.fn, costs.fp) / 10, axis === LOGIT);
    const x = (prior) => frame.left + axis.share(prior) * frame.width;
    const y = (value) => frame.top + (1 - clamp(scale.share(value), -1e4, 1e4)) * frame.height;
    const line = (points, attributes) =>
      svg("path", { d: pathThrough(points.map(([p, c]) => [x(p), y(c)])), ...attributes });
    redraw(
      curves,
      axes(
        frame,
        axis.ticks.map((p) => [x(p), percent(p, 4)]),
        scale.ticks.map((c) => [y(c), significant(c)]),
        TITLES,
      ),
      clipped(
        frame,
        others.map((steps) =>
          line(
            envelope(steps).flatMap((s) => s.points),
            { class: "live-faint", stroke: steps.colour },
          ),
        ),
        byColour(lowest).map((run) =>
          line(run.points, { class: "live-envelope", stroke: run.colour }),
        ),
      ),
    );
    return { x, y, ruleLine: (point) => line(trace(point, 0, 1), { class: "live-iso" }) };
  }

  let drawn = {};
  function paint(conditions, pick, { logarithmic }) {
    if (!frame) return;
    axis = logarithmic ? LOGIT : LINEAR;
    const { fn, fp } = conditions;
    const view = [fn, fp, logarithmic, frame.width, frame.height].join();
    if (view !== drawn.view) drawn = { view, ...drawCurves({ fn, fp }) };

    const [x, y] = [drawn.x(conditions.prior), drawn.y(cost(conditions, pick))];
    const floor = frame.top + frame.height;
    redraw(
      marks,
      clipped(
        frame,
        drawn.ruleLine(pick),
        svg("path", { class: "live-leader", d: `M${x},${frame.top}V${floor}` }),
      ),
      svg("circle", {
        class: "live-pick",
        cx: clamp(x, frame.left, frame.left + frame.width),
        cy: clamp(y, frame.top, floor),
        r: 6,
        fill: pick.colour,
      }),
    );
  }
  return { node, paint, destroy: () => resized.disconnect() };
}

/** Each step with the priors between which it holds, from the highest prior down. */
export function stretches({ breaks, picks }, conditions) {
  const edges = [1, ...breaks.map((slope) => priorAtSlope(slope, conditions)), 0];
  return picks.map((pick, k) => ({ pick, from: edges[k], to: edges[k + 1] }));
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
  const power = 10 ** Math.floor(Math.log10(top / 2.5));
  const step = power * [5, 2, 1].find((factor) => power * factor <= top / 2.4);
  const ticks = Array.from({ length: Math.floor(top / step) + 1 }, (_, k) => k * step);
  return { ticks, share: (value) => value / top };
}
