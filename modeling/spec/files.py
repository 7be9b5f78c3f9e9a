"""Reading a file into a source."""

from __future__ import annotations

from pathlib import Path

from modeling import limits
from modeling.errors import SpecError, did_you_mean
from modeling.source import Place, Source


def source_of(name: str, text: str) -> Source:
    """The text with plain line ends and no byte order mark."""
    return Source(name, text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n"))


def read_source(path: Path, errors: str = "strict") -> Source:
    """The text of a UTF-8 file. `errors` is as for `bytes.decode`."""
    try:
        with path.open("rb") as file:
            content = file.read(limits.FILE_BYTES + 1)
    except FileNotFoundError:
        raise SpecError(f"{path}: no such file", None, did_you_mean(path, path.parent.glob("*"))) from None
    except OSError as error:
        raise SpecError(f"{path}: {error.strerror}") from None
    if len(content) > limits.FILE_BYTES:
        raise SpecError(f"{path}: the file is larger than the limit of {limits.FILE_BYTES // 2**20} MB")
    try:
        return source_of(str(path), content.decode(errors=errors))
    except UnicodeDecodeError as error:
        before = source_of(str(path), content[: error.start].decode())
        note = 'save it as UTF-8 text; a spreadsheet calls that "CSV UTF-8"'
        raise SpecError("from here on, the file is not UTF-8", Place(before, len(before.text)), note) from None
