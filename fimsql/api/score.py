"""`fimsql.score`."""

from __future__ import annotations

from typing import Unpack

from fimsql.analysis.score import rescore
from fimsql.api.asking import Asking
from fimsql.api.keywords import takes_keywords
from fimsql.api.options import FirstRows
from fimsql.api.source import SourceOptions
from fimsql.output.table import Table
from fimsql.spec.selection import Selection


class _Options(SourceOptions, FirstRows): ...


@takes_keywords
def score(source: object, *, rules: object, **options: Unpack[_Options]) -> Table:
    """Count saved rules on other data.

    Every rule comes back with its saved figures, and beside each as `new_...` its figure in `source`, however low.
    Those whose leverage changed most come first.

    Args:
        rules: A table of rules, or a table's name or a file that holds them.
        by: Needed only if the rules have segments, and their columns have other names here.

    The other arguments are those of `Result.rules`.
    """
    asking = Asking.of(source, options, unused=("customer", "label", "labels", "time", "value", "within"))
    selection = Selection.of(options)
    with asking.workspace() as ws:
        return rescore(ws, asking.spec, rules, selection)
