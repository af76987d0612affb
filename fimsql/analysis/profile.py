"""Describes the baskets before any mining: their sizes, their commonest items, and anything that looks wrong.

It also counts the frequent items and pairs at several supports, in order to suggest a threshold to start from.
"""

from __future__ import annotations

from dataclasses import replace
from html import escape

from fimsql.baskets.codes import encode
from fimsql.baskets.dataset import Dataset
from fimsql.baskets.notes import note_cancelled
from fimsql.baskets.sizes import Sizes
from fimsql.baskets.transactions import Groups
from fimsql.db.connect import connect
from fimsql.mining.methods.apriori import apriori
from fimsql.output.display import aligned, distinct_names, framed, printable
from fimsql.output.order import View
from fimsql.output.table import Table
from fimsql.sources import Inputs
from fimsql.sources.values.words import PLACEHOLDERS
from fimsql.spec.errors import LimitError
from fimsql.spec.methods import Search
from fimsql.spec.thresholds import Support
from fimsql.spec.wording import Note, as_flags, counted, percent

_LADDER = (0.9, 0.75, 0.5, 0.25, 0.1, 0.05, 0.02, 0.01, 0.005, 0.002, 0.001, 0.0005, 0.0002, 0.0001)
_COLUMNS = {"support": "DOUBLE", "count": "BIGINT", "items": "BIGINT", "pairs": "BIGINT"}
_RUNGS = 7
_TOP_ITEMS = 10
# The suggested support should give about this many pairs: enough to choose from, and few enough to read.
_PAIRS_WANTED = 200
_PLACEHOLDERS = (*PLACEHOLDERS, "unknown", "-")


class Profile(Table):
    """A first look at the baskets: a table of what a few supports find, which shows all of this too.

    Attributes:
        baskets: Their number.
        items: The number of different items.
        sizes: The distinct items in a basket: smallest, median, mean, 99% and largest.
        top_items: The commonest, each with its count and support.
        oddities: What is worth a look, a sentence each. They are the table's `notes`.
        supports: The table's rows: a support, its count, and the items and pairs that are frequent there.
        suggestion: Keywords for `mine` to start from.
    """

    def __init__(
        self,
        baskets: int,
        items: int,
        sizes: dict[str, float],
        top_items: list[tuple[str, int, float]],
        oddities: list[str],
        supports: list[tuple[float, int, int, int]],
    ) -> None:
        self.baskets, self.items, self.sizes, self.top_items = baskets, items, sizes, top_items
        self.oddities, self.supports, self.suggestion = oddities, supports, _suggest(supports)
        # The rows are kept in a private database, so that a profile does not hold the user's connection or file open.
        ws = connect(None)
        ws.begin(oddities)
        rows = ws.query("db/relations:all", rows=ws.load("supports", _COLUMNS, supports))
        spread = ", ".join(f"{name} {round(size, 1):,}" for name, size in sizes.items())
        summary = f"{counted(baskets, 'basket')} and {counted(items, 'item')}.\nItems in a basket: {spread}."
        view = View(rows, {column: column for column in _COLUMNS}, (("support", True),))
        super().__init__("supports", view, summary, Inputs(ws))

    def text(self, flags: bool = False) -> str:
        """All but the suggestion, as text.

        Args:
            flags: Spell options as the command line does.
        """
        top = [(item, n, percent(share)) for item, n, share in self.top_items]
        ladder = [(percent(support), *figures) for support, *figures in self.supports]
        oddities = [f"- {printable(as_flags(line) if flags else line)}" for line in self.oddities]
        parts = [
            [self.summary],
            list(aligned(("item", "count", "support"), top)) if top else [],
            ["Worth a look:", *oddities] if oddities else [],
            list(aligned(("support", "count", "items", "pairs"), ladder)) if ladder else [],
        ]
        return "\n\n".join("\n".join(part) for part in parts if part)

    def __repr__(self) -> str:
        keywords = ", ".join(f"{name}={value}" for name, value in self.suggestion.items())
        return f"{self.text()}\n\nTry: fimsql.rules(..., {keywords})"

    def _repr_html_(self) -> str:
        return framed(f"<pre>{escape(repr(self))}</pre>")


