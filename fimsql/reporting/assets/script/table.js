// The table: the patterns that the view leaves, in its order, under a line that says what they are.
const FIRST_ROWS = 10;
const headings = all("#patterns th");
const firstOrder = {text: byId("order").textContent, marks: headings.map(heading => heading.ariaSort)};
let rowsWanted = FIRST_ROWS;

const sortedHeading = () => headings.find(heading => heading.dataset.key === view.sort);
const currentTerms = () => [...termsOf(view.search), ...chosenItems().map(item => ({text: item.name, items: [item]}))];

function inOrder(one, other) {
  const sign = view.rising ? 1 : -1;
  if (view.sort === "antecedent") {
    return sign * namesOf(one.items, " ").localeCompare(namesOf(other.items, " "), "en", {numeric: true});
  }
  const [a, b] = [one.figures[view.sort], other.figures[view.sort]];
  return (a === null) - (b === null) || sign * (a - b);
}

function matching(terms) {
  const matches = patterns.filter(pattern => inSegment(pattern) && terms.every(term => holds(pattern, term)));
  return sortedHeading() ? matches.sort(inOrder) : matches;
}

function filterInWords(terms) {
  const named = ({text, items}) => items.length === 1 ? items[0].name : `“${text}”`;
  const items = terms.length ? ` with ${terms.map(named).join(" and ")}` : "";
  return items + (view.segment ? `, in ${byId("segment").selectedOptions[0].text}` : "");
}

function showOrder() {
  const sorted = sortedHeading(), direction = view.rising ? "ascending" : "descending";
  headings.forEach((heading, at) => {
    heading.ariaSort = sorted ? (heading === sorted ? direction : null) : firstOrder.marks[at];
  });
  const words = view.sort === "antecedent" ? ["Z to A", "A to Z"] : ["highest first", "lowest first"];
  byId("order").textContent = sorted ? `Sorted by “${sorted.textContent}”, ${words[view.rising ? 1 : 0]}.` : firstOrder.text;
}

function showTable(most = rowsWanted) {
  const terms = currentTerms(), matches = matching(terms), shown = matches.slice(0, most);
  shown.forEach(pattern => pattern.row.classList.toggle("chosen", pattern === chosenPattern()));
  byId("patterns").tBodies[0].replaceChildren(...shown.map(pattern => pattern.row));
  const part = shown.length < matches.length ? `${shown.length.toLocaleString("en")} of ` : "";
  const found = counted(matches.length, "pattern") + filterInWords(terms);
  byId("matches").textContent = `${part}${found}.`;
  byId("choice-text").textContent = found;
  byId("choice").hidden = chosenItems().length === 0;
  byId("why-none").textContent = matches.length ? "" : whyNone(terms, patterns.filter(inSegment));
  byId("why-none").hidden = matches.length > 0;
  byId("more").hidden = shown.length === matches.length;
  showOrder();
}

function sortBy(heading) {
  const rising = heading.ariaSort ? heading.ariaSort === "descending" : heading.dataset.key === "antecedent";
  changeView({sort: heading.dataset.key, rising: rising ? "yes" : ""});
}

headings.forEach(heading => heading.addEventListener("click", () => sortBy(heading)));
byId("more").addEventListener("click", () => showTable(rowsWanted *= 3));
addEventListener("beforeprint", () => showTable(Infinity));
addEventListener("afterprint", () => showTable());
