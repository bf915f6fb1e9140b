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
  text,
  WIDE,
} from "./panel.js";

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
        path([NOBODY, ...rules, EVERYBODY], { class: look, stroke: colour }),
        look === "curve" && rules.map((rule) => dot(at(rule), 5, { fill: colour })),
      ]),
  };
}

export const stroke = (attributes) => (x, y) => segment([x - 11, y], [x + 11, y], attributes);

export const modelKeys = (models) =>
  models.map(({ name, colour }) => [stroke({ class: "curve", stroke: colour }), `Model ${name}`]);

/** A question's options, where the answer is a corner. */
export const cornerOptions = (corners) => corners.map(({ number }) => [number, number]);
