// Runs a scene where there is no Python: in a saved page, a report or a notebook.

export const saved = JSON.parse(document.querySelector("#rocviz-saved").textContent);
export const query = new URLSearchParams(location.search);

/**
 * Offers a scene what ../host.js does. At the start and after each release, `settle(values)` gives
 * the `{ values, content }` to go on with, and the scene is built again if that content is new.
 */
export function run(scene, start, settle) {
  const root = document.querySelector(".live");
  let [mounted, shown] = [null, null];
  const store = {
    values: start,
    paint: () => mounted?.paint(store.values, null),
    move(changes) {
      store.values = { ...store.values, ...changes };
      store.paint();
    },
    commit(changes) {
      const { values, content } = settle({ ...store.values, ...changes });
      store.values = values;
      if (content !== shown) mount(content);
      store.paint();
    },
  };
  function mount(content) {
    const focused = root.contains(document.activeElement) && document.activeElement.name;
    mounted?.destroy?.();
    [mounted, shown] = [null, content];
    root.replaceChildren();
    mounted = scene.mount(root, content, store);
    if (focused) root.querySelector(`[name="${CSS.escape(focused)}"]`)?.focus();
  }
  if (["", "1", "true"].includes(query.get("embed"))) document.body.classList.add("embedded");
  store.commit();
  root.dataset.settled = true;
}
