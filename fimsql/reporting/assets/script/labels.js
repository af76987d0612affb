// Shortens names to fit a chart, and keeps the place where one differs from those that are most like it.
function shortLabels(names, room) {
  const letters = names.map(name => [...name]), half = Math.floor(room / 2);
  const ends = name => name.length > room ? [...name.slice(0, half), "…", ...name.slice(1 - half)] : name;
  const labels = letters.map(name => ends(name).join(""));
  const distinct = letters.map((name, at) => {
    const rivals = letters.filter((_, other) => other !== at && labels[other] === labels[at]);
    if (rivals.length === 0) return labels[at];
    const differs = name.findIndex((letter, place) => rivals.some(rival => rival[place] !== letter));
    const start = Math.max(0, (differs < 0 ? name.length : differs) - half), end = start + room - 2;
    return (start ? "…" : "") + name.slice(start, end).join("") + (end < name.length ? "…" : "");
  });
  return distinct.map((label, at) => distinct.indexOf(label) === distinct.lastIndexOf(label) ? label : names[at]);
}
