// The patterns and items, and the few helpers that all the files share. The files are joined into one module.
const byId = id => document.getElementById(id);
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
const namesOf = (items, joint) => items.map(item => item.name).join(joint);

const data = JSON.parse(byId("data").textContent);
const rows = new Map(all("#patterns tbody tr").map(row => [Number(row.dataset.pattern), row]));
const patterns = data.patterns.map(pattern => {
  const [antecedent, consequent] = [pattern.antecedent, pattern.consequent].map(side => side.map(at => data.items[at]));
  return {...pattern, antecedent, consequent, items: [...antecedent, ...consequent], row: rows.get(pattern.number)};
});
const patternByNumber = new Map(patterns.map(pattern => [pattern.number, pattern]));
