// Learn: a lesson's words, picture, controls and question.
//
// A picture module exports `build(content, store, controls)`, which returns
// `{ panels, buttons?, paint(values, revealed) }`. `paint` returns what the question asks.
import { element } from "../dom.js";
import { controlBar } from "../lessons/control-bar.js";
import * as costSpace from "../lessons/cost-space.js";
import { download } from "../lessons/download.js";
import * as hull from "../lessons/hull.js";
import * as isometrics from "../lessons/isometrics.js";
import * as lines from "../lessons/lines.js";
import { navigation } from "../lessons/navigation.js";
import * as oracle from "../lessons/oracle.js";
import { question } from "../lessons/question.js";
import * as scores from "../lessons/scores.js";
import { shareButton } from "../lessons/share.js";
import * as uncertain from "../lessons/uncertain.js";

const PICTURES = { scores, hull, lines, isometrics, "cost-space": costSpace, uncertain, oracle };

export function mount(root, content, store) {
  const controls = controlBar(content.controls, store);
  const picture = PICTURES[content.name].build(content, store, controls);
  const asking = question(content.phrases, () => store.paint());
  const paging = navigation(root, content, store, asking.toggle);
  const stage = element(
    "div",
    { class: "lesson-picture" },
    picture.panels.map(({ node }) => node),
    controls.layOut(picture.buttons),
  );
  const downloads = ["svg", "png"].map((format) => {
    const onclick = () => download(stage, content, format);
    const attributes = { type: "button", name: format, title: "Download the picture", onclick };
    return element("button", attributes, format.toUpperCase());
  });
  const tools = [shareButton(content, store), downloads, paging.presentButton];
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
    asking.show(picture.paint(values, asking.isRevealed()));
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
