"""How the report was made."""

from __future__ import annotations

import re
from typing import Any

from fimsql.reporting.content import Content
from fimsql.reporting.wording import ranges_in_words
from fimsql.spec.arguments import texts
from fimsql.spec.wording import as_flags

_QUOTED = re.compile(r"""(?<!\w)(['"])(?:\\.|[^\\])*?\1""")
# None names a source or a database, as those can hold a password.
_LISTED = (
    "basket",
    "item",
    "where",
    "max_basket_size",
    "by",
    "within",
    "exclude",
    "ignore_case",
    "value",
    "customer",
    "across",
)


def build(content: Content) -> dict[str, Any]:
    result, spec = content.mined.result, content.mined.data.spec
    settings = {name: getattr(spec, name) for name in _LISTED}
    settings |= {"level": spec.taxonomy and spec.taxonomy.levels, **content.mined.asked}
    # A note may quote an item that is too rare to be named in the file.
    typed = (text for value in settings.values() for text in texts(value))
    sayable = {*map(repr, [*content.items, *typed])}
    notes = [as_flags(note) for note in result.notes if {match[0] for match in _QUOTED.finditer(note)} <= sayable]
    return {
        "files": [path.name for path in result.inputs],
        "summary": [content.reworded(line) for line in as_flags(content.mined.rules.summary).splitlines()],
        "settings": {name: text for name, value in settings.items() if value is not False and (text := texts(value))},
        "notes": list(map(ranges_in_words, notes)) if content.of_attributes else notes,
        "passes": result.passes,
        "drawn": bool(content.patterns),
    }
