"""Findings, and the questions that follow them, give DuckDB's answer on every engine."""

import random

import brute

import fimsql
from engines.test_mining import SALES, cases, same_as_duckdb


def linked(site):
    """Made-up sales with links, one of which holds in the first half alone; and two kinds of one product."""
    rng = random.Random(1)
    baskets = brute.uneven_baskets(rng, 480, 12, [((20, 21, 22), 60), ((3, 23), 70)])
    rows = []
    for number, basket in enumerate(baskets):
        first = rng.random() < 0.4
        basket += [30] * first + [31] * (first if number < 240 else rng.random() < 0.3) + [rng.choice([40, 41])]
        rows += [(number, f"i{item}", number % 12, item / 4, f"Name {item}", item % 2) for item in basket]
    kinds = {"person": "INTEGER", "price": "DOUBLE", "title": "VARCHAR", "aisle": "INTEGER"}
    site.table("sales", {"basket": "INTEGER", "item": "VARCHAR", **kinds}, rows)


QUESTIONS = {
    "findings": (fimsql.findings, {"label": "title", "customer": "person", "within": "basket % 2"}),
    "across": (fimsql.findings, {"across": "aisle", "value": "price", "sort": "value", "containing": "i21"}),
    "none": (fimsql.findings, {"where": "price < 0.7"}),
    "cover": (fimsql.cover, {"containing": ["i20", "i23"], "label": "title", "value": "price", "customer": "person"}),
    "compare": (fimsql.compare, {"between": "basket < 240", "customer": "basket % 120", "label": "title"}),
    "sides": (fimsql.compare, {"between": "CASE WHEN person > 0 THEN basket < 240 END", "within": "person % 2"}),
    "substitutes": (fimsql.substitutes, {"customer": "person", "label": "title", "containing": "i40"}),
    "habits": (fimsql.recommend, {"customer": "person", "label": "title", "where": "basket < 90", "fill": True}),
    "companions": (fimsql.recommend, {"per_item": True, "label": "title", "by": "person % 2"}),
    "cart": (fimsql.recommend, {"cart": ["i20", "i3"], "customer": "person", "shopper": 3}),
    "items": (fimsql.items, {"search": "2 name", "label": "title"}),
}


@cases(QUESTIONS, spark=["findings", "cover", "items", "compare", "substitutes", "habits"])
def test_questions(site, case):
    command, options = QUESTIONS[case]

    def ask(connection):
        with command(**SALES, connection=connection, **options) as outcome:
            assert bool(len(outcome)) == (case != "none")
            # ClickHouse's comparisons give numbers.
            summary = outcome.summary.lower().replace("is 0.", "is false.").replace("is 1.", "is true.")
            return [(summary,), *outcome.fetchall()]

    same_as_duckdb(site, linked, ask)
