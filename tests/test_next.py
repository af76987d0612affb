"""What comes next: its counts, its waits, and what chance would give."""

import random

import brute_sequences as brute
import pytest
from conftest import ROOT, records, work_tables
from test_sequences import GROCERIES, RETAIL, fill

import fimsql

REGULARS = {"source": ROOT / "datasets/shop_regulars.csv", "customer": "customer", "time": "day", "item": "product"}


def rules(source="events", **options):
    with fimsql.next(source, **options) as table:
        return records(table)


def sides(rule):
    return tuple(map(tuple, rule["antecedent"])), *rule["consequent"]


@pytest.mark.parametrize("seed", range(16))
def test_against_brute_force(con, seed):
    rng = random.Random(seed)
    rows, limits = brute.random_rows(rng, long=seed % 3 == 0), brute.random_limits(rng, seed % 8)
    fill(con, rows)
    histories, options, repeats = brute.histories_of(rows), {"min_count": 2, "max_length": 3, **limits}, seed > 7
    counts, found = brute.frequent(histories, **options), rules(connection=con, repeats=repeats, **options)
    assert {sides(rule): [rule["count"], rule["antecedent_count"], rule["consequent_count"]] for rule in found} == {
        (tuple(before), *last): [n, counts[tuple(before)], counts[last,]]
        for (*before, last), n in counts.items()
        if before and len(last) == 1 and (repeats or not any(last[0] in itemset for itemset in before))
    }
    assert [rule["extra"] for rule in found] == sorted((rule["extra"] for rule in found), reverse=True)
    for rule in rng.sample(found, min(8, len(found))):
        n, expected = rule["count"], brute.expected(histories, *sides(rule), **limits)
        lift = n * len(histories) / rule["antecedent_count"] / rule["consequent_count"]
        assert list(rule.values())[5:] == pytest.approx(
            [
                n / len(histories),
                n / rule["antecedent_count"],
                lift,
                brute.median_wait(histories, *sides(rule), **limits),
                expected,
                n / expected,
                n - expected,
            ],
            abs=1e-6,
        )
    assert not work_tables(con)


def test_named_items_and_the_top_change_no_figure(con):
    fill(con, brute.random_rows(random.Random(5), long=False))
    options = {"connection": con, "min_count": 2, "max_length": 3}
    every = rules(**options)
    assert len(every) > 9 and rules(**options, top=3) == every[:3]
    assert rules(**options, consequent=[0, 1]) == [rule for rule in every if rule["consequent"][0] < 2]
    assert rules(**options, antecedent=0) == [rule for rule in every if 0 in set().union(*rule["antecedent"])]
    assert rules(**options, containing=0) == [
        rule for rule in every if 0 in set(rule["consequent"]).union(*rule["antecedent"])
    ]
    assert rules(**options, sort="median_wait", top=1)[0]["median_wait"] == max(rule["median_wait"] for rule in every)
    assert not rules(**options | {"max_length": 1}) and not rules(**options | {"min_count": 99}, significant=0.05)


def test_planted_sequences_come_first_with_their_waits():
    first, *_ = found = rules(**REGULARS, significant=0.05, max_length=2)
    assert (first["antecedent"], first["consequent"], first["median_wait"]) == ([["printer"]], ["ink"], 30)
    waits = {rule["consequent"][0]: rule["median_wait"] for rule in found}
    assert waits == {"ink": 30, "descaler": 90, "charcoal": 7}
    assert sides(rules(**REGULARS, top=1)[0]) == sides(first)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("Groceries_dataset.csv", GROCERIES),
        pytest.param("online_retail.parquet", RETAIL | {"max_length": 3, "max_gap": "60d"}, marks=pytest.mark.slow),
        pytest.param("online_retail.parquet", RETAIL | {"max_length": 2}, marks=pytest.mark.slow),
    ],
)
def test_shuffled_items_give_nothing(shared, con, name, options):
    customer, time, item = (options[role] for role in ("customer", "time", "item"))
    con.execute(f"CREATE TABLE sales AS FROM '{shared / name}' WHERE {customer} IS NOT NULL ORDER BY ALL")
    fooled = 0
    for seed in range(20 if "retail" in name else 8):
        con.execute(f"""CREATE OR REPLACE TABLE shuffled AS FROM (SELECT {customer}, {time} FROM sales)
            POSITIONAL JOIN (SELECT {item} FROM sales ORDER BY hash(rowid, {seed}))""")
        fooled += bool(rules("shuffled", connection=con, significant=0.05, repeats=True, **options))
    assert not fooled
