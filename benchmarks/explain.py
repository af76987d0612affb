"""`explain`: the causes that it names in real incidents, what it reports where there is nothing, and its speed."""

from __future__ import annotations

import csv
import json
import os
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path
from statistics import median
from typing import Any
from unittest import mock

import duckdb

import fimsql
from benchmarks.timing import markdown, measure
from benchmarks.workloads import PUBLIC
from fimsql.analysis.explain import search

_FOLDS = 6
#: The one setting that bears on an incident's first row and is not fixed by the test's level.
_DOUBTS = (2, 1, 3)


def incidents() -> str:
    """The first row is right if it is exactly a labelled cause. Side b is the minute of the alarm."""
    causes = defaultdict(list)
    with open(PUBLIC / "incident_causes.csv", encoding="utf-8") as file:
        for row in csv.DictReader(file):
            causes[int(row["incident"])].append(sorted(json.loads(row["cause"])))

    def first(incident: int, doubt: float) -> list[str] | None:
        source = fimsql.Source(str(PUBLIC / "incidents.parquet"), where=f"incident = {incident}", threads=1)
        with mock.patch.object(search, "DOUBT", doubt):
            found = fimsql.explain(source, target="stalled", out_of="viewers", between="minute = 0", top=1)
        return next((row[0] for row in found), None)

    answers = {doubt: {incident: first(incident, doubt) for incident in causes} for doubt in _DOUBTS}

    def scores(given: dict[int, list[str] | None], among: Iterable[int]) -> tuple[int, int, float]:
        among = list(among)
        right, answered = sum(given[i] in causes[i] for i in among), sum(bool(given[i]) for i in among)
        return answered, right, round(2 * right / (answered + sum(len(causes[i]) for i in among)), 3)

    # Neighbouring incidents are often alike, so a fold is a run of them.
    held_out: dict[int, list[str] | None] = {}
    order = sorted(causes)
    for fold in range(_FOLDS):
        test = order[fold * len(order) // _FOLDS : (fold + 1) * len(order) // _FOLDS]
        best = max(_DOUBTS, key=lambda doubt: scores(answers[doubt], set(order) - set(test))[2])
        held_out |= {incident: answers[best][incident] for incident in test}
    rows = [(f"a doubt of {doubt} standard errors", *scores(answers[doubt], order)) for doubt in _DOUBTS]
    return markdown(("setting", "answered", "right", "F1"), [*rows, ("cross-validated", *scores(held_out, order))])


def _uniform(salt: object) -> str:
    return f"((hash(i, $seed, '{salt}') % 1000003 + 0.5) / 1000003)"


def _normal(salt: str) -> str:
    return f"(sqrt(-2 * ln({_uniform(salt)})) * cos(2 * pi() * {_uniform(salt + '2')}))"


_MADE_UP = f"""
SELECT *, round(viewers * 0.05 * exp({_normal("noise")}) * (1 + kind * 0.5) + {_uniform("round")} - 0.5) AS stalled
FROM (
    SELECT i, 'r' || floor(8 * {_uniform(1)} ** 2) AS region, 'p' || floor(40 * {_uniform(2)} ** 3) AS product,
        floor(3 * {_uniform(3)}) AS kind, floor(80 * {_uniform(4)}) AS age, {_uniform(5)} < 0.5 AS late,
        floor(150 * {_uniform(6)} ** 2) AS person, ceil(exp(4 + 1.5 * {_normal("size")})) AS viewers,
        floor(-0.3 * ln({_uniform(7)})) AS refunds, floor(-ln({_uniform(8)})) AS children,
        {_uniform("y")} AS chance, exp(2 * {_normal("tail")}) AS lognormal
    FROM range(3000) AS t(i)
)"""
_FEW = ["region", "product", "kind"]
_ALL = [*_FEW, "age"]
#: With two columns whose highest values are in only a few rows.
_RARE = [*_ALL, "refunds", "children"]
_DOUBLED = "(1 + kind) * CASE WHEN late THEN 2 ELSE 1 END"
_COUNTS = {"target": "stalled", "out_of": "viewers"}
#: In these made-up rows a target depends on no column but `kind`, and moves alike in every slice.
_NULLS: dict[str, dict[str, Any]] = {
    "a rate of 30%": {"target": "chance < 0.3", "column": _ALL},
    "a rate of 1%": {"target": "chance < 0.01", "column": _ALL},
    "a lognormal mean": {"target": "lognormal", "column": _ALL},
    "a Pareto mean, of infinite variance": {"target": "chance ** -0.9", "column": _ALL},
    "a rate, between random sides": {"target": "chance < 0.1 * (1 + kind)", "between": "late", "column": _ALL},
    "a mean, between random sides": {"target": "lognormal * (1 + kind)", "between": "late", "column": _ALL},
    "a rate that doubles everywhere": {"target": f"chance < 0.05 * {_DOUBLED}", "between": "late", "column": _RARE},
    "a mean that doubles everywhere": {"target": f"(1 + chance) * {_DOUBLED}", "between": "late", "column": _RARE},
    "a total that doubles everywhere": {
        "target": f"CASE WHEN chance < 0.3 THEN {_DOUBLED} ELSE 0 END",
        "total": True,
        "between": "late",
        "column": _RARE,
    },
    "overdispersed counts": {**_COUNTS, "column": ["region", "product", "age"]},
    "overdispersed counts, between random sides": {**_COUNTS, "between": "late", "column": _FEW},
    "their total, between random sides": {"target": "stalled", "total": True, "between": "late", "column": _FEW},
}


def nulls(seeds: int = 100) -> str:
    """The runs that report anything. The last are the incidents' own rows before the alarm, dealt to random sides."""
    alarms = dict.fromkeys([*_NULLS, "the incidents' counts, between random sides"], 0)
    dealt = f"""SELECT * EXCLUDE (minute), hash(minute, cdn, bitrate, device, p2p, isp, $seed) % 2 = 0 AS late
        FROM '{PUBLIC}/incidents.parquet' WHERE incident = 1 + $seed % 72 AND minute < 0"""
    with duckdb.connect(config={"threads": 1}) as con:
        for seed in range(seeds):
            con.execute(f"CREATE OR REPLACE TABLE made_up AS {_MADE_UP}", {"seed": seed})
            con.execute(f"CREATE OR REPLACE TABLE dealt AS {dealt}", {"seed": seed})
            for name in alarms:
                asked = _NULLS.get(name, {**_COUNTS, "between": "late"})
                with fimsql.explain("made_up" if name in _NULLS else "dealt", connection=con, top=1, **asked) as found:
                    alarms[name] += len(found)
    return markdown(("nothing to find in", f"runs of {seeds} that report a slice"), alarms.items())


#: The values of each of the 12 columns, and the two causes that are planted among them.
_VALUES = (2, 3, 3, 4, 5, 6, 8, 10, 12, 15, 20, 30)
_CAUSES = [["c3=v1", "c4=v2", "c6=v3"], ["c10=v7", "c7=v5"]]


def _write_requests(path: Path, rows: int) -> None:
    """Made-up requests. 1% fail, and 30% of those in either cause."""
    columns = ", ".join(f"'v' || (hash(i, {at}, 'c') >> 8) % {size} AS c{at}" for at, size in enumerate(_VALUES))
    caused = " OR ".join(" AND ".join("{} = '{}'".format(*each.split("=")) for each in cause) for cause in _CAUSES)
    failed = f"(hash(i, 'failed') >> 8) % 100 < CASE WHEN {caused} THEN 30 ELSE 1 END"
    duckdb.execute(f"COPY (SELECT {columns}, {failed} AS failed FROM range({rows}) AS t(i)) TO '{path}'")


def ours(path: str, memory_limit: str | None = None) -> Callable[[], object]:
    """From the file to all of the answer, with no setting."""
    explain = fimsql.explain
    return lambda: [row[0] for row in explain(path, target="failed", memory_limit=memory_limit)]


def peers(rounds: int, rows: int = 1_000_000) -> str:
    """Each peer runs in each of its ways, and the fastest way that finds a planted cause counts.

    They need an older NumPy, so FIMSQL_PEERS_PYTHON may name the Python of an environment that has them.
    """
    from benchmarks.explain_peers import WAYS

    python = os.environ.get("FIMSQL_PEERS_PYTHON")
    with tempfile.TemporaryDirectory() as folder:
        _write_requests(path := Path(folder, "requests.parquet"), rows)
        runs = {"fimsql": [measure("benchmarks.explain:ours", str(path)) for _ in range(rounds)]}
        for way in WAYS:
            runs[way] = [measure("benchmarks.explain_peers:prepare", way, str(path), cap=15, python=python)]
            if runs[way][0].seconds < 5:
                more = range(rounds - 1)
                runs[way] += [measure("benchmarks.explain_peers:prepare", way, str(path), python=python) for _ in more]
    seconds = {name: median(run.seconds for run in each) for name, each in runs.items()}
    found = {name: sum(cause in (each[0].found or []) for cause in _CAUSES) for name, each in runs.items()}
    table = [
        (name, "over " * bool(each[0].failed) + f"{seconds[name]:.2f} s", len(each[0].found or []), found[name])
        for name, each in runs.items()
    ]
    fastest = min((seconds[way] for way in WAYS if found[way]), default=float("nan"))
    header = (f"{rows:,} rows", "time", "slices listed", "of the 2 causes")
    return (
        f"{markdown(header, table)}\n\nTime over the fastest peer that found a cause: {seconds['fimsql'] / fastest:.2f}"
    )


def scale(rows: int = 100_000_000) -> str:
    runs = {}
    for size in (rows // 10, rows):
        with tempfile.TemporaryDirectory() as folder:
            _write_requests(path := Path(folder, "requests.parquet"), size)
            runs[size] = measure("benchmarks.explain:ours", str(path), "4GB")
    table = [
        (
            f"{size:,}",
            run.failed or f"{run.seconds:.1f} s",
            f"{run.megabytes:,.0f} MB",
            sorted(run.found or []) == sorted(_CAUSES),
        )
        for size, run in runs.items()
    ]
    ratio = runs[rows].seconds / runs[rows // 10].seconds
    header = ("rows", "time", "peak memory", "just the 2 causes")
    return f"{markdown(header, table)}\n\nTime over that for a tenth: {ratio:.1f}"
