// Why equal cost is a straight line, in MathML. It is typeset once; a move changes only numbers.
import { element, mathml, setText } from "../dom.js";
import { NARROW, panelBox } from "./panel.js";

const row = (...parts) => mathml("mrow", {}, parts);
const op = (sign) => mathml("mo", { stretchy: "false" }, sign);
const word = (name) => mathml("mi", {}, name);
const letter = (name) => mathml("mi", { mathvariant: "normal", class: "variable" }, name);
const one = () => mathml("mn", {}, "1");
const oneMinus = (part) => row(op("("), one(), op("−"), part, op(")"));
const fraction = (above, below) => mathml("mfrac", {}, above, below);
const product = (first, ...rest) =>
  row(
    first,
    rest.map((part) => [op("·"), part]),
  );
const costOf = (mistake) => mathml("msub", {}, letter("C"), word(mistake));

/** `show(numbers)` takes text for prior, rest (1 − prior), fn, fp, cost, slope, sign and height. */
export function derivation() {
  const slots = [];
  function slot(name, tag = "mn") {
    const node = mathml(tag, { class: "number", "data-number": name });
    slots.push([name, node]);
    return node;
  }
  const symbols = {
    prior: () => letter("p"),
    rest: () => oneMinus(letter("p")),
    fn: () => costOf("FN"),
    fp: () => costOf("FP"),
    cost: () => word("cost"),
  };
  const symbol = (name) => symbols[name]();

  // Each formula is written once, and set twice: with symbols, then with numbers.
  const expectedCost = (term) => [
    product(term("prior"), term("fn"), oneMinus(word("TPR"))),
    op("+"),
    product(term("rest"), term("fp"), word("FPR")),
  ];
  const solved = (term) => {
    const misses = () => product(term("prior"), term("fn"));
    return [
      product(fraction(product(term("rest"), term("fp")), misses()), word("FPR")),
      [op("+"), one(), op("−"), fraction(term("cost"), misses())],
    ];
  };
  const equation = (left, right) => mathml("math", { displaystyle: "true" }, left, op("="), right);
  const caption = (words) => element("p", {}, words);
  const result = [product(slot("slope"), word("FPR")), slot("sign", "mo"), slot("height")];
  const node = panelBox(
    NARROW,
    { role: "group", "aria-label": "The derivation of the line" },
    element(
      "div",
      { class: "lesson-derivation" },
      caption("Misses plus false alarms, at prior p:"),
      equation(word("cost"), expectedCost(symbol)),
      equation(slot("cost"), expectedCost(slot)),
      caption("Hold the cost fixed, and solve for TPR:"),
      equation(word("TPR"), solved(symbol)),
      equation(word("TPR"), solved(slot)),
      caption("A line. Less cost lifts it, at the same slope:"),
      element("div", { class: "result" }, equation(word("TPR"), result)),
    ),
  );
  return { node, show: (numbers) => slots.forEach(([name, at]) => setText(at, numbers[name])) };
}
