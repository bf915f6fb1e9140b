// Explore: the answer, the sliders, the ROC plot, one more picture and the selectors' table.
// Without Python behind it (`store.hosted`), it leaves out what would need Python.
import { choice, helpMark, logScale, menu, shareScale, slider, toggle } from "../controls.js";
import { element, setText } from "../dom.js";
import { downloadButtons } from "../download.js";
import { answerView } from "../explore/answer.js";
import { byThreshold, yourRule } from "../explore/by-threshold.js";
import { unpack } from "../explore/content.js";
import { costCurve } from "../explore/cost-curve.js";
import { exampleBar } from "../explore/examples.js";
import { fitToWindow } from "../explore/fit.js";
import { legend } from "../explore/legend.js";
import { pageLinks } from "../explore/links.js";
import { netBenefitCurve } from "../explore/net-benefit.js";
import { pictureFile } from "../explore/picture-file.js";
import { precisionRecall } from "../explore/precision-recall.js";
import { bestBy } from "../explore/roc-marks.js";
import { rocPlot } from "../explore/roc-plot.js";
import { selectorTable } from "../explore/selector-table.js";
import { oneIn, percent, significant } from "../format.js";
import { slope, stepAt } from "../formulas.js";
import { presentation } from "../present.js";
import { linkButton, saveButton } from "../share.js";

const QUESTION = "Which model and threshold should run, at this prior and these costs?";
const DEFAULTS = {
  fn: 1,
  fp: 1,
  right: { tp: 0, tn: 0 },
  metric: "expected",
  all: true,
  panel: "cost",
  iso: "",
  distance: false,
};
const RARE = 0.02; // a prior below this gets log axes, unless the user has said otherwise
const PANELS = {
  cost: { label: "Cost curve", build: costCurve, lesson: "cost-space" },
  threshold: { label: "By threshold", build: byThreshold, lesson: "scores" },
  precision: { label: "Precision-recall", build: precisionRecall, lesson: "cost-space" },
  benefit: { label: "Net benefit", build: netBenefitCurve },
};

