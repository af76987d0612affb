"""Turns a template under sql_templates/ into SQL."""

from __future__ import annotations

import contextlib
import functools
from pathlib import Path

import jinja2

from fimsql.db.dialect import Dialect

_PACKAGE = Path(__file__).parents[1]
# A wheel holds the templates inside the package; a checkout, beside it.
TEMPLATES = _PACKAGE / "sql_templates" if (_PACKAGE / "sql_templates").is_dir() else _PACKAGE.parent / "sql_templates"


def render(dialect: Dialect, template: str, /, **context: object) -> str:
    """The template's SELECT, not yet translated, so that it can stand inside another template."""
    return _environment().get_template(f"{template}.sql").render(_dialect=dialect, **context).strip()


class _Cache(jinja2.FileSystemBytecodeCache):
    """Compiling the templates is a tenth of a small run, so Jinja keeps them in the user's private temporary folder."""

    @classmethod
    def open(cls) -> _Cache | None:
        with contextlib.suppress(OSError, RuntimeError):
            return cls()
        return None

    def dump_bytecode(self, bucket: jinja2.bccache.Bucket) -> None:
        with contextlib.suppress(OSError):
            super().dump_bytecode(bucket)


@functools.cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        bytecode_cache=_Cache.open(),
    )
    environment.filters.update(name=_name, text=_text, native=_native, double=_double, enumerate=enumerate)
    return environment


@jinja2.pass_context
def _native(context: jinja2.runtime.Context, sql: str) -> str:
    dialect: Dialect = context["_dialect"]
    return dialect.native(sql)


@jinja2.pass_context
def _name(context: jinja2.runtime.Context, name: str) -> str:
    return _native(context, context["_dialect"].quote(name))


@jinja2.pass_context
def _text(context: jinja2.runtime.Context, text: str) -> str:
    return _native(context, context["_dialect"].literal(text))


def _double(number: float) -> str:
    # A bare literal is read as a decimal, and can then miss an exact boundary.
    return f"CAST('{float(number)!r}' AS DOUBLE)"
