"""Keeping a process to some folders, for a front end whose text does not come from the command line."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from modeling.errors import SpecError

_confinements: list[tuple[Path, ...]] = []  # for the whole process, since files are read in any thread


@contextmanager
def confined_to(*folders: Path) -> Iterator[None]:
    """Inside, specs, data and agents are read only from these folders, and no file is run as Python."""
    _confinements.append(folders)
    try:
        yield
    finally:
        _confinements.pop()


def is_inside(path: Path, folder: Path) -> bool:
    """After following every link. The path need not exist."""
    return "\0" not in str(path) and Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder))


def may_read(path: Path) -> bool:
    return not _confinements or any(is_inside(path, folder) for folder in _confinements[-1])


def check_readable(path: Path) -> None:
    """Ask before looking at the path at all, so that the refusal does not tell what is there."""
    if not may_read(path):
        raise SpecError(f"{path} is outside the folder", None, f"only files in {_confinements[-1][0]} are read here")


def check_runnable(file: str) -> None:
    if _confinements:
        raise SpecError(f"{file} is Python, which is never run from here", None, "use it from the command line")
