// What the lines on the ROC plot are. On an upload, a model's key also drops it.
import { helpMark } from "../controls.js";
import { element, setText } from "../dom.js";
import { significant } from "../format.js";
import { slope } from "../formulas.js";

export function legend(store, { named, models, modelCount, measures, tested, help, page }, links) {
  const key = (style, words, ...extras) =>
    element(
      "span",
      { class: "live-key" },
      element("i", { style }),
      element("span", {}, words),
      extras,
    );
  const dropButton = (name) =>
    element(
      "button",
      {
        type: "button",
        class: "explore-drop",
        title: "Drop this model",
        "aria-label": `Drop ${name}`,
        onclick: () => store.commit({ action: { drop: name } }),
      },
      "×",
    );
  const { undroppable = [] } = page;
  const droppable = store.hosted && page.uploaded && modelCount - undroppable.length > 1;
  const unnamed = modelCount - named.length;
  const undrawn = modelCount - models.length;
  const slopeText = element("span", { class: "live-slope" });
  const bestText = element("span");
  const isometrics = key("border-color: #8c6bd6; border-top-width: 2px", [
    links.term("isometrics", "isometrics"),
    bestText,
  ]);
  isometrics.classList.add("explore-iso");
  const testCurves = key("border-top-style: dotted; border-top-width: 2px", "on the test rows");
  const node = element(
    "div",
    { class: "live-legend" },
    named.map(({ name, colour, auc }) =>
      key(
        `border-color: ${colour}`,
        [name, auc && element("small", {}, ` AUC ${auc}`)],
        droppable && !undroppable.includes(name) && dropButton(name),
      ),
    ),
    unnamed > 0 &&
      element(
        "span",
        {},
        `and ${unnamed} more (point at one for its name${undrawn ? `; ${undrawn} are not drawn` : ""})`,
      ),
    store.hosted &&
      page.dropped > 0 &&
      element(
        "button",
        {
          type: "button",
          class: "explore-onward",
          onclick: () => store.commit({ action: { restore: true } }),
        },
        `Bring back ${page.dropped} dropped`,
      ),
    testCurves,
    key("border-top-width: 6px; opacity: 0.3", links.term("hull", "hull"), helpMark(help.hull)),
    key(
      "border-top-style: dashed; border-top-width: 2px",
      [links.term("iso-performance line", "lines"), ", slope ", slopeText],
      helpMark(help.line),
    ),
    isometrics,
  );

  function paint({ conditions, values, best }) {
    setText(slopeText, significant(slope(conditions)));
    testCurves.hidden = !(tested && values.test && models[0].curve);
    isometrics.hidden = !best;
    if (!best) return;
    const value = Number.isNaN(best.value) ? "" : ` (${significant(best.value)})`;
    setText(bestText, ` of ${measures[values.iso].title}; best with ${best.rule.label}${value}`);
  }
  return { node, paint };
}
