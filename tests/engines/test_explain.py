"""`explain` gives DuckDB's answer on every engine."""

import explained

import fimsql
from engines.test_mining import cases, same_as_duckdb


def set_up(site):
    def target(row, rng):
        broken = row["late"] and row["plan"] is None and row["age"] < 9
        return rng.gammavariate(9, 1) * (5 if broken else 1)

    rows = explained.made_up(0, target, 900)
    rows = [(*row.values(), row["age"] + 1, at % 400) for at, row in enumerate(rows)]
    site.table("requests", explained.KINDS | {"tries": "INTEGER", "who": "INTEGER"}, rows)


SOME = {"column": ["plan", "age", "device"], "top": 1, "max_length": 2}
QUESTIONS = {
    "rate": {"target": "y > 20", "between": "late", "top": 1, "max_length": 2},
    "mean": {"target": "y", "customer": "who", "by": "late", **SOME},
    "ratio": {"target": "y * tries", "out_of": "tries", "between": "late", **SOME},
    "total": {"target": "y", "total": True, "between": "late", **SOME},
}


@cases(QUESTIONS, spark=["ratio"], snowflake=["rate"])
def test_a_table(site, case):
    def ask(connection):
        with fimsql.explain("requests", connection=connection, **QUESTIONS[case]) as table:
            # Snowflake spells the columns' names in capitals.
            figures = [[str(cell).lower() if isinstance(cell, list) else cell for cell in row] for row in table]
            return [*figures, [text.lower() for text in (table.summary, *table.sentences())]] if figures else []

    same_as_duckdb(site, set_up, ask)


@cases(["baskets"], spark=[], snowflake=[])
def test_baskets(site, case):
    def ask(connection):
        asked = {"basket": "basket", "item": "item", "target": "returned", "top": 1, "max_length": 2}
        with fimsql.explain("sales", connection=connection, **asked) as table:
            return table.fetchall()

    kinds = {"basket": "INTEGER", "item": "VARCHAR", "returned": "BOOLEAN"}
    same_as_duckdb(site, lambda site: site.table("sales", kinds, explained.baskets(0, 900)), ask)
