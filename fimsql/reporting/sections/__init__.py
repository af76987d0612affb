"""The page's sections. Each is a builder here, and a template of the same name in assets/sections/."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from fimsql.reporting.content import Content
from fimsql.reporting.sections import answers, charts, figures, findings, made, sequels, table, terms

#: In the page's order. A builder gives what its template knows as `section`, or None to be left out.
SECTIONS: dict[str, Callable[[Content], dict[str, Any] | None]] = {
    "findings": findings.build,
    "answers": answers.build,
    "sequels": sequels.build,
    "charts": charts.build,
    "table": table.build,
    "terms": terms.build,
    "figures": figures.build,
    "made": made.build,
}
