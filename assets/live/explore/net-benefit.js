// The decision curve: net benefit against the threshold probability, which the costs decide.
// Dragging across it moves the cost of a miss.
import { axes, clipped, linearFrame } from "../axes.js";
import { clamp, element, pathThrough, setText, svg } from "../dom.js";
import { percent, significant } from "../format.js";
import { netBenefit, slope, stepAt } from "../formulas.js";
import { onDrag } from "../pointer.js";
import { chart, pickDot, roundTicks, upright } from "./chart.js";
import { EVERYBODY } from "./content.js";

const MARGIN = { left: 58, right: 22, top: 8, bottom: 40 };
const TITLES = ["Threshold probability", "Net benefit"];
const DECADES = 4;
const LINEAR = { ticks: [0, 0.2, 0.4, 0.6, 0.8, 1], share: (risk) => risk, risk: (share) => share };
const LOG = {
  ticks: [0.0001, 0.001, 0.01, 0.1, 1],
  share: (risk) => 1 + Math.log10(risk) / DECADES,
  risk: (share) => 10 ** (DECADES * (share - 1)),
};
const SHARES = Array.from({ length: 121 }, (_, k) => clamp(k / 120, 1e-6, 0.999));

export function netBenefitCurve(store, { lead, named }) {
  const label = "Decision curve: net benefit against the threshold probability";
  const picture = chart(store, { label, margin: MARGIN, class: "live-cost" });
  const reading = element("b", { "data-reading": "benefit" });
  const unscaled = named.some((model) => model.envelope && !model.probabilities);
  const readings = element(
    "p",
    { class: "explore-readings" },
    reading,
    element("span", {}, "dotted: flag everybody"),
    element("span", {}, "each model is cut where its score equals the threshold probability"),
    unscaled && element("span", {}, "thin: not probabilities, so at their best thresholds"),
  );
  let axis = LINEAR;

  onDrag(picture.node, {
    move(event) {
      const share = (picture.place(event)[0] - MARGIN.left) / picture.area.width;
      const risk = clamp(axis.risk(share), 1e-4, 0.99);
      const fn = clamp((store.values.fp * (1 - risk)) / risk, 1e-12, 1e12);
      store.move({ fn: Number(fn.toPrecision(2)) });
    },
    release: () => store.commit(),
  });

  function paint({ conditions, pick, values }) {
    const { prior, fn, fp } = conditions;
    const risk = fp / (fp + fn);
    const benefit = netBenefit(conditions, pick, risk);
    setText(reading, `Net benefit ${significant(benefit)} at ${percent(risk)}`);
    if (!picture.area) return;
    axis = values.log ? LOG : LINEAR;
    const frame = linearFrame(picture.area, [0, 1], [-0.2 * prior, 1.08 * prior]);
    const x = (value) => frame.x(axis.share(value));
    const at = (value, rule) => [
      x(value),
      frame.y(Math.max(netBenefit(conditions, rule, value), -20 * prior)),
    ];
    const path = (points, attributes) => svg("path", { d: pathThrough(points), ...attributes });
    const along = (ruleAt) => SHARES.map(axis.risk).map((value) => at(value, ruleAt(value)));
    const best = (steps) => along((r) => stepAt(steps, slope({ prior, fn: 1 - r, fp: r })));

    function modelLine({ point, probabilities, stops, envelope, colour: stroke }) {
      if (!point && !probabilities) return path(best(envelope), { class: "live-faint", stroke });
      const points = point
        ? along(() => point)
        : stops
            .filter(({ threshold }) => threshold > 0 && threshold <= 0.99)
            .map((stop) => at(stop.threshold, stop));
      return path(points, { class: "explore-line", stroke });
    }
    picture.background([prior, values.log], () => [
      axes(
        frame,
        axis.ticks.map((value) => [x(value), percent(value)]),
        roundTicks(0, prior, 4).map((value) => [frame.y(value), significant(value)]),
        TITLES,
      ),
      clipped(
        frame,
        path(
          along(() => EVERYBODY),
          { class: "explore-plain" },
        ),
        path(best(lead), { class: "explore-hull" }),
        named.map(modelLine),
      ),
    ]);
    const across = clamp(x(risk), frame.left, frame.left + frame.width);
    picture.draw(upright(frame, across), pickDot([across, frame.y(benefit)], pick.colour));
  }
  return { node: element("div", {}, picture.node, readings), paint, destroy: picture.destroy };
}
