// What the reader has chosen. It is kept in the address, so that Back and reloading bring the same page.
const NOTHING_CHOSEN = {pattern: "", item: ""};
const view = {};

function readView() {
  const saved = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  Object.assign(view, {segment: "", search: "", sort: "", rising: "", ...NOTHING_CHOSEN}, saved);
  if (!all("#segment option").some(option => option.value === view.segment)) view.segment = "";
  dispatchEvent(new CustomEvent("viewchange", {detail: view}));
}

function changeView(changes) {
  Object.assign(view, changes);
  dispatchEvent(new CustomEvent("viewchange", {detail: changes}));
  // Last, since a preview in a frame may refuse it.
  history.replaceState(null, "", "#" + new URLSearchParams(Object.entries(view).filter(([, value]) => value)));
}

// `kind` is "pattern" or "item". Choosing the same again lets go of it.
function choose(kind, number) {
  changeView({...NOTHING_CHOSEN, search: "", [kind]: view[kind] === String(number) ? "" : String(number)});
}

const chooseItem = item => choose("item", data.items.indexOf(item));
const chosenPattern = () => view.pattern ? patternByNumber.get(Number(view.pattern)) : undefined;
const chosenItems = () => chosenPattern()?.items ?? (data.items[view.item] ? [data.items[view.item]] : []);
const inSegment = pattern => !view.segment || pattern.segment === view.segment;

function isChosen(pattern) {
  return view.pattern ? pattern === chosenPattern() : chosenItems().some(item => pattern.items.includes(item));
}
