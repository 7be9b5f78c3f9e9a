"""The memory that holds a machine's generated moves: a row of records for each slot, which grows when it is full."""

from __future__ import annotations

import ctypes
import mmap
from typing import Any, NamedTuple

import numpy as np

from modeling.arrays import Ints
from solvers.core.primitives import address_of
from solvers.native.rules.code import SLACK
from solvers.native.rules.context import Row, Sizes

_FIRST_ROW_BYTES = 4096
_GROW = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_int64)


class Records(NamedTuple):
    rows: Ints
    """A `Row` for each."""
    grow: Any
    """A C function that doubles the row at an address, and says whether it could. It keeps all the rows alive."""


def records(count: int, sizes: Sizes, most_bytes: int) -> Records:
    room = 1 + min(sizes.most_moves, max(_FIRST_ROW_BYTES // sizes.record, 1))
    held = {-1: untouched(count * room * sizes.record)}
    rows = np.full((count, len(Row)), room, dtype=np.int64)
    rows[:, Row.ADDRESS] = address_of(held[-1]) + room * sizes.record * np.arange(count, dtype=np.int64)

    def grow(address: int) -> bool:
        row = int(np.argmax(rows[:, Row.ADDRESS] == address))
        size = int(rows[row, Row.ROOM]) * sizes.record
        if sum(map(len, held.values())) - len(held[-1]) + size > most_bytes:
            return False
        try:
            held[row] = np.empty(2 * size + SLACK, dtype=np.uint8)
        except MemoryError:
            return False
        rows[row] = address_of(held[row]), 2 * rows[row, Row.ROOM]
        return True

    return Records(rows, _GROW(grow))


def untouched(size: int) -> Any:
    """Zeros that take memory page by page. NumPy would ask for huge pages."""
    return np.frombuffer(mmap.mmap(-1, size + SLACK, access=mmap.ACCESS_COPY), dtype=np.uint8)
