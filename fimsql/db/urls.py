"""Database URLs, which may hold a password or a token."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from typing import TypeVar
from urllib.parse import unquote

from fimsql.spec.errors import EngineError, FimsqlError, OptionError

T = TypeVar("T")

_SCHEME = re.compile(r"\s*([A-Za-z][\w+:.-]*?)://")
_KEYWORDS = re.compile(r"(?:^|\s)(?:host|dbname|user|password|service)\s*=")
_TRUTHS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_PASSWORD = re.compile(r"://[^:@]*:(.*)@", re.DOTALL)
_SECRET = re.compile(r"(?i)(?:password|pwd|passcode|token|secret)\w*\s*=\s*([^&;\s]+)")


def scheme(connection: object) -> str | None:
    """The scheme, if this is a URL. PostgreSQL's `host=... dbname=...` counts as one."""
    if not isinstance(connection, str) or os.path.isfile(connection):
        return None
    if match := _SCHEME.match(connection):
        return match[1]
    if _KEYWORDS.search(connection):
        return "postgresql"
    if re.search(r":.*@", connection) or _SECRET.search(connection):  # not to be shown as a missing file
        raise OptionError("`connection=` is neither a file nor a URL like postgresql://user@host/database.")
    return None


def without_driver(url: str) -> str:
    """SQLAlchemy's postgresql+psycopg2://... as postgresql://..."""
    return re.sub(r"\A\s*(\w+)\+\w+://", r"\1://", url)


def typed(name: str, text: str) -> bool | int:
    """A setting of a URL that is no text. A driver would take the text "false" as true."""
    if text.isdecimal():
        return int(text)
    if (truth := _TRUTHS.get(text.lower())) is None:
        raise OptionError(f"In the URL, {name} must be true, false or a whole number.")
    return truth


def open_quietly(open: Callable[[str], T], url: str) -> T:
    # A driver would take the rest of such a password for the host or the database, and quote it.
    if any(re.search(r"[@/?#]", password) for password in _PASSWORD.findall(url)):
        raise OptionError("In a URL, write the @ / ? and # of a name or a password as %40 %2F %3F and %23.")
    return quietly(lambda: open(url.strip()), url)


def quietly(connect: Callable[[], T], url: str) -> T:
    """A failure has neither the URL's secrets in its message, nor the driver's exception behind it."""
    passwords = _PASSWORD.findall(url)
    try:
        return connect()
    except FimsqlError as error:
        kind, message = type(error), error.words
    except Exception as error:
        kind, message = EngineError, f"The database cannot be reached: {' '.join(str(error).split())}"
    secrets = [spelling for secret in passwords + _SECRET.findall(url) for spelling in (secret, unquote(secret))]
    for secret in sorted(filter(None, secrets), key=len, reverse=True):
        message = message.replace(secret, "***")
    raise kind(message[:500])
