// Predict, then reveal. Whether the answer shows is never in the address, so a link hides it.
import { element, setText } from "../dom.js";

const fill = (phrase, fields) => phrase.replace(/\{(\w+)\}/g, (_, name) => fields[name]);

/** `show` takes what a picture asks: { options: [[value, label]], correct, variant?, fields }. */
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

  function show({ correct, variant, fields, ...asking }) {
    if (!buttons) {
      buttons = new Map(asking.options.map(optionButton));
      options.append(...buttons.values());
    }
    const words = fill(phrases.Question, fields);
    if (words !== asked.textContent) guess = null; // it answered another question
    setText(asked, words);
    for (const [value, button] of buttons) {
      button.setAttribute("aria-pressed", value === guess);
      button.classList.toggle("correct", revealed && value === correct);
    }
    const judged = guess === correct ? "Yes. " : "Not quite. ";
    setText(verdict, revealed && guess !== null ? judged : "");
    setText(
      answer,
      revealed ? fill(phrases[variant ? `Answer: ${variant}` : "Answer"], fields) : "",
    );
    setText(reveal, revealed ? "Hide" : "Reveal");
  }
  return { node, show, toggle, isRevealed: () => revealed };
}
