// Predict, then reveal. Whether the answer shows is never in the address, so a link hides it.
import { element, setText } from "../dom.js";

export const fill = (phrase, fields) => phrase.replace(/\{(\w+)\}/g, (_, name) => fields[name]);

/** Words as in a sentence: "a, b and c". */
export const listed = (words) =>
  [words.slice(0, -1).join(", "), words.at(-1)].filter(Boolean).join(" and ");

/** The question and its answer in words. */
export const worded = (phrases, { variant, fields }) =>
  [phrases.Question, phrases[variant ? `Answer: ${variant}` : "Answer"]].map((phrase) =>
    fill(phrase, fields).trim(),
  );

/**
 * `show` takes what a lesson asks: { options: [[value, label]], correct, variant?, fields }.
 * `correct` lists every right option, since some tie.
 */
export function question(phrases, repaint) {
  let [revealed, guess, buttons] = [false, null, null];
  const asked = element("p", { class: "lesson-asked" });
  const options = element("div", { class: "lesson-options", role: "group" });
  const verdict = element("b");
  const answer = element("span");
  const reveal = element("button", { type: "button", name: "reveal", class: "primary" });
  const node = element(
    "section",
    { class: "lesson-question" },
    element("div", { class: "lesson-prompt" }, element("b", {}, "Predict, then reveal"), reveal),
    asked,
    options,
    element("p", { class: "lesson-answer", "aria-live": "polite" }, verdict, answer),
  );

  function toggle() {
    if (revealed) guess = null;
    revealed = !revealed;
    repaint();
  }
  reveal.onclick = toggle;

  function optionButton([value, label]) {
    const onclick = () => {
      guess = value;
      repaint();
    };
    return [value, element("button", { type: "button", value, onclick }, label)];
  }

  function show(asking) {
    const { correct } = asking;
    if (!buttons) {
      buttons = new Map(asking.options.map(optionButton));
      options.append(...buttons.values());
    }
    const [words, solution] = worded(phrases, asking);
    if (words !== asked.textContent) guess = null; // it answered another question
    setText(asked, words);
    for (const [value, button] of buttons) {
      button.setAttribute("aria-pressed", value === guess);
      button.classList.toggle("correct", revealed && correct.includes(value));
    }
    const judged = correct.includes(guess) ? "Yes. " : "Not quite. ";
    setText(verdict, revealed && guess !== null ? judged : "");
    setText(answer, revealed ? solution : "");
    setText(reveal, revealed ? "Hide" : "Reveal");
  }
  return { node, show, toggle, isRevealed: () => revealed };
}
