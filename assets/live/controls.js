// Controls bound to a store. Each returns { node, show(values) }.
import { clamp, element, setText } from "./dom.js";
import { oneIn, parseNumber, percent, significant } from "./format.js";

const logit = (share) => Math.log(share / (1 - share));
const rounded = (value, digits) => Number(value.toPrecision(digits));
const unpadded = (value) => String(rounded(value, 15));

/** A share on a logit track, from 0.01% to 99.99%, typed as a percentage. */
export const shareScale = {
  low: logit(0.0001),
  high: logit(0.9999),
  unit: "%",
  position: logit,
  value(position) {
    const rarer = rounded(1 / (1 + Math.exp(Math.abs(position))), 2);
    return position < 0 ? rarer : rounded(1 - rarer, 12);
  },
  print: (share) => unpadded(100 * share),
  read(text) {
    const [some, all] = text.split(/in|\//i);
    if (all) return parseNumber(some) / parseNumber(all);
    return parseNumber(text.replace("%", "")) / 100;
  },
  allows: (share) => share >= 1e-12 && share <= 1 - 1e-12,
  rule: "Type a percentage above 0 and below 100, or a share such as 1 in 500.",
  speak: (share) => `${percent(share, 4)}, ${oneIn(share)}`,
};

/** A positive amount on a log track. */
export const logScale = (low, high) => ({
  low: Math.log(low),
  high: Math.log(high),
  position: Math.log,
  value: (position) => rounded(Math.exp(position), 2),
  print: unpadded,
  read: parseNumber,
  allows: (amount) => amount >= 1e-12 && amount <= 1e12,
  rule: "Type a number above 0, up to 1e12.",
  speak: significant,
});

/** The place of the stop that is nearest to a value. */
export const nearestStop = (stops, value) =>
  stops.reduce(
    (best, stop, i) => (Math.abs(stop - value) < Math.abs(stops[best] - value) ? i : best),
    0,
  );

/** Some ascending values, evenly spaced on the track. A typed value goes to the nearest. */
export function stopsScale(stops, { asPercent = false } = {}) {
  const { print, read, unit } = asPercent ? shareScale : { print: unpadded, read: parseNumber };
  const allows = (value) => value >= stops[0] && value <= stops.at(-1);
  return {
    low: 0,
    high: stops.length - 1,
    steps: stops.length - 1,
    unit,
    position: (value) => nearestStop(stops, value),
    value: (position) => stops[Math.round(position)],
    print,
    read: (text) => (allows(read(text)) ? stops[nearestStop(stops, read(text))] : NaN),
    allows,
    rule: `Type a number from ${print(stops[0])} to ${print(stops.at(-1))}.`,
    speak: asPercent ? percent : significant,
  };
}

export function helpMark(text) {
  if (!text) return null;
  const attributes = { class: "live-help", tabindex: 0, role: "note", "aria-label": text };
  return element("span", attributes, "?", element("span", { class: "live-tip" }, text));
}

/**
 * A slider with a box for an exact value.
 * `fallback` stands in while the value is null; `mark` labels it on the track and returns to it.
 * `aside(value)` is a short reading of the value beside the label.
 */
export function slider(store, { name, label, help, scale, fallback, mark, aside }) {
  const steps = scale.steps ?? 400;
  const share = (value) => (scale.position(value) - scale.low) / (scale.high - scale.low);
  const valueAt = (step) => scale.value(scale.low + (step / steps) * (scale.high - scale.low));
  const current = () => store.values[name] ?? fallback;
  let dragged = null;

  const range = element("input", {
    type: "range",
    name,
    min: 0,
    max: steps,
    "aria-label": label,
    oninput: () => store.move({ [name]: (dragged = valueAt(range.valueAsNumber)) }),
    onchange: () => store.commit(),
    // A drag that ends where it began fires no change.
    onpointerup: () => store.commit(),
  });
  const box = element("input", {
    type: "text",
    name: `${name}-exact`,
    inputmode: "decimal",
    autocomplete: "off",
    "aria-label": `${label}, exact value`,
    oninput: () => box.setCustomValidity(""),
    onchange() {
      const value = rounded(scale.read(box.value), 15);
      if (scale.allows(value)) return store.commit({ [name]: value });
      box.setCustomValidity(scale.rule);
      box.reportValidity();
    },
    onblur() {
      box.setCustomValidity("");
      store.paint();
    },
  });
  const reading = element("span", { class: "live-aside" });
  const node = element(
    "div",
    { class: "live-slider" },
    element(
      "div",
      { class: "live-slider-head" },
      element("span", { class: "live-label" }, label),
      helpMark(help),
      reading,
      element("span", { class: "live-box" }, box, scale.unit),
    ),
    range,
    mark && markOn(clamp(share(fallback), 0, 1), mark, () => store.commit({ [name]: null })),
  );

  let shown;
  function show() {
    const value = current();
    if (value !== dragged) range.value = Math.round(clamp(share(value), 0, 1) * steps);
    if (value !== shown || document.activeElement !== box) {
      box.value = scale.print(store.values[name] ?? rounded(value, 4));
    }
    shown = value;
    range.setAttribute("aria-valuetext", scale.speak(value));
    if (aside) setText(reading, aside(value));
  }
  return { node, show };
}

function markOn(share, label, onclick) {
  const side = share < 0.6 ? "left" : "right";
  const inset = side === "left" ? share : 1 - share;
  const style = `${side}: calc(${inset} * (100% - 16px) + 3px)`;
  const text = side === "left" ? `▲ ${label}` : `${label} ▲`;
  const button = element(
    "button",
    { type: "button", style, onclick, title: "Go back to it" },
    text,
  );
  return element("div", { class: "live-mark" }, button);
}

export function toggle(store, { name, label }) {
  const onchange = () => store.commit({ [name]: input.checked });
  const input = element("input", { type: "checkbox", name, onchange });
  const node = element("label", { class: "live-toggle" }, input, label);
  return { node, show: (values) => (input.checked = Boolean(values[name])) };
}

/** A drop-down list. `options` are [value, label]. */
export function menu(store, { name, label, options }) {
  const onchange = () => store.commit({ [name]: node.value });
  const node = element(
    "select",
    { name, "aria-label": label, onchange },
    options.map(([value, text]) => element("option", { value }, text)),
  );
  return { node, show: (values) => (node.value = values[name]) };
}

/** Radio buttons drawn as a row of pills. `options` are { value, label, help }. */
export function choice(store, { name, label, options }) {
  const inputs = options.map(({ value }) =>
    element("input", {
      type: "radio",
      name,
      value,
      onchange: () => store.commit({ [name]: value }),
    }),
  );
  const node = element(
    "div",
    { class: "live-choice", role: "radiogroup", "aria-label": label },
    options.map((option, i) =>
      element("label", { title: option.help }, inputs[i], element("span", {}, option.label)),
    ),
  );
  const show = (values) =>
    inputs.forEach((input, i) => (input.checked = options[i].value === values[name]));
  return { node, show };
}
