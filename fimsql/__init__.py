"""Frequent itemsets and association rules, mined in SQL where the data already is."""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING, Any

from fimsql import bounds
from fimsql.errors import EngineError, FimsqlError, LimitError, OptionError, SourceError
from fimsql.layouts import Attributes, Baskets, File, Lists, OneHot, Rows
from fimsql.options import SON, Apriori, Sample, Taxonomy, Toivonen

if TYPE_CHECKING:
    from fimsql.api import mine
    from fimsql.decisions.profiling import profile
    from fimsql.decisions.recommending import recommend
    from fimsql.decisions.scoring import score
    from fimsql.export.script import sql
    from fimsql.results import Result
    from fimsql.table import Table

__all__ = [
    "SON",
    "Apriori",
    "Attributes",
    "Baskets",
    "EngineError",
    "File",
    "FimsqlError",
    "LimitError",
    "Lists",
    "OneHot",
    "OptionError",
    "Result",
    "Rows",
    "Sample",
    "SourceError",
    "Table",
    "Taxonomy",
    "Toivonen",
    "bounds",
    "mine",
    "profile",
    "recommend",
    "score",
    "sql",
]

# These import DuckDB and Jinja, which `fimsql --help` should not wait for.
_LATE = {
    "mine": "api",
    "profile": "decisions.profiling",
    "recommend": "decisions.recommending",
    "score": "decisions.scoring",
    "sql": "export.script",
    "Result": "results",
    "Table": "table",
}


def __getattr__(name: str) -> Any:
    if name not in _LATE:
        raise AttributeError(f"module 'fimsql' has no attribute {name!r}")
    return getattr(importlib.import_module(f"fimsql.{_LATE[name]}"), name)


def __dir__() -> list[str]:
    return __all__
