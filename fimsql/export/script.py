"""`fimsql.sql`: the same stages, printed as a script that needs no Python and no look at the data."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from dataclasses import fields

from fimsql.analysis.tables import itemset_rows, rule_rows
from fimsql.baskets.constraints import Vocabulary
from fimsql.baskets.transactions import number
from fimsql.db.engines import ENGINES
from fimsql.db.names import table_name
from fimsql.db.query import Query
from fimsql.db.script import Script
from fimsql.export.script_source import read_rows
from fimsql.mining.search import Miner
from fimsql.output.order import ITEMSET_ORDER, RULE_ORDER, View, arrange
from fimsql.spec.arguments import Fraction, choice
from fimsql.spec.errors import OptionError
from fimsql.spec.methods import MAX_ITEMSETS, SCRIPT_DEPTH, Apriori, Search
from fimsql.spec.selection import RuleOptions, Selection, check_showing
from fimsql.spec.source import SourceSpec
from fimsql.spec.thresholds import Support


def sql(
    kind: str,
    source: str | os.PathLike[str],
    *,
    basket: str | Sequence[str],
    item: str,
    dialect: str = "duckdb",
    where: str | None = None,
    by: str | Sequence[str] | None = None,
    min_support: Fraction | None = None,
    min_count: int | None = None,
    max_length: int | None = None,
    min_confidence: Fraction | None = None,
    min_lift: float | None = None,
    max_consequent_length: int | str | None = None,
    measure: str | Iterable[str] | None = None,
    sort: str | None = None,
    top: int | None = None,
    counting: str = "auto",
    into: str | None = None,
    replace: bool = False,
) -> str:
    """A standalone SQL script that mines a table or SELECT with a row per basket and item.

    It computes its thresholds when it runs, and prints the result or saves it.

    Args:
        kind: "itemsets" or "rules".
        source: A table, view or SELECT; for DuckDB, also a Parquet or plain CSV file.
        dialect: "duckdb", "postgres", "spark" or "snowflake".
        max_length: The passes to write. Without it there are 16, and the script fails if that is too few.
        into: A table to save the result as.
        replace: Give that table the new rows if it exists.

    The other arguments are those of `mine` and `Result.rules`.
    """
    arguments = {name: setting for name, setting in locals().items() if setting is not None}
    spec, selection = SourceSpec.of(arguments), Selection.of(arguments)
    for_rules = arguments.keys() & {each.name for each in fields(RuleOptions)}
    if choice(kind, "kind", ("itemsets", "rules")) == "itemsets" and for_rules:
        raise OptionError(f"`{min(for_rules)}=` applies to rules, not to itemsets.")
    if replace and not into:
        raise OptionError("`replace=True` applies to `into=TABLE`, which was not given.")
    options = RuleOptions.of(arguments) if kind == "rules" else None
    columns = check_showing(selection, options, Apriori(), ())
    # One pass more shows whether the depth was enough.
    search = Search.of(MAX_ITEMSETS, SCRIPT_DEPTH + 1 if max_length is None else max_length, counting)
    script = Script(ENGINES[choice(dialect, "dialect", ENGINES)], repr((kind, str(source), into)))

    script.say(
        f"-- The {'association rules' if options else 'frequent itemsets'} of a table, by Apriori, for {dialect}.\n"
        f"-- Written by fimsql. It finds itemsets of up to {max_length or SCRIPT_DEPTH} items"
        f"{'.' if max_length else ', and fails if there are longer ones.'}"
    )
    script.say(script.syntax.begin)
    script.heading("Baskets")
    baskets = number(script, read_rows(script, spec), Support.of(min_support, min_count, bool(spec.by)))
    miner = Miner(Vocabulary(baskets), search)
    rows = rule_rows(miner, selection, options) if options else itemset_rows(miner, selection)

    script.heading("The result")
    if max_length is None:
        nodes = miner.frequent(selection, for_rules=False).itemsets.nodes
        message = f"there are itemsets of over {SCRIPT_DEPTH} items. Write the script again with --max-length."
        rows = _unless(script, rows, script.query("export/script:too_deep", nodes=nodes, depth=SCRIPT_DEPTH), message)
    if replace:
        empty = script.query("export/script:no_basket", groups=baskets.groups.table)
        rows = _unless(script, rows, empty, f"the source gave no basket, so {into} is left as it is.")
    view = arrange(
        script, rows, columns, RULE_ORDER if options else ITEMSET_ORDER, selection, baskets.groups.table, spec.by
    )
    _deliver(script, view, into and table_name(script.dialect, into), replace)
    return script.text()


def _unless(script: Script, rows: Query, fault: Query, message: str) -> Query:
    """The rows, which cannot be read if there is a fault: a shell may go on after a statement has failed."""
    failure = script.syntax.fail.format(script.dialect.literal(f"fimsql: {message}"), "faults")
    return script.query(
        "export/script:checked", rows=rows, checked=script.make("export/script:check", fault=fault, failure=failure)
    )


def _deliver(script: Script, view: View, table: str | None, replace: bool) -> None:
    select = view.select(script, ordered=not table)
    if table and replace:
        result, names = script.store(select), ", ".join(map(script.dialect.quote, view.titles.values()))
        make = f"CREATE TABLE IF NOT EXISTS {table} AS SELECT * FROM {result} LIMIT 0;"
        script.say(make + script.syntax.refill.format(table, result, names))
    else:
        script.say(f"CREATE TABLE {table} AS\n" * bool(table) + f"{script.sql(select)};")
