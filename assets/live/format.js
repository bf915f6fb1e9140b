// Numbers as rocviz.core.numbers prints and reads them. A browser test holds the two together.

const formats = new Map();

export function significant(value, digits = 3) {
  const size = Math.abs(value);
  if (size === 0) return "0";
  if (size < 1e-7 || size >= 1e15) return Number(value.toPrecision(digits)).toExponential();
  const kept = Math.max(digits, Math.floor(Math.log10(size)) + 1);
  if (!formats.has(kept)) {
    formats.set(kept, new Intl.NumberFormat("en-US", { maximumSignificantDigits: kept }));
  }
  return formats.get(kept).format(Number(value.toPrecision(kept)));
}

export function percent(share, digits = 2) {
  while (share < 1 && digits < 15 && significant(100 * share, digits) === "100") digits += 1;
  return `${significant(100 * share, digits)}%`;
}

export function oneIn(share) {
  if (share <= 0.5) return `1 in ${significant(1 / share, 2)}`;
  const outOf = 1 / (1 - share);
  const whole = Math.round(outOf);
  if (outOf < 10 && Math.abs(outOf - whole) >= 0.01) return `${Math.round(100 * share)} in 100`;
  return `${significant(whole - 1)} in ${significant(whole)}`;
}

/** A typed number, with a decimal comma or thousands commas; NaN if it is neither. */
export function parseNumber(text) {
  const bare = text.trim().replace("−", "-");
  const grouped = /^[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/.test(bare);
  const number = bare.replaceAll(",", grouped ? "" : ".");
  return /^[-+.\de]+$/i.test(number) ? Number(number) : NaN;
}
