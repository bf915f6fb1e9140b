// Learn: a lesson's words, picture, controls and question.
//
// A lesson's module exports `ask(content, values)`, which gives its question and answer, and
// `build(content, store, controls)`, which gives `{ panels, buttons?, paint(values, revealed, asked) }`.
import { element } from "../dom.js";
import { downloadButtons } from "../download.js";
import { controlBar } from "../lessons/control-bar.js";
import * as costSpace from "../lessons/cost-space.js";
import * as hull from "../lessons/hull.js";
import * as isometrics from "../lessons/isometrics.js";
import * as lines from "../lessons/lines.js";
import { navigation } from "../lessons/navigation.js";
import * as oracle from "../lessons/oracle.js";
import { pictureFile } from "../lessons/picture-file.js";
import { question } from "../lessons/question.js";
import * as scores from "../lessons/scores.js";
import * as uncertain from "../lessons/uncertain.js";
import { linkButton, saveButton } from "../share.js";

const PICTURES = { scores, hull, lines, isometrics, "cost-space": costSpace, uncertain, oracle };

export function mount(root, content, store) {
  const controls = controlBar(content.controls, store);
  const { ask, build } = PICTURES[content.name];
  const picture = build(content, store, controls);
  const asking = question(content.phrases, () => store.paint());
  const paging = navigation(root, content, store, asking.toggle);
  const stage = element(
    "div",
    { class: "lesson-picture" },
    picture.panels.map(({ node }) => node),
    controls.layOut(picture.buttons),
  );
  const inLink = () => [
    ["lesson", content.number],
    ...content.controls.map(({ name }) => [name, store.values[name]]),
    ...(store.hosted && content.classifiers ? [["classifiers", content.classifiers]] : []),
  ];
  const tools = [
    linkButton(inLink, "It opens this very picture, with the answer hidden."),
    downloadButtons(`rocviz-${content.name}`, () => pictureFile(stage, content.title)),
    store.hosted && saveButton(content.holds),
    paging.presentButton,
  ];
  const body = element(
    "article",
    { class: "lesson", "data-lesson": content.number },
    element(
      "header",
      {},
      element("h1", {}, `${content.number}. ${content.title}`),
      paging.pager,
      element("div", { class: "lesson-buttons" }, tools),
    ),
    prose("lesson-opening", content.opening, content.terms),
    stage,
    asking.node,
    prose("lesson-exercises", `<h2>Try this</h2>${content.exercises}`, content.terms),
  );
  root.append(body);

  function paint(values) {
    paging.show(values);
    body.classList.toggle("leaving", values.lesson !== content.number);
    if (values.owner !== content.number) return; // an earlier lesson's values, about to be replaced
    controls.show(values);
    const asked = ask(content, values);
    picture.paint(values, asking.isRevealed(), asked);
    asking.show(asked);
  }
  return { paint, destroy: paging.destroy };
}

/** HTML from the lessons' own Markdown. Links into the glossary become tooltips. */
function prose(name, html, terms) {
  const node = element("div", { class: name });
  node.innerHTML = html;
  for (const link of node.querySelectorAll("a")) {
    const definition = terms[link.getAttribute("href")];
    if (!definition) continue;
    const tip = element("span", { class: "live-tip", role: "tooltip" }, definition);
    link.replaceWith(element("span", { class: "lesson-term", tabindex: 0 }, link.textContent, tip));
  }
  return node;
}
