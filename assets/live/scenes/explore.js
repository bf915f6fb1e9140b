// Explore: the answer, the sliders, the ROC plot, the cost curve and the selectors' table.
import { choice, helpMark, logScale, shareScale, slider, toggle } from "../controls.js";
import { costCurve } from "../cost-curve.js";
import { clamp, element, setText } from "../dom.js";
import { oneIn, percent, significant } from "../format.js";
import { ppv, slope, stepAt } from "../formulas.js";
import { plot } from "../plot.js";
import { inView, isoLine, pickMarks } from "../roc-overlay.js";
import { selectorTable } from "../selector-table.js";

const LEAST_ROOM = 250;

export function mount(root, content, store) {
  const { help, selectors, tested, floor } = content;
  const [lead] = selectors;
  const sliders = [
    slider(store, {
      name: "prior",
      label: "Prior",
      help: help.prior,
      scale: shareScale,
      fallback: content.prior,
      mark: content.priorMark,
      aside: (prior) => `${oneIn(prior)} positive`,
    }),
    slider(store, {
      name: "fn",
      label: "Cost of a miss (FN)",
      help: help.fn,
      scale: logScale(0.1, 10000),
    }),
    slider(store, {
      name: "fp",
      label: "Cost of a false alarm (FP)",
      help: help.fp,
      scale: logScale(0.1, 10000),
    }),
  ];
  const views = [
    toggle(store, { name: "zoom", label: "Zoom to pick" }),
    toggle(store, { name: "log", label: "Log axes" }),
    tested && toggle(store, { name: "test", label: "Test curves" }),
  ].filter(Boolean);
  const tableOptions = [
    choice(store, { name: "metric", label: "Cost metric", options: content.metrics }),
    toggle(store, { name: "all", label: "All selectors" }),
  ];

  const sentence = element("p", { class: "live-sentence", "aria-live": "polite" });
  const assumption = element("p", { class: "live-note live-assumption" });
  const slopeText = element("span", { class: "live-slope" });
  const roc = plot(content.figure, () => store.paint(), {
    label: "ROC curves, their hull and the picks",
  });
  const costs = costCurve(store, lead, content.envelopes);
  const table = selectorTable(selectors, { tested, help });
  const nodes = (controls) => controls.map((control) => control.node);
  const heading = (text, tip, ...more) =>
    element("div", { class: "live-heading" }, element("b", {}, text), helpMark(tip), more);
  roc.node.classList.add("live-square");
  root.append(
    element(
      "div",
      { class: "live-answer" },
      element("div", {}, sentence, assumption),
      longestAnswer(lead, content),
    ),
    element("div", { class: "live-sliders" }, nodes(sliders)),
    legend(content, slopeText),
    element(
      "div",
      { class: "explore-columns" },
      element("div", { class: "explore-roc" }, heading("ROC", help.roc, nodes(views)), roc.node),
      element(
        "div",
        { class: "explore-side" },
        heading("Cost curve", help.costCurve),
        costs.node,
        heading(
          "Selectors",
          [help.selector, ...selectors.map((s) => `${s.title}: ${s.summary}`)].join("\n"),
          nodes(tableOptions),
        ),
        table.node,
      ),
    ),
  );

  const stopFitting = fitToWindow(root, roc.node);
  const follow = zoomer(roc, content);
  function paint(values, exact) {
    const conditions = { prior: values.prior ?? content.prior, fn: values.fn, fp: values.fp };

    const picks = Object.fromEntries(
      selectors.map((selector) => {
        const metric = selector.follows === "metric" ? values.metric : selector.follows;
        return [
          selector.name,
          exact?.[selector.name] ?? stepAt(selector, slope(conditions, metric)),
        ];
      }),
    );
    const pick = picks[lead.name];

    for (const control of [...sliders, ...views, ...tableOptions]) control.show(values);
    setText(sentence, pick.sentence.join(percent(ppv(conditions, pick) || 0)));
    setText(
      assumption,
      [values.prior == null && content.assumption, content.caveat].filter(Boolean).join(" "),
    );
    setText(slopeText, significant(slope(conditions)));
    table.paint(picks, conditions, values.metric);
    costs.paint(conditions, pick, { logarithmic: values.log });

    const frame = roc.frame();
    if (!frame) return;
    const marks = selectors.map(({ name, title, symbol }) => ({ ...picks[name], title, symbol }));
    roc.draw(
      isoLine(frame, pick, slope(conditions), { floor }),
      pickMarks(frame, marks, { floor }),
    );
    follow(values.zoom, pick, frame, exact);
  }
  return { paint, destroy: () => (roc.destroy(), costs.destroy(), stopFitting()) };
}

