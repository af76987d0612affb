"""Turns a template under sql_templates/ into SQL."""

from __future__ import annotations

import contextlib
import functools
from collections.abc import Iterable
from contextvars import ContextVar
from pathlib import Path

import jinja2

from fimsql.db.dialect import WORD, Dialect
from fimsql.db.query import Query, reading

_PACKAGE = Path(__file__).parents[1]
# A wheel holds the templates inside the package; a checkout, beside it.
TEMPLATES = _PACKAGE / "sql_templates" if (_PACKAGE / "sql_templates").is_dir() else _PACKAGE.parent / "sql_templates"
_dialect: ContextVar[Dialect] = ContextVar("dialect")


def render(dialect: Dialect, template: str, /, **values: object) -> Query:
    """The template's SELECT, not yet translated. `folder/file:block` is one block of a file."""
    file, _, block = template.partition(":")
    loaded = _environment().get_template(f"{file}.sql")
    context = loaded.new_context(values)
    token = _dialect.set(dialect)
    try:
        with reading() as tables:
            select = "".join((loaded.blocks[block] if block else loaded.root_render_func)(context))
    finally:
        _dialect.reset(token)
        context.vars.clear()  # a macro and its context hold each other, and would keep the work tables alive
    return Query(select.strip(), frozenset(tables))


class _Cache(jinja2.FileSystemBytecodeCache):
    """Compiling the templates is a tenth of a small run, so Jinja keeps them in the user's private temporary folder."""

    @classmethod
    def open(cls) -> _Cache | None:
        with contextlib.suppress(OSError, RuntimeError):
            return cls(pattern="fimsql_%s.cache")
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
    environment.filters.update(name=_name, text=_text, texts=_texts)
    environment.filters.update(native=_native, double=_double, element=_element, array=_array)
    environment.globals.update(WORD=WORD, fence=lambda: _dialect.get().fence)
    return environment


# These take the context only so that Jinja does not work them out in advance, for one dialect.
@jinja2.pass_context
def _native(_: object, sql: str) -> str:
    return _dialect.get().native(sql)


@jinja2.pass_context
def _name(_: object, name: str) -> str:
    return _dialect.get().column(name)


@jinja2.pass_context
def _text(context: object, text: str) -> str:
    return _native(context, _dialect.get().literal(text))


@jinja2.pass_context
def _texts(context: object, texts: Iterable[str]) -> str:
    return ", ".join(_text(context, text) for text in texts)


@jinja2.pass_context
def _element(_: object, sql: str) -> str:
    return _dialect.get().element.format(sql)


@jinja2.pass_context
def _array(context: object, column: str) -> str:
    return _native(context, _dialect.get().array.format(column))


def _double(number: float) -> str:
    # A bare literal is read as a decimal, and can then miss an exact boundary.
    return f"CAST('{float(number)!r}' AS DOUBLE)"
