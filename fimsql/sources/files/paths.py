"""Paths, globs, standard input and compression: from what the user typed to plain files on disk."""

from __future__ import annotations

import bz2
import contextlib
import errno
import glob
import gzip
import json
import lzma
import os
import re
import shutil
import sys
import tempfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO, Any

from fimsql.db.session import Session
from fimsql.spec.errors import OptionError, SourceError
from fimsql.spec.layouts import File

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_PACKED: dict[bytes, Callable[..., Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh[1-9](1AY&SY|\x17rE8P)": bz2.open,
    rb"\xfd7zXZ": lzma.open,
    rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18": zstd.open,
}
_SPMF_RULE = re.compile(rb"[^\n]+ #SUP: \d+ #CONF: [\d.]")
_ARFF = re.compile(rb"(?i)(\xef\xbb\xbf)?(\s|%[^\r\n]*+)*+@relation\s")
_KINDS = {
    b"PAR1": "parquet",
    b"PK\x03\x04": "workbook",
    b"\xd0\xcf\x11\xe0": "workbook",
    b"SQLite format 3": "database",
}


class EmptyFile(SourceError):
    """It has not one byte."""


@dataclass(frozen=True)
class Input:
    """One file, unpacked."""

    name: str
    path: Path
    #: text, arff, json, spmf (rules, as fimsql writes them), parquet or workbook
    kind: str

    def has_suffix(self, *suffixes: str) -> bool:
        return any(suffix in suffixes for suffix in Path(self.name.lower()).suffixes[-2:])


def as_file(source: str | os.PathLike[str] | File) -> File:
    """book.xlsx#Sheet names a sheet, unless there is a file of just that name."""
    file = source if isinstance(source, File) else File(source)
    named = re.fullmatch(r"(?is)(.+?\.(?:xls[xmb]?|ods)(?:\.\w+)?)#(.+)", os.fspath(file.path))
    if not named or os.path.exists(os.path.expanduser(file.path)):
        return file
    if file.sheet not in (None, named[2]):
        raise OptionError(f"{named[0]} names a sheet, and `sheet={file.sheet}` another.")
    return replace(file, path=named[1], sheet=named[2])


def input_files(source: object) -> list[Path]:
    """The files that a source reads: a path, a glob's matches, or the Parquet files in a folder."""
    if not isinstance(source, str | os.PathLike | File):
        return []
    source = as_file(source).path
    if source == "-":  # which the shell may have redirected from a file
        return [Path(os.path.realpath("/dev/stdin"))] if os.path.isfile("/dev/stdin") else []
    name = os.path.expanduser(source)
    if "\0" in name:
        return []
    if os.path.isdir(name):
        name = os.path.join(glob.escape(name), "**", "*.parquet")
    elif os.path.exists(name):
        return [Path(name)]
    return [Path(match) for match in sorted(glob.glob(name, recursive=True)) if os.path.isfile(match)]


def unpacked(ws: Session, file: File) -> list[Input]:
    """The files, all of one kind."""
    if file.path == "-":
        if sys.stdin is None or sys.stdin.isatty():
            raise SourceError("The source - is standard input, but nothing is piped to it.")
        ws.piped = ws.piped or _copy(ws, sys.stdin.buffer)
        inputs = [_unpack(ws, "standard input", ws.piped)]
    else:
        inputs = [_unpack(ws, str(path), path) for path in input_files(file)]
    for other in inputs:
        if other.kind != inputs[0].kind:
            raise SourceError(f"{inputs[0].name} and {other.name} are different kinds of file. Narrow the glob.")
    return inputs


def as_utf8(ws: Session, source: Input, encoding: str | None) -> Input:
    """The file itself if it is UTF-8 with no byte-order mark, else a copy that is."""
    with source.path.open("rb") as stream:
        encoding = encoding or json.detect_encoding(stream.read(4))
    if encoding == "utf-8":
        return source
    copy = scratch_file(ws)
    with open_text(source, encoding) as text, copy.open("w", encoding="utf-8", newline="") as target:
        target.write(text.read(1).removeprefix("\ufeff"))
        shutil.copyfileobj(text, target, 2**20)
    return replace(source, path=copy)


@contextlib.contextmanager
def open_text(source: Input, encoding: str = "utf-8") -> Iterator[IO[str]]:
    try:
        text = source.path.open(encoding=encoding)
    except LookupError:
        raise OptionError(f"`encoding={encoding}` is not an encoding. Try cp1252, utf-16 or shift_jis.") from None
    try:
        with text:
            yield text
    except UnicodeError:
        with contextlib.suppress(UnicodeError), source.path.open(encoding=encoding, errors="replace") as lines:
            number, line = next((number, line) for number, line in enumerate(lines, 1) if "\ufffd" in line)
            start = max(0, line.index("\ufffd") - 30)
            raise SourceError(
                f"Line {number:,} of {source.name} is not {encoding.upper()}: {line[start:][:60].strip()!r}\n"
                "Name the file's encoding: `encoding=cp1252` for Windows in Western Europe and the Americas."
            ) from None
        raise SourceError(f"{source.name} is not {encoding.upper()}. Check `encoding=`.") from None


def scratch_file(ws: Session) -> Path:
    """A private file, removed when the workspace closes."""
    return Path(ws.cleanup.enter_context(tempfile.TemporaryDirectory(prefix="fimsql-")), "data")


def watch(ws: Session, paths: Sequence[Path], reader: str) -> None:
    """Refuse the result of any statement that calls `reader`, if by then one of these files has changed."""

    def state(path: Path) -> tuple[int, ...] | None:
        with contextlib.suppress(OSError):
            return (stat := path.stat()).st_ino, stat.st_size, stat.st_mtime_ns
        return None

    def check(sql: str) -> None:
        for path in (path for path in states if state(path) != states[path]) if reader in sql else ():
            raise SourceError(f"{path} has changed since this run first read it. Mine it again.")

    states = {path.absolute(): state(path) for path in paths}
    ws.checks.append(check)


def pattern(path: Path) -> str:
    """DuckDB takes every path for a glob."""
    return glob.escape(str(path.absolute()))


def _copy(ws: Session, stream: IO[bytes]) -> Path:
    path = scratch_file(ws)
    with path.open("wb") as target:
        shutil.copyfileobj(stream, target, 2**20)
    return path


def _unpack(ws: Session, name: str, path: Path) -> Input:
    try:
        with path.open("rb") as stream:
            if not path.is_file():  # a pipe can be read only once
                return _unpack(ws, name, _copy(ws, stream))
            head = stream.read(10)
        for magic, opener in _PACKED.items():
            if re.match(magic, head):
                with opener(path) as stream:
                    return _identify(name, _copy(ws, stream))
    except (OSError, EOFError, zlib.error, lzma.LZMAError, zstd.ZstdError) as error:
        if getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):  # not the file's fault
            raise
        raise SourceError(f"{name} cannot be read: {getattr(error, 'strerror', None) or error}.") from None
    return _identify(name, path)


