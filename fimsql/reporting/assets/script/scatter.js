// Every pattern as a dot, by how common and how reliable it is.
function dotsOf(some, marker) {
  return {
    x: some.map(pattern => pattern.support), y: some.map(pattern => pattern.figures.confidence),
    customdata: some.map(pattern => ({pattern: pattern.number})),
    mode: "markers", hoverinfo: "none", cliponaxis: false, marker,
  };
}

function drawScatter(shown) {
  const size = shown.length > 300 ? 6 : 9;
  // The strongest are drawn last, to lie on top.
  const traces = [...data.strengths].reverse().map(([strength, name]) => ({
    name,
    ...dotsOf(shown.filter(pattern => pattern.strength === strength),
      {color: color(strength), size, opacity: 0.8, line: {color: "#fff", width: 0.5}}),
  }));
  traces.push({
    name: "Chosen", ...dotsOf(shown.filter(isChosen), {color: color("chosen"), size: size + 4, line: {color: "#fff", width: 1}}),
  });
  const widest = Math.max(0, ...shown.map(pattern => pattern.support));
  const axis = {
    visible: shown.length > 0, fixedrange: true, automargin: true, tickformat: ".3~%",
    gridcolor: "#eef1f1", zerolinecolor: color("line"),
  };
  draw("scatter", traces.filter(trace => trace.x.length), {
    margin: {l: 10, r: 12, t: 56, b: 10},
    showlegend: true,
    legend: {orientation: "h", x: 0, y: 1.02, yanchor: "bottom", traceorder: "reversed", itemclick: false, itemdoubleclick: false},
    xaxis: {...axis, range: [0, 1.05 * widest], title: {text: `Share of ${data.basket}s that hold it`, standoff: 10}},
    yaxis: {...axis, range: [0, 1.02], title: {text: "How often it holds", standoff: 8}},
  }, shown.length ? "Point at a dot to read its pattern. Click it to filter the table." : "There is no pattern here.");
}
