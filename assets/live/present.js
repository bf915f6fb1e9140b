// Presentation mode: the scene fills the screen while the value `present` is on.
import { element, setText } from "./dom.js";

/** `listen(target, type, handler)` adds a listener that ends with the scene. */
export function presentation(root, store, title) {
  function present(on) {
    store.commit({ present: on });
    // A browser may refuse the full screen. The presentation then fills the window.
    if (on) document.documentElement.requestFullscreen?.().catch(() => {});
    else if (document.fullscreenElement) document.exitFullscreen();
  }
  const onclick = () => present(!store.values.present);
  const button = element("button", { type: "button", name: "present", title, onclick });

  const listening = new AbortController();
  const listen = (target, type, handler) =>
    target.addEventListener(
      type,
      (event) => (root.isConnected ? handler(event) : listening.abort()),
      { signal: listening.signal },
    );
  listen(document, "keydown", ({ key }) => {
    const leaves = key === "Escape" && !root.querySelector(":popover-open");
    if (leaves && store.values.present) present(false);
  });
  listen(document, "fullscreenchange", () => {
    if (!document.fullscreenElement && store.values.present) present(false);
  });

  function show(values) {
    root.classList.toggle("presenting", Boolean(values.present));
    setText(button, values.present ? "Leave" : "Present");
  }
  return { button, show, listen, destroy: () => listening.abort() };
}
