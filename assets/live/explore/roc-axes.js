// ROC space on a linear or a logarithmic FPR axis. A view is { x: [from, to], y: [from, to] },
// in shares of the whole axes.
import { axes, linearFrame } from "../axes.js";
import { clamp } from "../dom.js";
import { percent } from "../format.js";
import { roundTicks } from "./chart.js";

export const WHOLE = { x: [-0.02, 1.02], y: [-0.02, 1.02] };

/** `floor` is where a log axis puts an FPR of 0, and is 0 for a linear axis. */
export function rocFrame(area, view, floor) {
  const shares = linearFrame(area, view.x, view.y);
  if (!floor) return { ...shares, shares, floor, share: (fpr) => fpr };
  const decades = -Math.log10(floor);
  // As in rocviz.figures.roc, rates below twice the floor are squeezed above it.
  const share = (fpr) => 1 + Math.log10(Math.max(fpr, floor + fpr / 2)) / decades;
  function valueX(pixel) {
    const placed = 10 ** ((shares.valueX(pixel) - 1) * decades);
    return Math.min(placed, 2 * (placed - floor));
  }
  return { ...shares, shares, floor, share, x: (fpr) => shares.x(share(fpr)), valueX };
}

/** The rates at the edges of the view. */
export function ratesInView(frame) {
  const { left, top, width, height } = frame;
  const rate = (value) => clamp(value, 0, 1);
  return {
    fpr: [left, left + width].map(frame.valueX).map(rate),
    tpr: [top + height, top].map(frame.valueY).map(rate),
  };
}

export function rocAxes(frame, titles) {
  const { fpr, tpr } = ratesInView(frame);
  const count = frame.width < 330 ? 4 : 5;
  const ticks = (values, place) => values.map((value) => [place(value), percent(value, 6)]);
  const across = frame.floor ? logTicks(frame, ...fpr) : roundTicks(...fpr, count);
  return axes(frame, ticks(across, frame.x), ticks(roundTicks(...tpr, count), frame.y), titles);
}

function logTicks(frame, low, high) {
  const powers = Array.from({ length: Math.round(-Math.log10(frame.floor)) }, (_, k) => 10 ** -k);
  const wanted = [0, ...powers, ...[5, 2].flatMap((times) => powers.map((p) => times * p))];
  const roomy = frame.x(1) - frame.x(0.1) > 170;
  const kept = [];
  for (const value of wanted.slice(0, roomy ? undefined : powers.length + 1)) {
    const clear = kept.every((other) => Math.abs(frame.x(other) - frame.x(value)) > 46);
    if (value >= low && value <= high && clear) kept.push(value);
  }
  return kept.length > 1 ? kept : roundTicks(low, high, 3);
}

export const inView = ({ left, top, width, height }, [x, y]) =>
  x >= left && x <= left + width && y >= top && y <= top + height;

/** A view of this half-width and half-height, with a point as near its middle as the axes allow. */
export function viewAround([x, y], [across, up]) {
  function around(middle, half) {
    const from = clamp(middle - half, 0, 1 - 2 * half);
    return [from - half / 15, from + 2 * half + half / 15];
  }
  return { x: around(x, across), y: around(y, up) };
}
