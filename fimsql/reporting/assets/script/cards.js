// The findings' cards: those of the segment, a few at first.
const FIRST_CARDS = 6;
const cards = all(".card").map(card => ({card, pattern: patternByNumber.get(Number(card.dataset.pattern))}));
let allCards = false;

function showCards() {
  let shown = 0;
  for (const {card, pattern} of cards) {
    card.hidden = !inSegment(pattern);
    if (!card.hidden) card.classList.toggle("later", ++shown > FIRST_CARDS && !allCards);
    card.classList.toggle("chosen", isChosen(pattern));
    card.querySelector("button").setAttribute("aria-pressed", isChosen(pattern));
  }
  if (cards.length === 0) return;
  byId("more-cards").hidden = allCards || shown <= FIRST_CARDS;
  byId("more-cards").textContent = `Show all ${counted(shown, "finding")}`;
}

cards.forEach(({card, pattern}) => card.addEventListener("click", () => choose("pattern", pattern.number)));
byId("more-cards")?.addEventListener("click", () => { allCards = true; showCards(); });
