// Lesson 2: the four steps of the ROCCH method, as one movement.
import { clamp, svg } from "../dom.js";
import { percent, significant } from "../format.js";
import { isoLine } from "../roc-overlay.js";
import { box, centred, dot, flushRight, NARROW, panel, shortened, text } from "./panel.js";
import { fill, listed } from "./question.js";
import { EVERYBODY, modelKeys, NOBODY, rocPanel } from "./roc-panel.js";

const STEPS = [
  "Plot every rule as a point",
  "Wrap all the points in a hull",
  "Find each environment's slope",
  "Slide its line up to the last corner",
];
const PERFECT = { fpr: 0, tpr: 1 };
const LINES_START = { fpr: 0.5, tpr: 0.5 };
const LABEL_DISTANCE = -0.36;
const COLUMNS = [176, 232, 298, 366];

const between = (from, to, share) => ({
  fpr: from.fpr + (to.fpr - from.fpr) * share,
  tpr: from.tpr + (to.tpr - from.tpr) * share,
});

const NONE = ""; // no model has an empty name

export function ask({ models, typed, environments, bestAuc, neverBest, phrases }, { environment }) {
  const chosen = environments.find(({ name }) => name === environment);
  const { winners, costs } = chosen;
  const names = models.map(({ name }) => name);
  const favourite = bestAuc.find((name) => winners.includes(name)) ?? bestAuc[0];
  const fields = {
    ...chosen,
    prior: percent(chosen.prior),
    cost: significant(chosen.cost),
    winners: listed(winners),
    bestAuc: favourite,
    bestAucCost: significant(costs[names.indexOf(favourite)]),
    losers: neverBest && fill(phrases.Losers, { neverBest }),
  };
  const alone = winners.includes(favourite) ? "best AUC wins" : "best AUC loses";
  return {
    options: [
      ...names.map((name) => [name, shortened(name, 20)]),
      ...(typed ? [[NONE, "None of them"]] : []),
    ],
    correct: winners.length ? winners : [NONE],
    variant: ["none", alone][winners.length] ?? "tie",
    fields,
    chosen,
  };
}

export function build(content) {
  const { models, corners, environments } = content;
  const roc = rocPanel("The models in ROC space, their hull, and a line for each environment");
  const side = panel("The four steps, the three environments, and each model's AUC", NARROW);
  roc.background(roc.curves(models));
  const legend = roc.legend(...modelKeys(content));

  function paint({ step }, revealed, { chosen }) {
    const [wrapped, sloped, slid] = [1, 2, 3].map((from) => clamp(step - from, 0, 1));
    const band = corners.slice(1, -1).map((corner) => between(PERFECT, corner, wrapped));
    const lineOf = (each) => {
      const through = between(LINES_START, corners[each.corner], slid);
      const look = each === chosen ? "ink" : "live-iso";
      const along = LABEL_DISTANCE / Math.hypot(1, each.slope);
      const [x, y] = roc.at({ fpr: through.fpr + along, tpr: through.tpr + along * each.slope });
      return [
        isoLine(roc.frame, through, each.slope, { class: look }),
        slid < 0.2 && tag(x, y, 80, `slope ${each.slope}`),
      ];
    };
    roc.draw(
      svg("g", { opacity: Math.min(1, 5 * wrapped) }, roc.hull([NOBODY, ...band, EVERYBODY])),
      sloped > 0 && svg("g", { opacity: sloped }, environments.map(lineOf)),
      slid === 1 && environments.map((each) => pickMark(roc, corners[each.corner], each.name)),
      (revealed || slid === 1) && roc.halo(corners[chosen.corner]),
      legend,
    );
    side.draw(
      stepList(step),
      environmentTable(environments, chosen),
      modelTable(models, chosen, revealed),
    );
  }
  return { panels: [roc, side], paint };
}

const tag = (x, y, width, words) => [
  box(x - width / 2, y - 12, width, 24, { class: "paper" }),
  centred(x, y + 6, words, { class: "strong" }),
];

function pickMark(roc, corner, name) {
  const [x, y] = roc.at(corner);
  return [
    dot([x, y], 9, { class: "live-pick", fill: corner.colour }),
    tag(x + 42, y + 22, 58, `env. ${name}`),
  ];
}

function stepList(step) {
  const current = Math.ceil(step) - 1;
  return STEPS.map((words, i) => {
    const y = 46 + 30 * i;
    const progress = i ? clamp(step - i, 0, 1) : 1;
    const look = i === current ? "strong" : i > current ? "soft" : null;
    return [
      box(12, y - 19, 360 * progress, 27, { class: "wash" }),
      text(20, y, `${i + 1}. ${words}`, { class: look }),
    ];
  });
}

const tableRow = (y, first, cells, attributes, columns = COLUMNS) => [
  text(20, y, first, attributes),
  cells.map((cell, i) => flushRight(columns[i], y, cell, attributes)),
];

function environmentTable(environments, chosen) {
  return [
    tableRow(190, "Environment", ["prior", "miss", "alarm", "slope"], { class: "soft" }),
    environments.map((each, i) => {
      const y = 216 + 26 * i;
      const cells = [percent(each.prior), each.fn, each.fp, significant(each.slope)];
      return [
        each === chosen && box(12, y - 19, 360, 26, { class: "wash" }),
        tableRow(y, each.name, cells, { class: each === chosen && "strong" }),
      ];
    }),
  ];
}

function modelTable(models, { name, costs, winners }, revealed) {
  const columns = [COLUMNS[0], COLUMNS[3]];
  const spacing = Math.min(26, 148 / models.length);
  const scale = 115 / Math.max(0.48, ...costs);
  return [
    tableRow(316, "Model", ["AUC", `least cost in env. ${name}`], { class: "soft" }, columns),
    models.map((model, i) => {
      const y = 318 + spacing * (i + 1);
      const cells = [model.auc, revealed ? costs[i].toFixed(3) : "?"];
      const look = { class: revealed && winners.includes(model.name) && "strong" };
      return [
        dot([26, y - 5], 6, { fill: model.colour }),
        text(38, y, shortened(model.name, 11), look),
        tableRow(y, "", cells, look, columns),
        revealed && box(200, y - 13, scale * costs[i], 15, { fill: model.colour }),
      ];
    }),
  ];
}
