// Explore's pictures and table as one file, under the conditions and above the legend.
import { svg } from "../dom.js";
import { fitted, frozen, painted, pictureOf } from "../download.js";

const [MARGIN, LINE, NUMBER] = [12, 20, 68];

/** `plots` are the charts' nodes, and `captions` lines of text. */
export function pictureFile(root, plots, captions) {
  const ink = getComputedStyle(root).color;
  const type = { "font-size": 13, "font-style": "normal", "font-weight": 400 };
  const words = (x, y, text, room) =>
    fitted(svg("text", { x, y, ...type, ...painted("fill", ink) }, text), room);
  const top = MARGIN + LINE * captions.length;
  const sizes = plots.map((plot) => plot.querySelector("svg").viewBox.baseVal);
  let width = MARGIN;
  const drawn = plots.map((plot, k) => {
    const transform = `translate(${width},${top})`;
    width += sizes[k].width + MARGIN;
    return svg("g", { transform }, [...plot.querySelectorAll(":scope > svg > *")].map(frozen));
  });

  const left = 2 * MARGIN + sizes[0].width;
  const rows = [...root.querySelectorAll(".live-table tr")];
  const under = top + sizes[1].height + LINE;
  const table = rows.map((row, k) => {
    const cells = [...row.children].filter((cell) => !cell.matches(".explore-distance"));
    const wide = (sizes[1].width - NUMBER * (cells.length - 2)) / 2;
    return cells.map((cell, column) => {
      const x = left + wide * Math.min(column, 2) + NUMBER * Math.max(column - 2, 0);
      const text = (k ? cell : cell.firstChild).textContent.replaceAll("\u2060", "");
      return words(x, under + LINE * k, text, (column < 2 ? wide : NUMBER) - 8);
    });
  });

  let [x, y] = [MARGIN, Math.max(top + sizes[0].height + LINE, under + LINE * rows.length)];
  const keys = [...root.querySelectorAll(".live-key:not([hidden])")].map((key) => {
    const [sample, { textContent: text }] = key.children;
    const { borderTopColor, borderTopStyle, borderTopWidth, opacity } = getComputedStyle(sample);
    const room = Math.min(6.6 * text.length, width - 2 * MARGIN - 24);
    if (x > MARGIN && x + 24 + room > width - MARGIN) [x, y] = [MARGIN, y + LINE];
    const line = svg("path", {
      d: `M${x},${y - 4}h18`,
      ...painted("stroke", borderTopColor, opacity),
      "stroke-width": parseFloat(borderTopWidth),
      "stroke-dasharray": { dashed: "5 3", dotted: "2 3" }[borderTopStyle],
    });
    const label = words(x + 24, y, text, room);
    x += room + 36;
    return [line, label];
  });
  const background = getComputedStyle(root).getPropertyValue("--st-background-color");
  return pictureOf(
    { width, height: y + MARGIN, title: captions[0], background },
    captions.map((text, row) => words(MARGIN, MARGIN + 10 + LINE * row, text, width - 2 * MARGIN)),
    drawn,
    table,
    keys,
  );
}
