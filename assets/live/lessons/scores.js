// Lesson 1: a threshold among twenty cases, its confusion matrix, and its point.
import { linearFrame } from "../axes.js";
import { percent } from "../format.js";
import { stepAt } from "../formulas.js";
import { symbol } from "../symbols.js";
import { box, centred, dot, flushRight, HALF, heading, panel, segment, text } from "./panel.js";
import { rocPanel } from "./roc-panel.js";

const STRIP = linearFrame({ left: 14, top: 46, width: 392, height: 124 });
const MATRIX = { left: 96, top: 272, width: 104, height: 78 };
const OPTIONS = [
  ["up", "Up"],
  ["right", "Right"],
  ["nowhere", "Nowhere"],
];

export function ask({ positives, negatives, frames }, { threshold }) {
  const now = stepAt(frames, threshold);
  const place = frames.picks.indexOf(now);
  const next = frames.picks[place - 1] ?? now;
  const counts = { ...now, nextTp: next.tp, nextFp: next.fp, positives, negatives };
  const fields = { ...counts, threshold, score: frames.breaks[place - 1] };
  return { options: OPTIONS, correct: [now.move], variant: now.move, fields, now, place, next };
}

export function build({ labels, positives, negatives, frames }, store, controls) {
  const scores = frames.breaks;
  const cases = panel("Twenty cases by score, the threshold, and the confusion matrix", HALF);
  const roc = rocPanel("The threshold's point in ROC space, and the curve so far", HALF);
  const floor = STRIP.top + STRIP.height;
  cases.background(
    text(STRIP.left + 6, STRIP.top + 22, "positives", { class: "positive-ink strong" }),
    flushRight(STRIP.x(1) - 6, floor - 10, "negatives", { class: "negative-ink strong" }),
    segment([STRIP.x(0), floor], [STRIP.x(1), floor], { class: "rule" }),
    [0, 0.25, 0.5, 0.75, 1].map((score) => centred(STRIP.x(score), floor + 20, score)),
    centred(STRIP.x(0.5), floor + 42, "Score"),
    ["flagged", "cleared"].map((words, column) =>
      centred(MATRIX.left + (column + 0.5) * MATRIX.width, MATRIX.top - 8, words),
    ),
  );
  cases.follow(store, (x, y) =>
    y < MATRIX.top - 30 ? controls.snap("threshold", STRIP.valueX(x)) : null,
  );

  function paint({ threshold }, revealed, { now, place, next }) {
    const x = STRIP.x(threshold);
    cases.draw(
      box(x, STRIP.top, STRIP.x(1) - x, STRIP.height, { class: "wash", rx: 0 }),
      segment([x, STRIP.top - 6], [x, floor], { class: "ink" }),
      centred(Math.min(Math.max(x, 70), HALF - 70), STRIP.top - 14, `flag from ${threshold}`, {
        class: "strong",
      }),
      scores.map((score, i) => caseMark(STRIP.x(score), labels[i], i >= place)),
      matrixRow(0, "positive", [now.tp, positives], ["TP", "FN", "TPR"]),
      matrixRow(1, "negative", [now.fp, negatives], ["FP", "TN", "FPR"]),
    );
    const traced = frames.picks.slice(place);
    roc.draw(
      roc.path([{ ...now, fpr: 0 }, now], { class: "guide positive" }),
      roc.path([{ ...now, tpr: 0 }, now], { class: "guide negative" }),
      roc.path(traced, { class: "ink" }),
      traced.map((point) => dot(roc.at(point), 4, { class: "solid" })),
      revealed && [roc.path([now, next], { class: "live-iso" }), roc.halo(next)],
      dot(roc.at(now), 10, { class: "accent" }),
    );
  }
  return { panels: [cases, roc], paint };
}

function caseMark(x, positive, flagged) {
  const look = `${positive ? "positive" : "negative"} ${flagged ? "filled" : "hollow"}`;
  return positive
    ? dot([x, STRIP.top + 46], 8, { class: look })
    : symbol("square", x, STRIP.top + 78, 8, { class: look });
}

function matrixRow(row, kind, [flagged, total], names) {
  const { left, width, height } = MATRIX;
  const top = MATRIX.top + row * height;
  const ink = `${kind}-ink strong`;
  const right = left + 2 * width + 12;
  return [
    flushRight(left - 8, top + height / 2 + 5, `${kind}s`, { class: ink }),
    [flagged, total - flagged].map((count, column) => {
      const x = left + column * width;
      const shade = { class: `${kind} filled`, "fill-opacity": (0.5 * count) / total };
      return [
        box(x + 3, top + 3, width - 6, height - 6, shade),
        centred(x + width / 2, top + 40, count, { class: "large", "data-cell": names[column] }),
        centred(x + width / 2, top + 64, names[column]),
      ];
    }),
    heading(right, top + 33, `${names[2]} = ${flagged}/${total}`),
    text(right, top + 57, percent(flagged / total), { class: ink }),
  ];
}
