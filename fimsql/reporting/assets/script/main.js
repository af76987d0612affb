// Makes the controls change the view, and the page follow it.
function showView(changes) {
  if (byId("segment")) byId("segment").value = view.segment;
  if (byId("search").value !== view.search) byId("search").value = view.search;
  all("[data-segment-only]").forEach(part => { part.hidden = part.dataset.segmentOnly !== view.segment; });
  if ("search" in changes || "segment" in changes) rowsWanted = FIRST_ROWS;
  showCards();
  showTable();
  // Drawing is slow, and neither typing nor sorting changes a chart.
  if ("pattern" in changes) [drawGraph, drawScatter].forEach(drawChart => drawChart(patterns.filter(inSegment)));
}

byId("segment")?.addEventListener("change", ({target}) => changeView({segment: target.value, ...NOTHING_CHOSEN}));
byId("search").addEventListener("input", ({target}) => {
  changeView({search: target.value, ...(chosenItems().length ? NOTHING_CHOSEN : {})});
});
byId("choice-go").addEventListener("click", () => byId("all").scrollIntoView());
byId("choice-clear").addEventListener("click", () => changeView(NOTHING_CHOSEN));
byId("print").addEventListener("click", () => print());
addEventListener("viewchange", ({detail}) => showView(detail));
addEventListener("hashchange", readView);
// A browser that keeps the page for Back may still empty its controls.
addEventListener("pageshow", ({persisted}) => persisted && readView());
document.body.classList.add("live");
readView();
