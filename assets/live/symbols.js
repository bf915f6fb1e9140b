// The marker shapes of rocviz.figures.style, under their Plotly names.
import { pathThrough, svg } from "./dom.js";

const ring = (radii, turn = 0) =>
  radii.map((radius, i) => {
    const angle = 2 * Math.PI * (i / radii.length + turn);
    return [radius * Math.sin(angle), -radius * Math.cos(angle)];
  });
const regular = (sides, radius, turn) => ring(Array(sides).fill(radius), turn);
const plus = (turn) =>
  [0, 1, 2, 3].flatMap((arm) => [
    ...[-0.055, 0.055].map((side) => ring([1.15], turn + arm / 4 + side)[0]),
    ring([0.55], turn + arm / 4 + 0.125)[0],
  ]);

const SHAPES = {
  circle: regular(20, 1),
  square: regular(4, 1.25, 1 / 8),
  diamond: regular(4, 1.25),
  "triangle-up": regular(3, 1.25),
  "triangle-down": regular(3, 1.25, 1 / 2),
  cross: plus(0),
  x: plus(1 / 8),
  pentagon: regular(5, 1.1),
  hexagon: regular(6, 1.1),
  star: ring([1.4, 0.6, 1.4, 0.6, 1.4, 0.6, 1.4, 0.6, 1.4, 0.6]),
};

export function symbol(name, x, y, radius, attributes = {}) {
  const points = SHAPES[name].map(([dx, dy]) => [x + dx * radius, y + dy * radius]);
  return svg("path", { d: `${pathThrough(points)}Z`, ...attributes });
}

/** A symbol to stand in a line of text. */
export const inlineSymbol = (name) =>
  svg(
    "svg",
    { class: "live-symbol", viewBox: "-8 -8 16 16", "aria-hidden": true },
    symbol(name, 0, 0, 5.5),
  );
