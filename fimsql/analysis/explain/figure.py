"""The figure that is to be explained, and the sums that are carried to work it out for any slice."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple


class Sums(NamedTuple):
    """Over some rows of one side. A row has a target y, and a weight w that is 1 unless `out_of` gives it."""

    n: float = 0
    w: float = 0
    #: The target, with its extremes clipped; and its absolute value.
    y: float = 0
    m: float = 0
    #: y * y, y * w, w * w and y * y / w, which tell how the rows vary.
    yy: float = 0
    yw: float = 0
    ww: float = 0
    yyw: float = 0
    #: The target with nothing clipped. Among baskets, this and all of the above allow for their sizes.
    whole: float = 0
    #: The target and the weight as the user gave them.
    raw: float = 0
    raww: float = 0

    @classmethod
    def of(cls, values: Sequence[float | None]) -> Sums:
        return cls(*(float(value or 0) for value in values))

    @property
    def rate(self) -> float:
        return self.y / self.w if self.w else 0

    @property
    def squares(self) -> float:
        """The sum of the rows' squared residuals, y - rate * w."""
        return max(0, self.yy - 2 * self.rate * self.yw + self.rate**2 * self.ww)

    def plus(self, other: Sums) -> Sums:
        return Sums(*map(sum, zip(self, other, strict=True)))


#: The sums that the search needs.
SEARCHED = ("n", "w", "y", "m")


@dataclass(frozen=True)
class Figure:
    #: "rate" of a target that is 0 or 1, "mean", "ratio" of two sums, or "total".
    kind: str
    between: bool
    #: Some targets are negative.
    signed: bool
    #: Each row's target is clipped to these.
    low: float
    high: float
    clipped: bool
    #: The rows are baskets, whose weights or targets are adjusted for their size.
    adjusted: bool
    customers: bool

    @property
    def sides(self) -> str:
        """Without `between`, all rows are on side b."""
        return "ab" if self.between else "b"

    @property
    def law(self) -> str:
        """The likelihood by which slices are ranked. Adjusted weights are no numbers of trials."""
        if self.kind == "rate" and not self.adjusted:
            return "binomial"
        return "poisson" if self.kind == "rate" or (self.kind == "ratio" and not self.signed) else "normal"

    @property
    def of_sums(self) -> bool:
        """A row may be a sum already, so nothing but the data can tell how much it varies."""
        return self.kind in ("ratio", "total")

    @property
    def terms(self) -> dict[str, str]:
        """For each of the `Sums`, its term for one row. Equal terms are stored once."""
        y = "clipped" if self.clipped else "target"
        yy = y if self.kind == "rate" else f"{y} * {y}"
        terms = dict.fromkeys(Sums._fields, y) | {"n": "1", "w": "1", "ww": "1", "raww": "1", "yy": yy, "yyw": yy}
        terms |= {"m": f"abs({y})" if self.signed else y, "whole": "target", "raw": "target"}
        if self.kind == "ratio":
            terms |= {"w": "out_of", "raww": "out_of", "ww": "out_of * out_of", "yw": f"{y} * out_of"}
            terms["yyw"] = f"CASE WHEN out_of > 0 THEN {yy} / out_of ELSE 0 END"
        return terms

    @property
    def stored(self) -> dict[str, str]:
        """For each of the `Sums`, the first that has the same term."""
        first = {term: name for name, term in reversed(self.terms.items())}
        return {name: first[term] for name, term in self.terms.items()}
