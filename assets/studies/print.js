// Saves a figure as SVG, once for each press of the button.
const saved = new Set();

export default async function ({ data: { figure, filename, width, scale, press } }) {
  if (saved.has(press)) return;
  saved.add(press);
  // Plotly comes with the chart above the button, which may still be loading.
  while (!window.Plotly) await new Promise(requestAnimationFrame);
  const { data, layout } = JSON.parse(figure);
  const font = { family: "Helvetica, Arial, sans-serif", color: "#222" };
  await window.Plotly.downloadImage(
    { data, layout: { ...layout, font, paper_bgcolor: "white" } },
    { format: "svg", filename, width, height: layout.height, scale },
  );
}