export function mount(root, sent, host) {
  const content = unpack(sent);
  // With `stakes` each case has its own costs, and `fn` and `fp` are factors on them.
  const { help, selectors, lead, tested, words, page, stakes } = content;
  let [dragging, rare, counted] = [false, null, null];
  const store = {
    hosted: host.hosted,
    get values() {
      return { ...DEFAULTS, ...host.values };
    },
    paint: () => host.paint(),
    move: (changes) => ((dragging = true), host.move(changes)),
    commit: (changes) => ((dragging = false), host.commit(changes)),
  };
  const links = pageLinks(store, page);

  const costScale = stakes ? logScale(0.01, 100) : logScale(0.1, 10000);
  const sliders = [
    slider(store, {
      name: "prior",
      label: "Prior",
      help: help.prior,
      scale: shareScale,
      fallback: content.prior,
      mark: words.prior_mark,
      aside: (prior) => `${oneIn(prior)} positive`,
    }),
    ...["fn", "fp"].map((name) =>
      slider(store, {
        name,
        label: words[`${name}_slider`],
        help: words[`${name}_help`] ?? help[name],
        scale: costScale,
      }),
    ),
  ];
  const measures = Object.entries(content.measures).map(([value, { title }]) => [value, title]);
  const views = [
    toggle(store, { name: "zoom", label: "Zoom to pick" }),
    toggle(store, { name: "log", label: "Log axes" }),
    tested && toggle(store, { name: "test", label: "Test curves" }),
    !stakes &&
      menu(store, { name: "iso", label: "Isometrics", options: [["", "Isometrics"], ...measures] }),
  ].filter(Boolean);
  const tableOptions = [
    choice(store, { name: "metric", label: "Cost metric", options: content.metrics }),
    (store.hosted || content.everySelector) &&
      toggle(store, { name: "all", label: "All selectors" }),
    tested && toggle(store, { name: "distance", label: "Distance" }),
  ].filter((option) => option && !stakes);

  const scored = !stakes && content.models.some((model) => model.stops);
  const panels = Object.entries(PANELS)
    .filter(([name]) => (stakes ? name === "cost" : scored || name !== "threshold"))
    .map(([name, { label, build, lesson }]) => {
      const about = [lesson && store.hosted && links.term("Lesson", lesson), helpMark(help[name])];
      const tip = element("span", { class: "explore-about" }, about);
      return { name, label, tip, ...build(store, content, links) };
    });
  const tabs = choice(store, {
    name: "panel",
    label: "Right-hand picture",
    options: panels.map(({ name, label }) => ({ value: name, label })),
  });

  const answer = answerView(
    content,
    links.toDecide("Take it to Decide →", () => ({ action: { decide: "pick" } })),
  );
  const examples = store.hosted && page.examples && exampleBar(store, page.examples);
  const keys = legend(store, content, links);
  const roc = rocPlot(store, content);
  const table = selectorTable({ ...content, tested: tested && !stakes }, links);
  const presenting = presentation(root, store, "Esc leaves");
  let now = null;
  const tools = [
    store.hosted && linkButton(() => location.search, linkOpens(page)),
    downloadButtons("rocviz-explore", () => {
      const { prior } = now.conditions;
      const costs = ["fn", "fp"]
        .map((name) => `${words[`${name}_slider`]}: ${significant(now.values[name])}`)
        .join(". ");
      const shown = [roc.node, now.panel.node].map(
        (node) => node.querySelector(".live-plot") ?? node,
      );
      return pictureFile(root, shown, [
        root.querySelector(".live-sentence").textContent,
        `Prior ${percent(prior, 4)}. ${costs}. The pictures are as measured.`,
      ]);
    }),
    store.hosted && saveButton(page.holds),
    presenting.button,
  ];

  const nodes = (controls) => controls.map((control) => control.node);
  const heading = (...parts) => element("div", { class: "live-heading" }, parts);
  const aboutSelectors = [help.selector, ...selectors.map((s) => `${s.title}: ${s.summary}`)];
  root.append(
    element(
      "div",
      { class: "explore" },
      element(
        "header",
        {},
        element("p", {}, element("b", {}, "rocviz"), " ", QUESTION),
        element("div", { class: "explore-tools" }, tools),
      ),
      examples?.node,
      answer.node,
      element("div", { class: "live-sliders" }, nodes(sliders)),
      keys.node,
      element(
        "div",
        { class: "explore-columns" },
        element(
          "div",
          { class: "explore-roc" },
          heading(element("b", {}, links.term("ROC", "scores")), helpMark(help.roc), nodes(views)),
          roc.node,
        ),
        element(
          "div",
          { class: "explore-side" },
          heading(
            tabs.node,
            panels.map(({ tip }) => tip),
          ),
          element("div", { class: "explore-panel" }, nodes(panels)),
          heading(
            element("b", {}, words.table),
            helpMark(aboutSelectors.join("\n")),
            nodes(tableOptions),
          ),
          table.node,
          thinnedNote(content, store),
        ),
      ),
    ),
  );
  const stopFitting = store.hosted ? fitToWindow(root, roc.node) : null;

  function paint(_, answered) {
    const { values } = store;
    const [fn, fp] = ["fn", "fp"].map((name) => values[name] * (stakes?.[name] ?? 1));
    const conditions = { prior: values.prior ?? content.prior, fn, fp, right: values.right };
    const exact = answered ?? savedAnswer(values);
    // Axes that changed in mid-drag would move what the pointer holds.
    if (!dragging || rare === null) rare = conditions.prior < RARE;
    values.log ??= rare;
    const panel = panels.find(({ name }) => name === values.panel) ?? panels[0];
    values.panel = panel.name;

    const picks = selectors
      .filter((selector) => values.all || selector === lead || selector.name === "oracle")
      .map((selector) => {
        const { name, title, symbol, follows } = selector;
        const metric = follows === "metric" ? values.metric : follows;
        const rule = exact?.[name] ?? stepAt(selector, slope(conditions, metric));
        return { name, title, symbol, rule, alwaysNamed: name === "oracle" };
      });
    const pick = picks[0].rule;
    const ownRow = (name, title, symbol, rule) =>
      picks.push({ name, title, symbol, rule, ownRow: true, alwaysNamed: true });
    counted = exact?.yours ?? counted;
    const wanted = scored && (values.yours || panel.name === "threshold");
    const yours = wanted && yourRule(content.models, values.yours, pick, counted);
    if (yours) ownRow("yours", "Yours", "pentagon", yours);
    if (content.decided) ownRow("decided", "Decided", "hexagon", content.decided);

    const measure = content.measures[values.iso];
    const best = measure && bestBy(values.iso, measure, conditions);
    const bestMark = best && { title: `Best ${measure.title}`, symbol: "hexagon", rule: best.rule };
    const marks = best ? [...picks, { ...bestMark, alwaysNamed: true }] : picks;

    now = { values, conditions, picks, marks, pick, yours, best, panel, dragging };
    for (const each of panels) each.node.hidden = each.tip.hidden = each !== panel;
    // A drag moves only a slider, and setting the other controls again would restyle them.
    const others = dragging ? [] : [...views, tabs, ...tableOptions, presenting];
    for (const control of [...sliders, ...others]) control.show(values);
    for (const part of [examples, answer, keys, roc, panel, table]) part?.paint?.(now);
  }

  function destroy() {
    for (const part of [roc, ...panels, presenting]) part.destroy();
    stopFitting?.();
  }
  return { paint, destroy };
}

/** A saved page keeps Python's own answer at the values that it was saved with. */
function savedAnswer({ saved, ...values }) {
  const unmoved = saved && ["prior", "fn", "fp"].every((name) => saved[name] === values[name]);
  return unmoved ? saved.exact : null;
}

function linkOpens({ uploaded, linked }) {
  if (!uploaded || linked) return "It opens this very view.";
  return "It holds these settings, but not your data. To hand that on too, save the page.";
}

function thinnedNote({ corners, cornerCount, stakes, lead }, { hosted }) {
  if (stakes) {
    const nearest = `the nearest of ${lead.picks.length} decisions`;
    const words = `${hosted ? "A drag" : "Once a slider moves, this page"} shows ${nearest}.`;
    return element("p", { class: "live-note" }, words);
  }
  if (corners.length === cornerCount) return null;
  const held = `${significant(corners.length)} of the hull's ${significant(cornerCount)} corners`;
  const words = `${hosted ? "A drag" : "This page"} chooses among ${held}.`;
  return element("p", { class: "live-note" }, words);
}
