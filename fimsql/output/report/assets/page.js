// The highlights, and the table's searching and sorting. All text is taken from the table, and stays text.
const CARDS = 6;
const PAGE = 10;
const parts = (pattern, selector) => [...pattern.row.querySelectorAll(selector)].map(part => part.cloneNode(true));
const folded = text => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const body = byId("patterns").tBodies[0];
const everything = [...body.rows].map(row => {
  const side = name => [...row.querySelectorAll(`.${name} b`)].map(item => item.textContent);
  const antecedent = side("antecedent"), consequent = side("consequent"), items = [...antecedent, ...consequent];
  const figures = [...row.cells].map(cell => Number(cell.dataset.figure));
  const {segment, strength, support, usual, codes} = row.dataset;
  return {
    row, antecedent, consequent, items, figures, segment, strength, support: Number(support), usual: Number(usual),
    confidence: figures[1], count: figures[3], linked: ["strong", "mild"].includes(strength),
    doubtful: row.querySelector(".warning") !== null, words: folded([...items, codes].join(" ")),
  };
});
let chosen = everything, listed = PAGE, order = () => 0;

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), {className});
  made.append(...children);
  return made;
}

function bar(words, share, figure, fill) {
  const track = element("i", "");
  track.style.cssText = `--share: ${100 * share}%; --fill: var(--${fill})`;
  return element("div", "bar", element("span", "", words), track, figure);
}

function showCards() {
  const used = new Set(), cards = [];
  // Where a few outcomes were asked about, every card has to name one.
  const outcomes = new Set(chosen.flatMap(pattern => pattern.consequent));
  const asked = outcomes.size <= 3 && !chosen.some(pattern => pattern.antecedent.some(item => outcomes.has(item)));
  for (const pattern of chosen) {
    if (cards.length === CARDS) break;
    if (!pattern.linked || pattern.doubtful || pattern.items.some(item => used.has(item))) continue;
    (asked ? pattern.antecedent : pattern.items).forEach(item => used.add(item));
    const [tags] = parts(pattern, ".tags"), {cells, dataset} = pattern.row;
    tags.firstChild.append(`: ${cells[2].textContent} usual`);
    cards.push(element("article", "card", ...parts(pattern, ".title, .sentence"),
      bar("In those", pattern.confidence, cells[1].textContent, pattern.strength),
      bar("Usually", pattern.usual, dataset.usually, "usual"), tags));
  }
  byId("cards").replaceChildren(...cards);
  byId("highlights").hidden = cards.length === 0;
}

function showTable() {
  const words = folded(byId("search").value).split(/\s+/);
  const matches = chosen.filter(pattern => words.every(word => pattern.words.includes(word))).sort(order);
  body.replaceChildren(...matches.slice(0, listed).map(pattern => pattern.row));
  byId("matches").textContent = matches.length
    ? `Showing ${body.rows.length.toLocaleString("en")} of ${matches.length.toLocaleString("en")}`
    : "No pattern on this page has that item.";
  byId("more").hidden = matches.length <= listed;
}

function showSegment() {
  const segment = byId("segment")?.value;
  chosen = everything.filter(pattern => !segment || pattern.segment === segment);
  listed = PAGE;
  showCards();
  showTable();
  drawGraph(chosen);
  drawScatter(chosen);
}

function sortBy(heading) {
  const column = heading.cellIndex, was = heading.getAttribute("aria-sort");
  const rising = was ? was === "descending" : column === 0, sign = rising ? 1 : -1;
  for (const other of heading.parentNode.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", rising ? "ascending" : "descending");
  order = column === 0
    ? (a, b) => sign * a.words.localeCompare(b.words)
    : (a, b) => isNaN(a.figures[column]) - isNaN(b.figures[column]) || sign * (a.figures[column] - b.figures[column]);
  showTable();
}

document.body.classList.add("live");
document.querySelectorAll("#patterns th").forEach(heading => heading.addEventListener("click", () => sortBy(heading)));
byId("search").addEventListener("input", () => { listed = PAGE; showTable(); });
byId("more").addEventListener("click", () => { listed *= 3; showTable(); });
byId("segment")?.addEventListener("change", showSegment);
showSegment();
