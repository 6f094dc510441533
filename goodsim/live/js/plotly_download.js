// The "SVG" button under a Plotly chart presses that chart's own camera, which only a pointer can reach.

export function downloadPlotlyChart(event) {
  const view = event.target.closest?.(".gs-plotly-download")?.closest("[class*=st-key-view-]");
  view?.querySelector(".modebar-btn[data-title^=Download]")?.click();
}
