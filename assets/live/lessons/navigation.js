// From lesson to lesson, in and out of presentation mode, by button and by key.
import { clamp, element } from "../dom.js";
import { presentation } from "../present.js";

const TURNS = { ArrowRight: 1, ArrowLeft: -1, PageDown: 1, PageUp: -1 };

export function navigation(root, { number, titles }, store, toggleAnswer) {
  const go = (lesson) => store.commit({ lesson: clamp(lesson, 1, titles.length) });
  const turn = (by) => go(store.values.lesson + by);
  const button = (label, attributes) => element("button", { type: "button", ...attributes }, label);
  const named = (title) => ({ title, "aria-label": title });
  const pager = element(
    "nav",
    { class: "lesson-pager", "aria-label": "Lessons" },
    button("‹", { name: "previous", ...named("Previous lesson (←)"), onclick: () => turn(-1) }),
    titles.map((title, i) =>
      button(i + 1, {
        name: `lesson-${i + 1}`,
        ...named(`${i + 1}. ${title}`),
        "aria-current": i + 1 === number && "page",
        onclick: () => go(i + 1),
      }),
    ),
    button("›", { name: "next", ...named("Next lesson (→)"), onclick: () => turn(1) }),
  );
  pager.firstChild.disabled = number === 1;
  pager.lastChild.disabled = number === titles.length;

  const keys = "← and → turn the page, A reveals the answer, Esc leaves";
  const { button: presentButton, show, listen, destroy } = presentation(root, store, keys);

  function onKey(event) {
    const { key, target } = event;
    const presenting = store.values.present;
    if (!pager.checkVisibility()) return; // an embedded picture stays on its lesson
    if (event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    // A presenter's remote sends the page keys, and must work wherever the focus is.
    const turns = key.startsWith("Page")
      ? presenting
      : !target.closest("input, textarea, [role=menu]");
    if (key in TURNS && turns) {
      event.preventDefault();
      turn(TURNS[key]);
    } else if (presenting && key === "a" && target.type !== "text") toggleAnswer();
  }

  listen(document, "keydown", onKey);
  // After a drag or a click, the arrow keys should turn the page again, not nudge that control.
  listen(root, "click", ({ target, detail }) => {
    if (store.values.present && detail && target.matches("[type=range], [type=radio]"))
      target.blur();
  });

  return { pager, presentButton, show, destroy };
}
