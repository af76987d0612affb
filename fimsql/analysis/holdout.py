"""How well recommendations would have done on the latest baskets."""

from __future__ import annotations

from dataclasses import replace

from fimsql.analysis.ranking import Ranker
from fimsql.analysis.saved_rules import SavedRules
from fimsql.baskets.dataset import Dataset
from fimsql.baskets.transactions import Groups, Transactions
from fimsql.output.order import View
from fimsql.output.table import Outcome
from fimsql.spec.errors import SourceError
from fimsql.spec.thresholds import Support
from fimsql.spec.wording import counted

_HELD_OUT = 0.2


def split(data: Dataset, support: Support, seed: int) -> tuple[Dataset, Transactions]:
    """The earlier baskets; and the later ones of two or more items, with one in each marked `hidden`."""
    ws, source = data.ws, data.transactions
    earlier = source.groups.baskets - int(source.groups.baskets * _HELD_OUT)
    places = ws.make(
        "analysis/holdout:places",
        rows=source.rows,
        keys=source.keys,
        order=source.key_columns,
        timed="time" in source.carried,
    )
    rows = ws.make("analysis/holdout:earlier", rows=source.rows, places=places, earlier=earlier)
    later = ws.make("analysis/holdout:later", rows=source.rows, places=places, earlier=earlier, seed=seed % 2**31)
    if not later.rows:
        raise SourceError("None of the latest fifth of the baskets has two items, so none can be held out.")
    train = replace(source, rows=rows, groups=Groups.whole(ws, rows, support))
    return data.with_transactions(train), Transactions(ws, later, Groups.whole(ws, later, Support()))


def trial(ranker: Ranker, saved: SavedRules, data: Dataset) -> Outcome:
    ws, later = data.ws, ranker.baskets
    ranker = replace(ranker, baskets=later.reading("analysis/holdout:visible"))
    offers, bestsellers = ranker.by_rules(saved), ranker.by_sales(data.transactions)
    rows = ws.query(
        "analysis/holdout:trial",
        later=later.rows,
        baskets=later.groups.baskets,
        filled=ranker.rank((saved, offers), bestsellers),
        baseline=ranker.rank(None, bestsellers),
        offers=offers,
        bestsellers=bestsellers,
        fold=ranker.ignore_case,
    )
    titles = {column: column for column in ("method", "baskets", "coverage", "hits", "hit_rate")}
    outcome = Outcome(ws, "methods", View(rows, titles, (("line", False),)), saved.inputs | data.inputs)
    outcome.summary = (
        f"One item was hidden in each of {counted(later.groups.baskets, 'later basket')}. "
        f"A hit has it among the {ranker.top} offered; coverage is the share offered anything."
    )
    return outcome
