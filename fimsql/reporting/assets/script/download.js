// The table's rows as a CSV file. Their lines come ready made, with no cell that a spreadsheet would run.
function download() {
  const lines = matching(currentTerms()).map(pattern => pattern.csv);
  // Excel needs the mark to read UTF-8.
  const file = new Blob(["\uFEFF", data.csvHeader, ...lines], {type: "text/csv;charset=utf-8"});
  Object.assign(document.createElement("a"), {href: URL.createObjectURL(file), download: "patterns.csv"}).click();
}

byId("download").addEventListener("click", download);
