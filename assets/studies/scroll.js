// A button that opens another view would leave the page scrolled to wherever the button was.
export default function ({ data: { buttons } }) {
  const rise = ({ target }) =>
    target.closest(buttons)?.closest('[data-testid="stMain"]').scrollTo({ top: 0 });
  document.addEventListener("click", rise, true);
  return () => document.removeEventListener("click", rise, true);
}
