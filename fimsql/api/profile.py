"""`fimsql.profile`."""

from __future__ import annotations

import contextlib
from typing import Unpack

from fimsql.analysis.profile import Profile, look_at
from fimsql.api.asking import Asking
from fimsql.api.keywords import takes_keywords
from fimsql.api.source import SourceOptions
from fimsql.spec.thresholds import Support


@takes_keywords
def profile(source: object, **options: Unpack[SourceOptions]) -> Profile:
    """Take a first look: the baskets and their sizes, the commonest items, what is odd, and what some supports find."""
    asking = Asking.of(source, options, unused=("by", "customer", "taxonomy", "time", "value", "within"))
    with asking.baskets(Support()) as data, contextlib.closing(data.ws):
        return look_at(data)
