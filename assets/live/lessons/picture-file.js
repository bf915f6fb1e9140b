// A lesson's panels side by side, as one picture to download.
import { svg } from "../dom.js";
import { fitted, frozen, painted, pictureOf, typeOf } from "../download.js";
import { HEIGHT } from "./panel.js";

const MARGIN = 10;

const widthOf = (panel) => Number(panel.style.getPropertyValue("--width"));
const inkOf = (node) => painted("fill", getComputedStyle(node).color);

/** Typeset formulas as plain SVG text and bars, since few programs can draw MathML. */
function traced(panel) {
  const origin = panel.getBoundingClientRect();
  const scale = widthOf(panel) / origin.width;
  const place = ({ left, top, width, height }) => ({
    x: (left - origin.left) * scale,
    y: (top - origin.top) * scale,
    width: width * scale,
    height: height * scale,
  });
  const words = [...panel.querySelectorAll("p, mi, mn, mo")].map((node) => {
    const range = new Range();
    range.selectNodeContents(node);
    const { x, y, width, height } = place(range.getBoundingClientRect());
    const type = typeOf(node);
    const looks = { ...type, ...inkOf(node), "font-size": type["font-size"] * scale };
    const middle = { x: x + width / 2, y: y + 0.72 * height, "text-anchor": "middle" };
    return fitted(svg("text", { ...looks, ...middle }, node.textContent), width);
  });
  const bars = [...panel.querySelectorAll("mfrac")].map((node) => {
    const parts = [node, ...node.children];
    const [whole, above, below] = parts.map((part) => place(part.getBoundingClientRect()));
    const y = (above.y + above.height + below.y) / 2;
    return svg("rect", { ...whole, y, height: 1, ...inkOf(node) });
  });
  return [words, bars];
}

export function pictureFile(stage, title) {
  let width = MARGIN;
  const groups = [...stage.querySelectorAll(".lesson-panel")].map((panel) => {
    const transform = `translate(${width},${MARGIN})`;
    width += widthOf(panel) + MARGIN;
    const drawn = [...panel.querySelectorAll(":scope > svg > *")];
    return svg("g", { transform }, drawn.map(frozen), traced(panel));
  });
  const background = getComputedStyle(stage).backgroundColor;
  return pictureOf({ width, height: HEIGHT + 2 * MARGIN, title, background }, groups);
}
