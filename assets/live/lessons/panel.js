// One part of a lesson's picture: a layer that is drawn once, under one that every move redraws.
// Panels have their own units and scale as a whole, so one layout serves phone and projector.
import { axes } from "../axes.js";
import { element, pathThrough, svg } from "../dom.js";
import { percent } from "../format.js";
import { onDrag } from "../pointer.js";

export const HEIGHT = 480;
export const [WIDE, HALF, NARROW] = [480, 430, 380];
const TICK_ROOM = { type: 16, gap: 8 }; // clear of a numbered corner on the origin

export function panelBox(width, attributes, ...children) {
  const style = `--width: ${width}; aspect-ratio: ${width} / ${HEIGHT}`;
  return element("div", { class: "lesson-panel", style, ...attributes }, children);
}

export function panel(label, width) {
  const viewBox = `0 0 ${width} ${HEIGHT}`;
  const [still, moving] = ["lesson-still", "lesson-moving"].map((name) =>
    svg("svg", { class: name, viewBox }),
  );
  const node = panelBox(width, { role: "img", "aria-label": label }, still, moving);
  const fill =
    (layer) =>
    (...shapes) =>
      layer.replaceChildren(...shapes.flat(Infinity).filter(Boolean));

  function placeOf({ clientX, clientY }) {
    const box = node.getBoundingClientRect();
    return [clientX - box.left, clientY - box.top].map((pixels) => (pixels * width) / box.width);
  }

  /** Let a drag or a click work a control. `valuesAt(x, y)` may return null for "no change". */
  function follow(store, valuesAt) {
    let moved = false;
    node.classList.add("lesson-draggable");
    onDrag(node, {
      move(event) {
        const values = valuesAt(...placeOf(event));
        if (!values) return;
        moved = true;
        store.move(values);
      },
      release() {
        if (moved) store.commit();
        moved = false;
      },
    });
  }

  /** Tell `onPoint` the [x, y] that a mouse rests on, and null once it has left. */
  function hover(onPoint) {
    node.classList.add("lesson-pointable");
    node.onpointermove = (event) => event.pointerType === "mouse" && onPoint(placeOf(event));
    node.onpointerleave = () => onPoint(null);
  }
  return { node, background: fill(still), draw: fill(moving), follow, hover };
}

export const text = (x, y, words, attributes = {}) => svg("text", { x, y, ...attributes }, words);
export const centred = (x, y, words, attributes = {}) =>
  text(x, y, words, { "text-anchor": "middle", ...attributes });
export const flushRight = (x, y, words, attributes = {}) =>
  text(x, y, words, { "text-anchor": "end", ...attributes });
export const heading = (x, y, words) => text(x, y, words, { class: "strong" });

/** A typed name, cut to the room that a picture has for it. */
export const shortened = (name, most) =>
  [...name].length > most ? `${[...name].slice(0, most - 1).join("")}…` : name;

export const segment = (from, to, attributes) =>
  svg("path", { d: pathThrough([from, to]), ...attributes });

/** A path through [x, y] pairs in a frame's own values. */
export const line = (frame, points, attributes) =>
  svg("path", { d: pathThrough(points.map(([x, y]) => [frame.x(x), frame.y(y)])), ...attributes });

export const dot = ([cx, cy], r, attributes) => svg("circle", { cx, cy, r, ...attributes });

export const box = (x, y, width, height, attributes) =>
  svg("rect", { x, y, width, height, rx: 4, ...attributes });

/** An axis is { title, ticks, print }. Ticks print as percentages unless it says otherwise. */
export function labelledAxes(frame, xAxis, yAxis) {
  const ticks = ({ ticks = [0, 0.25, 0.5, 0.75, 1], print = percent }, place) =>
    ticks.map((value) => [place(value), print(value)]);
  const titles = [xAxis.title, yAxis.title];
  return axes(frame, ticks(xAxis, frame.x), ticks(yAxis, frame.y), titles, TICK_ROOM);
}
