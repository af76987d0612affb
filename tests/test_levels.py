"""The level loop runs a search that has no baskets, and guards it."""

from itertools import combinations
from math import comb

import pytest

import fimsql
from fimsql.db.engines.duckdb import DuckDB
from fimsql.db.session import Session
from fimsql.mining.levels import climb
from fimsql.mining.passes import Passes
from fimsql.spec.methods import Search


class Subsets(Passes):
    """Every subset of 20 numbers is a pattern. A level lists them as masks."""

    name = "subsets"
    longest_counted = 0

    def first(self):
        return self.level(1, 1), 20

    def measure(self, table, length):
        return table.rows, comb(20, length + 1), 1

    def extend(self, level, one_in=1):
        return self.level(level.length + 1, one_in), 0

    def too_many(self):
        return fimsql.LimitError("Too many subsets.")

    def level(self, length, one_in):
        self.longest_counted = length if one_in == 1 else self.longest_counted
        masks = [(sum(1 << at for at in subset),) for subset in combinations(range(20), length)]
        return self.ws.load("subsets", {"mask": "BIGINT"}, masks[::one_in])


def test_each_level_is_kept_and_reported(con):
    levels = climb(Subsets(Session(DuckDB(con)), Search(max_length=3), 1))
    assert [table.rows for table in levels.tables] == [20, 190, 1140]
    assert [(step.length, step.generated, step.plan) for step in levels.passes] == [
        (length, comb(20, length), "subsets") for length in (1, 2, 3)
    ]


def test_a_trial_refuses_before_the_pass_that_would_go_far_past_the_limit(con):
    subsets = Subsets(Session(DuckDB(con)), Search(limit=3000), 1)
    with pytest.raises(fimsql.LimitError, match="Too many subsets"):
        climb(subsets)
    assert subsets.longest_counted == 3
