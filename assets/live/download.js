// Pictures as SVG files that look the same in any program, or as PNGs made from those.
import { element, svg } from "./dom.js";

const PAINT = ["opacity", "stroke-width", "stroke-dasharray", "stroke-linecap", "stroke-linejoin"];
const TYPE = ["font-style", "font-weight", "font-size", "text-anchor", "paint-order"];
const FONTS = "Arial, 'Liberation Sans', Helvetica, sans-serif"; // letters of the same widths
const PNG_SCALE = 2.5;

const pen = element("canvas", { width: 1, height: 1 }).getContext("2d", {
  willReadFrequently: true,
});

/** Any CSS colour as red, green, blue and opacity. Few programs read the newer notations. */
function plainColour(colour) {
  pen.clearRect(0, 0, 1, 1);
  pen.fillStyle = colour;
  pen.fillRect(0, 0, 1, 1);
  const [red, green, blue, alpha] = pen.getImageData(0, 0, 1, 1).data;
  return [`rgb(${red},${green},${blue})`, alpha / 255];
}

/** The attributes that paint a "fill" or a "stroke" in a colour. */
export function painted(name, colour, opacity = 1) {
  if (colour === "none" || colour.startsWith("url")) return { [name]: colour };
  const [plain, alpha] = plainColour(colour);
  return { [name]: plain, [`${name}-opacity`]: Number((alpha * opacity).toFixed(3)) };
}

/**
 * Shrink a text to the width that it had on the page, where the font was another. librsvg ignores
 * `textLength`, and misplaces centred text that a transform squeezes.
 */
export function fitted(text, width) {
  const [style, weight, size] = TYPE.map((name) => text.getAttribute(name));
  pen.font = `${style} ${weight} 100px ${FONTS}`;
  const natural = (pen.measureText(text.textContent).width * size) / 100;
  const scale = natural > width ? width / natural : 1;
  for (const part of [text, ...text.children]) {
    part.setAttribute("font-size", (part.getAttribute("font-size") * scale).toFixed(2));
  }
  return text;
}

const written = (style, names) =>
  Object.fromEntries(
    names.map((name) => [name, style.getPropertyValue(name).replaceAll("px", "")]),
  );

export const typeOf = (node) => written(getComputedStyle(node), TYPE);

/** A copy of a shape that is on the page, with its looks written out. */
export function frozen(node) {
  const copy = node.cloneNode(false);
  if (node.nodeType !== Node.ELEMENT_NODE) return copy;
  const style = getComputedStyle(node);
  const looks = {
    ...painted("fill", style.fill, style.fillOpacity),
    ...painted("stroke", style.stroke, style.strokeOpacity),
    ...written(style, node instanceof SVGTextContentElement ? [...PAINT, ...TYPE] : PAINT),
    ...(style.display === "none" && { display: "none" }),
  };
  for (const [name, value] of Object.entries(looks)) copy.setAttribute(name, value);
  for (const name of ["class", "style"]) copy.removeAttribute(name);
  copy.append(...[...node.childNodes].map(frozen));
  return node.tagName === "text" ? fitted(copy, node.getComputedTextLength()) : copy;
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

/** A picture of frozen shapes, on a background of any CSS colour. */
export function pictureOf({ width, height, title, background }, ...shapes) {
  return svg(
    "svg",
    { width, height, viewBox: `0 0 ${width} ${height}`, "font-family": FONTS },
    svg("title", {}, title),
    svg("rect", { width, height, ...painted("fill", background) }),
    shapes,
  );
}

/** The SVG and PNG buttons. `picture()` gives a `pictureOf`, and `name` has no ending. */
export function downloadButtons(name, picture) {
  async function download(format) {
    const text = new XMLSerializer().serializeToString(picture());
    const file = new Blob([text], { type: "image/svg+xml" });
    const href = URL.createObjectURL(format === "png" ? await asPng(file) : file);
    element("a", { href, download: `${name}.${format}` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }
  return ["svg", "png"].map((format) => {
    const attributes = { type: "button", name: format, title: "Download the picture" };
    return element(
      "button",
      { ...attributes, onclick: () => download(format) },
      format.toUpperCase(),
    );
  });
}
