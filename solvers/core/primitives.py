"""Operations for kernels, whose plain and native forms agree bit for bit.

A word is an int64, negative when bit 63 is set. Functions that `forms` does not replace are compiled as they stand.
"""

import ctypes
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Function = TypeVar("Function", bound=Callable[..., Any])

_SIGN = 2**63
_WORD = 2**64 - 1
# SplitMix64's constants (Steele, Lea and Flood, 2014), as words.
_GAMMA = 0x9E3779B97F4A7C15 - 2**64
_FIRST_MULTIPLIER = 0xBF58476D1CE4E5B9 - 2**64
_SECOND_MULTIPLIER = 0x94D049BB133111EB - 2**64


def inlined(function: Function) -> Function:
    """Have the compiler copy this function into its callers."""
    vars(function)["inlining"] = "alwaysinline"
    return function


def out_of_line(function: Function) -> Function:
    """Have it never do so, which keeps the callers small."""
    vars(function)["inlining"] = "noinline"
    return function


def with_short_loops(kernel: Function) -> Function:
    """Have it neither unroll nor vectorise the `for` loops of a whole kernel, as they turn too few times to gain."""
    vars(kernel)["has_short_loops"] = True
    return kernel


def _wrapped(number: int) -> int:
    return ((number + _SIGN) & _WORD) - _SIGN


def wrapping_sum(a: int, b: int) -> int:
    return _wrapped(int(a) + int(b))


def wrapping_product(a: int, b: int) -> int:
    return _wrapped(int(a) * int(b))


def scaled(fraction: int, n: int) -> int:
    """`fraction / 2**63` of n, rounded down. Neither is negative."""
    return int(fraction) * int(n) >> 63


def shift_up(word: int, places: int) -> int:
    return _wrapped(int(word) << int(places))


def shift_down(word: int, places: int) -> int:
    """Shift right, filling with zeros."""
    return _wrapped((int(word) & _WORD) >> int(places))


def popcount(word: int) -> int:
    return (int(word) & _WORD).bit_count()


def lowest_bit(word: int) -> int:
    word = int(word)
    return (word & -word).bit_length() - 1


def highest_bit(word: int) -> int:
    return (int(word) & _WORD).bit_length() - 1


def without_lowest(word: int) -> int:
    word = int(word)
    return 0 if word == -_SIGN else word & (word - 1)


def bit(index: int) -> int:
    return shift_up(1, index)


def low_bits(count: int) -> int:
    return -1 if count == 64 else ~(-1 << int(count))


def mix(word: int) -> int:
    """A well-scattered hash that is never negative."""
    word = wrapping_sum(word, _GAMMA)
    word = wrapping_product(word ^ shift_down(word, 30), _FIRST_MULTIPLIER)
    word = wrapping_product(word ^ shift_down(word, 27), _SECOND_MULTIPLIER)
    return shift_down(word ^ shift_down(word, 31), 1)


def skipped(seed: int, draws: int) -> int:
    """The state of `Random(seed)` after so many draws, or before them if they are negative."""
    return wrapping_sum(seed, wrapping_product(draws, _GAMMA))


@dataclass
class Random:
    """SplitMix64. Any integer seeds it."""

    state: int

    def __post_init__(self) -> None:
        self.state = _wrapped(int(self.state))

    def bits(self) -> int:
        """63 random bits."""
        drawn = mix(self.state)
        self.state = wrapping_sum(self.state, _GAMMA)
        return drawn

    def below(self, n: int) -> int:
        return scaled(self.bits(), n)

    def uniform(self) -> float:
        """From 0 up to, but never, 1."""
        return (self.bits() >> 10) / 9007199254740992.0


def read_afresh(cells: NDArray[np.int64], index: int) -> int:
    """Read a cell that another thread may write."""
    return int(cells[index])


def prefetch(array: Array, index: int) -> None:
    """Say that an item or row will soon be read."""


def copy_into(target: Array, source: Array) -> None:
    """Copy a one-dimensional array to the start of another, of the same type, that it does not overlap."""
    target[: len(source)] = source


def address_of(array: Array) -> int:
    return array.ctypes.data


def call_int(address: int, *arguments: int | float | Array) -> int:
    """Call a C function that returns an int64. An array is passed as a pointer to its data."""
    return int(_call(ctypes.c_int64, address, arguments))


def call_float(address: int, *arguments: int | float | Array) -> float:
    """Call a C function that returns a double."""
    return float(_call(ctypes.c_double, address, arguments))


def _call(result: type, address: int, arguments: tuple[int | float | Array, ...]) -> Any:
    values = [address_of(each) if isinstance(each, np.ndarray) else each for each in arguments]
    return _c_function(result, address, *map(type, values))(*values)


@cache
def _c_function(result: type, address: int, *kinds: type) -> Callable[..., Any]:
    parameters = [ctypes.c_double if issubclass(kind, float | np.floating) else ctypes.c_int64 for kind in kinds]
    return ctypes.CFUNCTYPE(result, *parameters)(int(address))
