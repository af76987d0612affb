// What the two charts share. Plotly reads tags in text, so names reach it only through plain(), and never in a tooltip.
const CHART_HEIGHT = 460;
const color = name => getComputedStyle(document.body).getPropertyValue("--" + name).trim();
const plain = text => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
const prompts = new Map();

// A caption tells what is chosen. Only while nothing is does it follow the mouse.
function showCaption(id, pointedAt) {
  const [item] = chosenItems(), pattern = item ? chosenPattern() : pointedAt;
  const told = pattern && all(".sentence, .tags", pattern.row).map(part => part.cloneNode(true));
  byId(id + "-caption").replaceChildren(...told ?? [item ? `The patterns with ${item.name} are marked.` : prompts.get(id)]);
}

// Each point's customdata is {pattern: its number} or {item: its number}.
function draw(id, traces, layout, prompt) {
  const chart = byId(id), first = !prompts.has(id);
  const font = {family: getComputedStyle(document.body).fontFamily, size: 12, color: color("ink")};
  Plotly.react(chart, traces, {height: CHART_HEIGHT, font, hovermode: "closest", dragmode: false, ...layout},
    {displayModeBar: false, responsive: true, doubleClick: false});
  prompts.set(id, prompt);
  showCaption(id);
  if (!first) return;
  chart.on("plotly_hover", ({points}) => showCaption(id, patternByNumber.get(points[0].customdata.pattern)));
  chart.on("plotly_click", ({points}) => choose(...Object.entries(points[0].customdata)[0]));
}
