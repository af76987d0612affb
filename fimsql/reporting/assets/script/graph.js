// Items in a column, joined by arcs: unlike a web of nodes, no name can cover another, even on a phone.
const GRAPH_ITEMS = 24;
const GRAPH_LINKS = 32;
const LINKS_PER_ITEM = 6;
const GROUP_COLORS = ["#0b6660", "#7a4fa3", "#2f6fb5", "#8a6d1f"];
const ARC_ANGLES = Array.from({length: 39}, (_, step) => (step + 1) * Math.PI / 40);
let graphItems = [];

function leadingLinks(shown) {
  const prefer = (some, test) => some.some(test) ? some.filter(test) : some;
  const linked = prefer(shown.filter(pattern => pattern.linked), pattern => !pattern.doubtful);
  const neighbours = new Map(), edges = [];
  // An item can ride along in a longer rule without being linked to anything, so pairs are preferred.
  for (const pattern of prefer(linked, each => each.items.length === 2)) {
    for (const from of pattern.antecedent) for (const to of pattern.consequent) {
      // Or one bestseller would take every line.
      if ([from, to].some(item => neighbours.get(item)?.size >= LINKS_PER_ITEM) || neighbours.get(from)?.has(to)) continue;
      const added = [from, to].filter(item => !neighbours.has(item));
      if (neighbours.size + added.length > GRAPH_ITEMS || edges.length >= GRAPH_LINKS) return {neighbours, edges};
      added.forEach(item => neighbours.set(item, new Set()));
      neighbours.get(from).add(to);
      neighbours.get(to).add(from);
      edges.push({from, to, pattern});
    }
  }
  return {neighbours, edges};
}

// Each item's colour, in an order that keeps each group of linked items together.
function groupColors(neighbours) {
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
  return colors;
}

function arcsOf(edges, colors) {
  const ends = edge => [graphItems.indexOf(edge.from), graphItems.indexOf(edge.to)];
  const span = edge => Math.abs(ends(edge)[0] - ends(edge)[1]);
  const widest = Math.max(5, ...edges.map(span)), most = Math.max(...edges.map(edge => edge.pattern.figures.count));
  return edges.map(edge => {
    const [from, to] = ends(edge), chosen = isChosen(edge.pattern);
    return {
      x: ARC_ANGLES.map(angle => (span(edge) / widest) ** 0.8 * Math.sin(angle)),
      y: ARC_ANGLES.map(angle => (from + to + span(edge) * Math.cos(angle)) / 2),
      customdata: ARC_ANGLES.map(() => ({pattern: edge.pattern.number})),
      mode: "lines", hoverinfo: "none", opacity: chosen ? 1 : 0.7,
      line: {color: chosen ? color("chosen") : colors.get(edge.from), width: 1.2 + 4.5 * edge.pattern.figures.count / most},
    };
  });
}

function drawGraph(shown) {
  const {neighbours, edges} = leadingLinks(shown), colors = groupColors(neighbours), chosen = chosenItems();
  const items = graphItems = [...colors.keys()];
  const dots = {
    x: items.map(() => 0), y: [...items.keys()], mode: "markers", hoverinfo: "none",
    customdata: items.map(item => ({item: data.items.indexOf(item)})),
    marker: {size: 12, color: items.map(item => chosen.includes(item) ? color("chosen") : colors.get(item)), line: {color: "#fff", width: 1.5}},
  };
  const labels = shortLabels(items.map(item => item.name), Math.floor(byId("graph").clientWidth / 14)).map(plain);
  draw("graph", [...arcsOf(edges, colors), dots], {
    margin: {l: 10, r: 4, t: 4, b: 4},
    showlegend: false,
    annotations: edges.length ? [] : [{text: "No links", xref: "paper", yref: "paper", showarrow: false}],
    xaxis: {visible: false, fixedrange: true, range: [-0.05, 1.05]},
    yaxis: {
      fixedrange: true, showgrid: false, zeroline: false, automargin: true, ticklabelstandoff: 4,
      range: [items.length - 0.5, -0.5], visible: items.length > 0, tickvals: [...items.keys()], ticktext: labels,
    },
  }, edges.length ? "Point at a line to read its pattern. Click a line or an item to filter the table."
    : "No items here are together much more than chance explains.");
}

// Plotly reports no clicks on an axis' labels.
byId("graph").addEventListener("click", ({target}) => {
  const label = target.closest(".ytick");
  if (label) chooseItem(graphItems[all("#graph .ytick").indexOf(label)]);
});
