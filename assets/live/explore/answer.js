// The answer for new cases. It finishes the sentence of rocviz.core.phrases at the stated
// conditions, and a browser test holds the two together.
import { element, setText } from "../dom.js";
import { percent, significant } from "../format.js";
import { cost, costInterval, ppv, totalCost } from "../formulas.js";
import { EVERYBODY, NOBODY } from "./content.js";

const MEASURED = "The plots and the table are as measured.";
// About what Python's own sentence adds on release, where each case has its own costs.
const SPELT_OUT = " the chance of a positive times the gain (times 8.8) passes that of a negative times the loss";

function sharePhrase(share, [low, high], flawless, loose) {
  if (low == null || low === high) return percent(share);
  if (flawless || share >= 1) return `at least ${percent(low)}`;
  if (!(share > 0)) return `at most ${percent(high)}`;
  const range =
    high - low > loose || high > 2 * low ? ` (${percent(low)} to ${percent(high)})` : "";
  return `about ${percent(share)}${range}`;
}

function sentenceOf(answer, conditions, phrases) {
  const odds = conditions.prior / (1 - conditions.prior);
  const interval = (answer.ratios ?? []).map((ratio) =>
    ratio == null ? null : 1 - 1 / (1 + odds * ratio),
  );
  const share = ppv(conditions, answer);
  const unknown = Number.isNaN(share) || (answer.flawless && interval[0] === 0);
  const right = unknown
    ? phrases.unknown
    : sharePhrase(share, interval, answer.flawless, phrases.loose);
  if (answer.priced) return answer.words.join(right); // Python has compared it with its rivals
  const unbeaten = [NOBODY, EVERYBODY].findIndex(
    (rival) => !answer.certain && cost(conditions, rival) <= cost(conditions, answer),
  );
  return answer.words.join(right) + (phrases.noBetter[unbeaten] ?? "");
}

function costPhrase(answer, conditions) {
  const ends = answer.priced ? answer.range : answer.bounds && costInterval(conditions, answer);
  const range = ends?.map((end) => significant(end, 2));
  const value = significant(totalCost(conditions, answer));
  return `a cost of ${value} a case${range ? ` (${range.join(" to ")})` : ""}.`;
}

export function answerView({ lead, phrases, words, stakes }, onward) {
  const sentence = element("p", { class: "live-sentence", "aria-live": "polite" });
  const [figures, assumption] = ["explore-figures", "live-assumption"].map((name) =>
    element("span", { class: name }),
  );
  const notes = (given) =>
    [MEASURED, ...words.notes, !given && words.assumption].filter(Boolean).join(" ");
  const longest = (texts) => texts.reduce((a, b) => (b.length > a.length ? b : a));
  // An unseen copy of a long answer holds the height, so the sliders stay under the pointer.
  const spacer = element("div", {
    class: "explore-longest",
    "data-sentence":
      longest(lead.picks.map(({ answer }) => answer.words.join("about 0.088% (0.088% to 0.88%)"))) +
      (stakes ? SPELT_OUT : longest(phrases.noBetter)),
    "data-notes":
      `${phrases.bases[lead.picks[0].answer.basis]}: a cost of 0.000888 a case ` +
      `(0.00088 to 0.00088). ${notes(false)} ${onward?.textContent ?? ""}`,
  });
  const note = element("p", { class: "live-note" }, figures, " ", assumption, " ", onward);
  const node = element("div", { class: "live-answer" }, element("div", {}, sentence, note), spacer);

  function paint({ pick: { answer }, conditions, values }) {
    setText(sentence, sentenceOf(answer, conditions, phrases));
    const basis = answer.certain && !answer.priced ? "For certain" : phrases.bases[answer.basis];
    setText(figures, `${basis}: ${costPhrase(answer, conditions)}`);
    setText(assumption, notes(values.prior != null));
  }
  return { node, paint };
}
