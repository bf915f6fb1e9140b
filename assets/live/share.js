// Handing a view on: as a link, or as one file.
import { element } from "./dom.js";

const ON_THIS_MACHINE = /^(localhost|127\.[\d.]+|0\.0\.0\.0|\[::1\])$/;
const LOCAL_ONLY =
  "This address works on this computer only. For others, save the page, or start rocviz with " +
  "--host 0.0.0.0 and open it by this computer's network address.";
const FILE_ONLY = "This address works on this computer only, until the file is on a web site.";
const EMBEDDING =
  "On a web site, add ?embed=1 to its address to show the picture alone, in a frame of 900 by 600.";

const card = (name, ...parts) =>
  element("div", { class: `live-card ${name}`, popover: "auto" }, parts);

/**
 * A link to this page, with the `[name, value]` pairs that `parameters()` gives. It is shown as
 * well as copied, because browsers offer no clipboard to a page that is reached over plain http.
 */
export function linkButton(parameters, whatItOpens) {
  const address = element("input", { type: "text", readonly: "", "aria-label": "Link" });
  const status = element("p", { role: "status" });
  const local = ON_THIS_MACHINE.test(location.hostname) && LOCAL_ONLY;
  const proviso = location.protocol === "file:" ? FILE_ONLY : local;
  const shown = card("live-link", address, status, proviso && element("p", {}, proviso));

  async function onclick() {
    const link = new URL(location.href);
    [link.search, link.hash] = [new URLSearchParams(parameters()), ""];
    address.value = link;
    shown.showPopover();
    address.select();
    const copied = await navigator.clipboard?.writeText(link).then(
      () => true,
      () => false,
    );
    status.textContent = `${copied ? "Copied." : "Copy this link."} ${whatItOpens}`;
  }
  return [element("button", { type: "button", name: "link", onclick }, "Link"), shown];
}

/**
 * "Save as page". Python makes the file, behind the hidden button of rocviz.ui.widgets.saving.
 * `whatItHolds` says what the file reveals.
 */
export function saveButton(whatItHolds) {
  const about = `One HTML file whose sliders work offline, with no Python. ${whatItHolds}`;
  const shown = card("live-saved", element("p", {}, about), element("p", {}, EMBEDDING));

  function onclick() {
    shown.showPopover();
    document.querySelector(".st-key-save-page button").click();
  }
  const attributes = { type: "button", name: "save", title: about, onclick };
  return [element("button", attributes, "Save as page"), shown];
}
