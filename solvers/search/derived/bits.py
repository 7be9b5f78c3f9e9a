"""Sets of small numbers, as the bits of Python's integers."""

from collections.abc import Iterable
from functools import lru_cache


def mask_of(numbers: Iterable[int]) -> int:
    return sum(1 << number for number in set(numbers))


@lru_cache(2**14)
def members(mask: int) -> tuple[int, ...]:
    found = []
    while mask:
        found.append((mask & -mask).bit_length() - 1)
        mask &= mask - 1
    return tuple(found)


@lru_cache(2**14)
def image(table: tuple[int, ...], mask: int) -> int:
    """What the table makes of the members."""
    return mask_of(table[member] for member in members(mask))
