"""Slices, as conditions on the codes of columns."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from math import log
from typing import NamedTuple

#: How a condition treats a code: it is that code, below it, or from it on.
EQUAL, BELOW, FROM = range(3)


class Condition(NamedTuple):
    """The column at this place has a code from `low` to `high`."""

    place: int
    low: int
    high: int


#: Its conditions are sorted. The empty slice is all rows.
Slice = tuple[Condition, ...]


@dataclass(frozen=True)
class Column:
    title: str
    #: A blank has the code 1. Words follow, and then any values that have an order, up to `last`.
    first_ordered: int
    last: int
    #: The codes in use.
    values: int
    #: Each code is one value. Otherwise the ordered values were too many, and a code is a quantile of them.
    exact: bool = True
    #: A row may have several codes at once, as a basket has items.
    several: bool = False

    @property
    def cuts(self) -> int:
        """With two values, a cut says no more than a value does."""
        ordered = self.last - self.first_ordered + 1
        return ordered - 1 if ordered > 2 else 0

    @property
    def conditions(self) -> int:
        return self.values + 2 * self.cuts


@dataclass(frozen=True)
class Space:
    """All the slices that some columns give."""

    columns: Mapping[int, Column]

    def column_cost(self, place: int) -> float:
        """The logarithm of the number of choices that a condition makes: a column, and a condition on it."""
        return log(len(self.columns) * self.columns[place].conditions)

    def cost(self, slice: Slice, margin: float = 0) -> float:
        """A range with two cuts is two choices."""
        return sum((self.column_cost(each.place) + margin) * (1 + self._two_cuts(each)) for each in slice)

    def extended(self, parent: Slice, place: int, how: int, code: int) -> Slice:
        """A second condition on a column narrows the first."""
        if not place:
            return parent
        column = self.columns[place]
        low, high = {EQUAL: (code, code), BELOW: (column.first_ordered, code - 1), FROM: (code, column.last)}[how]
        others = [each for each in parent if each.place != place or column.several]
        for each in set(parent) - set(others):
            low, high = max(low, each.low), min(high, each.high)
        return tuple(sorted([*others, Condition(place, low, high)]))

    def widened(self, slice: Slice) -> Iterator[Slice]:
        """The slice without each of its conditions in turn, and without each cut of a range."""
        for at, each in enumerate(slice):
            before, after, column = slice[:at], slice[at + 1 :], self.columns[each.place]
            yield before + after
            if self._two_cuts(each):
                yield (*before, each._replace(low=column.first_ordered), *after)
                yield (*before, each._replace(high=column.last), *after)

    def _two_cuts(self, condition: Condition) -> bool:
        column = self.columns[condition.place]
        one_value = condition.low == condition.high and column.exact
        return not one_value and column.first_ordered < condition.low and condition.high < column.last
