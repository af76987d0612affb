"""Lines of text split into fields by Python, for the top of a file and for files too irregular for the engine."""

from __future__ import annotations

import contextlib
import csv
import itertools
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from fimsql.sources.files.paths import Input, open_text
from fimsql.spec.errors import OptionError, SourceError
from fimsql.spec.layouts import File

#: A line's number, and its fields.
Record = tuple[int, list[str]]

DELIMITERS = ("\t", ";", "|", ",")
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}
MAX_ROW_BYTES = 16 * 2**20
_STAND_IN = "\ud800"  # which no decoded text holds
#: Brackets with what they hold, which may be more of their kind. Every engine reads this pattern alike.
BRACKETS = "|".join(rf"{a}[^{a}{b}]*({a}[^{a}{b}]*{b}[^{a}{b}]*)*{b}" for a, b in [(r"\(", r"\)"), (r"\[", r"\]")])
_NAMED = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}


def head_lines(source: Input, skip: int) -> list[str]:
    """Enough of the file to tell how it is written."""
    with open_text(source) as text:
        for _ in itertools.islice(text, skip):
            pass
        return text.readlines(2**17) + list(itertools.islice(text, 20))


def follow_hint(source: Input, file: File) -> File:
    """Heed a first line such as sep=; which tells Excel the delimiter."""
    with open_text(source) as text:
        hint = re.fullmatch(r"(?i)sep=(.)\n", text.readline(8))
    return replace(file, delimiter=file.delimiter or hint[1], skip=file.skip or 1) if hint else file


def given_delimiter(file: File) -> str | None:
    delimiter = spelled(file.delimiter)
    if delimiter is not None and (not delimiter or set(delimiter) & set('"\r\n')):
        raise OptionError(f"`delimiter={file.delimiter}` cannot be empty, or hold a double quote or a line break.")
    return delimiter


def spelled(delimiter: str | None) -> str | None:
    return _NAMED.get(delimiter.lower(), delimiter) if delimiter else delimiter


def spell(delimiter: str) -> str:
    """As it is typed in a shell."""
    return {"\t": "tab", " ": "space"}.get(delimiter, f"'{delimiter}'")


def list_delimiter(counts: Mapping[str, int], what: str, option: str) -> str | None:
    """What separates the items of ragged lists, given how many of them hold each candidate."""
    best, second = sorted(counts, key=counts.__getitem__, reverse=True)[:2]
    if counts[second] * 2 > counts[best]:
        raise SourceError(
            f"The items in {what} could be separated by {spell(best)} or by {spell(second)}. "
            f"Add `{option}={spell(best)}` or `{option}={spell(second)}`."
        )
    return best if counts[best] else None


def split_head(lines: Sequence[str], delimiter: str, skip: int) -> list[Record]:
    """The first records. These lines may end in mid-record, so mistakes are left for `read_records` to find."""
    with _long_fields(), contextlib.suppress(csv.Error):
        return list(itertools.islice(_split(lines, delimiter, skip, strict=False), 200))
    return []


def read_records(source: Input, delimiter: str, skip: int, each: Callable[[str], str] = str) -> Iterator[Record]:
    """Every line passes through `each` first."""
    with open_text(source) as text, _long_fields():
        try:
            yield from _split(map(each, itertools.islice(text, skip, None)), delimiter, skip, strict=True)
        except csv.Error as error:
            raise SourceError(
                f"Line {error.args[1]:,} of {source.name} has a quote that is not closed at the end of its field, "
                f"or a field of over {MAX_ROW_BYTES >> 20} MB.\n"
                'A name with quotes in it is written "like ""this"" one".'
            ) from None


def quoted_fields(delimiter: str) -> Callable[[str], Iterator[tuple[str, bool]]]:
    """Splits a line whose fields may be in quotes of either kind, as in Weka and R. Each comes with whether it was."""
    mark = r"\s+" if delimiter == " " else re.escape(delimiter)
    field = re.compile(
        rf""" *(?:(?:'((?:[^'\\]|\\.|'')*)'|"((?:[^"\\]|\\.|"")*)") *?(?={mark}|$)|(.*?)(?={mark}|$))({mark}|$)"""
    )

    def split(line: str) -> Iterator[tuple[str, bool]]:
        for match in field.finditer(line.strip(" \n")):
            single, double, bare, end = match.groups()
            if bare is None:
                text = double.replace('""', '"') if single is None else single.replace("''", "'")
                yield re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), text), True
            else:
                yield bare.strip(), False
            if not end:
                return

    return split


def _split(lines: Iterable[str], delimiter: str, skip: int, strict: bool) -> Iterator[Record]:
    if len(delimiter) > 1:  # Python's reader takes one character
        stand_ins = (line.replace(delimiter, _STAND_IN) for line in lines)
        for number, fields in _split(stand_ins, _STAND_IN, skip, strict):
            yield number, [field.replace(_STAND_IN, delimiter) for field in fields]
        return
    mark = re.escape(delimiter)
    # Python takes a space after a closing quote for a mistake.
    padded = re.compile(rf'((?:^|{mark}) *"(?:[^"]|"")*") +(?={mark}|$)')
    lines = (padded.sub(r"\1", line) if '" ' in line else line for line in lines)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)
    number = skip + 1
    try:
        for fields in reader:
            yield number, fields
            number = skip + reader.line_num + 1
    except csv.Error as error:
        raise csv.Error(error, number) from None


@contextlib.contextmanager
def _long_fields() -> Iterator[None]:
    before = csv.field_size_limit(MAX_ROW_BYTES)
    try:
        yield
    finally:
        csv.field_size_limit(before)
