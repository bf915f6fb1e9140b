// A link to the lesson as it stands. It is shown as well as copied, because browsers offer no
// clipboard to a page that a classroom reaches over plain http.
import { element } from "../dom.js";

const ON_THIS_MACHINE = /^(localhost|127\.[\d.]+|0\.0\.0\.0|\[::1\])$/;
const LOCAL_ONLY =
  "This address works on this computer only. For a class, start rocviz with --host 0.0.0.0, " +
  "and open it by this computer's network address.";

export function shareButton({ number, controls }, store) {
  const address = element("input", { type: "text", readonly: "", "aria-label": "Link" });
  const status = element("p", { role: "status" });
  const card = element(
    "div",
    { class: "lesson-link", popover: "auto" },
    address,
    status,
    ON_THIS_MACHINE.test(location.hostname) && element("p", {}, LOCAL_ONLY),
  );

  async function onclick() {
    const link = new URL(location.pathname, location.href);
    const state = controls.map(({ name }) => [name, store.values[name]]);
    link.search = new URLSearchParams([["lesson", number], ...state]);
    address.value = link;
    card.showPopover();
    address.select();
    const copied = await navigator.clipboard?.writeText(link).then(
      () => true,
      () => false,
    );
    const opening = copied ? "Copied." : "Copy this link.";
    status.textContent = `${opening} It opens this very picture, with the answer hidden.`;
  }
  return [element("button", { type: "button", name: "link", onclick }, "Link"), card];
}
