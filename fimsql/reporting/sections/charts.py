"""The room for the two charts, which the script draws."""

from __future__ import annotations

from typing import Any

from fimsql.reporting.content import Content


def build(content: Content) -> dict[str, Any] | None:
    return {} if content.patterns else None
