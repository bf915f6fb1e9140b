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
  hosted = true;
  #root;
  #mounted;
  #component;
  #digest;
  #pressed = false;
  #postponed = null;
  #answer = null;
  #unreported = false;
  #stamp; // of the report that awaits its answer
  #timer;

  constructor(parent) {
    this.#root = parent.appendChild(element("div", { class: "live" }));
    this.#root.addEventListener("pointerdown", (event) => event.button || this.#press(), true);
    // What was reported while the connection was down never arrived.
    const resend = () => {
      if (!this.#root.isConnected) removeEventListener("rocviz-resumed", resend);
      else if (this.#stamp && !this.#unreported) this.#report(this.values);
    };
    addEventListener("rocviz-resumed", resend);
  }

  receive(component, scene) {
    const { data } = component;
    this.#component = component;
    const changed = data.digest !== this.#digest;
    if (changed && !data.content) return this.#report(data.values);
    // New elements would end the drag, so new content waits for the release.
    this.#postponed = changed && this.#pressed ? [component, scene] : null;
    if (this.#postponed) return;
    // An answer to an earlier release must not pull back a slider that has moved on.
    const current = !this.#unreported && (!this.#stamp || data.answers === this.#stamp);
    if (current) [this.values, this.#stamp] = [data.values, null];
    this.#answer = current ? { exact: data.exact } : null;
    if (changed) this.#mount(scene, data);
    this.paint();
  }

  #press() {
    this.#pressed = true;
    const listening = new AbortController();
    const release = () => {
      listening.abort();
      // After the control's own handlers, which report where the drag ended.
      setTimeout(() => {
        this.#pressed = false;
        if (this.#postponed) this.receive(...this.#postponed);
      });
    };
    for (const type of ["pointerup", "pointercancel"]) {
      addEventListener(type, release, { capture: true, signal: listening.signal });
    }
  }

  #mount(scene, data) {
    const focused = this.#root.contains(document.activeElement) && document.activeElement.name;
    this.#digest = data.digest;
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
    this.#timer = setTimeout(() => this.#report(this.values), keyHeld ? QUIET_MS : 0);
  }

  /** Python leaves out the content that a report says is here already. */
  #report(values) {
    this.#unreported = false;
    this.#stamp = `${Date.now()}-${Math.random()}`;
    this.#component.setStateValue("report", { values, stamp: this.#stamp, holds: this.#digest });
  }
}
