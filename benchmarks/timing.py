"""Times one job in a process of its own, with its peak memory. Needs Linux."""

from __future__ import annotations

import importlib
import json
import re
import resource
import signal
import subprocess
import sys
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Any

# Beyond this a contender has failed, and the machine is spared.
_MEMORY_CAP = 18 * 2**30


@dataclass(frozen=True)
class Run:
    seconds: float
    found: Any = None
    megabytes: float = 0
    #: "time" or "memory", if the run did not finish.
    failed: str | None = None


def measure(prepare: str, *arguments: object, cap: float = 3600, python: str | None = None) -> Run:
    """`prepare` names a function, as module:name, which does what is not timed and returns the function that is."""
    command = [python or sys.executable, "-m", "benchmarks.timing", prepare, json.dumps(arguments), str(cap)]
    done = subprocess.run(command, capture_output=True, text=True, cwd=Path(__file__).parents[1])
    if done.returncode == -signal.SIGALRM:
        return Run(cap, failed="time")
    if done.returncode == -signal.SIGKILL or re.search("MemoryError|memory allocation", done.stderr):
        return Run(float("inf"), failed="memory")
    if done.returncode:
        raise SystemExit(f"{prepare}{arguments} failed:\n{done.stderr}")
    return Run(*json.loads(done.stdout.splitlines()[-1]))


def cost(runs: Sequence[Run]) -> str:
    return f"{median(run.seconds for run in runs):.1f} s, {median(run.megabytes for run in runs):,.0f} MB"


def markdown(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    return "\n".join(f"| {' | '.join(map(str, row))} |" for row in [header, ["---"] * len(header), *rows])


def _child(prepare: str, arguments: str, cap: str) -> None:
    resource.setrlimit(resource.RLIMIT_DATA, (_MEMORY_CAP, _MEMORY_CAP))
    module, _, name = prepare.partition(":")
    timed = getattr(importlib.import_module(module), name)(*json.loads(arguments))
    signal.setitimer(signal.ITIMER_REAL, float(cap))
    started = time.perf_counter()
    found = timed()
    seconds = time.perf_counter() - started
    signal.setitimer(signal.ITIMER_REAL, 0)
    # Not getrusage, whose peak starts at the parent's size.
    peak = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]
    print(json.dumps([seconds, found, int(peak) * 1024 / 1e6]))


if __name__ == "__main__":
    _child(*sys.argv[1:])
