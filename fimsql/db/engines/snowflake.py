"""Snowflake, through its Python connector."""

from __future__ import annotations

from typing import Any

from fimsql.db.dialect import Dialect

# There is no popcount. This counts the bits of each 7-bit digit of a word; as 128 is 1 modulo 127, the remainder by 127
# then adds the nine digits up.
_SEVENS = " + ".join(f"BITAND(BITSHIFTRIGHT({{0}}, {shift}), {(2**63 - 1) // 127})" for shift in range(7))


def _flatten(tree: Any) -> None:
    """`unnest` becomes a lateral FLATTEN. Its elements have no type: they are integers, unless the template casts them."""
    from sqlglot import exp

    for call in list(tree.find_all(exp.Explode)):
        select = call.parent_select
        flatten = exp.Explode(this=exp.Kwarg(this=exp.var("INPUT"), expression=call.this))
        element = exp.column("value", "_unnested")
        call.replace(element if isinstance(call.parent, exp.Cast) else exp.cast(element, "BIGINT"))
        select.append("joins", exp.Join(this=exp.Lateral(this=flatten, alias=exp.TableAlias(this=exp.to_identifier("_unnested")))))


SNOWFLAKE = Dialect(
    "snowflake",
    {
        "row_id": "ROW_NUMBER() OVER (ORDER BY NULL)",
        "divide": "CAST((({0}) - ({0}) % ({1})) / ({1}) AS BIGINT)",
        "bit_count": f"(({_SEVENS}) % 127)",
        "bit_or": "BITOR_AGG({0})",
        "bit_and": "BITAND_AGG({0})",
        "hash": "ABS(HASH({0}))",
        "range": "(SELECT ROW_NUMBER() OVER (ORDER BY NULL) - 1 FROM TABLE(GENERATOR(ROWCOUNT => {0})))",
        "generate_subscripts": "(_unnested.index + 1)",
        "list_value": "ARRAY_CONSTRUCT({all})",
        "list_append": "ARRAY_APPEND({0}, {1})",
        "list_concat": "ARRAY_CAT(COALESCE({0}, ARRAY_CONSTRUCT()), COALESCE({1}, ARRAY_CONSTRUCT()))",
        "list_sort": "ARRAY_SORT({0})",
        "list_select": "TRANSFORM({1}, _place INT -> GET({0}, _place - 1))",
        "list_slice": "ARRAY_SLICE({0}, ({1}) - 1, {2})",
        "list_extract": "CAST(GET({0}, ({1}) - 1) AS BIGINT)",
        "list_has_all": "(ARRAY_SIZE(ARRAY_EXCEPT({1}, {0})) = 0)",
        "isnan": "({0} = CAST('NaN' AS DOUBLE))",
        "try_double": "TRY_CAST({0} AS DOUBLE)",
        "regexp_matches": "(REGEXP_INSTR({0}, {1}) > 0)",
        "regexp_full_match": "REGEXP_LIKE({0}, {1})",
    },
    binary_text="COLLATE({0}, '')",
    rewrite=_flatten,
)
