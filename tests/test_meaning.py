"""Small cases at the edges, where miners have failed their users."""

import math
import random

import duckdb
import pytest
from conftest import ROOT

import fimsql


def baskets(text):
    """`pq*3 -` is three baskets {p, q} and an empty one."""
    parts = (part.partition("*") for part in text.split())
    return [list(items.strip("-")) for items, _, times in parts for _ in range(int(times or 1))]


def counts(source, **options):
    with fimsql.mine(baskets(source) if isinstance(source, str) else source, **options) as found:
        return {"".join(map(str, row[0])): row[2] for row in found.itemsets()}


def rules(text, mining, **options):
    with fimsql.mine(baskets(text), **mining) as found:
        table = found.rules(**options)
        return {f"{''.join(r[0])}>{''.join(r[1])}": dict(zip(table.columns, r, strict=True)) for r in table}


@pytest.mark.parametrize(
    ("source", "options", "expected"),
    [
        ("pq*7 r*93", {"min_support": 0.07}, {"p": 7, "q": 7, "pq": 7, "r": 93}),
        ("p*15 -*14", {"min_support": 15 / 29}, {"p": 15}),
        ("p*11 -*989", {"min_support": "1.1%"}, {"p": 11}),
        ("ppq pq q", {"min_count": 3}, {"q": 3}),
        ("pq*2 p -", {"min_support": 0.5}, {"p": 3, "q": 2, "pq": 2}),
        ("pq*2 p -", {"min_support": 0.5, "min_count": 3}, {"p": 3}),
        ("pq*2 r", {}, {"p": 2, "q": 2, "pq": 2}),
        ("pqr*3 pq p", {"min_count": 2, "maximal": True}, {"pqr": 3}),
        ([["p", None], ["p", math.nan]], {}, {"p": 2}),
    ],
)
def test_counts(source, options, expected):
    assert counts(source, **options) == expected


def test_confidence_and_lift_come_from_counts():
    assert rules("pq*4 p r", {}, min_confidence=0.8)["p>q"]["confidence"] == 0.8
    assert rules("pq*3 p*2 q*6 r*4", {}, min_lift=1)["p>q"]["lift"] == 1
    assert rules("pq*2", {})["p>q"]["conviction"] == math.inf


def test_which_rules_there_are():
    assert len(rules("pqr*2 s", {}, min_confidence=1)) == 9
    assert len(rules("pqr*2 s", {}, min_confidence=1, max_consequent_length="all")) == 12
    found = rules("pqt*2 pq pt qt p", {"consequent": "t"}, min_confidence=0.6)
    assert {name: rule["confidence"] for name, rule in found.items()} == {"p>t": 3 / 5, "q>t": 3 / 4, "pq>t": 2 / 3}
    assert set(rules("pqr*3 pq p", {"maximal": True}, min_confidence=1)) == {"pr>q", "qr>p"}


def test_nothing_frequent_is_a_result():
    with fimsql.mine(baskets("p q r"), min_support=0.9) as found:
        assert found.itemsets().fetchall() == found.rules().fetchall() == []
        assert list(found.itemsets().df().columns) == ["itemset", "length", "count", "support"]
        assert "highest support is 0.3333" in found.notes[0]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"min_support": 10}, r"10%.*min_count=10"),
        ({"min_support": 0}, "above 0"),
        ({"min_support": "lots"}, "not a fraction"),
        ({"min_support": math.nan}, "above 0"),
        ({"min_count": 0.5}, "whole number"),
        ({"method": "sno"}, "'son'"),
        ({"antecedent": "p", "consequent": "p"}, "both"),
        ({"method": "sample", "by": "store"}, "exact method"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(fimsql.OptionError, match=message):
        fimsql.mine(baskets("p"), **options)


def test_many_rare_items(con):
    query = "SELECT i AS basket, unnest(['p', 'q', i::VARCHAR]) AS item FROM range(100000) AS t(i)"
    with fimsql.mine(query, basket="basket", item="item", connection=con, min_support=0.5) as found:
        assert [row[0] for row in found.itemsets()] == [["p"], ["q"], ["p", "q"]]


def test_more_frequent_items_than_a_packed_integer_holds(con):
    query = "SELECT i AS basket, unnest([i % 25000, i % 25000 + 25000]) AS item FROM range(50000) AS t(i)"
    with fimsql.mine(query, basket="basket", item="item", connection=con, min_count=2) as found:
        assert len(found.itemsets()) == 75_000
        assert found.itemsets().fetchall()[-1][0] == [24_999, 49_999]


def test_long_baskets():
    assert len(counts([list("abcdefghijkl")] * 2)) == 4_095
    for size in (40, 100):
        long = [[f"{item}." for item in range(size)]] * 2
        assert len(counts(long, max_length=2)) == size * (size + 1) // 2
        assert len(counts(long, maximal=True)) == 1


@pytest.mark.parametrize("counting", ["bitmaps", "joins"])
@pytest.mark.parametrize(
    "source", [[list(range(40))] * 2, [[item for item in range(40) if item != lacking] for lacking in range(40)]]
)
def test_a_blow_up_is_refused_before_the_work(caplog, source, counting):
    with caplog.at_level("INFO", "fimsql"), pytest.raises(fimsql.LimitError, match="max_length"):
        fimsql.mine(source, min_count=2, counting=counting)
    assert 0 < len(caplog.records) <= 4


def test_a_trial_refuses_what_no_bound_can(caplog):
    rng = random.Random(0)
    source = [rng.sample(range(200), 100) for _ in range(400)]
    with caplog.at_level("INFO", "fimsql"), pytest.raises(fimsql.LimitError):
        fimsql.mine(source, min_count=30, max_itemsets=200_000)
    assert len(caplog.records) == 2


def test_a_glance_at_a_long_pass_refuses_it():
    with duckdb.connect() as con, pytest.raises(fimsql.LimitError):
        con.execute("CREATE TABLE sales AS FROM range(2) AS b(basket), range(9000) AS i(item) UNION ALL SELECT 2, -1")
        # The pass itself would have 40 million pairs, which this limit allows.
        fimsql.mine("sales", basket="basket", item="item", connection=con, min_count=2, max_itemsets=10**8)


def test_too_many_certain_rules_are_refused_before_any_is_made():
    with fimsql.mine([list(range(23))] * 2) as found:
        before = len(found.statements)
        with pytest.raises(fimsql.LimitError, match="max_rules"):
            found.rules()
        assert [statement.step for statement in found.statements[before:]] == ["sizes"]


def test_textbook_examples():
    options = {"basket": "basket", "item": "item"}
    assert counts(ROOT / "datasets/corn_flakes.csv", min_count=3, **options) == {
        "milk": 4,
        "corn flakes": 3,
        "corn flakesmilk": 3,
    }
    with fimsql.mine(ROOT / "datasets/milk_and_bread.csv", **options) as found:
        assert [(row[0], row[5], row[6]) for row in found.rules()] == [(["bread"], 0.5, 1), (["milk"], 0.5, 0.5)]


def test_passes_tell_what_was_generated_and_pruned():
    with fimsql.mine(baskets("sp*2 st*2 p*3 t*3"), min_count=2, counting="joins") as found:
        assert [(step.generated, step.pruned, step.frequent) for step in found.passes] == [
            (3, 0, 3),
            (3, 0, 2),
            (1, 1, 0),
        ]
        assert "HAVING" in found.passes[1].sql
        before = len(found.passes)
        assert len(found.rules(0.3)) > len(found.rules(0.9))
        assert len(found.passes) == before