def _identify(name: str, path: Path) -> Input:
    with path.open("rb") as stream:
        head = stream.read(2**16)
    source = Input(name, path, next((kind for magic, kind in _KINDS.items() if head.startswith(magic)), "text"))
    if not head:
        raise EmptyFile(f"{name} is empty.")
    if source.kind == "database" or (head[8:12] == b"DUCK" and b"\0" in head[:64]):
        raise SourceError(f"{name} is a database. Give it as `connection={name}`, and name a table as the source.")
    if source.has_suffix(".zip", ".7z", ".tar") and not source.has_suffix(".parquet"):
        raise SourceError(
            f"{name} must be unpacked first. Files packed by gzip, bzip2, xz or zstd are read as they are."
        )
    if source.has_suffix(".xes") or re.match(rb"(\xef\xbb\xbf)?<(\?xml|log xes)", head):
        raise SourceError(f"{name} is XML, such as an XES log, which is not read. Export it as CSV, a row per event.")
    if source.kind == "text" and source.has_suffix(".parquet"):
        raise SourceError(f"{name} is not a Parquet file, whatever its name says.")
    if source.kind == "text" and _SPMF_RULE.match(head):
        return replace(source, kind="spmf")
    if source.kind == "text" and (source.has_suffix(".arff") or _ARFF.match(head)):
        return replace(source, kind="arff")
    if source.kind == "text" and (source.has_suffix(".json", ".jsonl", ".ndjson") or head.startswith((b'{"', b'[{"'))):
        return replace(source, kind="json")
    return source
