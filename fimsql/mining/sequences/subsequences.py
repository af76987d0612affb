"""How many sequences one frequent sequence proves frequent."""

from __future__ import annotations

from collections.abc import Sequence


def distinct_subsequences(items: Sequence[int], max_length: int | None) -> int:
    longest = min(len(items), max_length or len(items))
    # For each item, how many distinct subsequences of each length end in it.
    ending: dict[int, list[int]] = {}
    for item in items:
        shorter = [1, *(sum(counts[length] for counts in ending.values()) for length in range(longest - 1))]
        ending[item] = shorter
    return sum(map(sum, ending.values()))
