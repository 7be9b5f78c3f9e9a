"""What a machine and its compiled code have to agree on."""

from enum import IntEnum
from typing import NamedTuple

SPARE_ROWS = 4
"""Of move records, for moves that are looked at and not kept."""


class Context(IntEnum):
    """The words of a machine's context."""

    FAULT = 0
    FAULTY_SLOT = 1
    SLOTS = 2
    ROWS = 3
    """The spare rows of move records, and then a row for each slot."""
    GROW = 4
    """The function that makes a row longer."""


class Row(IntEnum):
    """The words that describe a row of move records."""

    ADDRESS = 0
    ROOM = 1
    """In records. One always stays unused, so a full row means that moves were left out."""


class Sizes(NamedTuple):
    slot: int
    record: int
    most_moves: int
