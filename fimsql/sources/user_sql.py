"""The SQL that users give to `where`, `by` and `value`: which columns it reads, and whether it will run."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence

from fimsql.db.workspace import Workspace
from fimsql.errors import EngineError, OptionError, SourceError, nearest
from fimsql.sources import parsing
from fimsql.sources.columns import columns_found, match_title
from fimsql.sources.reading import Reading
from fimsql.sources.table import Table

_TEXT_OR_COMMENT = re.compile(r"'(?:[^']|'')*'|--[^\n]*")
_AS_TEXT = re.compile(
    r"""(?ix) \b(?:starts_with|ends_with|contains|left|right|substr|substring|length|regexp_\w+)
    \( \s* (\w+|"[^"]+") \s* [,)]
    | (\b\w+|"[^"]+") \s* (?:NOT\s+)? (?: \bI?LIKE\b | (?:=|<>|!=|\bIN\s*\() \s* '[A-Za-z'] )"""
)
_TYPED_DATE = re.compile(r"'(\d\d?)([-/.])(\d\d?)\2(\d{4})\b")
_UNKNOWN_COLUMN = re.compile(r'(?i)column (?:named )?"(.+?)" (?:was )?(?:not found|does not exist)')


class UserSql:
    """Checks it against a table that has been read, in which the columns `typed` were parsed from text."""

    def __init__(self, ws: Workspace, table: Table, typed: Collection[str]) -> None:
        self._ws = ws
        self._table = table
        self._typed = typed

    def condition(self, where: str) -> str:
        where = self._own_dates(where.strip().rstrip("; \n"))
        # Bare and in parentheses, so that it can neither close ours nor add clauses.
        self._check(
            "where", where, f"SELECT 1 FROM {{source}} WHERE {where}\n", f"SELECT 1 FROM {{source}} WHERE ({where}\n)"
        )
        return self._ws.engine.dialect.native(f"({where}\n)")

    def expression(self, option: str, entry: str) -> parsing.Typed:
        entry = self._own_dates(entry)
        # In WHERE, an aggregate or a window is refused.
        in_where = f"SELECT ({entry}\n) FROM {{source}} WHERE ({entry}\n) IS NULL"
        (_, kind), *others = self._check(option, entry, in_where, f"SELECT {entry}\n FROM {{source}}")
        if others:
            raise OptionError(
                f"`{option}=` takes one SQL expression, not {entry!r}."
                + " Give it once for each column." * (option == "by")
            )
        return self._ws.engine.dialect.native(f"({entry}\n)"), kind

    def _check(self, option: str, text: str, *selects: str) -> list[tuple[str, str]]:
        sql = self._table.relation.sql
        source = f"{sql} AS source" if sql.startswith("(") else sql
        try:
            return [self._ws.engine.describe(select.replace("FROM {source}", f"FROM {source}")) for select in selects][
                -1
            ]
        except SourceError:
            raise OptionError(f"`{option}=` takes one SQL expression, not several statements.") from None
        except EngineError as error:
            titles = self._table.titles.values()
            if unknown := _UNKNOWN_COLUMN.search(str(error)):
                hint = nearest(unknown[1], titles) or " Text goes in single quotes." * (f'"{unknown[1]}"' in text)
                raise OptionError(
                    f"`{option}=` mentions {unknown[1]!r}, which is not a column.{hint}\n{columns_found(titles)}"
                ) from None
            cause = str(error).splitlines()[0]
            raise OptionError("\n".join([f"`{option}=` cannot take {text!r}. {cause}", *self._table.doubts])) from None

    def _own_dates(self, sql: str) -> str:
        """Let the user write dates as the file does, or in any way that leaves no doubt."""
        file, kinds = self._table.file, self._table.relation.columns
        if not file or not any(kinds[column] in ("DATE", "TIMESTAMP") for column in self._typed):
            return sql
        order = self._table.date_order or file.dates

        def year_first(date: re.Match[str]) -> str:
            first, mark, second, year = date.groups()
            if order == "dmy" or (not order and (mark == "." or int(first) > 12 or first == second)):
                return f"'{year}-{second}-{first}"
            if order or int(second) > 12:
                return f"'{year}-{first}-{second}"
            raise OptionError(
                f"The date {date[0]}' could be day or month first. Write it year first, or add `dates=dmy`."
            )

        return _TYPED_DATE.sub(year_first, sql)


def value_expression(table: Table, reading: Reading) -> str | None:
    """`value`, where it is arithmetic such as quantity * price, and not a column's name."""
    entry = reading.carry.get("value", "").strip()
    return entry if re.search(r"[-+*/(]", entry) and not match_title(table.titles, entry) else None


def by_column(table: Table, entry: str) -> str | None:
    """The column that an entry of `by` names, or None if it is an expression."""
    name = entry.strip()
    if name.startswith('"') and name.endswith('"') and match_title(table.titles, name[1:-1]):
        name = name[1:-1]
    return table.find(name, "by") if match_title(table.titles, name) or re.fullmatch(r"\w+", name) else None


def mentioned(table: Table, queries: Sequence[str]) -> list[str]:
    """The columns that the user's SQL may read."""
    sql = "\n".join(queries)
    quoted = {name.replace('""', '"').lower() for name in re.findall(r'"((?:[^"]|"")+)"', sql)}
    bare = _TEXT_OR_COMMENT.sub(" ", re.sub(r'''('(?:[^']|'')*')|"[^"]*"''', r"\1 ", sql))
    words = {word.lower() for word in re.findall(r"[\w$]+", bare)}
    return [column for column in table.titles if column.lower() in quoted or column.lower() in words]


def matched_as_text(table: Table, queries: Sequence[str]) -> list[str]:
    """The columns that the user's SQL takes for text, as in `invoice NOT LIKE 'C%'` on a day with only numbers."""
    names = {(match[1] or match[2]).strip('"').lower() for match in _AS_TEXT.finditer("\n".join(queries))}
    return [column for column in table.titles if column.lower() in names]
