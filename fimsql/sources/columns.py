"""Finding a column by the name that the user typed, and telling what it holds."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Collection, Mapping

from fimsql.spec.errors import SourceError
from fimsql.spec.wording import nearest

_INTEGERS = {"TINYINT", "SMALLINT", "INTEGER", "BIGINT", "UTINYINT", "USMALLINT", "UINTEGER"}
_SHOWN = 30

#: An expression, and its type.
Typed = tuple[str, str]


def find_title(titles: Mapping[str, str], name: str, option: str) -> str:
    """The column that `option` names, whatever its letter case. A title need not be the column's name in SQL."""
    found = match_title(titles, name)
    if len(found) > 1:
        raise SourceError(f"`{option}={name}` could mean any of {len(found)} columns of that name. Rename the others.")
    if not found:
        hint = nearest(name, titles.values())
        if re.fullmatch(r"column\d+", name):
            hint = " If the file has no header, add `no_header=True`."
        raise SourceError(f"`{option}={name}` names no column.{hint}\n{columns_found(titles.values())}")
    return found[0]


def match_title(titles: Mapping[str, str], name: str) -> list[str]:
    exact = [column for column, title in titles.items() if (title or column) == name]
    return exact or [column for column, title in titles.items() if folded(title) == folded(name)]


def folded(name: str) -> str:
    return unicodedata.normalize("NFC", str(name)).replace("\xa0", " ").strip().casefold()


def columns_found(titles: Collection[str]) -> str:
    shown = ", ".join(
        title if 0 < len(title) < 60 and title.isprintable() else repr(title[:60]) for title in list(titles)[:_SHOWN]
    )
    more = f" and {len(titles) - _SHOWN:,} more" if len(titles) > _SHOWN else ""
    unsplit = len(titles) == 1 and re.search(r"\w\W+\w", next(iter(titles)))
    advice = " If a file's fields are separated by something else, name it with `delimiter=`." if unsplit else ""
    return f"The columns found: {shown}{more}.{advice}"


def as_one_list(titles: Collection[str]) -> str:
    """The options for a table with an item in each cell. Its columns are numbered, or else follow an id."""
    numbered = [title for title in titles if title[-1:].isdigit()]
    names = numbered if len(numbered) > 1 else list(titles)[1:]
    listed = ", ".join(name if name.isidentifier() else f'"{name}"' for name in names[:_SHOWN])
    mark = "'" if '"' in listed else '"'
    return f"`layout=lists` `item={mark}[{listed}{', ...' * (len(names) > _SHOWN)}]{mark}`"


def is_text(kind: str) -> bool:
    return kind.startswith(("VARCHAR", "ENUM")) and not is_list(kind)


def is_integer(kind: str) -> bool:
    return kind in _INTEGERS


def is_float(kind: str) -> bool:
    return kind in ("FLOAT", "DOUBLE")


def is_number(kind: str) -> bool:
    return is_float(kind) or bool(re.fullmatch(r"\w*INT|U?INTEGER|DECIMAL(\(.*\))?", kind))


def is_moment(kind: str) -> bool:
    return kind.startswith(("DATE", "TIMESTAMP")) and not is_list(kind)


def is_list(kind: str) -> bool:
    return kind.endswith("]")


def is_nested(kind: str) -> bool:
    return is_list(kind) or kind.startswith(("STRUCT", "MAP", "UNION"))
