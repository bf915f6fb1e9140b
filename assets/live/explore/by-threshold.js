// One model's scores by class, and the cost of each threshold, with one that the user drags.
import { axes, clipped, linearFrame } from "../axes.js";
import { nearestStop } from "../controls.js";
import { clamp, element, pathThrough, setText, svg } from "../dom.js";
import { parseNumber, significant } from "../format.js";
import { cost } from "../formulas.js";
import { onDrag } from "../pointer.js";
import { chart, keyList, pickDot, roundTicks, upright } from "./chart.js";
import { GREY } from "./content.js";

const MARGIN = { left: 58, right: 22, top: 4, bottom: 22 };
const GAP = 10;
const COUNTS = ["caught", "missed", "false alarms", "rightly cleared"];

/**
 * The user's rule, from `values.yours`. Until there is one, the pick stands in for it.
 * A threshold that the scene has no counts for goes to the nearest, unless Python has `counted` it.
 */
export function yourRule(models, yours, pick, counted) {
  const offered = models.filter((model) => model.stops);
  const wanted = offered.some(({ name }) => name === yours?.model) ? yours : pick;
  const model = offered.find(({ name }) => name === wanted.model);
  if (!model) return offered[0]?.stops[offered[0].stops.length >> 1];
  const known = [counted, pick].find(
    (rule) => rule?.model === wanted.model && rule.threshold === wanted.threshold,
  );
  return known ?? model.stops[nearestStop(model.thresholds, wanted.threshold)];
}

