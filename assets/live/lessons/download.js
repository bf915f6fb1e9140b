// The picture as it stands, as an SVG file that needs no stylesheet, or as a PNG made from that.
import { element, svg } from "../dom.js";
import { HEIGHT } from "./panel.js";

const PAINT = ["fill", "fill-opacity", "stroke", "stroke-opacity", "opacity"];
const STROKE = ["stroke-width", "stroke-dasharray", "stroke-linecap", "stroke-linejoin"];
const TYPE = ["font-size", "font-weight", "font-style"];
const FONTS = "'Source Sans 3', 'Source Sans Pro', Helvetica, Arial, sans-serif";
const MARGIN = 10;
const PNG_SCALE = 2.5;

const widthOf = (panel) => Number(panel.style.getPropertyValue("--width"));

function styleOf(node, names) {
  const style = getComputedStyle(node);
  return names.map((name) => [name, style.getPropertyValue(name).replaceAll("px", "")]);
}

/** A copy with its looks written out. Text keeps its width, whichever font stands in. */
function frozen(node) {
  const copy = node.cloneNode(node.tagName === "text");
  const names = [...PAINT, ...(node.tagName === "text" ? TYPE : STROKE)];
  for (const [name, value] of styleOf(node, names)) copy.setAttribute(name, value);
  if (node.tagName === "text") {
    copy.setAttribute("textLength", node.getComputedTextLength().toFixed(1));
    copy.setAttribute("lengthAdjust", "spacingAndGlyphs");
  }
  copy.removeAttribute("class");
  copy.append(...[...node.children].map(frozen));
  return copy;
}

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
    const { color: fill, fontSize } = getComputedStyle(node);
    const type = {
      ...Object.fromEntries(styleOf(node, TYPE)),
      "font-size": parseFloat(fontSize) * scale,
    };
    const fitted = { textLength: width, lengthAdjust: "spacingAndGlyphs" };
    return svg("text", { x, y: y + 0.72 * height, fill, ...type, ...fitted }, node.textContent);
  });
  const bars = [...panel.querySelectorAll("mfrac")].map((node) => {
    const parts = [node, ...node.children];
    const [whole, above, below] = parts.map((part) => place(part.getBoundingClientRect()));
    const y = (above.y + above.height + below.y) / 2;
    return svg("rect", { ...whole, y, height: 1, fill: getComputedStyle(node).color });
  });
  return [words, bars];
}

function pictureFile(picture, title) {
  let width = MARGIN;
  const groups = [...picture.querySelectorAll(".lesson-panel")].map((panel) => {
    const transform = `translate(${width},${MARGIN})`;
    width += widthOf(panel) + MARGIN;
    const drawn = [...panel.querySelectorAll(":scope > svg > *")];
    return svg("g", { transform }, drawn.map(frozen), traced(panel));
  });
  const size = { width, height: HEIGHT + 2 * MARGIN };
  const file = svg(
    "svg",
    { ...size, viewBox: `0 0 ${size.width} ${size.height}`, "font-family": FONTS },
    svg("title", {}, title),
    svg("rect", { ...size, fill: getComputedStyle(picture).backgroundColor }),
    groups,
  );
  return new Blob([new XMLSerializer().serializeToString(file)], { type: "image/svg+xml" });
}

async function asPng(file) {
  const image = element("img", { src: URL.createObjectURL(file) });
  await image.decode();
  const size = { width: image.width * PNG_SCALE, height: image.height * PNG_SCALE };
  const canvas = element("canvas", size);
  canvas.getContext("2d").drawImage(image, 0, 0, size.width, size.height);
  URL.revokeObjectURL(image.src);
  return new Promise((resolve) => canvas.toBlob(resolve, "image/png"));
}

export async function download(picture, { title, name }, format) {
  const file = pictureFile(picture, title);
  const href = URL.createObjectURL(format === "png" ? await asPng(file) : file);
  element("a", { href, download: `rocviz-${name}.${format}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
