"""fimsql beside other miners: medians of alternating runs, with agreeing counts."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import geometric_mean, median

import duckdb

from benchmarks.contenders import CONTENDERS
from benchmarks.timing import Run, markdown, measure
from benchmarks.workloads import Workload

# A peer is stopped at this many times fimsql's time, or at this many seconds if that is more.
_CAP_RATIO, _CAP_SECONDS = 6, 10
# A contender that takes longer is not run again.
_REPEATED_UNDER = 20


@dataclass(frozen=True)
class Race:
    workload: Workload
    runs: dict[str, Run]

    def ratio(self, peer: str) -> float:
        return self.runs["fimsql"].seconds / self.runs[peer].seconds


def race(workload: Workload, task: str, peers: Sequence[str], rounds: int, variants: int | None = None) -> Race:
    """The first round tries each peer's variants, or its first few, and the others only its quickest."""
    database = str(workload.database())

    def run(name: str, variant: str, cap: float) -> Run:
        arguments = (name, database, task, workload.count, workload.confidence, variant)
        result = measure("benchmarks.contenders:prepare", *arguments, cap=cap)
        print(f"{task} {workload.name} {workload.count} {name} {variant}: {result}", file=sys.stderr)
        return result

    runs, chosen = {"fimsql": [run("fimsql", "", 3600)]}, {"fimsql": ""}
    patience = _CAP_RATIO * runs["fimsql"][0].seconds
    for peer in peers:
        tried: dict[str, Run] = {}
        for variant in CONTENDERS[peer][1][:variants]:
            # pyfim is the yardstick, and mlxtend's rules are the whole of their table.
            cap = 3600 if peer in ("pyfim", "fastapriori") or task == "derive" else max(_CAP_SECONDS, patience)
            tried[variant] = run(peer, variant, min([cap, *(1.05 * other.seconds for other in tried.values())]))
        chosen[peer] = min(tried, key=lambda variant: tried[variant].seconds)
        runs[peer] = [tried[chosen[peer]]]
    for _ in range(rounds - 1):
        for name, earlier in runs.items():
            if not earlier[0].failed and earlier[0].seconds < _REPEATED_UNDER:
                earlier.append(run(name, chosen[name], 3600))

    expected = runs["fimsql"][0].found
    for name, results in runs.items():
        allowed = {expected, expected - _in_every_basket(database)} if name == "pyfim" else {expected}
        if wrong := {result.found for result in results if not result.failed} - allowed:
            raise SystemExit(f"{workload}: {name} found {wrong}, and fimsql {expected}.")
    medians = {name: replace(each[0], seconds=median(run.seconds for run in each)) for name, each in runs.items()}
    return Race(workload, medians)


def _in_every_basket(database: str) -> int:
    """The itemsets that every basket holds, which pyfim leaves out."""
    with duckdb.connect(database, read_only=True) as connection:
        ((items,),) = connection.execute("""
            SELECT count(*) FROM (
                SELECT item FROM sales GROUP BY item HAVING count(*) >= (SELECT count(DISTINCT basket) FROM sales)
            )""").fetchall()
    return int(2**items - 1)


def table(races: Sequence[Race]) -> str:
    def cell(race: Race, name: str) -> str:
        run = race.runs[name]
        if run.failed:
            return f"over {run.seconds:.0f} s" if run.failed == "time" else "out of memory"
        return f"{run.seconds:.2f} s, {run.megabytes:,.0f} MB"

    yardstick, *_ = (names := list(races[0].runs))[1:]
    rows = [
        [
            f"{race.workload.name}, {race.workload.count:,}"
            + f", {race.workload.confidence}" * bool(race.workload.confidence),
            f"{race.runs['fimsql'].found:,}",
            *(cell(race, name) for name in names),
            f"{race.ratio(yardstick):.3g}",
        ]
        for race in races
    ]
    text = markdown(["data, count", "found", *names, f"over {yardstick}"], rows)
    if len(races) > 1:
        text += f"\n\nGeometric mean of fimsql's time over {yardstick}'s: "
        text += f"{geometric_mean(race.ratio(yardstick) for race in races):.3g}."
    return text


def chart(races: Sequence[Race], path: str) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(8, 5.4), layout="constrained")
    axes = figure.subplots()
    for name, marker in zip(races[0].runs, "oDs^v", strict=False):
        runs = [(race.runs[name], row) for row, race in enumerate(races) if race.runs[name].failed != "memory"]
        done = [(run.seconds, row) for run, row in runs if not run.failed]
        points = axes.scatter([x for x, _ in done], [y for _, y in done], marker=marker, label=name, s=55, zorder=3)
        stopped = [(run.seconds, row) for run, row in runs if run.failed]
        colour = points.get_facecolor()
        axes.scatter(
            [x for x, _ in stopped], [y for _, y in stopped], marker=marker, facecolors="none", edgecolors=colour
        )
    axes.set_yticks(range(len(races)), [race.workload.name for race in races])
    axes.set(xscale="log", xlabel="Seconds from a DuckDB table to all frequent itemsets (hollow: stopped there)")
    axes.invert_yaxis()
    axes.grid(alpha=0.3)
    figure.legend(loc="outside upper center", ncols=5, frameon=False)
    figure.savefig(path, dpi=110)
