// ROC space, and the things that several lessons draw in it.
import { linearFrame } from "../axes.js";
import { svg } from "../dom.js";
import {
  box,
  centred,
  dot,
  HEIGHT,
  labelledAxes,
  line,
  panel,
  segment,
  shortened,
  text,
  WIDE,
} from "./panel.js";
import { listed } from "./question.js";

const pair = ({ fpr, tpr }) => [fpr, tpr];
export const EQUAL_COSTS = { fn: 1, fp: 1 };
export const NOBODY = { fpr: 0, tpr: 0 };
export const EVERYBODY = { fpr: 1, tpr: 1 };

/** The largest square plotting area in a panel. */
export function squareBox(width) {
  const side = width - 94;
  return { left: 72, top: (HEIGHT - side) / 2 - 14, width: side, height: side };
}

export function rocPanel(label, width = WIDE) {
  const { background, ...rest } = panel(label, width);
  const frame = linearFrame(squareBox(width));
  const at = ({ fpr, tpr }) => [frame.x(fpr), frame.y(tpr)];
  const path = (points, attributes) => line(frame, points.map(pair), attributes);
  const space = [
    labelledAxes(
      frame,
      { title: "False positive rate (FPR)" },
      { title: "True positive rate (TPR)" },
    ),
    path([NOBODY, EVERYBODY], { class: "live-grid" }),
  ];
  background(space);

  /** A numbered corner of the hull. */
  function corner(rule, { dim = false } = {}) {
    const [x, y] = at(rule);
    return svg(
      "g",
      { opacity: dim ? 0.45 : null },
      dot([x, y], 12, { class: "ring", stroke: rule.colour }),
      centred(x, y + 5.5, rule.number, { class: "strong" }),
    );
  }

  /** Rows of [mark(x, y), words], in the lower right corner, which useful models leave empty. */
  function legend(rows, legendWidth) {
    const left = frame.left + frame.width - legendWidth - 6;
    const top = frame.top + frame.height - 24 * rows.length - 14;
    return [
      box(left, top, legendWidth, 24 * rows.length + 8, { class: "paper" }),
      rows.map(([mark, words], row) => {
        const y = top + 16 + 24 * row;
        return [mark(left + 18, y), text(left + 36, y + 5.5, words)];
      }),
    ];
  }

  return {
    ...rest,
    frame,
    at,
    path,
    corner,
    legend,
    background: (...shapes) => background(space, shapes),
    hull: (corners) => path(corners, { class: "hull" }),
    halo: (point) => dot(at(point), 21, { class: "halo" }),
    curves: (models, look = "curve") =>
      models.map(({ rules, colour }) => [
        rules.length > 1 && path([NOBODY, ...rules, EVERYBODY], { class: look, stroke: colour }),
        (look === "curve" || rules.length === 1) &&
          rules.map((rule) => dot(at(rule), 5, { fill: colour })),
      ]),
  };
}

export const stroke = (attributes) => (x, y) => segment([x - 11, y], [x + 11, y], attributes);

/** A legend's rows for the models, and its width. */
export function modelKeys({ models, typed }) {
  const names = models.map(({ name }) => (typed ? shortened(name, 14) : `Model ${name}`));
  const key = (colour) =>
    typed ? (x, y) => dot([x, y], 6, { fill: colour }) : stroke({ class: "curve", stroke: colour });
  const width = 45 + 9 * Math.max(...names.map((name) => name.length));
  return [models.map(({ colour }, i) => [key(colour), names[i]]), width];
}

/** A question's options, where the answer is a corner. */
export const cornerOptions = (corners) => corners.map(({ number }) => [number, number]);

/** The corner that Python chose, and any other whose value is the same. */
export function tiedWith(chosen, corners, valueAt) {
  const value = valueAt(chosen);
  return corners.filter((each) => Math.abs(valueAt(each) - value) <= 1e-11 * Math.abs(value));
}

export const numbersOf = (corners) => corners.map(({ number }) => number);

/** "corner 3", or "corners 3 and 4". */
export const cornerNames = (corners) =>
  `corner${corners.length > 1 ? "s" : ""} ${listed(numbersOf(corners))}`;

/** "3 (A ≥ 0.6) and 4 (B ≥ 0.4)". */
export const labelled = (corners) =>
  listed(corners.map(({ number, label }) => `${number} (${label})`));
