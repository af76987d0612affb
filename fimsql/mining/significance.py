"""How small a p-value must be, given how many things were tried. The p-values' formulas are in `_chance.sql`."""

from __future__ import annotations

from dataclasses import dataclass

#: The chance of any false result, where the user names none.
ALPHA = 0.05


@dataclass(frozen=True)
class Correction:
    """Bonferroni's: if each of m tests errs with a chance of at most level / m, any errs with at most `level`.

    That holds however the tests depend on each other, as those of overlapping itemsets do.
    """

    tried: int
    level: float = ALPHA

    @property
    def cutoff(self) -> float:
        return self.level / max(1, self.tried)

    def sentence(self, things: str) -> str:
        return f"With {self.tried:,} {things} tested, significance at {self.level:g} takes p <= {self.cutoff:.3g}."
