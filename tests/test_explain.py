"""`explain` finds what is planted in made-up rows, exactly and alone, and nothing where nothing is."""

import csv
import random
import sqlite3

import duckdb
import explained
import pyarrow
import pytest
from conftest import records, run, work_tables
from explained import made_up

import fimsql
from fimsql.analysis.explain import cells, search

SEEDS = range(2)


@pytest.fixture
def con():
    with duckdb.connect(config={"threads": 1}) as connection:
        yield connection


def explain(con, rows, **options):
    con.from_arrow(pyarrow.Table.from_pylist(rows)).create_view("given")
    con.execute("CREATE OR REPLACE TABLE t AS FROM given")
    return fimsql.explain("t", connection=con, **{"target": "y"} | options)


def slices(table):
    return sorted(row["slice"] for row in records(table))


def rate(cause, inside=0.6, outside=0.03):
    return lambda row, rng: rng.random() < (inside if cause(row) else outside)


def north_phone(row):
    return row["region"] == "north" and row["device"] == "phone"


def hit(row):
    return north_phone(row) and row["late"]


def new_version(row, rng):
    """The north always fails more, which is no part of the move."""
    row["version"] = "v3" if row["late"] and rng.random() < 0.3 else rng.choice(["v1", "v2"])
    return rng.random() < (0.5 if row["version"] == "v3" else 0.2 if row["region"] == "north" else 0.02)


def sales(change):
    """Heavy-tailed amounts, of which a tenth are refunds."""

    def target(row, rng):
        amount = rng.lognormvariate(3, 0.8) * (-1 if rng.random() < 0.1 else 1)
        return change(row, amount, rng)

    return target


def stalls(row, rng, factor=1):
    """Counts whose rate varies far more from row to row than a binomial's would."""
    row["viewers"] = int(rng.lognormvariate(5, 1)) + 1
    return round(row["viewers"] * 0.05 * factor * rng.gammavariate(4, 1 / 4))


NORTH_PHONE = ["device=phone", "region=north"]
MOVE, TOTAL, COUNTS = {"between": "late"}, {"between": "late", "total": True}, {"out_of": "viewers"}
PLANTED = {
    "a conjunction": (rate(lambda r: north_phone(r) and r["plan"] == "paid", 0.9), {}, [[*NORTH_PHONE, "plan=paid"]]),
    "two causes": (rate(lambda r: north_phone(r) or r["age"] == 7), {}, [NORTH_PHONE, ["age=7"]]),
    "a blank": (rate(lambda r: r["plan"] is None and r["device"] == "desk"), {}, [["device=desk", "plan=(blank)"]]),
    "a cut": (rate(lambda r: r["age"] < 6 and r["region"] == "east"), {}, [["age=(-inf,6)", "region=east"]]),
    "a range": (rate(lambda r: 8 <= r["age"] < 12 and r["late"]), {}, [["age=[8,12)", "late=true"]]),
    "the smaller side of a cut": (rate(lambda r: r["age"] < 15), {}, [["age=[15,inf)"]]),
    "the direction asked": (rate(lambda r: r["age"] < 15), {"direction": "up"}, [["age=(-inf,15)"]]),
    "a lower rate": (rate(north_phone, 0.5, 0.98), {}, [NORTH_PHONE]),
    "a rare slice": (rate(lambda r: north_phone(r) and r["age"] == 3, 1, 0.001), {}, [["age=3", *NORTH_PHONE]]),
    "a mean": (lambda r, rng: rng.lognormvariate(0, 1) * (4 if north_phone(r) else 1), {}, [NORTH_PHONE]),
    "a ratio": (lambda r, rng: stalls(r, rng, 3 if north_phone(r) else 1), COUNTS, [NORTH_PHONE]),
    "a rate's move": (rate(lambda r: hit(r) or r["plan"] == "free", 0.7), MOVE, [NORTH_PHONE]),
    "two moves from nothing": (
        rate(lambda r: hit(r) or (r["late"] and r["age"] == 7), outside=0),
        MOVE,
        [NORTH_PHONE, ["age=7"]],
    ),
    "a fall from nearly all": (rate(hit, 0.5, 0.98), MOVE, [NORTH_PHONE]),
    "a mean's move": (lambda r, rng: rng.lognormvariate(0, 0.7) * (4 if hit(r) else 1), MOVE, [NORTH_PHONE]),
    "a ratio's move": (lambda r, rng: stalls(r, rng, 4 if hit(r) else 1), MOVE | COUNTS, [NORTH_PHONE]),
    "a new slice": (new_version, MOVE, [["version=v3"]]),
    "a total with refunds": (
        sales(lambda r, y, _: -abs(y) if hit(r) else y),
        TOTAL | {"direction": "down"},
        [NORTH_PHONE],
    ),
    "a gone slice": (sales(lambda r, y, _: ... if hit(r) else y), TOTAL | {"direction": "down"}, [NORTH_PHONE]),
    "a new total": (
        sales(lambda r, y, _: ... if r["region"] == "west" and not r["late"] else y),
        TOTAL,
        [["region=west"]],
    ),
}


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("case", PLANTED)
def test_what_is_planted_is_found_exactly_and_alone(con, case, seed):
    target, options, causes = PLANTED[case]
    assert slices(explain(con, made_up(seed, target), **options)) == sorted(map(sorted, causes))


