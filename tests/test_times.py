"""Times from every source, with no digit lost and no form guessed. The data is made up."""

import datetime
import json
from decimal import Decimal

import duckdb
import pandas as pd
import pytest
from conftest import need, records, run

import fimsql
from fimsql.db.pull import _Column

PAIR = [["view"], ["buy"]]


def log(folder, *times, name="log.csv"):
    """Two customers view, buy and rate, at these times."""
    rows = [(who, time, item) for who in "ab" for time, item in zip(times, ["view", "buy", "rate"], strict=False)]
    (folder / name).write_text("customer,time,item\n" + "".join('{},"{}",{}\n'.format(*row) for row in rows))
    return str(folder / name)


def frame(times):
    return pd.DataFrame({"customer": list("aabb"), "time": times.take([0, 1, 0, 1]), "item": ["view", "buy"] * 2})


def follows(source, **options):
    return PAIR in [row[0] for row in fimsql.sequences(source, min_count=2, **options).fetchall()]


def wait(source, **options):
    rules = records(fimsql.next(source, min_count=2, max_length=2, **options))
    return next(
        rule["median_wait"] for rule in rules if (rule["antecedent"], rule["consequent"]) == (PAIR[:1], ["buy"])
    )


def sessions(source, gap, **options):
    options = {"customer": "customer", "time": "time", "item": "item", "min_count": 1} | options
    (_, _, count, support, *_), *_ = fimsql.mine(source, session_gap=gap, **options).itemsets().fetchall()
    return round(count / support)


def check_gap(source, gap, less, more, **options):
    """The two events are just `gap` apart, by every limit."""
    assert follows(source, max_gap=gap, min_gap=gap, max_span=gap, **options)
    assert not follows(source, max_gap=less, **options) and not follows(source, min_gap=more, **options)
    for pause, baskets in [(gap, 2), (less, 4)]:
        assert sessions(source, pause, **options) == baskets


@pytest.mark.parametrize(
    ("first", "second", "step"),
    [
        ("1700000000000", "1700000060000", "1"),
        ("1700000000000.0", "1700000060000.0", "0.5"),
        ("1700000000000000001", "1700000000000000004", "1"),
        ("1700000000.1", "1700000060.3", "0.000000001"),
        ("1700000000.000000001", "1700000000.000000004", "0.000000001"),
    ],
)
def test_numbers_are_exact(tmp_path, first, second, step):
    gap, source = Decimal(second) - Decimal(first), log(tmp_path, first, second)
    check_gap(source, gap, gap - Decimal(step), gap + Decimal(step))
    assert wait(source) == float(gap)


def test_floats_mean_what_they_show():
    check_gap(frame(pd.Index([1700000000.1, 1700000060.3])), 60.2, 60.199999999, 60.200000001)


FINE = ["2024-01-31 10:00:00.000000999", "2024-01-31 10:00:00.000001002"]
AROUND = "0.000000003s", "0.000000002s", "0.000000004s"


@pytest.mark.parametrize("way", ["file", "zoned", "select", "format", "pandas", "pandas zoned", "timedelta", "arrow"])
def test_nanoseconds(tmp_path, way):
    stamps, options = pd.to_datetime(FINE), {}
    if way == "arrow":
        need("pyarrow", "pyarrow")
        import pyarrow

        source = pyarrow.table(frame(stamps.tz_localize("Asia/Tokyo")))
    elif way in ("pandas", "pandas zoned", "timedelta"):
        times = {"pandas": stamps, "timedelta": stamps - stamps[0]}.get(way, stamps.tz_localize("Asia/Tokyo"))
        source = frame(times)
    else:
        source = log(tmp_path, *([FINE[0] + "Z", FINE[1].replace(" 10", " 11") + "+01:00"] if way == "zoned" else FINE))
        source = f"FROM '{source}'" if way == "select" else source
        options = {"time_format": "%Y-%m-%d %H:%M:%S.%f"} if way == "format" else {}
    check_gap(source, pd.Timedelta(3, "ns"), *AROUND[1:], **options)


@pytest.mark.parametrize(
    ("form", "first", "second", "days"),
    [
        ("%Y-%m", "2023-12", "2024-01", 31),
        ("%Y%m", "202312", "202401", 31),
        ("%Y%m%d", "20240131.0", "20240201.0", 1),
        ("%Y%m%d%H%M%S", "20240131180000", "20240201000000", 0.25),
        ("%d%m%Y", "31012024", "01022024", 1),
        ("%d%b%Y", "04DEC2014", "01JAN2015", 28),
        ("%a %b %d %H:%M:%S %Y %z", "Thu Apr 7 15:00:00 2005 -0700", "Fri Apr 8 06:00:00 2005 +0200", 0.25),
        ("[%d/%b/%Y:%H:%M:%S %z]", "[10/Oct/2000:13:55:36 -0700]", "[11/Oct/2000:13:55:36 -0700]", 1),
    ],
)
def test_other_forms_are_refused_until_they_are_named(tmp_path, form, first, second, days):
    source = log(tmp_path, first, second)
    assert "--time-format" in run("next", source, status=1).stderr
    (line,) = run("next", source, "--time-format", form, "--format", "jsonl").stdout.splitlines()
    assert json.loads(line)["median_wait"] == days
    assert wait(pd.read_csv(source, dtype=str), time_format=form) == days


@pytest.mark.parametrize("odd", [-1, 0, 99991231])
def test_a_stand_in_does_not_hide_dates(tmp_path, odd):
    with pytest.raises(fimsql.SourceError, match="time_format="):
        fimsql.next(pd.read_csv(log(tmp_path, 20240131, 20240201, odd)))


