// Gives the square plot the height that warnings, the answer and the legend leave on the screen.

const LEAST_ROOM = 250;

/** Returns a function that stops it. */
export function fitToWindow(root, square) {
  const page = root.closest('[data-testid="stMainBlockContainer"]') ?? root;
  function fit() {
    if (!square.isConnected) return stop();
    const above = root.classList.contains("presenting") ? root : page;
    const top = square.getBoundingClientRect().top - above.getBoundingClientRect().top;
    // With an open panel above it, the plot cannot fit and may as well keep its size.
    if (top < innerHeight - LEAST_ROOM) {
      root.style.setProperty("--plot-room", `${Math.floor(innerHeight - top)}px`);
    }
  }
  const soon = () => requestAnimationFrame(fit);
  const resized = new ResizeObserver(soon);
  function stop() {
    resized.disconnect();
    removeEventListener("resize", soon);
  }
  for (const node of [page, root]) resized.observe(node);
  addEventListener("resize", soon);
  if (square.isConnected) fit();
  return stop;
}
