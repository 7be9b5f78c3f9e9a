"""Cells of a table that hold no usable value. They are a mistake only if the spec reads them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NoReturn

from modeling.errors import SpecError


class BadCell:
    """Stands in data for a cell, and refuses every use with the cell's own message."""

    def __init__(self, message: str, *notes: str) -> None:
        self.message, self.notes = message, notes

    def refuse(self, *_: object) -> NoReturn:
        raise SpecError(self.message, None, *self.notes)

    __eq__ = __ne__ = __lt__ = __le__ = __gt__ = __ge__ = __bool__ = __hash__ = refuse
    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __neg__ = __float__ = __index__ = refuse

    def __repr__(self) -> str:
        return "?"


class Sparse(dict[Any, Any]):
    """A record that lacks a key for each of its empty cells."""

    blanks: dict[Any, BadCell]


def check_cells(items: Sequence[object]) -> None:
    """Before all the items are read by code that might pass over a value of a sort that it does not know."""
    if BadCell in map(type, items):
        next(item for item in items if isinstance(item, BadCell)).refuse()
