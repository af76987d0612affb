"""score, saved rules and profile."""

import random

import brute
import pytest
from conftest import ROOT, fill, work_tables

import fimsql

COLUMNS = {"basket": "basket", "item": "item"}
SHOP = {"source": ROOT / "datasets/shop.csv", "basket": "order_id", "item": "product"}


@pytest.mark.parametrize("seed", range(16))
def test_score_counts_every_rule(con, tmp_path, seed):
    rng = random.Random(seed)
    old, new = brute.random_baskets(rng), brute.random_baskets(rng)
    fill(con, old, "old")
    fill(con, new, "new")
    by = "basket % 2" if seed % 3 == 0 else None
    with fimsql.mine("old", connection=con, min_count=3, by=by, **COLUMNS) as found:
        rules = found.rules(0.3, max_consequent_length=2)
        before = {(row[0] if by else None, *map(tuple, row[-10:-8])): row[-8] for row in rules}
        if extension := [None, "csv", "parquet", "jsonl"][seed % 4 if before else 0]:
            rules.write(rules := tmp_path / f"rules.{extension}")
        with fimsql.score("new", rules=rules, connection=con, **COLUMNS) as table:
            scored = [dict(zip(table.columns, row, strict=True)) for row in table]
    assert len(scored) == len(before)
    parts = {None: new, 0: new[0::2], 1: new[1::2]}
    counts = {part: brute.counts(baskets) for part, baskets in parts.items()}
    for rule in scored:
        part, left, right = rule.get(by), tuple(rule["antecedent"]), tuple(rule["consequent"])
        n, a, c = (counts[part][tuple(sorted(items))] for items in (left + right, left, right))
        assert rule["count"] == before[part, left, right]
        assert (rule["new_count"], rule["new_antecedent_count"], rule["new_consequent_count"]) == (n, a, c)
        assert rule["new_confidence"] == (n / a if a else None)
        assert rule["new_lift"] == (n * len(parts[part]) / (a * c) if a * c else None)
    assert not work_tables(con)


def test_score_puts_the_changed_habit_first():
    with (
        fimsql.mine(**SHOP, where="month(time) <= 6") as spring,
        fimsql.score(**SHOP, rules=spring.rules(), where="month(time) > 6", top=1) as table,
    ):
        assert table.fetchall()[0][:2] == (["cream"], ["strawberries"])


def test_what_is_not_rules_is_refused(tmp_path):
    (tmp_path / "a.csv").write_text("antecedent,consequent,confidence\nmilk,bread,1\n")
    with pytest.raises(fimsql.SourceError, match="not a list"):
        fimsql.recommend(rules=tmp_path / "a.csv", cart="milk")
    with pytest.raises(fimsql.SourceError, match="antecedent and consequent"):
        fimsql.score(**SHOP, rules=SHOP["source"])


def test_saved_rules_may_be_none_or_have_decimal_commas(tmp_path):
    path = tmp_path / "rules.csv"
    with fimsql.mine(**SHOP, max_length=1) as found:
        found.rules().write(path)
    with fimsql.score(**SHOP, rules=path) as scored, fimsql.recommend(rules=path, cart="milk") as offers:
        assert scored.fetchall() == offers.fetchall() == []
    path.write_text('antecedent;consequent;confidence\n"[""milk""]";"[""tea""]";0,25\n')
    with fimsql.recommend(rules=path, cart="milk") as offers:
        assert offers.fetchall() == [(1, 1, "tea", ["milk"], 0.25)]
    for row, cause in (('"[1]";"[2]";high', "'high', which is not a number"), ("1;2;0,5", "not a list")):
        path.write_text(f"antecedent;consequent;confidence\n{row}\n")
        with pytest.raises(fimsql.SourceError, match=cause):
            fimsql.recommend(rules=path, cart="1")


