// Each rule that was picked, with who picked it and what it costs. A move changes only text.
import { helpMark } from "../controls.js";
import { element, redraw, setText } from "../dom.js";
import { totalCost } from "../formulas.js";
import { inlineSymbol } from "../symbols.js";

/** A number with so many decimals. Only 0 prints as 0. */
function fixed(value, decimals) {
  const text = Math.abs(value).toFixed(decimals);
  if (value && !Number(text))
    return `${value > 0 ? "<" : ">−"}${(10 ** -decimals).toFixed(decimals)}`;
  return (
    (value < 0 ? "−" : "") + text.replace(/^\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ","))
  );
}

function newRow(columns) {
  const [mark, names, model, cut] = [0, 1, 2, 3].map(() => element("span"));
  const rule = element("td", { class: "explore-rule" }, model, cut);
  const cells = columns.map((column) => element("td", { class: `explore-${column}` }));
  const node = element("tr", {}, element("th", { scope: "row" }, mark, names), rule, cells);
  return { node, mark, names, model, cut, rule, cells };
}

function label(row, pickers, names) {
  const [{ rule, symbol }] = pickers;
  const [, model, cut = ""] = rule.label.match(/^(.*?)( [≥≤] \S+)?$/s);
  const mark = inlineSymbol(symbol);
  mark.setAttribute("fill", rule.colour);
  redraw(row.mark, mark);
  // A name is not broken at its hyphens.
  setText(row.names, pickers.map(({ title }) => title.replaceAll("-", "-\u2060")).join(", "));
  setText(row.model, model);
  setText(row.cut, cut);
  row.rule.title = rule.label;
  row.node.dataset.selectors = names;
}

export function selectorTable({ tested, help, stakes }, links) {
  const heads = tested
    ? {
        validation: ["Validation"],
        tested: ["Test"],
        regret: [links.term("Regret", "oracle"), helpMark(help.regret)],
        distance: [element("span", { title: help.distance }, "Distance")],
      }
    : { validation: ["Cost"] };
  const body = element("tbody");
  const table = element(
    "table",
    { class: "live-table", style: `--numbers: ${tested ? 3 : 1}` },
    element(
      "thead",
      {},
      element(
        "tr",
        {},
        element("th", { scope: "col" }, stakes ? "" : "Selector"),
        element("th", { scope: "col", class: "explore-rule" }, "Rule"),
        Object.entries(heads).map(([name, words]) =>
          element("th", { scope: "col", class: `explore-${name}` }, words),
        ),
      ),
    ),
    body,
  );
  const remark = element("p", { class: "live-note" });
  const rows = [];

  /** Each of `picks` is { name, title, symbol, rule }. */
  function paint({ picks, conditions, values }) {
    const costOf = (point) => totalCost(conditions, point, values.metric);
    const oracle = picks.find(({ name }) => name === "oracle")?.rule;
    function numbersOf(rule) {
      if (!tested) return [costOf(rule)];
      const regret = costOf(rule.test) - costOf(oracle.test);
      const tie = Math.abs(regret) <= 1e-12 * Math.abs(costOf(oracle.test));
      const distance = Math.hypot(rule.fpr - oracle.fpr, rule.tpr - oracle.tpr);
      return [costOf(rule), costOf(rule.test), tie ? 0 : regret, distance];
    }
    const groups = [
      ...Map.groupBy(picks, (pick) => (pick.ownRow ? pick : pick.rule.label)).values(),
    ];
    const numbers = groups.map(([{ rule }]) => numbersOf(rule));
    const size = numbers.flatMap((row) => row.slice(0, 2)).find(Boolean) ?? 0.1;
    const decimals = Math.max(0, 2 - Math.floor(Math.log10(Math.abs(size))));

    groups.forEach((pickers, k) => {
      const row = (rows[k] ??= newRow(Object.keys(heads)));
      if (!row.node.parentNode) body.append(row.node);
      const [{ rule }] = pickers;
      const names = pickers.map(({ name }) => name).join(" ");
      if (row.shown !== (row.shown = `${names} ${rule.label}`)) label(row, pickers, names);
      numbers[k].forEach((value, column) =>
        setText(row.cells[column], fixed(value, column === 3 ? 3 : decimals)),
      );
    });
    for (const row of rows.slice(groups.length)) row.node.remove();
    table.classList.toggle("explore-with-distance", tested && values.distance);
    const beaten = numbers.some(([, , regret]) => regret < 0);
    setText(remark, [beaten && help.beaten, values.all && help.lacking].filter(Boolean).join(" "));
  }
  return { node: element("div", {}, table, remark), paint };
}
