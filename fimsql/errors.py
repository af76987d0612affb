"""The errors that fimsql raises on purpose. Each message names the cause and the remedy."""

from __future__ import annotations

import difflib
import importlib
import re
from collections.abc import Iterable
from types import ModuleType

_OPTION = re.compile(r"`([a-z_]+)=([^`]*)`")
# Options that are no keywords in Python, with what takes them there.
_FILE_OPTIONS = ("sheet", "delimiter", "encoding", "skip", "header", "no_header", "missing", "decimal", "dates")
_IN_PYTHON = {name: f"fimsql.File(path, {name}={{}})" for name in _FILE_OPTIONS} | {
    "bin": "fimsql.Attributes(bins={})",
    "column": "columns=[{}]",
    "separator": "fimsql.Lists(separator={})",
    "level": "fimsql.Taxonomy(source, levels=[{}])",
}


class FimsqlError(Exception):
    """The base of them all."""

    @property
    def words(self) -> str:
        """The message with each option as `name=value`, to be spelled for Python or for the command line."""
        return str(self.args[0]) if self.args else ""

    def __str__(self) -> str:
        return Note(self.words)


class Note(str):
    """A sentence with its options spelled for Python. `as_flags` spells them for the command line."""

    words: str

    def __new__(cls, words: str) -> Note:
        note = super().__new__(cls, _OPTION.sub(_in_python, words))
        note.words = words
        return note


class OptionError(FimsqlError, ValueError):
    """An option's value, or a combination of options, makes no sense."""


class SourceError(FimsqlError, ValueError):
    """The data cannot be found, or cannot be read as asked."""


class LimitError(FimsqlError):
    """The result would be larger than `max_itemsets` or `max_rules`."""


class EngineError(FimsqlError):
    """The database refused a statement, which `sql` holds."""

    sql: str | None = None


def as_flags(message: str) -> str:
    """Respell the options in a message for the command line: `min_count=5` becomes --min-count 5."""

    def flag(match: re.Match[str]) -> str:
        name = {"connection": "db"}.get(match[1], match[1]).replace("_", "-")
        return f"--{name}" if match[2] in ("", "True") else f"--{name} {match[2]}"

    return _OPTION.sub(flag, message.words if isinstance(message, Note) else message)


def _in_python(option: re.Match[str]) -> str:
    name, value = option.groups()
    if name not in _IN_PYTHON:
        return option[0]
    column, _, cuts = value.rpartition("=")
    if name == "bin" and column:
        value = f"{{{column!r}: {cuts if ',' not in cuts else '[' + cuts.rstrip(',') + ']'}}}"
    elif not re.fullmatch(r"True|\d+|'.*'", value):
        value = repr(value) if value else "..."
    return f"`{_IN_PYTHON[name].format(value)}`"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def nearest(name: str, names: Iterable[str]) -> str:
    """A sentence that suggests the names closest to a mistyped one, or nothing."""
    folded = {candidate.casefold(): candidate for candidate in names}
    close = difflib.get_close_matches(name.casefold(), folded, n=3, cutoff=0.5)
    return f" Did you mean {' or '.join(repr(folded[match]) for match in close)}?" if close else ""


def optional(module: str, extra: str) -> ModuleType:
    """Import an optional dependency, or say which extra installs it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise FimsqlError(f"This needs {module}: install fimsql with the [{extra}] extra.") from error


def percent(share: float) -> str:
    return f"{100 * share:.4g}%"
