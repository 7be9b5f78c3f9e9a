"""Refuses to write a file that another option of the same command names."""

from __future__ import annotations

import os
from collections.abc import Hashable, Iterator, Mapping
from itertools import product
from typing import Any

from modeling.errors import SpecError

_WRITTEN = ("output", "html", "checkpoint", "out")
_IN_PLACE = (("out", "resume"), ("output", "near"))  # the new file is the next version of the old


def check_distinct(options: Mapping[str, Any]) -> None:
    """`options` are a command's, by the names of its parameters. Any that names a file which exists may read it."""
    for written, other in product(filter(options.get, _WRITTEN), filter(options.get, options)):
        path = options[written]
        if other == written or (written, other) in _IN_PLACE:
            continue
        if other not in _WRITTEN and not os.path.lexists(os.path.expanduser(path)):  # noqa: PTH111 (it never raises)
            continue
        if _identity(path) in map(_identity, _paths_in(options[other])):
            reason = f"--{written} and --{other} name the same file" if other in _WRITTEN else "this command reads it"
            raise SpecError(f"cannot write {path}: {reason}", None, "save under another name")


def _paths_in(given: object) -> Iterator[str]:
    """A file may be given as NAME=FILE or as FILE:OPTIONS."""
    for text in map(str, given if isinstance(given, list | tuple) else [given]):
        yield from (text, text.partition("=")[2], text.rpartition(":")[0])


def _identity(path: str | os.PathLike[str]) -> Hashable:
    """The same for every name of one file: through a link, or in another letter case where that does not count."""
    real = os.path.realpath(os.path.expanduser(path))  # noqa: PTH111 (it never raises)
    try:
        found = os.stat(real)  # noqa: PTH116
    except OSError:
        return os.path.normcase(real)
    return found.st_dev, found.st_ino
