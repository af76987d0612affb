"""Picks findings from the links, in their order, passing over each link that only repeats an earlier finding.

Take a mug in red, blue and green. All three pairs are strong links, but they tell one thing. So {red, blue} becomes a
finding, green is listed as `related` to it, and the other two pairs are passed over. Such a set is a *family*.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations, islice

#: The adjusted lift at which a link is strong.
STRONG = 2
#: An item joins a finding's family if its lift with each of the finding's items is at least half of the finding's own.
#: A lift of this much is always enough.
_SURELY_STRONG = 5
#: A link lies within a family if its items go with members of it at this share of the link's own lift.
_AS_STRONGLY = 0.75
#: How many links are compared by their baskets in one statement.
_BATCH = 100


@dataclass(frozen=True)
class Link:
    """The best rule of one itemset."""

    id: int
    consequent_id: int
    group: int
    count: int
    adjusted_lift: float
    #: Its baskets beyond those that chance would give, or their value.
    weight: float
    #: None where the items' ranges are unknown.
    same_range: bool | None
    codes: frozenset[int]


@dataclass
class Finding:
    link: Link
    #: The rest of its family.
    related: list[int] = field(default_factory=list)
    #: The items that say much the same as some of the link's own, each with those that it stands for.
    stand_ins: dict[int, set[int]] = field(default_factory=lambda: defaultdict(set))

    def repeated_by(self, codes: Iterable[int], may_add: bool) -> bool:
        """Whether a link of these items says the same, because they stand in for all of this finding's items.

        With `may_add`, a link that also has some unrelated item is not a repeat.
        """
        stood_for = [self.stand_ins.get(code, set()) for code in codes]
        enough = all(stood_for) if may_add else sum(map(bool, stood_for)) >= 2
        return enough and len(set().union(*stood_for)) >= len(self.link.codes)


#: Given some links and those picked so far: for each of the first, the links that hold nearly the same baskets.
Overlaps = Callable[[Sequence[Link], Sequence[Link]], Mapping[int, set[int]]]


class Picker:
    def __init__(
        self,
        links: Iterable[Link],
        ancestors: Iterable[tuple[int, int]],
        same_names: Mapping[int, int],
        top: int,
        overlaps: Overlaps | None,
    ) -> None:
        """`ancestors` pairs each item with its categories. `same_names` gives one code to items that share a name.

        Usually no item is in two findings. Where the user named items, those must recur, so findings are told apart by
        their baskets instead, with `overlaps`.
        """
        self._top, self._overlaps, self._same_names = top, overlaps, same_names
        self._by_group: dict[int, list[Finding]] = defaultdict(list)
        self._used: set[int] = set()
        self._ancestors: dict[int, set[int]] = defaultdict(set)
        self._strong: dict[int, dict[int, float]] = defaultdict(dict)
        for one, other in ancestors:
            self._ancestors[one].add(other)
            self._ancestors[other].add(one)
        for link in links:
            if len(link.codes) == 2 and link.adjusted_lift >= STRONG:
                one, other = link.codes
                self._strong[one][other] = self._strong[other][one] = link.adjusted_lift

    def pick(self, links: Iterable[Link]) -> list[Finding]:
        """Overlaps take a look at the baskets, so they are found only for the next links that could still be picked."""
        picked: dict[int, Finding] = {}
        waiting = filter(self._is_new, links)
        while batch := list(islice(waiting, _BATCH)):
            overlaps = self._overlaps(batch, [each.link for each in picked.values()]) if self._overlaps else {}
            for link in batch:
                if not overlaps.get(link.id, set()) & picked.keys() and self._is_new(link):
                    picked[link.id] = self._add(link)
        return list(picked.values())

    def _is_new(self, link: Link) -> bool:
        earlier, names = self._by_group[link.group], [self._name(code) for code in link.codes]
        return (
            len(earlier) < self._top
            and self._used.isdisjoint(link.codes)
            and not any(finding.repeated_by(names, may_add=bool(self._overlaps)) for finding in earlier)
            and not any(self._within_family(link, finding) for finding in earlier if finding.related)
        )

    def _add(self, link: Link) -> Finding:
        finding = Finding(link)
        for code in link.codes:
            for stand_in in (code, *self._ancestors[code]):
                finding.stand_ins[self._name(stand_in)].add(code)
        if not self._overlaps:
            self._grow_family(finding)
            self._used.update(link.codes, finding.related)
        self._by_group[link.group].append(finding)
        return finding

    def _grow_family(self, finding: Finding) -> None:
        """Add the items that are strongly linked to all members so far, the strongest first."""
        strong, codes = self._strong, finding.link.codes
        own = min(strong[one].get(other, 0) for one, other in combinations(codes, 2))
        if not own:
            return
        enough = min(own / 2, _SURELY_STRONG)
        weakest = {other: min(strong[code].get(other, 0) for code in codes) for other in strong[min(codes)]}
        candidates = [other for other in weakest if weakest[other] >= enough]
        for other in sorted(candidates, key=lambda each: (-weakest[each], each)):
            finding.stand_ins[self._name(other)].update(codes)
            if other not in self._used and all(other in strong[member] for member in finding.related):
                finding.related.append(other)

    def _within_family(self, link: Link, finding: Finding) -> bool:
        """Whether each of its items goes with some member of that family about as strongly as with the others."""
        enough, members = max(STRONG, _AS_STRONGLY * link.adjusted_lift), [*finding.link.codes, *finding.related]
        return all(any(self._strong[code].get(member, 0) >= enough for member in members) for code in link.codes)

    def _name(self, code: int) -> int:
        return self._same_names.get(code, code)
