// Each selector's rule and costs. Rows are built once; a move changes only their text.
import { helpMark } from "./controls.js";
import { element, setText } from "./dom.js";
import { significant } from "./format.js";
import { cost } from "./formulas.js";
import { inlineSymbol } from "./symbols.js";

/** `selectors` are { name, title, summary, symbol }. `help` explains the columns. */
export function selectorTable(selectors, { tested, help }) {
  const heads = [["Selector"], ["Rule"], [tested ? "Validation" : "Cost"]];
  if (tested) heads.push(["Test"], ["Regret", help.regret], ["Distance", help.distance]);
  const rows = selectors.map(({ name, title, summary, symbol }) => {
    const mark = inlineSymbol(symbol);
    const cells = heads.slice(1).map(() => element("td"));
    const head = element("th", { scope: "row", title: summary }, mark, title);
    return { name, mark, cells, node: element("tr", { "data-selector": name }, head, cells) };
  });
  const headRow = element(
    "tr",
    {},
    heads.map(([text, tip]) => element("th", { scope: "col" }, text, helpMark(tip))),
  );
  const table = element(
    "table",
    { class: "live-table" },
    element("thead", {}, headRow),
    element(
      "tbody",
      {},
      rows.map((row) => row.node),
    ),
  );
  const remark = element("p", { class: "live-note" });

  /** `picks` maps the selectors' names to their rules. */
  function paint(picks, conditions, metric) {
    const costOf = (point) => cost(conditions, point, metric);
    let beaten = false;
    for (const { name, mark, cells } of rows) {
      const rule = picks[name];
      const numbers = [costOf(rule)];
      if (tested) {
        const { oracle } = picks;
        const regret = costOf(rule.test) - costOf(oracle.test);
        const tie = Math.abs(regret) <= 1e-12 * costOf(oracle.test);
        beaten ||= regret < 0 && !tie;
        numbers.push(
          costOf(rule.test),
          tie ? 0 : regret,
          Math.hypot(rule.fpr - oracle.fpr, rule.tpr - oracle.tpr),
        );
      }
      [rule.label, ...numbers.map((number) => significant(number))].forEach((text, i) =>
        setText(cells[i], text),
      );
      if (cells[0].title !== rule.label) cells[0].title = rule.label;
      mark.style.fill = rule.colour;
    }
    if (rows.length > 2) setText(remark, beaten ? help.beaten : help.same);
  }
  return {
    node: element("div", {}, element("div", { class: "live-scroll" }, table), remark),
    paint,
  };
}
