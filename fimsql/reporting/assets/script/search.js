// Reads a search as terms. Each term stands for some items, and a pattern must hold one item of every term.
const folded = text => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().trim();
const wordsOf = text => folded(text).match(/[\p{L}\p{N}]+/gu) ?? [];
const entries = data.items.map(item => ({
  item, names: [folded(item.name), folded(item.code)], words: wordsOf(`${item.name} ${item.code}`),
}));
const itemsWhere = test => entries.filter(test).map(entry => entry.item);
const itemsCalled = text => itemsWhere(entry => entry.names.includes(folded(text)));

// The items that have all these words. Part of a word counts only if no item has it whole.
function itemsWith(words) {
  const last = words.at(-1), others = words.slice(0, -1);
  const tests = [word => word === last, word => word.startsWith(last)];
  if (others.length === 0) tests.push(word => word.includes(last));
  for (const test of tests) {
    const items = itemsWhere(entry => entry.words.some(test) && others.every(word => entry.words.includes(word)));
    if (items.length) return items;
  }
  return [];
}

// The longest run of words that one item has makes a term, so "ice cream salt" is two.
function termsOfWords(words) {
  if (words.length === 0) return [];
  if (words[0] === "and") return termsOfWords(words.slice(1));
  let length = words.length;
  while (length > 1 && itemsWith(words.slice(0, length)).length === 0) length--;
  const run = words.slice(0, length);
  return [{text: run.join(" "), items: itemsWith(run)}, ...termsOfWords(words.slice(length))];
}

function wholeName(text) {
  const items = itemsCalled(text);
  return {text, items: items.length || wordsOf(text).length === 0 ? items : itemsWith(wordsOf(text))};
}

function termsOf(search) {
  if (!search.trim()) return [];
  // A name may have commas and quotes of its own, or no letters.
  if (/[^\p{L}\p{N}\s]/u.test(search) && itemsCalled(search).length) return [wholeName(search)];
  const terms = [...search.matchAll(/["“]([^"“”]+)["”]?|[^,"“”]+/g)]
    .flatMap(([part, quoted]) => quoted ? [wholeName(quoted)] : termsOfWords(wordsOf(part)));
  // Among several names, "butter" is butter and not butter milk.
  if (terms.length > 1) return terms.map(term => wholeName(term.text));
  return terms.length ? terms : [wholeName(search)];
}

const holds = (pattern, term) => term.items.some(item => pattern.items.includes(item));

// Why none of these patterns holds all the terms.
function whyNone(terms, among) {
  if (terms.length === 0) return "No pattern in this segment met the settings.";
  const missing = terms.filter(term => !among.some(pattern => holds(pattern, term)));
  return missing.map(whyMissing).join(" ") || "Each of these is in some pattern, but none on this page has them all.";
}

function whyMissing({text, items}) {
  if (items.length === 0) {
    return `${data.allItemsKnown ? "No item" : "None of the commonest items"} in this report is called “${text}”.`;
  }
  const item = items.find(each => each.inRules) ?? items[0];
  const name = `“${item.name}”`, baskets = counted(item.baskets ?? 0, data.basket);
  if (patterns.some(pattern => pattern.items.includes(item))) return `${name} has patterns here only in other segments.`;
  if (item.inRules) return `${name} has rules, but the page had no room for them.`;
  if (item.baskets < data.minCount) return `${name} is in only ${baskets}, and a rule needs ${data.minCount.toLocaleString("en")}.`;
  return `${name} is in ${baskets}, but not with any one item often or reliably enough to meet the settings.`;
}
