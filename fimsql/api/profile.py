"""`fimsql.profile`."""

from __future__ import annotations

import contextlib
from collections.abc import Sequence

from fimsql.analysis.profile import Profile, look_at
from fimsql.baskets.dataset import opening, read
from fimsql.spec.layouts import Layout
from fimsql.spec.source import SourceSpec
from fimsql.spec.thresholds import Support


def profile(
    source: object,
    *,
    connection: object = None,
    pull: bool = False,
    basket: str | Sequence[str] | None = None,
    item: str | None = None,
    layout: Layout | str | None = None,
    session_gap: object = None,
    customer: str | None = None,
    time: str | None = None,
    time_format: str | None = None,
    where: str | None = None,
    max_basket_size: int | None = None,
    exclude: object = None,
    ignore_case: bool = False,
    label: str | None = None,
    labels: object = None,
    memory_limit: str | None = None,
    threads: int | None = None,
) -> Profile:
    """Take a first look: the baskets and their sizes, the commonest items, what is odd, and what a few supports find.

    The arguments are those of `mine`.
    """
    spec = SourceSpec.of_baskets(locals(), "customer")
    with opening(spec) as ws, contextlib.closing(ws):
        return look_at(read(ws, spec, Support()))
