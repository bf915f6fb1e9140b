// The chosen example's story, and the other examples, one click away.
import { element, setText } from "../dom.js";

export function exampleBar(store, examples) {
  const story = element("span", { class: "explore-story" });
  const buttons = examples.map(({ name, title }) =>
    element(
      "button",
      { type: "button", onclick: () => store.commit({ action: { example: name } }) },
      title,
    ),
  );
  const node = element(
    "div",
    { class: "explore-examples" },
    element("span", { class: "explore-chips" }, element("span", {}, "Chosen examples:"), buttons),
    story,
  );

  function paint({ values }) {
    const shown = examples.find(({ name }) => name === values.example);
    node.hidden = !shown;
    if (!shown) return;
    // A story holds at its own conditions only. It keeps its room, so that nothing moves.
    const told = values.prior === shown.prior && values.fn === shown.fn && values.fp === 1;
    setText(story, shown.story);
    story.style.visibility = told ? "" : "hidden";
    examples.forEach((each, k) => buttons[k].setAttribute("aria-pressed", told && each === shown));
  }
  return { node, paint };
}
