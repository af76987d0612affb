"""Picks, from links in order of their weight, those that each tell something new."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations, islice

#: The adjusted lift at which a link is strong.
STRONG = 2
#: A related item's links must also reach half of the finding's own, or this.
_SURELY_STRONG = 5
_AS_STRONGLY = 0.75
_FIRST_BATCH = 100


@dataclass(frozen=True)
class Link:
    """The best rule of one itemset."""

    id: int
    consequent_id: int
    group: int
    count: int
    adjusted_lift: float
    #: Its extra baskets, or its value.
    weight: float
    codes: frozenset[int]


@dataclass
class Story:
    link: Link
    related: list[int] = field(default_factory=list)
    #: The items that say much the same as some of the link's own, each with those that it echoes.
    echoes: dict[int, set[int]] = field(default_factory=lambda: defaultdict(set))

    def retold_by(self, codes: Iterable[int], may_add: bool) -> bool:
        """With `may_add`, a further item makes it a new story."""
        echoed = [self.echoes.get(code, set()) for code in codes]
        enough = all(echoed) if may_add else sum(map(bool, echoed)) >= 2
        return enough and len(set().union(*echoed)) >= len(self.link.codes)


#: Given some links and those picked so far: for each that is fit to be picked, the others that it is too much like.
Vet = Callable[[Sequence[Link], Sequence[Link]], Mapping[int, set[int]]]


class Stories:
    """`kin` are the items that stand for one another: a product and its category.

    `namesakes` gives one code to the items that a reader takes for one thing: those of a label, or of an attribute.
    Unless items may `recur`, none is in two stories.
    """

    def __init__(
        self, links: Iterable[Link], kin: Iterable[tuple[int, int]], namesakes: Mapping[int, int], top: int, recur: bool
    ) -> None:
        self._top, self._recur, self._namesakes = top, recur, namesakes
        self._by_group: dict[int, list[Story]] = defaultdict(list)
        self._used: set[int] = set()
        self._kin: dict[int, set[int]] = defaultdict(set)
        self._strong: dict[int, dict[int, float]] = defaultdict(dict)
        for one, other in kin:
            self._kin[one].add(other)
            self._kin[other].add(one)
        for link in links:
            if len(link.codes) == 2 and link.adjusted_lift >= STRONG:
                one, other = link.codes
                self._strong[one][other] = self._strong[other][one] = link.adjusted_lift

    def pick(self, links: Iterable[Link], vet: Vet) -> list[Story]:
        """Vetting takes a look at the baskets, so it is asked only of the next links that could still be picked."""
        picked: dict[int, Story] = {}
        waiting, size = filter(self._is_new, links), _FIRST_BATCH
        while batch := list(islice(waiting, size)):
            fit = vet(batch, [story.link for story in picked.values()])
            for link in batch:
                if link.id in fit and not fit[link.id] & picked.keys() and self._is_new(link):
                    picked[link.id] = self._tell(link)
            size = size if self._recur else 2 * size
        return list(picked.values())

    def _is_new(self, link: Link) -> bool:
        told = self._by_group[link.group]
        return (
            len(told) < self._top
            and self._used.isdisjoint(link.codes)
            and not any(story.retold_by(map(self._named, link.codes), self._recur) for story in told)
            and not any(self._of_one_family(link, story) for story in told if story.related)
        )

    def _tell(self, link: Link) -> Story:
        story = Story(link)
        for code in link.codes:
            for echo in (code, *self._kin[code]):
                story.echoes[self._named(echo)].add(code)
        if not self._recur:
            self._relate(story)
            self._used.update(link.codes, story.related)
        self._by_group[link.group].append(story)
        return story

    def _relate(self, story: Story) -> None:
        """Grow the link into a clique of strong links, the strongest first."""
        strong, codes = self._strong, story.link.codes
        own = min(strong[one].get(other, 0) for one, other in combinations(codes, 2))
        if not own:
            return
        enough = min(own / 2, _SURELY_STRONG)
        weakest = {other: min(strong[code].get(other, 0) for code in codes) for other in strong[min(codes)]}
        for other in sorted(
            (each for each in weakest if weakest[each] >= enough), key=lambda each: (-weakest[each], each)
        ):
            story.echoes[self._named(other)].update(codes)
            if other not in self._used and all(other in strong[member] for member in story.related):
                story.related.append(other)

    def _of_one_family(self, link: Link, story: Story) -> bool:
        """Whether each of its items goes with some member of that clique about as strongly as with the others."""
        enough, members = max(STRONG, _AS_STRONGLY * link.adjusted_lift), [*story.link.codes, *story.related]
        return all(any(self._strong[code].get(member, 0) >= enough for member in members) for code in link.codes)

    def _named(self, code: int) -> int:
        return self._namesakes.get(code, code)
