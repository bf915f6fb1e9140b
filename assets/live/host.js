// Keeps one scene in step with its controls and with Python.
//
// A scene module exports `mount(root, content, store)`, which builds its elements and returns
// `{ paint(values, exact), destroy?() }`. `exact` is Python's own answer, or null while the
// values are ones that Python has not seen yet.
import { element } from "./dom.js";

const hosts = new WeakMap();
const QUIET_MS = 120;
let keyHeld = false; // a held key reports once, when it stops
addEventListener("keydown", (event) => (keyHeld = event.repeat), true);
addEventListener("keyup", () => (keyHeld = false), true);

export function show(component, scene) {
  const parent = component.parentElement;
  if (!hosts.has(parent)) hosts.set(parent, new Store(parent));
  hosts.get(parent).receive(component, scene);
}

class Store {
  values = {};
  #root;
  #mounted;
  #component;
  #content;
  #answer = null;
  #unreported = false;
  #stamp;
  #timer;

  constructor(parent) {
    this.#root = parent.appendChild(element("div", { class: "live" }));
  }

  receive(component, scene) {
    const { data } = component;
    this.#component = component;
    // An answer to an earlier release must not pull back a slider that has moved on.
    const current = !this.#unreported && (!this.#stamp || data.answers === this.#stamp);
    if (current) this.values = data.values;
    this.#answer = current ? { exact: data.exact } : null;
    if (data.content !== this.#content) this.#mount(scene, data);
    this.paint();
  }

  #mount(scene, data) {
    const focused = this.#root.contains(document.activeElement) && document.activeElement.name;
    this.#content = data.content;
    this.#mounted?.destroy?.();
    this.#root.replaceChildren();
    this.#root.dataset.scene = data.scene;
    this.#mounted = null;
    this.#mounted = scene.mount(this.#root, JSON.parse(data.content), this);
    if (focused) this.#root.querySelector(`[name="${CSS.escape(focused)}"]`)?.focus();
  }

  paint() {
    this.#mounted?.paint(this.values, this.#answer?.exact ?? null);
    this.#root.dataset.settled = Boolean(this.#answer);
  }

  /** During a drag: repaint, and tell nobody. */
  move(changes) {
    clearTimeout(this.#timer);
    this.values = { ...this.values, ...changes };
    this.#unreported = true;
    this.#answer = null;
    this.paint();
  }

  /** On release: repaint, and report to Python. */
  commit(changes = {}) {
    this.move(changes);
    this.#timer = setTimeout(
      () => {
        this.#unreported = false;
        this.#stamp = `${Date.now()}-${Math.random()}`;
        this.#component.setStateValue("report", { values: this.values, stamp: this.#stamp });
      },
      keyHeld ? QUIET_MS : 0,
    );
  }
}
