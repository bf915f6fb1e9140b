// Dragging on a picture, told apart from a scroll, a right-click and the end of a text selection.

const SLACK = 8; // pixels that a finger may wander before it has a direction

/**
 * `move(event)` is called along a drag and for a click or a tap, and then `release()` once.
 * A finger drags sideways only: up and down it scrolls the page, and changes nothing.
 */
export function onDrag(node, { move, release }) {
  let press = null;
  function finish() {
    if (press?.dragging) release();
    press = null;
  }
  node.style.touchAction = "pan-y pinch-zoom";
  node.addEventListener("pointerdown", (event) => {
    if (event.button !== 0 || event.ctrlKey || !event.isPrimary) return;
    press = { id: event.pointerId, x: event.clientX, y: event.clientY, dragging: false };
    node.setPointerCapture(event.pointerId);
  });
  node.addEventListener("pointermove", (event) => {
    if (event.pointerId !== press?.id) return;
    if (event.pointerType !== "mouse" && !press.dragging) {
      const [across, down] = [event.clientX - press.x, event.clientY - press.y].map(Math.abs);
      if (Math.max(across, down) < SLACK) return;
      if (down >= across) return finish();
    }
    press.dragging = true;
    move(event);
  });
  node.addEventListener("pointerup", (event) => {
    if (event.pointerId !== press?.id) return;
    press.dragging = true;
    move(event);
    finish();
  });
  node.addEventListener("pointercancel", finish);
}
