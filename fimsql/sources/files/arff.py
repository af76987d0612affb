"""Weka's ARFF, dense or sparse. No library that is still kept reads both."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass

from fimsql.db.session import Session
from fimsql.sources.files import records
from fimsql.sources.files.header import Sheet
from fimsql.sources.files.paths import Input, open_text
from fimsql.sources.files.records import Record
from fimsql.sources.values.words import NO
from fimsql.spec.errors import SourceError

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_UNCOMMENTED = re.compile(rf"(?:{_QUOTED}|[^%\n])*")
_ATTRIBUTE = re.compile(
    rf"(?i)@attribute\s+({_QUOTED}|[^\s{{]+)\s*(?:\{{(.*)\}}|(numeric|real|integer|string|date)\b.*)"
)
_ENTRY = re.compile(rf"\s*(\d+)\s+({_QUOTED}|[^,]*?)\s*(?:,|$)")
_split = records.quoted_fields(",")


@dataclass(frozen=True)
class _Attribute:
    name: str
    #: Those of a nominal attribute.
    values: list[str] | None
    numeric: bool


def open_arff(ws: Session, source: Input) -> Sheet:
    attributes: list[_Attribute] = []
    for number, line in _lines(source):
        if line.lower() == "@data" and attributes:
            break
        if match := _ATTRIBUTE.fullmatch(line):
            values = None if match[2] is None else _values(match[2])
            attributes.append(_Attribute(_values(match[1])[0], values, (match[3] or "")[:1].lower() in ("n", "r", "i")))
        elif not line.lower().startswith("@relation"):
            raise SourceError(f"Line {number:,} of {source.name} is no ARFF attribute that fimsql reads: {line[:80]!r}")
    else:
        raise SourceError(f"{source.name} has no @data line, so it is not a whole ARFF file.")

    def data() -> Iterator[tuple[int, str]]:
        return (line for line in _lines(source) if line[0] > number)

    # A sparse row leaves out zeros, and a nominal attribute's zero is its first value. Where that is its only value,
    # and the file never writes a blank, what is left out can only mean absent.
    sparse = any(line.startswith("{") for _, line in itertools.islice(data(), 200))
    blanks = sparse and any(re.search(r"\d\s+\?\s*[,}]", line) for _, line in data())
    zeros = [
        each.values[0] if each.values and (blanks or len(each.values) > 1) else "0" * each.numeric
        for each in attributes
    ]
    if sparse and any(zeros):
        ticks = " With `layout=onehot`, those are no items." * (set(zeros) <= {"", "0", *NO})
        ws.note(f"What a sparse row leaves out is its attribute's first value, or 0.{ticks}")

    def body() -> Iterator[Record]:
        for number, line in data():
            try:
                yield number, _sparse(line, zeros) if line.startswith("{") else _dense(line)
            except (IndexError, ValueError):
                raise SourceError(
                    f"Line {number:,} of {source.name} is no ARFF row, or has a weight: {line[:80]!r}"
                ) from None

    titles = [each.name for each in attributes]
    nominal = frozenset(each.name for each in attributes if not each.numeric)
    return Sheet(source.name, titles, list(itertools.islice(body(), 200)), body, header="declared", nominal=nominal)


def _lines(source: Input) -> Iterator[tuple[int, str]]:
    with open_text(source) as text:
        for number, line in enumerate(text, 1):
            if bare := (next(_UNCOMMENTED.finditer(line))[0] if "%" in line else line).strip():
                yield number, bare


def _values(text: str) -> list[str]:
    return ["" if value == "?" and not quoted else value for value, quoted in _split(text)]


def _dense(line: str) -> list[str]:
    if line.endswith("}"):
        raise ValueError
    if "'" in line or '"' in line:
        return _values(line)
    return ["" if value.strip() == "?" else value for value in line.split("," if "," in line else "\t")]


def _sparse(line: str, zeros: list[str]) -> list[str]:
    row, entries = list(zeros), line[1:-1].strip()
    if not line.endswith("}") or _ENTRY.sub("", entries) or re.search(r"\}\s*,\s*\{", entries):
        raise ValueError
    for place, value in _ENTRY.findall(entries):
        (row[int(place)],) = _values(value)
    return row