NOTHING = {
    "a rate": (lambda _, rng: rng.random() < 0.05, {}),
    "a heavy-tailed mean": (lambda _, rng: rng.paretovariate(1.1), {}),
    "overdispersed counts": (stalls, MOVE | COUNTS),
    "a total of such counts": (stalls, TOTAL | {"column": ["region", "device", "age"]}),
    "a rate that doubles everywhere": (
        lambda r, rng: rng.random() < (0.2 if r["region"] == "north" else 0.05) * (1 + r["late"]),
        MOVE,
    ),
}


@pytest.mark.parametrize("case", NOTHING)
def test_chance_is_seldom_reported(con, case):
    target, options = NOTHING[case]
    assert sum(bool(len(explain(con, made_up(seed, target, 800), **options))) for seed in range(5)) == 0


DOUBLED = {
    "a rate": (lambda r, rng: rng.random() < 0.25 * (1 + r["late"]), MOVE),
    "a mean": (lambda r, rng: rng.uniform(1, 2) * (1 + r["late"]), MOVE),
    "a ratio": (lambda r, rng: stalls(r, rng, 1 + r["late"]), MOVE | COUNTS),
    "a total that is mostly zeros": (lambda r, rng: (rng.random() < 0.3) * 9.5 * (1 + r["late"]), TOTAL),
}


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("case", DOUBLED)
def test_a_general_move_is_not_put_down_to_all_but_a_few_rows(con, case, seed):
    """Real columns have rare values. The few rows that hold one may seem not to have moved, or lie on one side."""
    (target, options), rng = DOUBLED[case], random.Random(seed)
    rare = [f"rare{at}" for at in range(4)]
    rows = [row | {name: int(rng.expovariate(2)) for name in rare} for row in made_up(seed, target, 2000)]
    assert slices(explain(con, rows, **options)) == []


def test_a_slice_of_most_rows_is_found_if_the_rest_is_surely_still(con):
    def target(row, rng):
        row["device"] = "phone" if rng.random() < 0.85 else rng.choice(["tablet", "desk"])
        return rng.random() < (0.6 if row["late"] and row["device"] == "phone" else 0.1)

    rows, columns, phone = made_up(0, target), ["region", "device"], ["device=phone"]
    (found,) = records(explain(con, rows, column=columns, **MOVE))
    plain = explained.p_value(rows, columns, phone, explained.moved_rate_evidence(rows, phone))
    assert (found["slice"], found["p_value"]) == (phone, pytest.approx(plain, rel=1e-6, abs=0))


@pytest.mark.parametrize("options", [{}, MOVE, TOTAL])
def test_one_huge_row_is_no_slice(con, options):
    rows = made_up(0, lambda _, rng: rng.lognormvariate(0, 1), 1500)
    rows[0]["y"] = 1e9
    assert not len(explain(con, rows, **options))


def table_of_sums(change, spread=1):
    """One row for each cell and side. `change(row)` gives the factor by which a cell moves."""
    rng, rows = random.Random(0), []
    for region in explained.REGIONS:
        for device in explained.DEVICES:
            for plan in ("free", "paid", "trial"):
                cell, size = {"region": region, "device": device, "plan": plan}, rng.lognormvariate(9, spread)
                rows += [cell | {"late": late, "y": size * rng.gauss(1, 0.02)} for late in (False, True)]
    return [row | {"y": row["y"] * change(row)} if row["late"] else row for row in rows]


