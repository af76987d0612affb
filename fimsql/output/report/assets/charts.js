// The two charts. Plotly reads tags in text, so names reach it only through plain(), and never in a tooltip.
const GRAPH_ITEMS = 24;
const GRAPH_LINKS = 32;
const LINKS_PER_ITEM = 6;
const GROUP_COLORS = ["#0b6660", "#7a4fa3", "#2f6fb5", "#b0485f"];
const CHART_HEIGHT = 460;
const byId = id => document.getElementById(id);
const color = name => getComputedStyle(document.body).getPropertyValue("--" + name).trim();
const plain = text => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

// A trace's customdata holds places in `patterns`. The caption tells the one that is pointed at.
function draw(id, patterns, traces, layout, prompt) {
  const chart = byId(id), caption = byId(id + "-caption");
  const font = {family: getComputedStyle(document.body).fontFamily, size: 12, color: color("ink")};
  Plotly.newPlot(chart, traces, {height: CHART_HEIGHT, font, hovermode: "closest", dragmode: false, ...layout},
    {displayModeBar: false, responsive: true});
  caption.replaceChildren(prompt);
  const tell = event => caption.replaceChildren(...parts(patterns[event.points[0].customdata], ".sentence, .tags"));
  chart.on("plotly_hover", tell);
  chart.on("plotly_click", tell);
}

function drawScatter(patterns) {
  const traces = ["usual", "less", "mild", "strong"].flatMap(strength => {
    const places = [...patterns.keys()].filter(place => patterns[place].strength === strength);
    return places.length === 0 ? [] : {
      name: patterns[places[0]].row.querySelector(".tag").textContent,
      x: places.map(place => patterns[place].support),
      y: places.map(place => patterns[place].confidence),
      customdata: places, mode: "markers", hoverinfo: "none", cliponaxis: false,
      marker: {color: color(strength), size: patterns.length > 300 ? 6 : 9, opacity: 0.8, line: {color: "#fff", width: 0.5}},
    };
  });
  const axis = {fixedrange: true, gridcolor: "#eef1f1", zerolinecolor: color("line"), tickformat: ".3~%", automargin: true};
  draw("scatter", patterns, traces, {
    margin: {l: 10, r: 12, t: 10, b: 10},
    showlegend: true,
    legend: {orientation: "h", x: 0, y: 1.02, yanchor: "bottom", traceorder: "reversed"},
    xaxis: {...axis, title: {text: "Share of baskets that hold it", standoff: 10}},
    yaxis: {...axis, range: [0, 1.02], title: {text: "How often it holds", standoff: 8}},
  }, "Point at a dot, or tap it, to read its pattern.");
}

// The leading links, and their items in an order that keeps each group of linked items together, in one colour.
function links(patterns) {
  const prefer = (all, test) => all.some(test) ? all.filter(test) : all;
  const linked = prefer(patterns.filter(pattern => pattern.linked), pattern => !pattern.doubtful);
  // An item can ride along in a longer rule without being linked to anything, so pairs are preferred.
  const leading = prefer(linked, pattern => pattern.items.length === 2);
  const neighbours = new Map(), edges = [];
  full: for (const pattern of leading) {
    for (const from of pattern.antecedent) for (const to of pattern.consequent) {
      // Or one bestseller would take every line.
      if ([from, to].some(item => neighbours.get(item)?.size >= LINKS_PER_ITEM)) continue;
      const added = [from, to].filter(item => !neighbours.has(item));
      if (neighbours.size + added.length > GRAPH_ITEMS || edges.length >= GRAPH_LINKS) break full;
      if (neighbours.get(from)?.has(to)) continue;
      added.forEach(item => neighbours.set(item, new Set()));
      neighbours.get(from).add(to);
      neighbours.get(to).add(from);
      edges.push({from, to, pattern});
    }
  }
  const colors = new Map();
  let groups = 0;
  for (const first of neighbours.keys()) {
    if (colors.has(first)) continue;
    const group = new Set([first]), shade = GROUP_COLORS[groups++ % GROUP_COLORS.length];
    for (const item of group) {
      colors.set(item, shade);
      neighbours.get(item).forEach(neighbour => group.add(neighbour));
    }
  }
  return {items: [...colors.keys()], colors, edges};
}

// Items in a column, joined by arcs: unlike a web of nodes, no name can cover another, even on a phone.
function drawGraph(patterns) {
  const {items, colors, edges} = links(patterns);
  const most = Math.max(...edges.map(edge => edge.pattern.count));
  const span = edge => Math.abs(items.indexOf(edge.from) - items.indexOf(edge.to));
  const widest = Math.max(5, ...edges.map(span));
  const angles = Array.from({length: 41}, (_, step) => step * Math.PI / 40);
  const arcs = edges.map(edge => {
    const middle = (items.indexOf(edge.from) + items.indexOf(edge.to)) / 2;
    return {
      x: angles.map(angle => (span(edge) / widest) ** 0.8 * Math.sin(angle)),
      y: angles.map(angle => middle + span(edge) / 2 * Math.cos(angle)),
      customdata: Array(angles.length).fill(patterns.indexOf(edge.pattern)), mode: "lines", hoverinfo: "none", opacity: 0.7,
      line: {color: colors.get(edge.from), width: 1.2 + 4.5 * edge.pattern.count / most},
    };
  });
  const dots = {
    x: items.map(() => 0), y: [...items.keys()], mode: "markers", hoverinfo: "skip",
    marker: {size: 12, color: [...colors.values()], line: {color: "#fff", width: 1.5}},
  };
  const room = Math.floor(byId("graph").clientWidth / 14);
  // Cut in the middle, since related products often differ only at one end.
  const short = ([...name]) => (name.length > room ? [...name.slice(0, room / 2), "…", ...name.slice(1 - room / 2)] : name).join("");
  draw("graph", patterns, [...arcs, dots], {
    margin: {l: 10, r: 4, t: 4, b: 4},
    showlegend: false,
    xaxis: {visible: false, fixedrange: true, range: [-0.05, 1.05]},
    yaxis: {
      fixedrange: true, showgrid: false, zeroline: false, automargin: true, ticklabelstandoff: 4, range: [items.length - 0.5, -0.5],
      visible: items.length > 0, tickvals: [...items.keys()], ticktext: items.map(item => plain(short(item))),
    },
  }, edges.length ? "Point at a line, or tap it, to read its pattern." : "No items here are together much more than usual.");
}