def look_at(data: Dataset) -> Profile:
    ws, baskets, sizes = data.ws, data.transactions.groups.baskets, Sizes.of(data.transactions)
    counts = ws.make("analysis/profile:items", rows=data.transactions.rows, labels=data.labels)
    commonest = ws.fetch("analysis/profile:top", items=counts, most=_TOP_ITEMS)
    names = distinct_names(row[:2] for row in commonest)
    top = [(names[spelling], int(n), int(n) / baskets) for spelling, _, n in commonest]
    odd = [
        (name, int(n)) for name, n in ws.fetch("analysis/profile:odd_items", items=counts, placeholders=_PLACEHOLDERS)
    ]
    note_cancelled(data.transactions, data.source.keys)
    oddities = [*ws.notes, *map(Note, _oddities(data, sizes, top, odd))]
    supports = _supports(data, top[1][2]) if len(top) > 1 else []
    return Profile(baskets, counts.rows, sizes.spread(), top, oddities, supports)


def _oddities(data: Dataset, sizes: Sizes, top: list[tuple[str, int, float]], odd: list[tuple[str, int]]) -> list[str]:
    """A sentence for each thing in the data that the user may not have meant."""
    baskets = max(1, sum(sizes.baskets.values()))
    found = [
        (data.source.rows_without_basket, "row", "with no basket id, left out"),
        (sizes.blank_rows, "row", "with a blank or excluded item"),
        (sizes.repeated_rows, "row", "repeating an item of the same basket, counted once"),
        (sizes.baskets.get(0, 0), "basket", "with no item, still counted"),
    ]
    lines = [f"{counted(number, noun)} {what}." for number, noun, what in found if number]
    if sizes.baskets.get(1, 0) > 0.3 * baskets:
        lines.append(f"{percent(sizes.baskets[1] / baskets)} of the baskets have one item, and can make no rule.")
    lines += filter(None, [sizes.huge()])
    lines += [
        f"{name!r} is in {percent(share)} of the baskets, so every rule can add it. `exclude=` leaves it out."
        for name, _, share in top[:3]
        if share > 0.9
    ]
    for name, n in odd:
        what = "has spaces around it" if name != name.strip() else "may stand for no item; `exclude=` leaves it out"
        lines.append(f"{name!r}, in {counted(n, 'basket')}, {what}.")
    return lines


def _supports(data: Dataset, second_highest: float) -> list[tuple[float, int, int, int]]:
    """Count the frequent items and pairs at several supports.

    No pair can be commoner than the second commonest item, so the supports start there. The lowest is dropped for as
    long as it gives too many pairs.
    """
    ws, source = data.ws, data.transactions
    baskets = source.groups.baskets
    rungs = [rung for rung in _LADDER if rung <= second_highest and rung * baskets > 1][:_RUNGS]
    while rungs:
        try:
            coded = encode(replace(source, groups=Groups.whole(ws, source.rows, Support(rungs[-1]))))
            itemsets = apriori(coded, Search(max_length=2)).itemsets.expansion()
        except LimitError:
            rungs.pop()
            continue
        shares = ws.load("supports", {"support": "DOUBLE"}, [(rung,) for rung in rungs])
        ladder = ws.fetch("analysis/profile:ladder", itemsets=itemsets, supports=shares, baskets=baskets)
        return [(float(support), int(count), int(items), int(pairs)) for support, count, items, pairs in ladder]
    return []


def _suggest(supports: list[tuple[float, int, int, int]]) -> dict[str, float]:
    # A count of under 10 baskets may well be chance, so it is suggested only if the data allows nothing higher.
    sound = [rung for rung in supports if rung[1] >= 10] or supports[:1]
    if not sound:
        return {"min_count": 2}
    support, _, items, pairs = next((rung for rung in sound if rung[3] >= _PAIRS_WANTED), sound[-1])
    # Where many of the possible pairs are frequent, there are millions of long itemsets, so the length is limited.
    dense = items > 15 and pairs > items * (items - 1) / 4
    return {"min_support": support, "max_length": 3} if dense else {"min_support": support}
