"""The ClickHouse settings that could change an answer. Every statement carries them, whatever the session has."""

from __future__ import annotations

from collections.abc import Mapping

#: What SQL means. These values give the standard's meaning: a LEFT JOIN fills with NULL, a name is a column before it
#: is an alias, a cast keeps a NULL, '0.07' is the double nearest to it, and so on. A user's SELECT keeps the session's.
MEANING = {
    "join_use_nulls": 1,
    "prefer_column_name_to_alias": 1,
    "cast_keep_nullable": 1,
    "precise_float_parsing": 1,
    "join_default_strictness": "ALL",
    "count_distinct_implementation": "uniqExact",
    "aggregate_functions_null_for_empty": 0,
    "empty_result_for_aggregation_by_empty_set": 0,
    "enable_positional_arguments": 1,
    "transform_null_in": 0,
    "decimal_check_overflow": 1,
    "short_circuit_function_evaluation": "enable",
    "date_time_output_format": "simple",
    "least_greatest_legacy_null_behavior": 0,
}
_LIMITED = ("read", "group_by", "sort", "result", "timeout", "set", "join", "transfer", "distinct")
#: All rows are read and returned, or the statement fails. A limit of the server's stays, but as an error.
READING = {
    **{f"{step}_overflow_mode": "throw" for step in _LIMITED},
    **{f"{step}_overflow_mode_leaf": "throw" for step in ("read", "timeout")},
    **dict.fromkeys(("limit", "offset", "page", "extremes", "use_query_cache", "skip_unavailable_shards"), 0),
    **dict.fromkeys(("select", "filter", "order", "sort", "additional_result_filter"), ""),
    "dialect": "clickhouse",
}
#: All rows have arrived by the time that an INSERT ends.
_WRITING = {
    "insert_deduplicate": 0,
    "insert_deduplication_token": "",
    "materialized_views_ignore_errors": 0,
    "wait_for_async_insert": 1,
    "distributed_foreground_insert": 1,
}
_ROOM = {
    "max_query_size": 2**28,
    "max_ast_elements": 10**7,
    "max_expanded_ast_elements": 10**8,
    # Work tables have no statistics, so the planner might begin with two tables that share only a block's number.
    "query_plan_optimize_join_order_limit": 0,
}
ALL: dict[str, object] = {**MEANING, **READING, **_WRITING, **_ROOM}
#: A script cannot ask which settings its server has, so it leaves out those of recent versions.
_RECENT = (
    "page",
    "select",
    "filter",
    "order",
    "sort",
    "least_greatest_legacy_null_behavior",
    "query_plan_optimize_join_order_limit",
)
IN_SCRIPTS = {name: value for name, value in ALL.items() if name not in _RECENT}


def clause(settings: Mapping[str, object]) -> str:
    return ",\n    ".join(f"{name} = {value!r}" for name, value in settings.items())