@pytest.mark.parametrize("factors", [{"north": 3, "east": 2.5}, {"north": 3, "east": 2.5, "west": 2}])
def test_causes_do_not_pass_for_each_others_noise(con, factors):
    rows = table_of_sums(lambda row: factors.get(row["region"], 1))
    assert slices(explain(con, rows, **TOTAL)) == [[f"region={region}"] for region in sorted(factors)]


def test_a_table_of_sums_with_one_row_for_each_side(con):
    rows = table_of_sums(lambda row: 0.5 if north_phone(row) else 1)
    (found,) = records(explain(con, rows, **TOTAL))
    before, after = (
        sum(row["y"] for row in rows if north_phone(row) and row["late"] == late) for late in (False, True)
    )
    assert found["slice"] == NORTH_PHONE
    assert [found[name] for name in ("count", "before", "expected", "actual", "extra")] == pytest.approx(
        [3, before, before, after, after - before]
    )


def test_new_and_gone_slices_say_so(con):
    (new,) = records(table := explain(con, made_up(0, new_version), **MOVE))
    assert new["before"] is None and new["expected"] == pytest.approx(0.056, abs=0.015)
    assert table.sentences()[0].startswith("version=v3: new, ")
    target, options, _ = PLANTED["a gone slice"]
    (gone,) = records(table := explain(con, made_up(0, target), **options))
    assert (gone["count"], gone["actual"]) == (0, 0) and gone["extra"] == pytest.approx(-gone["before"])
    assert ": gone, from " in table.sentences()[0]


@pytest.mark.parametrize("only_north", [False, True])
def test_a_change_of_mix_is_told_as_one(con, only_north):
    def target(row, rng):
        if row["late"] and rng.random() < 0.8 and (row["region"] == "north" or not only_north):
            row["device"] = "phone"
        return rng.random() < (0.5 if row["device"] == "phone" else 0.02)

    table = explain(con, made_up(0, target, 8000), **MOVE)
    assert not len(table)
    assert "the shares of device alone" in table.summary and "largest shift is device=phone" in table.summary


@pytest.mark.parametrize("seed", SEEDS)
def test_a_rate_is_the_best_of_all_slices_with_the_plain_figures(con, seed):
    rng, columns = random.Random(seed), ["region", "device", "plan"]
    odds = {name: rng.uniform(0.2, 1) for name in [*explained.REGIONS, *explained.DEVICES, "free", "paid", None]}
    rows = made_up(seed, lambda r, rng: rng.random() < odds[r["region"]] * odds[r["device"]] * odds[r["plan"]], 1500)
    (found,) = records(explain(con, rows, column=columns, direction="up", top=1))
    slice = explained.best_slice(rows, columns)
    inside, rest = ([row["y"] for row in rows if explained.holds(row, slice) == held] for held in (True, False))
    actual, expected = sum(inside) / len(inside), sum(rest) / len(rest)
    p_value = explained.p_value(rows, columns, slice, explained.rate_score(rows, slice))
    assert (found.pop("slice"), found.pop("same_as")) == (slice, [])
    plain = [len(inside), len(inside) / len(rows), actual, expected, (actual - expected) * len(inside), p_value]
    assert list(found.values()) == pytest.approx(plain, rel=1e-6, abs=0)


def test_a_mean_has_the_plain_p_value(con):
    rows, columns = made_up(0, PLANTED["a mean"][0], 1500), ["region", "device"]
    (found,) = records(explain(con, rows, column=columns, direction="up"))
    plain = explained.p_value(rows, columns, NORTH_PHONE, explained.mean_evidence(rows, NORTH_PHONE))
    inside = [row["y"] for row in rows if north_phone(row)]
    assert (found["p_value"], found["actual"]) == pytest.approx((plain, sum(inside) / len(inside)), rel=1e-6, abs=0)


def with_customers(row, rng):
    row["who"] = rng.randrange(300)
    return rng.random() < (0.6 if north_phone(row) else 0.2 if row["who"] % 10 == 0 else 0.01)


def falling_sales(row, rng):
    return rng.uniform(10, 20) * (0.2 if hit(row) else 1.5 if row["late"] else 1)


