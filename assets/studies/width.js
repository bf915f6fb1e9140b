// Tells Python which of its layouts fits the page, whenever that is not the one in use.
export default function ({ data, parentElement, setTriggerValue }) {
  const observer = new ResizeObserver(([{ contentRect }]) => {
    const fitting = data.widths.findLast((width) => width <= contentRect.width) ?? data.widths[0];
    if (contentRect.width && fitting !== data.width) setTriggerValue("width", fitting);
  });
  observer.observe(parentElement.querySelector("div"));
  return () => observer.disconnect();
}
