// The controls that rocviz.ui.learn.lessons.controls describes.
import { choice, nearestStop, slider, stopsScale } from "../controls.js";
import { element } from "../dom.js";

export function controlBar(descriptions, store) {
  const ofKind = (kind) => descriptions.filter((each) => each.kind === kind);
  const sliders = ofKind("slider").map(({ stops, percent, ...rest }) =>
    slider(store, { ...rest, scale: stopsScale(stops, { asPercent: percent }) }),
  );
  const choices = ofKind("choice").map((each) => ({ ...each, ...choice(store, each) }));
  const seedButtons = ofKind("seed").map(({ name, label }) => {
    const onclick = () => store.commit({ [name]: store.values[name] + 1 });
    return element("button", { type: "button", name, onclick }, label);
  });
  const stopsOf = (name) => descriptions.find((each) => each.name === name).stops;

  return {
    /** The change that puts a slider as near to a value as it goes. */
    snap: (name, value) => ({ [name]: stopsOf(name)[nearestStop(stopsOf(name), value)] }),
    show: (values) => [...sliders, ...choices].forEach((control) => control.show(values)),
    layOut(ownButtons = []) {
      const buttons = [...ownButtons, ...seedButtons];
      return element(
        "div",
        { class: "lesson-controls" },
        sliders.map(({ node }) => node),
        choices.map(({ label, node, options }) =>
          element(
            "div",
            { class: options.length > 3 ? "lesson-choice long" : "lesson-choice" },
            element("span", { class: "live-label" }, label),
            node,
          ),
        ),
        buttons.length > 0 && element("div", { class: "lesson-buttons" }, buttons),
      );
    },
  };
}
