"""Reading a file into a source."""

from __future__ import annotations

import os
from pathlib import Path

from modeling import limits
from modeling.errors import SpecError, did_you_mean
from modeling.source import Source


def read_source(path: Path, name: str | None = None) -> Source:
    """The text of a UTF-8 file, with plain line ends and no byte order mark."""
    name = name or str(path)
    try:
        with path.open(encoding="utf-8-sig") as file:
            too_large = os.fstat(file.fileno()).st_size > limits.FILE_BYTES
            text = "" if too_large else file.read(limits.FILE_BYTES + 1)  # a pipe has no size
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        note = 'save it as UTF-8; a spreadsheet calls that "CSV UTF-8"'
        raise SpecError(f"{name}:{line}:1: the file's encoding is not UTF-8", None, note) from None
    except FileNotFoundError:
        raise SpecError(f"{name}: no such file", None, did_you_mean(path, path.parent.glob("*"))) from None
    except OSError as error:
        raise SpecError(f"{name}: {error.strerror}") from None
    if too_large or len(text) > limits.FILE_BYTES:
        raise SpecError(f"{name}: the file is larger than the limit of {limits.FILE_BYTES // 2**20} MB")
    return Source(name, text)
