// Lesson 5: each rule as a point in ROC space, and as a line in cost space or a point in PR space.
import { clipped, linearFrame } from "../axes.js";
import { percent, significant } from "../format.js";
import { cost, ppv, slope, stepAt, stretches } from "../formulas.js";
import { isoLine } from "../roc-overlay.js";
import { box, dot, HALF, heading, labelledAxes, line, panel, shortened, text } from "./panel.js";
import {
  EQUAL_COSTS,
  EVERYBODY,
  modelKeys,
  NOBODY,
  rocPanel,
  squareBox,
  stroke,
} from "./roc-panel.js";

const WITHIN_REACH = 24;
const OPTIONS = [
  ["below", "< 50%"],
  ["around", "Around 50%"],
  ["above", "> 50%"],
  ["never", "None"],
];

export function ask({ rules }, values) {
  const { label, lies, wins, low = 0, high = 0, rival } = rules[values.rule - 1];
  const fields = { label, low: percent(low), high: percent(high), rival };
  return { options: OPTIONS, correct: wins, variant: lies, fields };
}

export function build(content, store) {
  const { models, corners, cheapest, rules } = content;
  const roc = rocPanel("The rules as points in ROC space", HALF);
  const twin = panel("The same rules in cost space, or in precision-recall space", HALF);
  const views = { cost: costSpace(content), pr: precisionRecall(content) };
  const [keys, keysWidth] = modelKeys(content);
  const priorKey = [stroke({ class: "live-iso" }), "this prior"];
  const legend = roc.legend([...keys, priorKey], Math.max(keysWidth, 114));
  roc.background(legend, roc.hull(corners), roc.curves(models));

  const inRoc = (rule, x, y) => apart(roc.at(rule), x, y);
  const inTwin = (rule, x, y) => views[store.values.view].distance(rule, x, y, store.values.prior);
  let previewed = null;
  function choosable(picture, distance) {
    function ruleAt(x, y) {
      const distances = rules.map((rule) => distance(rule, x, y));
      const least = Math.min(...distances);
      return least < WITHIN_REACH ? distances.indexOf(least) + 1 : null;
    }
    picture.follow(store, (x, y) => ruleAt(x, y) && { rule: ruleAt(x, y) });
    picture.hover((point) => {
      const before = previewed;
      previewed = point && ruleAt(...point);
      if (previewed !== before) store.paint();
    });
  }
  choosable(roc, inRoc);
  choosable(twin, inTwin);

  let shown;
  function paint({ view, prior, rule: number }, revealed) {
    const [chosen, rule] = [number, previewed ?? number].map((place) => rules[place - 1]);
    const steepness = slope({ prior, ...EQUAL_COSTS });
    const best = corners[stepAt(cheapest, steepness)];
    if (view !== shown) twin.background(views[(shown = view)].background);
    roc.draw(
      heading(roc.frame.left, 18, `${shortened(rule.label, 15)} in ROC space`),
      text(roc.frame.left, 40, `FPR ${percent(rule.fpr)}, TPR ${percent(rule.tpr)}`),
      isoLine(roc.frame, best, steepness),
      rule !== chosen && dot(roc.at(chosen), 8, { class: "ring", stroke: chosen.colour }),
      litPoint(roc.at(rule), rule),
    );
    twin.draw(views[view].moving(rule, prior, best, revealed && rule === chosen));
  }
  return { panels: [roc, twin], paint };
}

const apart = (point, x, y) => Math.hypot(point[0] - x, point[1] - y);

const litPoint = (point, { colour, label }) => [
  dot(point, 21, { class: "halo" }),
  dot(point, 10, { class: "live-pick", fill: colour, "data-lit": label }),
];

function costSpace({ rules, corners, cheapest }) {
  const frame = linearFrame(squareBox(HALF), [0, 1], [0, 0.6]);
  const costAt = (prior, rule) => cost({ prior, ...EQUAL_COSTS }, rule);
  const costLine = (rule, attributes, from = 0, to = 1) =>
    line(
      frame,
      [from, to].map((prior) => [prior, costAt(prior, rule)]),
      attributes,
    );
  const envelope = stretches(cheapest, EQUAL_COSTS).map(({ pick, from, to }) =>
    costLine(corners[pick], { class: "hull" }, from, to),
  );
  const background = [
    labelledAxes(
      frame,
      { title: "Prior (share of positives)" },
      { title: "Expected cost", ticks: [0, 0.2, 0.4, 0.6], print: significant },
    ),
    clipped(
      frame,
      envelope,
      rules.map((rule) =>
        costLine(rule, {
          class: rule.lies === "corner" ? "faint" : "fainter",
          stroke: rule.colour,
        }),
      ),
    ),
  ];

  function moving(rule, prior, best, revealed) {
    const won = revealed && rule.lies === "corner" && [frame.x(rule.low), frame.x(rule.high)];
    return [
      heading(frame.left, 18, `${shortened(rule.label, 15)} in cost space`),
      text(
        frame.left,
        40,
        `From ${significant(rule.fpr)} on the left to ${significant(1 - rule.tpr)} on the right`,
      ),
      won && box(won[0], frame.top, won[1] - won[0], frame.height, { class: "wash", rx: 0 }),
      clipped(
        frame,
        line(
          frame,
          [0, 1].map((y) => [prior, y]),
          { class: "live-iso" },
        ),
        costLine(rule, { class: "lit", stroke: rule.colour, "data-lit": rule.label }),
      ),
      dot([frame.x(prior), frame.y(costAt(prior, best))], 6, { class: "solid" }),
    ];
  }
  const distance = (rule, x, y) => Math.abs(frame.y(costAt(frame.valueX(x), rule)) - y);
  return { background, moving, distance };
}

function precisionRecall({ models, corners }) {
  const frame = linearFrame(squareBox(HALF));
  const at = (rule, prior) => [frame.x(rule.tpr), frame.y(ppv({ prior }, rule))];
  const background = labelledAxes(frame, { title: "Recall (TPR)" }, { title: "Precision (PPV)" });

  /** What is straight in ROC space bends here, so each edge is drawn in short pieces. */
  function bent(points, prior, attributes) {
    const pieces = points.slice(1).flatMap((to, edge) =>
      [1e-6, 0.1, 0.2, 0.35, 0.5, 0.75, 1].map((share) => {
        const along = (rate) => points[edge][rate] + (to[rate] - points[edge][rate]) * share;
        return [along("tpr"), ppv({ prior }, { fpr: along("fpr"), tpr: along("tpr") })];
      }),
    );
    return line(frame, pieces, attributes);
  }

  function moving(rule, prior) {
    const precision = ppv({ prior }, rule);
    const reading = rule.tpr
      ? `Precision ${percent(precision)} at a prior of ${percent(prior)}`
      : "With no flags, it has no precision";
    return [
      heading(frame.left, 18, `${shortened(rule.label, 15)} in precision–recall space`),
      text(frame.left, 40, reading),
      bent(corners, prior, { class: "hull" }),
      models.map(({ rules, colour }) => [
        rules.length > 1 &&
          bent([NOBODY, ...rules, EVERYBODY], prior, { class: "curve", stroke: colour }),
        rules.map((each) => dot(at(each, prior), 5, { fill: colour })),
      ]),
      rule.tpr > 0 && litPoint(at(rule, prior), rule),
    ];
  }
  const distance = (rule, x, y, prior) => (rule.tpr ? apart(at(rule, prior), x, y) : Infinity);
  return { background, moving, distance };
}