def test_profile(con):
    baskets = [["bag", "p", "p", "q"]] * 20 + [["bag", "NONE"]] * 18 + [["bag", None], []]
    fill(con, baskets, kind="VARCHAR")
    profile = fimsql.profile("sales", connection=con, **COLUMNS)
    assert (profile.baskets, profile.items, profile.sizes["largest"]) == (40, 4, 3)
    assert profile.top_items[0] == ("bag", 39, 39 / 40)
    assert profile.supports[:2] == [(0.5, 20, 3, 3), (0.25, 10, 4, 4)]
    assert profile.suggestion == {"min_support": 0.25}
    assert all(
        words in profile.text() for words in ("20 rows repeating", "'NONE'", "'bag' is in 97.5%", "1 basket with no")
    )
    assert not work_tables(con)


def test_value_as_an_expression():
    figures = []
    for value in ("price", "price * 2"):
        with fimsql.mine(**SHOP, value=value, max_length=2) as found:
            figures.append([row[-1] for row in found.rules(top=5)])
    assert figures[1] == pytest.approx([2 * figure for figure in figures[0]])


@pytest.mark.parametrize("command", [fimsql.score, fimsql.recommend])
def test_rules_with_categories_need_their_taxonomy(command):
    with (
        fimsql.mine(**SHOP, taxonomy=ROOT / "datasets/shop_products.csv", max_length=2) as found,
        pytest.raises(fimsql.OptionError, match="taxonomy="),
    ):
        command(**SHOP, rules=found.rules())


def test_score_names_the_bins_of_the_rules(con):
    con.execute("CREATE TABLE people AS SELECT i AS age, i >= 50 AS senior FROM range(100) AS t(i)")
    with fimsql.mine("people", connection=con, layout=fimsql.Attributes(bins={"age": [25, 50, 75]})) as found:
        later = {"connection": con, "rules": found.rules(), "where": "age > 30"}
        with pytest.raises(fimsql.OptionError, match=r"bins={'age': \[25,50,75\]}"):
            fimsql.score("people", layout="attributes", **later)
        with fimsql.score("people", layout=fimsql.Attributes(bins={"age": [25, 50, 75]}), **later) as table:
            assert "No basket holds 1 of the rules' 6 items, such as 'age=(-inf,25)'." in table.notes


def test_labels_can_be_typed_and_are_told_apart(con):
    con.execute("""CREATE TABLE sales AS FROM range(3) AS b(basket),
        (VALUES (1, 'mug'), (2, 'mug'), (3, 'Tea pot'), (4, 'tray')) AS i(item, name)""")
    data = {"source": "sales", "connection": con, "label": "name", **COLUMNS}
    with fimsql.mine(**data, exclude="tray", max_length=2) as found:
        table = found.itemsets(containing="tea pot")
        assert [row[0] for row in table] == [[3], [1, 3], [2, 3]]
        assert "mug (1), Tea pot" in repr(table)
        with pytest.raises(fimsql.OptionError, match="Name one, such as 1, 2"):
            found.itemsets(containing="mug")
    with fimsql.recommend(**data, cart="tray", min_count=2) as offers:
        assert [row[2] for row in offers] == [1, 2, 3]


def test_a_segment_that_swamps_the_rules_is_named(con):
    fill(con, [list(range(9)) if number % 5 == 3 else [0, 1] for number in range(50)])
    with fimsql.mine("sales", connection=con, by="basket % 5", **COLUMNS) as found:
        rules = found.rules()
        assert "5 segments gave 2,303 rules, and 3 alone gave 2,295" in found.notes[0]
        # The first page has each set of items once.
        assert [row[0] for row in rules.preview()] == [0, 1, 2, 3, 3, 3, 3, 4]


def test_profile_points_at_cancellations(con):
    con.execute("CREATE TABLE sales AS SELECT if(i < 3, 'C', '') || i AS basket, 1 AS item FROM range(20) AS t(i)")
    assert "basket NOT LIKE 'C%'" in repr(fimsql.profile("sales", connection=con, **COLUMNS))
