// A picture in two SVG layers: one that seldom changes, under one that every move redraws.
import { element, pathThrough, redraw, svg } from "../dom.js";

const USUAL_TYPE = 14; // a presentation's type is larger, and the picture grows with it

/** `area` is the plotting area, and null until the picture has a size. */
export function chart(store, { label, margin, ...attributes }) {
  const [still, moving] = [0, 1].map(() => svg("svg", { class: "live-overlay" }));
  const node = element("div", { role: "img", "aria-label": label, ...attributes }, still, moving);
  node.classList.add("live-plot");
  let [scale, drawnFor] = [1, null];

  const resized = new ResizeObserver(([{ contentRect }]) => {
    scale = parseFloat(getComputedStyle(node).fontSize) / USUAL_TYPE;
    const [width, height] = [contentRect.width / scale, contentRect.height / scale];
    const { left, right, top, bottom } = margin;
    const area = { left, top, width: width - left - right, height: height - top - bottom };
    picture.area = area.width > 0 && area.height > 0 ? area : null;
    if (!picture.area) return;
    for (const layer of [still, moving]) layer.setAttribute("viewBox", `0 0 ${width} ${height}`);
    drawnFor = null;
    store.paint();
  });
  resized.observe(node);

  const picture = {
    node,
    area: null,
    destroy: () => resized.disconnect(),
    /** Draws `shapes()` beneath, unless they were last drawn for the same `inputs`. */
    background(inputs, shapes) {
      if (drawnFor !== (drawnFor = inputs.join())) redraw(still, shapes());
    },
    draw: (...shapes) => redraw(moving, shapes),
    /** Where a pointer event is, in the picture's units. */
    place({ clientX, clientY }) {
      const { left, top } = node.getBoundingClientRect();
      return [(clientX - left) / scale, (clientY - top) / scale];
    },
  };
  return picture;
}

/** About `count` round values between two others. */
export function roundTicks(low, high, count) {
  const rough = (high - low) / count;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((factor) => power * factor >= rough / 1.45);
  const first = Math.ceil(low / step - 1e-9);
  const length = Math.floor(high / step + 1e-9) - first + 1;
  return Array.from({ length }, (_, k) => Number(((first + k) * step).toPrecision(14)));
}

/**
 * The path of edges that are straight in ROC space, on axes that may bend them.
 * `at(fpr, tpr)` gives pixels. Points that fall on one pixel are drawn once.
 */
export function bentPath(points, at) {
  let [from, last] = [points[0], at(points[0].fpr, points[0].tpr)];
  const pixels = [last];
  function reach(start, end, pixel, depth) {
    const length = Math.abs(pixel[0] - last[0]) + Math.abs(pixel[1] - last[1]);
    if (length < 1) return;
    if (length > 8 && depth < 24) {
      const half = { fpr: (start.fpr + end.fpr) / 2, tpr: (start.tpr + end.tpr) / 2 };
      const middle = at(half.fpr, half.tpr);
      const bend = Math.hypot(...[0, 1].map((k) => middle[k] - (pixel[k] + last[k]) / 2));
      if (bend > 1.5) {
        reach(start, half, middle, depth + 1);
        return reach(half, end, pixel, depth + 1);
      }
    }
    pixels.push((last = pixel));
  }
  for (const point of points) {
    reach(from, point, at(point.fpr, point.tpr), 0);
    from = point;
  }
  return pathThrough(pixels);
}

export const upright = ({ top, height }, x, attributes = { class: "live-leader" }) =>
  svg("path", { d: `M${x},${top}v${height}`, ...attributes });

export const pickDot = ([cx, cy], fill) =>
  svg("circle", { class: "live-pick", cx, cy, r: 6, fill });

/** Lines of [colour, words] in a corner of the plotting area, which starts at `x` and `y`. */
export const keyList = (x, y, rows) =>
  rows.map(([colour, words], row) => [
    svg("rect", { x, y: y + 15 * row - 8, width: 9, height: 9, rx: 2, fill: colour }),
    svg("text", { x: x + 13, y: y + 15 * row }, words),
  ]);
