// A plotting area in SVG. A frame is { left, top, width, height }, in pixels.
import { svg } from "./dom.js";

/** A frame with linear scales, which offers what a Plotly figure's `frame()` does. */
export function linearFrame(box, [xLow, xHigh] = [0, 1], [yLow, yHigh] = [0, 1]) {
  const { left, top, width, height } = box;
  return {
    ...box,
    x: (value) => left + ((value - xLow) / (xHigh - xLow)) * width,
    y: (value) => top + ((yHigh - value) / (yHigh - yLow)) * height,
    valueX: (pixel) => xLow + ((pixel - left) / width) * (xHigh - xLow),
    valueY: (pixel) => yHigh - ((pixel - top) / height) * (yHigh - yLow),
  };
}

/** Shapes cut off at the edge of the plotting area. */
export function clipped({ left, top, width, height }, ...shapes) {
  const viewBox = `${left} ${top} ${width} ${height}`;
  return svg("svg", { x: left, y: top, width, height, viewBox }, shapes);
}

/**
 * Grid, ticks and titles. A tick is [pixel, text].
 * `type` is the size of type to leave room for, and `gap` keeps the ticks further from the grid.
 */
export function axes(frame, xTicks, yTicks, [xTitle, yTitle], { type = 12.5, gap = 0 } = {}) {
  const { left, top, width, height } = frame;
  const floor = top + height;
  const grid = [
    ...xTicks.map(([x]) => `M${x},${top}V${floor}`),
    ...yTicks.map(([y]) => `M${left},${y}h${width}`),
  ];
  const middle = { "text-anchor": "middle" };
  const title = { class: "live-title", ...middle };
  const upright = `translate(${type},${top + height / 2}) rotate(-90)`;
  return svg(
    "g",
    {},
    svg("path", { class: "live-grid", d: grid.join("") }),
    xTicks.map(([x, text]) => svg("text", { x, y: floor + gap + 1.3 * type, ...middle }, text)),
    yTicks.map(([y, text]) =>
      svg("text", { x: left - gap - 0.4 * type, y: y + type / 3, "text-anchor": "end" }, text),
    ),
    svg("text", { x: left + width / 2, y: floor + gap + 2.7 * type, ...title }, xTitle),
    svg("text", { transform: upright, ...title }, yTitle),
  );
}
