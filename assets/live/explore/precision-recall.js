// Precision against recall at the stated prior, with each model's average precision.
import { axes, clipped, linearFrame } from "../axes.js";
import { element, setText, svg } from "../dom.js";
import { percent, significant } from "../format.js";
import { averagePrecision, ppv } from "../formulas.js";
import { bentPath, chart, pickDot } from "./chart.js";

const MARGIN = { left: 58, right: 22, top: 8, bottom: 40 };
const TITLES = ["Recall (positives caught)", "Precision (PPV)"];
const TICKS = [0, 0.25, 0.5, 0.75, 1];

/** Precision has no value where nothing is flagged, so a curve starts just after that. */
function flagging(points) {
  const [first, ...rest] = points.filter(({ fpr, tpr }) => fpr + tpr > 0);
  return [{ fpr: first.fpr / 1e6, tpr: first.tpr / 1e6 }, first, ...rest];
}

export function precisionRecall(store, { named, corners }) {
  const label = "Precision against recall, at the stated prior";
  const picture = chart(store, { label, margin: MARGIN });
  const scored = named.filter((model) => model.ratios);
  const [hull, ...curves] = [corners, ...scored.map((model) => model.curve)].map(flagging);
  const averages = scored.map(({ name }) => element("b", { "data-model": name }));
  const readings = element(
    "p",
    { class: "explore-readings" },
    scored.length > 0 && "Average precision",
    scored.map(({ name, colour }, k) =>
      element(
        "span",
        { title: name },
        element("i", { style: `background: ${colour}` }),
        averages[k],
      ),
    ),
    element("span", {}, "dotted: guessing"),
  );

  function paint({ conditions, pick }) {
    scored.forEach(({ ratios }, k) => {
      const value = averagePrecision(conditions, ratios);
      setText(averages[k], value < 0.01 ? significant(value, 2) : value.toFixed(3));
    });
    if (!picture.area) return;
    const frame = linearFrame(picture.area, [0, 1], [-0.02, 1.02]);
    const at = (fpr, tpr) => [frame.x(tpr), frame.y(ppv(conditions, { fpr, tpr }))];
    const path = (points, attributes) => svg("path", { d: bentPath(points, at), ...attributes });
    const ticks = (place) => TICKS.map((share) => [place(share), percent(share)]);
    const dotAt = ({ fpr, tpr }) => fpr + tpr > 0 && at(fpr, tpr);
    picture.background([], () => axes(frame, ticks(frame.x), ticks(frame.y), TITLES));
    picture.draw(
      clipped(
        frame,
        svg("path", {
          class: "explore-plain",
          d: `M${frame.left},${frame.y(conditions.prior)}h${frame.width}`,
        }),
        path(hull, { class: "explore-hull" }),
        curves.map((points, k) =>
          path(points, { class: "explore-line", stroke: scored[k].colour }),
        ),
      ),
      named.map(({ point, colour }) => {
        const place = point && dotAt(point);
        return place && svg("circle", { cx: place[0], cy: place[1], r: 4.5, fill: colour });
      }),
      dotAt(pick) && pickDot(dotAt(pick), pick.colour),
    );
  }
  return { node: element("div", {}, picture.node, readings), paint, destroy: picture.destroy };
}
