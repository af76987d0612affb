"""The title, the date, and a headline for all the baskets and for each segment."""

from __future__ import annotations

import re
from collections import Counter
from datetime import datetime
from typing import Any

from fimsql.output.display import printable
from fimsql.reporting.content import Content


def build(content: Content) -> dict[str, Any]:
    mined, now = content.mined, datetime.now().astimezone()
    return {
        "title": printable(mined.title or _title(content)),
        "where": mined.data.spec.where,
        "date": f"{now.day} {now:%B %Y}, {now:%H:%M %Z}",
        "baskets": mined.result.baskets,
        "rules": len(mined.rules),
        "top": mined.asked.get("top"),
        "findings": Counter(finding.segment.group for finding in content.findings),
        "segments": content.segments if content.segmented else [],
        "left_out": mined.data.transactions.groups.table.rows - len(content.segments),
    }


def _title(content: Content) -> str:
    """It names a file or a table, and never a folder, a URL or a SELECT, as those can hold a secret."""
    source, files = content.mined.data.spec.source, content.mined.result.inputs
    if isinstance(source, str) and re.fullmatch(r"[\w.]+", source):
        return f"What goes together in {source}"
    return f"What goes together in {files[0].name}" if files else "What goes together"
