// A Plotly figure, drawn once, under an SVG overlay that is cheap to redraw on every move.
import { element, redraw, svg } from "./dom.js";

const loaded = new Promise((onload, onerror) => {
  const src = new URL("plotly.js", import.meta.url);
  document.head.append(element("script", { src, onload, onerror }));
}).then(() => window.Plotly);

const CONFIG = {
  displayModeBar: false,
  showSendToCloud: false,
  showTips: false,
  doubleClick: "reset",
};

/**
 * `figure` is Plotly's JSON. `onAxes` is called whenever the axes or the size have changed.
 * `frame()` is null until the figure is there.
 */
export function plot(figure, onAxes, { label, margin = { l: 58, r: 12, t: 8, b: 46 } } = {}) {
  const canvas = element("div", { class: "live-canvas" });
  const overlay = svg("svg", { class: "live-overlay" });
  const node = element(
    "div",
    { class: "live-plot", role: "img", "aria-label": label },
    canvas,
    overlay,
  );
  const layout = { ...figure.layout, margin, showlegend: false };
  for (const axis of ["xaxis", "yaxis"]) {
    layout[axis] = { ...layout[axis], automargin: false, scaleanchor: undefined };
  }
  if (matchMedia("(pointer: coarse)").matches) layout.dragmode = false; // a swipe scrolls the page

  let drawn = false;
  const resized = new ResizeObserver(async ([{ contentRect }]) => {
    const Plotly = await loaded;
    if (!node.isConnected) return destroy();
    if (!contentRect.width) return;
    const size = { width: contentRect.width, height: contentRect.height };
    if (canvas.layout) return Plotly.relayout(canvas, size);
    await Plotly.newPlot(canvas, figure.data, { ...layout, ...size }, CONFIG);
    drawn = true;
    canvas.on("plotly_afterplot", onAxes);
    onAxes();
  });
  resized.observe(node);

  function destroy() {
    resized.disconnect();
    if (drawn) window.Plotly.purge(canvas);
    drawn = false;
  }

  /** The plotting area in pixels, the ranges in view, and functions between data and pixels. */
  function frame() {
    if (!drawn) return null;
    const { xaxis, yaxis } = canvas._fullLayout;
    return {
      left: xaxis._offset,
      top: yaxis._offset,
      width: xaxis._length,
      height: yaxis._length,
      x: (value) => xaxis._offset + xaxis.c2p(value),
      y: (value) => yaxis._offset + yaxis.c2p(value),
      valueX: (pixel) => xaxis.p2c(pixel - xaxis._offset),
      valueY: (pixel) => yaxis.p2c(pixel - yaxis._offset),
    };
  }

  return {
    node,
    canvas,
    frame,
    destroy,
    draw: (...shapes) => redraw(overlay, shapes),
    relayout: (changes) => drawn && window.Plotly.relayout(canvas, changes),
  };
}
