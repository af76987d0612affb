"""`fimsql.findings`."""

from __future__ import annotations

from typing import Unpack

from fimsql.analysis.findings import LEAST, MAX_LENGTH, find
from fimsql.api.asking import Asking
from fimsql.api.keywords import takes_keywords
from fimsql.api.options import Containing, FirstRows, Lengths, Limit, Sides
from fimsql.api.source import SourceOptions
from fimsql.output.table import Table
from fimsql.spec.arguments import choice, whole
from fimsql.spec.errors import OptionError
from fimsql.spec.methods import Search
from fimsql.spec.selection import Selection


class _Options(SourceOptions, Lengths, Containing, Sides, FirstRows, Limit): ...


@takes_keywords
def findings(source: object, *, across: str | None = None, **options: Unpack[_Options]) -> Table:
    """The things worth knowing: rules that are significant like for like, and that each tell something new.

    There is no threshold to choose. The table's `summary` says how deep the search went.

    Args:
        max_length: The most items in a finding. By default 3.
        sort: "extra" orders by the baskets beyond those expected, and "value" by `extra_value`. By default the order
            is by `extra` too, but links across ranges come first.
        top: The most findings, of each segment. By default 20.

    The other arguments are those of `mine`.
    """
    asking, selection = Asking.of(source, options, across=across), Selection.of(options)
    if selection.sort is not None:
        choice(selection.sort, "sort", ("extra", "value"))
    if selection.sort == "value" and not asking.spec.value:
        raise OptionError("To sort by value, add `value=COL`.")
    longest = options.get("max_length")
    if longest is None:
        longest = max(MAX_LENGTH, selection.min_length or 0)
    elif not asking.opened:  # a result of single items just has no findings
        whole(longest, "max_length", 2)
    search = Search.of({**options, "max_length": longest})
    with asking.baskets(LEAST) as data:
        if data.source.attributes and selection.consequent:
            data.ws.note(
                "To learn what accounts for one column, `fimsql explain` with `target=` does better: it also sees "
                "blanks, cut points and rates that are too low, and tells one cause once."
            )
        return find(data, selection, search)