#: The rows, the options, the evidence in plain Python, and the number of tests that are tried.
REFERENCES = {
    "a rate's move": (lambda: made_up(0, rate(hit), 3000), MOVE, explained.moved_rate_evidence, 1),
    "a ratio": (lambda: made_up(0, PLANTED["a ratio"][0], 1500), COUNTS, explained.ratio_evidence, 1),
    "customers": (lambda: made_up(0, with_customers, 3000), {"customer": "who"}, explained.customers_evidence, 1),
    "a total of many rows": (lambda: made_up(0, falling_sales, 3000), TOTAL, explained.fallen_total_evidence, 2),
    "a total of sums": (
        lambda: table_of_sums(lambda row: 0.5 if north_phone(row) else 1.3, spread=0.3),
        TOTAL,
        explained.paired_evidence,
        2,
    ),
}


@pytest.mark.parametrize("case", REFERENCES)
def test_each_figure_has_the_plain_p_value(con, case):
    make, options, evidence, tests = REFERENCES[case]
    rows, columns = make(), ["region", "device", *["plan"] * (case == "a total of sums")]
    direction = "down" if "total" in options else "up"
    (found,) = records(explain(con, rows, column=columns, direction=direction, **options))
    plain = tests * explained.p_value(rows, columns, NORTH_PHONE, evidence(rows, NORTH_PHONE))
    assert (found["slice"], found["p_value"]) == (NORTH_PHONE, pytest.approx(plain, rel=1e-6, abs=0))


def test_a_level_is_compared_within_each_slice_above(con):
    rows = made_up(0, lambda r, rng: rng.gauss(100, 5) + 60 * (r["device"] == "phone") + 20 * (r["region"] == "east"))
    first, second = records(table := explain(con, rows, direction="up"))
    assert (first["slice"], second["slice"]) == (["device=phone"], ["region=east"])
    extra = 0
    for phone in (True, False):
        alike = [row for row in rows if (row["device"] == "phone") == phone]
        east, rest = ([row["y"] for row in alike if (row["region"] == "east") == wanted] for wanted in (True, False))
        extra += sum(east) - len(east) * sum(rest) / len(rest)
    assert second["extra"] == pytest.approx(extra) and "expected from the slices above" in table.sentences()[1]


def test_copies_ids_and_blanks_are_left_out_and_named(con):
    rows = made_up(0, rate(hit))
    for at, row in enumerate(rows):
        row |= {"id": at, "error": "E1" if row["y"] else None, "week": at % 4 + 4 * row["late"]}
        row |= {"office": row["region"].upper(), "y": None if at < 7 else row["y"]}
    table = explain(con, rows, **MOVE)
    assert table.summary.startswith(
        "Left out, as all but restating the target: error. Left out, as all but restating the side: week."
    )
    assert "Left out as ids: id." in table.summary and "blank target or side: 7 rows" in table.summary
    assert [(row["slice"], row["same_as"]) for row in records(table)] == [
        (NORTH_PHONE, ["device=phone and office=NORTH"])
    ]


def test_many_values_are_cut_at_quantiles(con):
    def target(row, rng):
        row["size"] = rng.random()
        return rng.random() < (0.8 if row["size"] >= 0.9 else 0.02)

    ((condition,),) = slices(explain(con, made_up(0, target)))
    assert float(condition.removeprefix("size=[").removesuffix(",inf)")) == pytest.approx(0.9, abs=0.003)


def test_one_customers_rows_are_no_slice(con):
    rows = made_up(0, rate(north_phone), 3000)
    rows = [row | {"who": at % 1000} for at, row in enumerate(rows)]
    rows += [rows[0] | {"region": "east", "device": "desk", "age": 3, "who": -1, "y": 1.0}] * 80
    assert len(explain(con, rows, column=["region", "device", "age"])) == 2
    assert slices(explain(con, rows, customer="who")) == [NORTH_PHONE]


def test_segments_and_a_condition(con):
    rows = made_up(0, rate(lambda r: r["device"] == ("phone" if r["late"] else "desk") or r["age"] == 0))
    table = explain(con, rows, by="late", where="age > 0")
    assert {row["late"]: row["slice"] for row in records(table)} == {True: ["device=phone"], False: ["device=desk"]}
    assert {sentence[:12] for sentence in table.sentences()} == {"In late=true", "In late=fals"}
    table.save("kept")
    explain(con, rows, by="late", where="age > 0").save("kept", replace=True)
    table.close()


