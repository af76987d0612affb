"""Writes requests.csv: two weeks of a made-up web service's requests, with planted failures and slowness."""

from __future__ import annotations

import csv
import random
from collections.abc import Iterator
from datetime import date, timedelta
from pathlib import Path

REQUESTS, DAYS = 8_000, 14
HEADER = ["request_id", "day", "region", "device", "version", "plan", "size_kb", "status", "latency_ms"]


def requests(seed: int = 0) -> Iterator[tuple[object, ...]]:
    rng = random.Random(seed)
    for number in range(REQUESTS):
        day = date(2025, 3, 1) + timedelta(number * DAYS // REQUESTS)
        (region,) = rng.choices(["europe", "america", "asia", "africa"], [4, 4, 2, 1])
        (device,) = rng.choices(["web", "android", "ios"], [3, 2, 2])
        (version,) = rng.choices(["2.2", "2.3", "2.4"], [1, 3, 1])
        (plan,) = rng.choices(["free", "pro", ""], [6, 3, 1])
        size = 10 * min(99, int(rng.expovariate(1 / 20)))
        broken = day.day >= 8 and device == "android" and version == "2.4"
        failed = rng.random() < (0.6 if broken else 0.7 if not plan and size >= 500 else 0.01)
        latency = rng.lognormvariate(4.5, 0.8) * (3 if region == "asia" and plan == "free" else 1)
        yield number + 1, day, region, device, version, plan, size, 500 if failed else 200, round(latency)


def write(folder: Path) -> None:
    with (folder / "requests.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, lineterminator="\n").writerows([HEADER, *requests()])


if __name__ == "__main__":
    write(Path(__file__).parent)
