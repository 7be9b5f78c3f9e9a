"""Reading a file into a source."""

from __future__ import annotations

import gzip
import logging
import lzma
import os
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from modeling import limits
from modeling.confinement import check_readable, may_read
from modeling.errors import SpecError, did_you_mean
from modeling.source import Place, Source
from modeling.spec.bundled import is_bundled

_UNPACKERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".xz": lzma.open, ".lzma": lzma.open}

logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())  # it warns even of an empty file


def source_of(name: str, text: str) -> Source:
    """The text with plain line ends and no byte order mark."""
    return Source(name, text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n"))


def unpacked(path: Path) -> Path:
    """The name that says what a file holds: `a.xml` for `a.xml.lzma`."""
    return path.with_suffix("") if path.suffix.lower() in _UNPACKERS else path


def read_bytes(path: Path) -> bytes:
    """What a file holds. A compressed one is unpacked no further than the limit."""
    check_readable(path)
    try:
        with _UNPACKERS.get(path.suffix.lower(), open)(path, "rb") as file:
            content: bytes = file.read(limits.FILE_BYTES + 1)
    except FileNotFoundError:
        raise no_such_file(path) from None
    except (gzip.BadGzipFile, lzma.LZMAError, zlib.error, EOFError) as error:
        raise SpecError(f"{path}: this is not a whole {path.suffix} file: {error}") from None
    except OSError as error:
        raise SpecError(f"{path}: {error.strerror}") from None
    check_bytes(path, len(content))
    return content


def no_such_file(path: Path) -> SpecError:
    nearby = path.parent.glob("*") if os.path.isdir(path.parent) else ()  # noqa: PTH112 (it never raises)
    return SpecError(f"{path}: no such file", None, did_you_mean(path, (file for file in nearby if may_read(file))))


def check_bytes(path: Path, size: int) -> None:
    if size > limits.FILE_BYTES:
        raise SpecError(f"{path}: its content is larger than the limit of {limits.FILE_BYTES // 2**20} MB")


def read_source(path: Path) -> Source:
    """A file's text: as its byte order mark says, or UTF-8, or else Windows-1252 or what XML declares."""
    source = source_of(str(path), _bundled_text(path) if is_bundled(path) else _users_text(path))
    if "\0" in source.text:
        note = 'save it as UTF-8 text, which a spreadsheet calls "CSV UTF-8"'
        raise SpecError("this is not text: it holds a zero byte", Place(source, source.text.index("\0")), note)
    return source


def _users_text(path: Path) -> str:
    from bs4.dammit import UnicodeDammit  # slow to import, and a run on bundled specs does without it

    encodings = ["utf-8"] if unpacked(path).suffix.lower() == ".xml" else ["utf-8", "windows-1252"]
    return UnicodeDammit(read_bytes(path), user_encodings=encodings).unicode_markup or ""


def _bundled_text(path: Path) -> str:
    try:
        return read_bytes(path).decode()
    except UnicodeDecodeError:
        raise SpecError(f"{path}: a spec among the bundled ones must be saved as UTF-8") from None
