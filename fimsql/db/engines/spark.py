"""Spark, classic or through Spark Connect. A work table is a local checkpoint behind a temporary view."""

from __future__ import annotations

import contextlib
import itertools
import re
import secrets
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TYPE_CHECKING, Any, TypeVar

from fimsql.db.dialect import Dialect
from fimsql.db.engines.base import BATCH_ROWS, Row, Warehouse, already_exists, failure
from fimsql.db.names import table_name
from fimsql.errors import FimsqlError, optional

if TYPE_CHECKING:
    from pyspark.sql import DataFrame, SparkSession

T = TypeVar("T")


def _generators(tree: Any) -> None:
    """A generator must stand alone in the select list, and one gives both the elements and their positions."""
    from sqlglot import exp

    for call in list(tree.find_all(exp.Explode)):
        select = call.parent_select
        view = exp.Lateral(
            this=exp.Anonymous(this="POSEXPLODE", expressions=[call.this]),
            view=True,
            alias=exp.TableAlias(this="_unnested", columns=["_at", "_element"]),
        )
        call.replace(exp.column("_element"))
        select.append("laterals", view)


SPARK = Dialect(
    "spark",
    {
        "row_id": "MONOTONICALLY_INCREASING_ID()",
        "divide": "(({0}) DIV ({1}))",
        "bit_count": "BIT_COUNT({0})",
        "bit_or": "BIT_OR({0})",
        "bit_and": "BIT_AND({0})",
        "hash": "SHIFTRIGHTUNSIGNED(XXHASH64({0}), 1)",
        "range": "RANGE({0})",
        "generate_subscripts": "(_at + 1)",
        "list_value": "ARRAY({all})",
        "list_append": "CONCAT({0}, ARRAY({1}))",
        "list_concat": "CONCAT(COALESCE({0}, ARRAY()), COALESCE({1}, ARRAY()))",
        "list_sort": "SORT_ARRAY({0})",
        "list_select": "TRANSFORM({1}, _place -> ELEMENT_AT({0}, CAST(_place AS INT)))",
        "list_slice": "SLICE({0}, {1}, ({2}) - ({1}) + 1)",
        "list_extract": "TRY_ELEMENT_AT({0}, CAST({1} AS INT))",
        "list_has_all": "(SIZE(ARRAY_EXCEPT({1}, {0})) = 0)",
        "ordered_array_agg": "SORT_ARRAY(COLLECT_LIST(NAMED_STRUCT('place', {1}, 'element', {0}))).element",
        "regexp_matches": "({0} RLIKE {1})",
        "regexp_full_match": "({0} RLIKE CONCAT('^(', {1}, ')$'))",
    },
    quote_mark="`",
    binary_text="CAST(CAST({0} AS BINARY) AS STRING)",
    rewrite=_generators,
)