function longestAnswer({ picks }, { assumption, caveat }) {
  const sentences = picks.map((pick) => pick.sentence.join("0.0088%"));
  return element("div", {
    class: "explore-longest",
    "data-sentence": sentences.reduce((a, b) => (b.length > a.length ? b : a)),
    "data-notes": [assumption, caveat].filter(Boolean).join(" "),
  });
}

/** Gives the square plot the height that warnings, the answer and the legend leave on the screen. */
function fitToWindow(root, square) {
  const page = root.closest('[data-testid="stMainBlockContainer"]');
  function fit() {
    if (!square.isConnected) return stop();
    const top = square.getBoundingClientRect().top - page.getBoundingClientRect().top;
    // With an open panel above it, the plot cannot fit and may as well keep its size.
    if (top < innerHeight - LEAST_ROOM) {
      root.style.setProperty("--plot-room", `${Math.floor(innerHeight - top)}px`);
    }
  }
  const soon = () => requestAnimationFrame(fit);
  const resized = new ResizeObserver(soon);
  function stop() {
    resized.disconnect();
    removeEventListener("resize", soon);
  }
  resized.observe(page);
  addEventListener("resize", soon);
  if (square.isConnected) fit();
  return stop;
}

function legend({ models, moreModels, help }, slopeText) {
  const key = (style, ...text) =>
    element("span", { class: "live-key" }, element("i", { style }), element("span", {}, text));
  return element(
    "div",
    { class: "live-legend" },
    models.map(({ name, colour, auc }) =>
      key(`border-color: ${colour}`, name, auc && element("small", {}, ` AUC ${auc}`)),
    ),
    moreModels && element("span", {}, moreModels),
    key("border-top-width: 6px; opacity: 0.3", "hull", helpMark(help.hull)),
    key(
      "border-top-style: dashed; border-top-width: 2px",
      "equal cost, slope ",
      slopeText,
      helpMark(help.line),
    ),
  );
}

/** Keeps the pick in view. Moving the axes is slow, so a drag does it only when it must. */
function zoomer(roc, { figure, floor, leastFpr }) {
  const whole = {
    "xaxis.range": [...figure.layout.xaxis.range],
    "yaxis.range": [...figure.layout.yaxis.range],
  };
  let centre = null;
  return (zoom, { fpr, tpr }, frame, settled) => {
    if (!zoom) {
      if (centre) ((centre = null), roc.relayout(structuredClone(whole)));
      return;
    }
    const x = Math.max(fpr, floor);
    const visible = inView(frame, frame.x(x), frame.y(tpr));
    if (centre === `${fpr} ${tpr}` || (centre && visible && !settled)) return;
    centre = `${fpr} ${tpr}`;
    const around = (middle, reach) => {
      const from = clamp(middle - reach, 0, 1 - 2 * reach);
      return [from - reach / 15, from + 2 * reach + reach / 15];
    };
    const reach = Math.min(0.15, Math.max(2 * fpr, 5 * leastFpr));
    const xRange = floor
      ? [
          Math.log10(Math.max(x / 5, floor * 0.9)),
          Math.log10(Math.min(Math.max(x * 5, floor * 30), 1.1)),
        ]
      : around(fpr, reach);
    roc.relayout({ "xaxis.range": xRange, "yaxis.range": around(tpr, 0.15) });
  };
}