export function byThreshold(store, { models }, links) {
  const offered = models.filter((model) => model.stops);
  const label = "Each class's scores, and the expected cost against the threshold";
  const picture = chart(store, { label, margin: MARGIN, class: "live-cost" });
  let [model, rule, across] = [null, null, null];
  const yours = (threshold, name = model.name) => ({ yours: { model: name, threshold } });
  // The slider runs from low scores to high, whichever end is the strict one.
  const mirrored = (place) => (model.sign === "≥" ? model.stops.length - 1 - place : place);

  const menu = element(
    "select",
    {
      name: "yours-model",
      "aria-label": "Model",
      onchange() {
        const { name, stops } = offered[menu.selectedIndex];
        const alike = nearestStop(
          stops.map(({ tpr, fpr }) => tpr + fpr),
          rule.tpr + rule.fpr,
        );
        store.commit(yours(stops[alike].threshold, name));
      },
    },
    offered.map(({ name }) => element("option", {}, name)),
  );
  const range = element("input", {
    type: "range",
    name: "yours",
    "aria-label": "Your threshold",
    oninput: () => store.move(yours(model.thresholds[mirrored(range.valueAsNumber)])),
    onchange: () => store.commit(),
    onpointerup: () => store.commit(),
  });
  const box = element("input", {
    type: "text",
    name: "yours-exact",
    autocomplete: "off",
    "aria-label": "Your threshold, exact value",
    oninput: () => box.setCustomValidity(""),
    onchange() {
      const threshold = parseNumber(box.value);
      if (Number.isFinite(threshold)) return store.commit(yours(threshold));
      box.setCustomValidity("Type a number.");
      box.reportValidity();
    },
    onblur: () => store.paint(),
  });
  const sign = element("span");
  const counts = COUNTS.map((name) => element("b", { "data-count": name }));
  const forget = element(
    "button",
    { type: "button", class: "explore-onward", onclick: () => store.commit({ yours: null }) },
    "Forget it",
  );
  const take = (as, words) =>
    links.toDecide(words, () => ({ ...yours(rule.threshold), action: { decide: as } }));
  const node = element(
    "div",
    {},
    element(
      "div",
      { class: "explore-yours" },
      menu,
      range,
      element("span", { class: "live-box" }, sign, box),
    ),
    picture.node,
    element(
      "p",
      { class: "explore-readings" },
      Number.isInteger(offered[0].counts.positives) ? "Validation rows:" : "Rows, by weight:",
      COUNTS.map((name, k) => element("span", {}, `${name} `, counts[k])),
    ),
    store.hosted &&
      element(
        "p",
        { class: "explore-readings" },
        "Take yours to Decide",
        take("rule", "as the rule"),
        take("current", "as today's rule"),
        forget,
      ),
  );

  onDrag(picture.node, {
    move(event) {
      const score = across.valueX(picture.place(event)[0]);
      store.move(yours(model.thresholds[nearestStop(model.thresholds, score)]));
    },
    release: () => store.commit(),
  });

  /** Each class's share in each bin, as a staircase. The end bins hold what lies beyond them. */
  function histograms(area) {
    const { edges, stops, thresholds } = model;
    const shares = ["fpr", "tpr"].map((rate) => {
      const flagged = edges.map((edge) => stops[thresholds.indexOf(edge)][rate]);
      [flagged[0], flagged[edges.length - 1]] = model.sign === "≥" ? [1, 0] : [0, 1];
      return flagged.slice(1).map((share, k) => Math.abs(share - flagged[k]));
    });
    const { y } = linearFrame(area, [0, 1], [0, Math.max(...shares.flat())]);
    const colours = [GREY, model.colour ?? "#0a7cc1"];
    const stairs = shares.map((heights, side) => {
      const steps = heights.map((height, k) => `V${y(height)}H${across.x(edges[k + 1])}`);
      const d = `M${area.left},${y(0)}${steps.join("")}V${y(0)}`;
      return svg("path", {
        class: "explore-scores",
        d,
        fill: colours[side],
        stroke: colours[side],
      });
    });
    const keys = ["negatives", "positives"].map((name, side) => [colours[side], name]);
    const title = `translate(12.5,${area.top + area.height / 2}) rotate(-90)`;
    return [
      stairs,
      keyList(area.left + area.width / 2 - 30, area.top + 10, keys),
      svg("text", { class: "live-title", transform: title, "text-anchor": "middle" }, "Scores"),
    ];
  }

  function paint({ conditions, yours: shown, values }) {
    forget.hidden = !values.yours;
    const moved = rule?.label !== shown.label;
    rule = shown;
    model = offered.find(({ name }) => name === rule.model);
    menu.selectedIndex = offered.indexOf(model);
    range.max = model.stops.length - 1;
    range.value = mirrored(nearestStop(model.thresholds, rule.threshold));
    range.setAttribute("aria-valuetext", rule.label);
    setText(sign, `${model.sign} `);
    if (moved || document.activeElement !== box) box.value = rule.threshold;
    const { negatives, positives } = model.counts;
    const [caught, alarms] = [rule.tpr * positives, rule.fpr * negatives];
    [caught, positives - caught, alarms, negatives - alarms].forEach((count, k) =>
      setText(counts[k], significant(count < 1e-7 * (positives + negatives) ? 0 : count)),
    );

    const { area } = picture;
    if (!area) return;
    const span = [model.edges[0], model.edges.at(-1)];
    const height = (area.height - GAP) / 2;
    const inside = model.stops.filter(({ threshold: t }) => t >= span[0] && t <= span[1]);
    const costs = inside.map((stop) => cost(conditions, stop));
    // Far from the best threshold the cost can be so high as to flatten the part that matters.
    const trivial = Math.min(
      conditions.prior * conditions.fn,
      (1 - conditions.prior) * conditions.fp,
    );
    const top =
      Math.max(Math.min(Math.max(...costs), 2 * trivial), Math.min(...costs), trivial) * 1.08;
    across = linearFrame({ ...area, top: area.top + height + GAP, height }, span, [0, top]);
    const y = (value) => across.y(Math.min(value, 50 * top));
    const x = clamp(across.x(rule.threshold), area.left, area.left + area.width);
    const [from, to] = model.sign === "≥" ? [x, area.left + area.width] : [area.left, x];
    picture.background([model.name], () => histograms({ ...area, height }));
    picture.draw(
      svg("rect", { class: "explore-flagged", x: from, y: area.top, width: to - from, height }),
      axes(
        across,
        roundTicks(...span, area.width / 90).map((score) => [
          across.x(score),
          significant(score, 12),
        ]),
        roundTicks(0, top, 2).map((value) => [y(value), significant(value)]),
        ["", "Cost"],
      ),
      clipped(
        across,
        svg("path", {
          class: "explore-line",
          stroke: rule.colour,
          d: pathThrough(inside.map((stop, k) => [across.x(stop.threshold), y(costs[k])])),
        }),
      ),
      upright(area, x, { class: "explore-handle" }),
      pickDot([x, y(Math.min(cost(conditions, rule), top))], rule.colour),
    );
  }
  return { node, paint, destroy: picture.destroy };
}
