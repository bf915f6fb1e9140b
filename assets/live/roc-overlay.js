// What moves on a ROC plot: the iso-performance line, and picks that stay readable on one point.
import { clipped } from "./axes.js";
import { clamp, pathThrough, svg } from "./dom.js";
import { symbol } from "./symbols.js";

const ROW = 17;
const LABEL_WIDTH = 122;

/** The line of this slope through a point. `floor` is where a log axis puts an FPR of 0. */
export function isoLine(frame, { fpr, tpr }, slope, { floor = 0, ...attributes } = {}) {
  const [low, high] = [frame.valueY(frame.top + frame.height), frame.valueY(frame.top)];
  const [first, last] = [frame.valueX(frame.left), frame.valueX(frame.left + frame.width)];
  // As in rocviz.figures.roc, rates below twice the floor are squeezed above it.
  const placed = (rate) => (floor ? Math.max(rate, floor + rate / 2) : rate);
  const rateAt = (x) => (floor ? Math.min(x, 2 * (x - floor)) : x);
  const [from, to] = [low, high].map((y) => clamp(placed(fpr + (y - tpr) / slope), first, last));
  const xs = floor
    ? [...Array.from({ length: 61 }, (_, i) => from * (to / from) ** (i / 60)), placed(fpr)]
    : [from, to];
  const points = xs
    .sort((a, b) => a - b)
    .map((x) => [frame.x(x), frame.y(clamp(tpr + slope * (rateAt(x) - fpr), low, high))]);
  return clipped(frame, svg("path", { class: "live-iso", d: pathThrough(points), ...attributes }));
}

/**
 * One marker for each point that was picked, tied to a label that lists who picked it.
 * The labels stack in the lower right corner, which useful models leave empty.
 * Each pick is { title, symbol, colour, fpr, tpr }.
 */
export function pickMarks(frame, picks, { floor = 0 } = {}) {
  const groups = [...Map.groupBy(picks, (pick) => `${pick.fpr} ${pick.tpr}`).values()];
  const lead = groups[0];
  groups.sort((a, b) => a[0].tpr - b[0].tpr || a[0].fpr - b[0].fpr);
  const left = frame.left + frame.width - LABEL_WIDTH - 8;
  let bottom = frame.top + frame.height - 10;
  const [leaders, tags, markers, rows] = [[], [], [], new Map()];
  for (const group of groups) {
    const [x, y] = [frame.x(Math.max(group[0].fpr, floor)), frame.y(group[0].tpr)];
    if (!inView(frame, x, y) && group !== lead) continue;
    const height = group.length * ROW + 4;
    const top = bottom - height;
    bottom = top - 4;
    const { colour } = group[0];
    leaders.push(
      svg("path", {
        class: "live-leader",
        d: pathThrough([
          [x, y],
          [left, top + ROW / 2 + 2],
        ]),
      }),
    );
    tags.push(
      svg("rect", { class: "live-tag", x: left, y: top, width: LABEL_WIDTH, height, rx: 4 }),
    );
    group.forEach((pick, row) => rows.set(pick, top + 2 + (row + 0.5) * ROW));
    const marker = symbol(group[0].symbol, x, y, group === lead ? 7.5 : 6, {
      class: "live-pick",
      fill: colour,
    });
    if (inView(frame, x, y)) markers[group === lead ? "push" : "unshift"](marker);
  }
  // Each name keeps its own element and is only moved, which spares laying its text out again.
  const names = picks.map((pick) =>
    svg(
      "g",
      rows.has(pick) ? { transform: `translate(${left},${rows.get(pick)})` } : { display: "none" },
      symbol(pick.symbol, 12, 0, 5, { fill: pick.colour }),
      svg("text", { x: 24, y: 4 }, pick.title),
    ),
  );
  return [clipped(frame, leaders), ...[tags, names, markers].map((part) => svg("g", {}, part))];
}

export const inView = ({ left, top, width, height }, x, y) =>
  x >= left && x <= left + width && y >= top && y <= top + height;
