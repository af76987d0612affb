"""The errors that fimsql raises on purpose. Each message names the cause and the remedy."""

from __future__ import annotations

import difflib
import importlib
import re
from collections.abc import Iterable
from types import ModuleType

_OPTION = re.compile(r"`([a-z_]+)=([^`]*)`")


class FimsqlError(Exception):
    """The base of them all. A message writes an option as `name=value`, which the command line respells."""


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

    return _OPTION.sub(flag, message)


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