@pytest.mark.parametrize("target", ["returned", "CASE WHEN returned THEN 30 ELSE 2 END + basket % 3"])
def test_baskets_are_compared_with_those_of_their_size(con, target):
    rows = [dict(zip(("basket", "item", "returned"), row, strict=True)) for row in explained.baskets(0, 3000)]
    assert slices(explain(con, rows, basket="basket", item="item", target=target)) == [["a", "b"]]


def test_a_file_and_a_pulled_table_on_the_command_line(tmp_path):
    rows = made_up(0, rate(lambda r: r["age"] < 6 and r["plan"] is None), 1500)
    rows = [row | {"y": "yes" if row["y"] else "no", "age": row["age"] / 2} for row in rows]
    with open(tmp_path / "t.csv", "w", newline="") as file:
        csv.writer(file).writerows([rows[0], *(row.values() for row in rows)])
    with sqlite3.connect(tmp_path / "t.sqlite") as db:
        db.execute("CREATE TABLE t (region TEXT, device TEXT, plan TEXT, age REAL, late INTEGER, y TEXT)")
        db.executemany("INSERT INTO t VALUES (?, ?, ?, ?, ?, ?)", [tuple(row.values()) for row in rows])
    db.close()
    for source in (["t.csv", "--target", "y"], ["t", "--db", "t.sqlite", "--target", "y = 'yes'", "--column", "age"]):
        done = run("explain", *source, "--format", "jsonl", cwd=tmp_path)
        assert done.stdout.startswith('{"slice":["age=(-inf,3)"' + ',"plan=(blank)"' * ("t.csv" in source) + "]")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"target": "region"}, "holds text, such as"),
        ({"target": "[age]"}, "neither true or false nor a number"),
        ({"target": "y + NULL"}, "blank in every row"),
        ({"target": "y + 'inf'::DOUBLE"}, "is infinite"),
        ({"between": "device"}, "must have two values, but has 'desk', 'phone', 'tablet'"),
        ({"target": "sum(y)"}, "one row at a time"),
        ({"between": "late", "column": ["late", "age"]}, "late is the side"),
        ({"total": True}, "needs `between=COL`"),
        ({"out_of": "age - 5"}, "never negative"),
        ({"direction": "sideways"}, "not one of up, down, both"),
        ({"where": "age < 0"}, "no rows"),
        ({"basket": "region", "item": "device"}, "no field of the basket"),
    ],
)
def test_errors_name_the_cause(con, options, message):
    with pytest.raises(fimsql.FimsqlError, match=message):
        explain(con, made_up(0, rate(north_phone), 100), **options)
    assert not work_tables(con)


@pytest.mark.parametrize("options", [{}, MOVE, TOTAL, {"out_of": "age"}, MOVE | {"out_of": "age", "by": "plan"}])
@pytest.mark.parametrize("y", [0, 5])
def test_a_target_that_never_varies_has_no_slice(con, options, y):
    table = explain(con, made_up(0, lambda *_: y, 60), **options)
    assert not len(table) and ("the same in every row" in table.summary) == (options in ({}, MOVE))


def test_a_search_that_stops_at_the_default_says_so(con):
    rows = made_up(0, lambda row, rng: rng.gauss(100 * (row["age"] * 7 % 20), 1), 1000)
    table = explain(con, [row | {"age": f"a{row['age']}"} for row in rows], column="age")
    assert len(table) == 10 and "stopped at 10 slices" in table.notes[0]


def test_findings_on_attributes_point_here(con):
    explain(con, made_up(0, rate(north_phone), 200))
    notes = fimsql.findings("t", connection=con, layout="attributes", consequent="y").notes
    assert any("fimsql explain" in note for note in notes)


def test_a_value_of_a_column_with_very_many_can_still_start_a_slice(con, monkeypatch):
    monkeypatch.setattr(search, "_COVERED", 10)
    monkeypatch.setattr(search, "_MANY_VALUES", 4)
    found = explain(con, made_up(0, rate(north_phone)))
    assert slices(found) == [["device=phone", "region=north"]]
    assert "Only the most promising were extended" in found.summary


def test_the_cells_that_a_large_slice_leaves_are_copied_with_no_change_to_the_answer(con, monkeypatch):
    rows = made_up(0, rate(lambda row: row["region"] == "north" or (row["device"], row["plan"]) == ("desk", "paid")))
    expected = explain(con, rows).fetchall()
    monkeypatch.setattr(cells, "_WORTH_COPYING", 0)
    assert explain(con, rows).fetchall() == expected and len(expected) > 1
