// Ways on to the dashboard's other pages. Python turns the page, so that an upload comes along.
import { element } from "../dom.js";

export function pageLinks(store, { lessons }) {
  function link(href, words, changes, attributes) {
    function onclick(event) {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      store.commit(changes());
    }
    return element("a", { href, onclick, ...attributes }, words);
  }
  return {
    /** A term, linked to the lesson that teaches it. */
    term(words, name) {
      if (!store.hosted || !lessons) return words;
      const number = lessons[name];
      return link(`learn?lesson=${number}`, words, () => ({ action: { lesson: number } }), {
        class: "explore-term",
        title: `Lesson ${number} explains this`,
      });
    },
    /** `changes()` are the values to set on the way. */
    toDecide(words, changes) {
      const onclick = () => store.commit(changes());
      const attributes = { type: "button", class: "explore-onward", onclick };
      return store.hosted ? element("button", attributes, words) : null;
    },
  };
}
