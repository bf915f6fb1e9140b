// What every page needs from its tab: sensible steps for Back, downloads that are never behind
// the page, and carrying on after a lost connection. Python's side is ui/widgets/frame.py.

const NOTES = "rocviz-notes";
const [loading] = performance.getEntriesByType("navigation");
const app = document.querySelector('[data-testid="stApp"]');
const connected = () => app.dataset.testConnectionState === "CONNECTED";
const idle = () => connected() && app.dataset.testScriptState === "notRunning";
const listen = (type, handler) => addEventListener(type, handler, true);

let send;
let notes;
let answered;
let resumed; // every later question repeats it, since a question replaces the one before
let asked = 0;

/** `data.notes` come at the end of a run. Without them, this is the line to Python. */
export default function ({ data, setStateValue }) {
  if (data.notes) {
    ({ notes, answered } = data);
    showOpening(data.opening);
    return store(notes);
  }
  const first = !send;
  send = setStateValue;
  if (first && leftByLastLoad) resume(leftByLastLoad);
}

async function until(condition) {
  while (!condition()) await new Promise((resolve) => setTimeout(resolve, 20));
}

/** Run the page with all that has been entered, and wait until it is drawn. */
async function catchUp() {
  const stamp = (asked = Math.max(asked + 1, Date.now()));
  send("question", { stamp, resumed });
  await until(() => answered >= stamp && idle());
}

// Carrying on. Streamlit does not rerun when it reconnects, even to a new session.

function store(value) {
  try {
    sessionStorage.setItem(NOTES, JSON.stringify(value));
  } catch {} // a browser may forbid storage, and a reload then starts from the address alone
}

const leftByLastLoad = (() => {
  if (loading.type === "navigate") return null;
  try {
    return JSON.parse(sessionStorage.getItem(NOTES));
  } catch {
    return null;
  }
})();
addEventListener("pagehide", () => notes && store({ ...notes, unloaded: true }));

async function resume(left) {
  resumed = { notes: left, stamp: Date.now() };
  await catchUp();
  dispatchEvent(new Event("rocviz-resumed"));
}

new MutationObserver(() => connected() && notes && resume(notes)).observe(app, {
  attributeFilter: ["data-test-connection-state"],
});

// Back. Streamlit adds an entry for each write to the address, and one action may make several.

let acted = false;
let nudged = null; // the control that a run of arrow presses is moving

function act(control = null) {
  acted ||= !control || control !== nudged;
  nudged = control;
}
listen("keydown", ({ key, target }) => {
  const nudges = key?.startsWith("Arrow") && target.matches?.("input, [role=slider], [role=radio]");
  act(nudges ? target.name || target : null);
});
for (const type of ["pointerdown", "drop"]) listen(type, () => act());
for (const type of ["click", "input"]) listen(type, () => nudged || act());
listen("popstate", () => ([acted, nudged] = [false, null]));

const push = history.pushState.bind(history);
history.pushState = (...entry) => {
  if (acted) push(...entry);
  else history.replaceState(...entry);
  acted = false;
};

/** What the first view adds to the address is no step. */
function showOpening(query) {
  if (typeof query !== "string" || location.href !== loading.name) return;
  history.replaceState({}, "", Object.assign(new URL(location), { search: query }));
}

// Downloads and links. A box reports when it loses the focus, which is too late for the click
// that took the focus away. So the click waits for the page, and is then made again.

const DOWNLOAD = '[data-testid="stDownloadButton"] button:enabled';
const LINK = 'a[data-testid$="NavLink"]';
const BOX = "textarea, input:not([type=range])";
let typed = false;
let pressed = null;
let repeating = false;

listen("input", ({ target }) => (typed ||= target.matches(BOX)));
listen("keydown", ({ key }) => (typed &&= key !== "Enter"));

const waitsFor = ({ target }) => target.closest?.(typed ? `${DOWNLOAD}, ${LINK}` : DOWNLOAD);

listen("pointerdown", (event) => {
  typed &&= document.activeElement.matches(BOX);
  pressed = { node: waitsFor(event), x: event.x, y: event.y };
});
listen("click", async (event) => {
  if (repeating || event.ctrlKey || event.metaKey || event.shiftKey) return;
  // The page may have moved the button from under the pointer since the press.
  const still = event.detail && Math.hypot(event.x - pressed?.x, event.y - pressed?.y) < 4;
  const node = waitsFor(event) ?? (still && pressed.node);
  if (!node) return;
  event.preventDefault();
  event.stopPropagation();
  if (node.ariaBusy) return;

  const [kind, label] = [node.matches(LINK) ? LINK : DOWNLOAD, node.textContent];
  node.ariaBusy = "true";
  await until(idle); // asking now would cut short whatever is running
  await catchUp();
  typed = false;
  node.ariaBusy = null;
  const again = [node, ...document.querySelectorAll(kind)].find(
    (each) => each.isConnected && each.textContent === label,
  );
  repeating = true;
  again?.click();
  repeating = false;
});
