// A saved Learn page. Each lesson is { content, values, draws }, where a draw is what one seed
// changes in the content. The address sets the controls, as it does on the server.
import { nearestStop } from "../controls.js";
import * as scene from "../scenes/learn.js";
import { query, run, saved } from "./host.js";

const { lessons } = saved;
const remainder = (number, divisor) => ((number % divisor) + divisor) % divisor;

/** What the address says of a control, or undefined if that is nothing that it can show. */
function addressed({ kind, name, stops, options }) {
  const text = query.get(name);
  if (kind === "choice") return options.find(({ value }) => value === text)?.value;
  const number = text ? Number(text) : NaN;
  if (kind === "seed") return Number.isInteger(number) ? number : undefined;
  return number >= stops[0] && number <= stops.at(-1)
    ? stops[nearestStop(stops, number)]
    : undefined;
}

for (const lesson of lessons) {
  lesson.contents = lesson.draws.map((draw) => ({ ...lesson.content, ...draw }));
  lesson.firstSeed = lesson.values.seed ?? 0;
}
const first = lessons[query.get("lesson") - 1] ?? lessons[saved.lesson - 1];
for (const control of first.content.controls) {
  first.values[control.name] = addressed(control) ?? first.values[control.name];
}

const start = { lesson: first.content.number, present: query.get("present") === "1" };
run(scene, start, ({ lesson: number, present, owner, ...controls }) => {
  if (owner) lessons[owner - 1].values = controls;
  const { values, contents, firstSeed } = lessons[number - 1];
  const draw = remainder((values.seed ?? 0) - firstSeed, contents.length);
  return {
    values: { ...values, seed: firstSeed + draw, lesson: number, present, owner: number },
    content: contents[draw],
  };
});
