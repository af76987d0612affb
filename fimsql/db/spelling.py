"""Writes a number as DuckDB does, whichever engine turned it into text.

Engines differ: one float is `1`, `1.0` or `1.0E0`, and some drop the zeros that end a decimal. An item that is made
from such a text would then not match the same item in rules that were saved from another engine.
"""

from __future__ import annotations

import re
from decimal import Decimal

#: The types whose text depends on the engine. A decimal's scale is the group.
VARYING = re.compile(r"FLOAT|DOUBLE|DECIMAL\(\d+, ?(\d+)\)")


def respelled(text: str, kind: str) -> str:
    """DuckDB's text for a number of one of those types, from any engine's text for it."""
    match = VARYING.fullmatch(kind)
    return f"{Decimal(text):.{match[1]}f}" if match and match[1] else repr(float(text))
