// The ROC plot: curves, hull and picks, with hover, box zoom, and the same by key and by touch.
import { clipped } from "../axes.js";
import { element, svg } from "../dom.js";
import { percent } from "../format.js";
import { slope } from "../formulas.js";
import { isoLine } from "../roc-overlay.js";
import { bentPath, chart } from "./chart.js";
import { EVERYBODY, GREY, NOBODY } from "./content.js";
import { inView, rocAxes, rocFrame, viewAround, WHOLE } from "./roc-axes.js";
import { isometrics, pickMarks } from "./roc-marks.js";

const MARGIN = { left: 58, right: 12, top: 8, bottom: 46 };
const NEAR = 24;
const SMALLEST_BOX = 8;
const NARROWEST = 1e-6;
const KEYS = "The arrow keys go along the hull, + and − zoom, and 0 shows all.";

export function rocPlot(store, content) {
  const { models, corners, words } = content;
  const picture = chart(store, {
    label: `ROC curves, their hull and the picks. ${KEYS}`,
    margin: MARGIN,
    class: "live-square",
    role: "application",
    tabindex: 0,
  });
  const { node } = picture;
  const tip = element("div", { class: "explore-tip", role: "status", hidden: "" });
  const showAll = element(
    "button",
    { type: "button", class: "explore-unzoom", hidden: "", onclick: unzoom },
    "Show all",
  );
  node.append(tip, showAll);

  let [view, frame, picks] = [WHOLE, null, []];
  let [followed, pointed, box] = [null, null, null];
  const at = (fpr, tpr) => [frame.x(fpr), frame.y(tpr)];
  const placeOf = ({ fpr, tpr }) => at(fpr, tpr);
  const sharesOf = ({ fpr, tpr }) => [frame.share(fpr), tpr];

  function curves(onTest) {
    const path = (points, attributes) => svg("path", { d: bentPath(points, at), ...attributes });
    const dot = (point, r, attributes) =>
      svg("circle", { cx: frame.x(point.fpr), cy: frame.y(point.tpr), r, ...attributes });
    const drawn = models.toReversed().map(({ colour, curve, testCurve, point, testPoint }) => {
      const [ink, opacity] = colour ? [colour, null] : [GREY, 0.3];
      return [
        onTest && testCurve && path(testCurve, { class: "explore-test", stroke: ink, opacity }),
        onTest && testPoint && dot(testPoint, 4.5, { fill: "none", stroke: ink, opacity }),
        curve &&
          path(curve, {
            class: colour ? "explore-curve" : "live-faint",
            stroke: colour ?? `${GREY}55`,
          }),
        point && dot(point, 4.5, { fill: ink, opacity }),
      ];
    });
    return clipped(
      frame,
      path([NOBODY, EVERYBODY], { class: "live-grid", fill: "none" }),
      path(corners, { class: "explore-hull" }),
      drawn,
      corners.length < 60 && corners.map((corner) => dot(corner, 3, { fill: corner.colour })),
    );
  }

  /** Keeps the pick in view. A drag moves the axes only when it must. */
  function follow(pick, dragging) {
    if (followed === pick.label || (followed && dragging && inView(frame, placeOf(pick)))) return;
    followed = pick.label;
    const across = Math.min(0.15, Math.max(2 * pick.fpr, 25 * content.floor));
    view = viewAround(sharesOf(pick), [frame.floor ? 0.22 : across, 0.15]);
  }

  function paint(now) {
    if (!picture.area) return;
    const { values, conditions, pick, best } = now;
    const floor = values.log ? content.floor : 0;
    if ((frame && frame.floor !== floor) || (followed && !values.zoom)) {
      [view, followed] = [WHOLE, null];
    }
    frame = rocFrame(picture.area, view, floor);
    if (values.zoom) follow(pick, now.dragging);
    frame = rocFrame(picture.area, view, floor);
    picks = now.marks;
    picture.background([view.x, view.y, floor, values.test], () => [
      rocAxes(frame, [words.fpr_axis, words.tpr_axis]),
      curves(values.test),
    ]);
    const ring = pointed && placeOf(pointed.rule);
    picture.draw(
      svg("g", {}, best && isometrics(frame, values.iso, conditions, best)),
      isoLine(frame, pick, slope(conditions)),
      pickMarks(frame, picks),
      ring && svg("circle", { class: "explore-ring", cx: ring[0], cy: ring[1], r: 9 }),
      box?.to && svg("path", { class: "explore-box", d: outline(box) }),
    );
    showAll.hidden = view === WHOLE;
  }

  function zoomTo(next) {
    if ([next.x, next.y].every(([from, to]) => to - from > NARROWEST)) view = next;
    point(null);
    store.paint();
  }
  function unzoom() {
    if (store.values.zoom) store.commit({ zoom: false });
    zoomTo(WHOLE);
  }

  /** What is nearest to a pixel. Picks and corners attract the pointer from further away. */
  function nearest([x, y]) {
    let [found, least] = [null, NEAR];
    function consider(rule, pull, name = rule.label) {
      const distance = Math.hypot(frame.x(rule.fpr) - x, frame.y(rule.tpr) - y) - pull;
      if (distance < least && inView(frame, placeOf(rule)))
        [found, least] = [{ rule, name }, distance];
    }
    for (const { rule } of picks) consider(rule, 8);
    for (const corner of corners) consider(corner, 4);
    for (const { name, point, stops, curve, testCurve, testPoint } of models) {
      for (const rule of point ? [point] : (stops ?? curve.slice(1, -1))) {
        consider(rule, 0, rule.label ?? name);
      }
      if (!store.values.test) continue;
      const tested = testPoint ? [testPoint] : (testCurve?.slice(1, -1) ?? []);
      for (const rule of tested) consider(rule, 0, `${name} (test rows)`);
    }
    return found;
  }

  function point(target) {
    if (target?.rule === pointed?.rule) return;
    pointed = target;
    tip.hidden = !target;
    if (target) {
      const { rule, name } = target;
      const pickers = picks.filter((pick) => pick.rule.label === name).map(({ title }) => title);
      const lines = [
        pickers.join(", ") || (corners.includes(rule) && "a corner of the hull"),
        `${words.rates[0]} ${percent(rule.fpr, 3)}, ${words.rates[1]} ${percent(rule.tpr, 3)}`,
      ];
      tip.replaceChildren(element("b", {}, name), lines.filter(Boolean).join("\n"));
      const [x, y] = placeOf(rule);
      const across = x / (frame.left + frame.width + MARGIN.right);
      const down = y / (frame.top + frame.height + MARGIN.bottom);
      tip.style.cssText =
        `left: ${100 * across}%; top: ${100 * down}%; ` +
        `translate: ${-100 * across}% ${down < 0.6 ? "14px" : "calc(-100% - 14px)"}`;
    }
    store.paint();
  }

  node.onpointerdown = (event) => {
    if (event.pointerType !== "mouse" || event.button || event.target === showAll) return;
    box = { from: picture.place(event) };
    node.setPointerCapture(event.pointerId);
  };
  node.onpointermove = (event) => {
    if (event.pointerType !== "mouse" || !frame) return;
    if (!box) return point(event.buttons ? null : nearest(picture.place(event)));
    box.to = picture.place(event);
    store.paint();
  };
  node.onpointerup = (event) => {
    const [from, to] = [box?.from, picture.place(event)];
    box = null;
    if (!frame || event.target === showAll) return;
    if (!from || [0, 1].some((k) => Math.abs(to[k] - from[k]) < SMALLEST_BOX)) {
      point(nearest(to));
      return store.paint();
    }
    const span = (k, shareAt) =>
      [from[k], to[k]]
        .map((pixel) => Math.min(1.02, Math.max(-0.02, shareAt(pixel))))
        .sort((a, b) => a - b);
    zoomTo({ x: span(0, frame.shares.valueX), y: span(1, frame.shares.valueY) });
  };
  node.onpointercancel = () => (box = null);
  node.onpointerleave = (event) => event.pointerType === "mouse" && point(null);
  node.onblur = () => point(null);
  node.ondblclick = unzoom;
  node.onkeydown = (event) => {
    if (event.altKey || event.ctrlKey || event.metaKey || event.target !== node) return;
    const rule = pointed?.rule ?? picks[0].rule;
    const step = { ArrowRight: 1, ArrowUp: 1, ArrowLeft: -1, ArrowDown: -1 }[event.key];
    const scale = { "+": 0.5, "=": 0.5, "-": 2 }[event.key];
    const halves = [view.x, view.y].map(([from, to]) => (((scale ?? 1) * (to - from)) / 32) * 15);
    if (step) {
      const beyond = (corner) => step * (corner.fpr + corner.tpr - (rule.fpr + rule.tpr)) > 0;
      const next = (step > 0 ? corners.find(beyond) : corners.findLast(beyond)) ?? rule;
      if (!inView(frame, placeOf(next))) zoomTo(viewAround(sharesOf(next), halves));
      point({ rule: next, name: next.label });
    } else if (scale && Math.max(...halves) < 0.48) {
      zoomTo(viewAround(sharesOf(rule), halves));
    } else if (scale || event.key === "0") unzoom();
    else return;
    event.preventDefault();
  };

  return { node, paint, destroy: picture.destroy };
}

const outline = ({ from, to }) => `M${from}H${to[0]}V${to[1]}H${from[0]}Z`;
