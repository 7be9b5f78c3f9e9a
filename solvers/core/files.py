"""Files that are written whole or not at all."""

from __future__ import annotations

import io
import os
import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, TextIO

from modeling.errors import SpecError


def check_writable(*paths: Path | None) -> None:
    """Refuse before the work is done, and not after."""
    for path in filter(None, paths):
        target = Path(os.path.realpath(path))
        with _reported(path):
            if target.is_dir():
                raise SpecError(f"cannot write {path}: it is a folder")
            if not target.parent.is_dir():
                raise SpecError(f"cannot write {path}: there is no folder {path.parent}")
            if path.exists() and not os.access(path, os.W_OK):
                raise SpecError(f"cannot write {path}: permission denied")
            if not _is_device(path):
                _draft_of(target).touch()
                _draft_of(target).unlink()


@contextmanager
def replacing(path: Path) -> Iterator[TextIO]:
    """A text file that takes the path's place once the block has ended well."""
    with replacing_bytes(path) as raw, io.TextIOWrapper(raw, "utf-8", "backslashreplace", newline="") as file:
        yield file


@contextmanager
def replacing_bytes(path: Path) -> Iterator[BinaryIO]:
    target = Path(os.path.realpath(path))
    draft = path if _is_device(path) else _draft_of(target)
    with _reported(path):
        try:
            with draft.open("wb") as file:
                yield file
            if draft != path:
                if target.exists():
                    shutil.copymode(target, draft)
                draft.replace(target)
        finally:
            if draft != path:
                draft.unlink(missing_ok=True)


def _is_device(path: Path) -> bool:
    return path.exists() and not path.is_file()


def _draft_of(target: Path) -> Path:
    return target.with_name(f".{target.name[:100]}.{os.getpid()}.{threading.get_native_id()}.part")


@contextmanager
def _reported(path: Path) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise SpecError(f"cannot write {path}: {(error.strerror or str(error)).lower()}") from None
