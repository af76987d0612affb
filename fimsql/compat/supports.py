"""Rules from itemsets that come with supports, not counts, as mlxtend's frames do."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from typing import TYPE_CHECKING

from fimsql.db.local import private_session
from fimsql.db.query import WorkTable
from fimsql.db.session import Session
from fimsql.output.frames import to_pandas
from fimsql.spec.errors import FimsqlError, LimitError
from fimsql.spec.selection import MAX_RULES

if TYPE_CHECKING:
    import pandas

Itemset = frozenset[Hashable]

# `n`, `a` and `c` are the supports of both sides, the antecedent and the consequent. The operations come in mlxtend's
# order, `total` included, so that a rule on a threshold is rounded to the same side of it.
_CONFIDENCE = "(n * total / (a * total))"
_ZHANG_SCALE = "greatest(n * (1 - a), a * (c - n))"
METRICS = {
    "antecedent support": "a",
    "consequent support": "c",
    "support": "n",
    "confidence": _CONFIDENCE,
    "lift": f"{_CONFIDENCE} / c",
    "representativity": "total / total",
    "leverage": "n - a * c",
    "conviction": f"CASE WHEN {_CONFIDENCE} < 1 THEN (1 - c) / (1 - {_CONFIDENCE}) ELSE CAST('Infinity' AS DOUBLE) END",
    "zhangs_metric": f"CASE WHEN {_ZHANG_SCALE} = 0 THEN 0 ELSE (n - a * c) / {_ZHANG_SCALE} END",
    "jaccard": "n / (a + c - n)",
    "certainty": f"CASE WHEN c = 1 THEN 0 ELSE ({_CONFIDENCE} - c) / (1 - c) END",
    "kulczynski": f"({_CONFIDENCE} + n * total / (c * total)) / 2",
}
# Every split of every itemset is tried, since not every metric allows pruning.
_MAX_SPLITS = 10 * MAX_RULES


class MissingItemsetError(FimsqlError, KeyError):
    """A rule's side is not in the frame. mlxtend raises a KeyError too."""


def rules_from_supports(
    supports: Mapping[Itemset, float], total: int, metric: str | None, threshold: float, columns: Sequence[str]
) -> pandas.DataFrame:
    """With no `metric`, the threshold is on support, the only metric then given, and subsets may be absent."""
    import pandas

    if sum(2 ** len(itemset) - 2 for itemset in supports) > _MAX_SPLITS:
        raise LimitError(
            f"These itemsets split into more than {_MAX_SPLITS:,} possible rules. "
            "Mine with a higher `min_support=` or with `max_len=`, or use fimsql.mine(...).rules(), which prunes."
        )
    with private_session() as ws:
        itemsets, items = _load(ws, supports)
        shared = {
            "splits": ws.query("compat/supports:splits", itemsets=itemsets),
            "threshold": threshold,
            "limit": MAX_RULES + 1,
        }
        if metric is None:
            rules = ws.make("compat/supports:supported", **shared)
        elif missing := ws.fetch("compat/supports:missing", itemsets=itemsets):
            raise MissingItemsetError(
                f"The frame lacks the itemset { {items[code] for code in missing[0][0]} }, a side of some rule. "
                "Filter the rules instead of the itemsets, or pass `support_only=True`."
            )
        else:
            metrics = {column: METRICS[column] for column in columns}
            rules = ws.make(
                "compat/supports:rules",
                itemsets=itemsets,
                metrics=metrics,
                score=METRICS[metric],
                total=total,
                **shared,
            )
        if rules.rows > MAX_RULES:
            raise LimitError(f"There are more than {MAX_RULES:,} rules. Raise `min_threshold=`.")
        frame = to_pandas(ws.engine.arrow(ws.sql(ws.query("compat/supports:ordered", rules=rules))))

    if frame.empty:
        return pandas.DataFrame(columns=["antecedents", "consequents", *columns])
    given = pandas.Series(list(supports), dtype=object).to_numpy()
    for side in ("antecedent", "consequent"):
        if metric is None:
            frame[f"{side}s"] = pandas.Series([frozenset(items[code] for code in codes) for codes in frame[side]])
        else:
            frame[f"{side}s"] = given[frame[f"{side}_id"]]
    shown = ["antecedents", "consequents", *columns, *["support"] * (metric is None)]
    return frame.reindex(columns=list(dict.fromkeys(shown)))


def _load(ws: Session, supports: Mapping[Itemset, float]) -> tuple[WorkTable, list[Hashable]]:
    """The itemsets as lists of codes, and the item of each code. Items can be of any type, so they stay in Python."""
    import numpy
    import pandas

    codes: dict[Hashable, int] = {}
    members = numpy.fromiter((codes.setdefault(item, len(codes)) for each in supports for item in each), "int32")
    ids = numpy.arange(len(supports))
    with (
        ws.engine.register(
            "supports", pandas.DataFrame({"id": ids, "support": numpy.fromiter(supports.values(), float)})
        ),
        ws.engine.register("members", pandas.DataFrame({"id": ids.repeat(list(map(len, supports))), "code": members})),
    ):
        return ws.make("compat/supports:itemsets", supports="supports", members="members"), list(codes)