def test_a_time_that_does_not_fit_is_named(tmp_path):
    source = log(tmp_path, 20240131, 20240201, -1)
    assert "--missing '-1'" in run("next", source, "--time-format", "%Y%m%d", status=1).stderr
    assert wait(fimsql.File(source, missing="-1"), time_format="%Y%m%d") == 1
    with pytest.raises(fimsql.SourceError, match="'1022024', which does not fit"):
        wait(pd.read_csv(log(tmp_path, "01022024", "31012024")), time_format="%d%m%Y")
    for form in ("%Q", "epoch"):
        with pytest.raises(fimsql.OptionError, match=f"time_format={form}"):
            wait(source, time_format=form)


@pytest.mark.parametrize(("unit", "zeros"), [("s", 0), ("ms", 3), ("us", 6), ("ns", 9)])
def test_epochs(tmp_path, unit, zeros):
    source = log(tmp_path, 1700000000 * 10**zeros, 1700021600 * 10**zeros)
    assert "--time-format epoch_" in run("next", source, "--max-gap", "6h", status=1).stderr
    check_gap(source, "6h", "21599.999999999s", "21600.000000001s", time_format=f"epoch_{unit}")
    assert wait(f"FROM read_csv('{source}', all_varchar = true)", time_format=f"epoch_{unit}") == 0.25


def test_the_format_reaches_every_command_that_has_a_time(tmp_path):
    from fimsql.cli import cli

    for command in cli.commands.values():
        names = {option.name for option in command.params}
        assert ("time" in names) == ("time_format" in names)
    source, page = log(tmp_path, "04DEC2014", "01JAN2015"), tmp_path / "page.html"
    named = ["--basket", "customer", "--customer", "customer", "--item", "item", "--time", "time"]
    for command in (["report", "-o", page], ["recommend", "--cart", "view", "--shopper", "a"]):
        assert "--time-format" in run(*command, source, *named, status=1).stderr
        run(*command, source, *named, "--time-format", "%d%b%Y")


def test_periods_and_durations_are_times():
    assert wait(frame(pd.PeriodIndex(["2023-12", "2024-01"], freq="M"))) == 31
    assert wait(frame(pd.to_timedelta(["1h", "13h"])), max_gap="12h") == 0.5
    assert wait(frame(pd.PeriodIndex(["2023-12", "2024-01"], freq="M")).set_index("time")) == 31


@pytest.mark.parametrize("select", ["SELECT * FROM '{}'", "SELECT log.* FROM read_csv('{}') AS log, (SELECT 1)"])
def test_dates_in_a_select_are_read_as_in_the_file(tmp_path, select):
    source = select.format(log(tmp_path, "01/02/2024", "02/01/2024"))
    assert "--dates dmy or --dates mdy" in run("sequences", source, status=1).stderr
    assert '""view""],[""buy' in run("sequences", source, "--dates", "mdy").stdout
    assert not follows(fimsql.File(source, dates="dmy")) and wait(source, time_format="%m/%d/%Y") == 30
    run("itemsets", source, "--basket", "customer", "--item", "item")  # which has no use for them


def test_a_select_joins_files_and_compares_their_dates(tmp_path):
    (tmp_path / "who.csv").write_text("customer,joined\na,2020-01-01\nb,2020-01-01\n")
    log(tmp_path, "15-01-24", "01-02-24", "20-03-24")
    select = "SELECT log.* FROM 'log.csv' JOIN who.csv USING (customer) WHERE time BETWEEN joined AND '2024-02-29'"
    (line,) = run("next", select, "--format", "jsonl", cwd=tmp_path).stdout.splitlines()
    assert json.loads(line)["median_wait"] == 17


def test_dates_in_a_select_over_json(tmp_path):
    frame(pd.Index(["01-02-2024", "02-01-2024"])).to_json(path := tmp_path / "log.jsonl", orient="records", lines=True)
    assert "--dates" in run("sequences", f"FROM '{path}'", status=1).stderr
    assert wait(fimsql.File(f"FROM '{path}'", dates="mdy")) == 30


@pytest.mark.parametrize("limit", ["--max-gap", "--min-gap", "--max-span"])
def test_minutes_on_whole_days_are_refused(tmp_path, limit):
    source = log(tmp_path, "2024-01-31", "2024-02-20")
    assert "write three months as 90d" in run("next", source, limit, "3m", status=1).stderr
    run("next", source, limit, "0")


def test_minutes_on_midnights(tmp_path):
    days = frame(pd.to_datetime(["2024-01-31", "2024-02-20"]))
    with pytest.raises(fimsql.OptionError, match="whole days"):
        follows(days, max_gap="3m")
    with pytest.raises(fimsql.OptionError, match="whole days"):
        sessions(days, "3m")
    assert sessions(days, "30m") == 4


def test_only_a_header(tmp_path):
    assert "There are no rows" in run("next", log(tmp_path), "--max-gap", "35d", status=1).stderr


def test_pulled_times_keep_their_zones():
    column = _Column("cell")
    times = [datetime.datetime.fromisoformat(f"2024-03-31 {hour}") for hour in ("01:30+01:00", "03:30+02:00")]
    rows = f"SELECT unnest(from_json('{column.encode(times)}', '[\"VARCHAR\"]')) AS cell"
    first, second = duckdb.sql(f"SELECT epoch({column.typed()}) FROM ({rows})").fetchall()
    assert second[0] - first[0] == 3_600
