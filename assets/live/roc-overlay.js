// The iso-performance line, on any frame of ROC space.
import { clipped } from "./axes.js";
import { clamp, pathThrough, svg } from "./dom.js";

/** The line of this slope through a point. A frame with a `floor` has a log axis, which bends it. */
export function isoLine(frame, { fpr, tpr }, slope, attributes = {}) {
  const [low, high] = [frame.valueY(frame.top + frame.height), frame.valueY(frame.top)];
  const first = frame.valueX(frame.left);
  const inView = [frame.floor ? Math.max(first, 0) : first, frame.valueX(frame.left + frame.width)];
  const ends = [low, high].map((y) => clamp(fpr + (y - tpr) / slope, ...inView));
  const [from, to] = ends.map(frame.x);
  const between = Array.from({ length: frame.floor ? 59 : 0 }, (_, i) =>
    frame.valueX(from + ((to - from) * (i + 1)) / 60),
  );
  const points = [...ends, ...between, ...(frame.floor ? [fpr] : [])]
    .sort((a, b) => a - b)
    .map((x) => [frame.x(x), frame.y(clamp(tpr + slope * (x - fpr), low, high))]);
  return clipped(frame, svg("path", { class: "live-iso", d: pathThrough(points), ...attributes }));
}
