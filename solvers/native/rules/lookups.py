"""Finds a value among many constants without going through them: in a table, or by bisection if they are sparse."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from modeling.expressions.sequences import hashable
from modeling.expressions.values import Indexed, Value
from solvers.native.rules.numbers import Int, Number, assumed, equals, greatest, least, pick
from solvers.native.rules.values import Choice, Run, choose, is_constant, number_table

MANY = 32
"""Fewer constants than this are as quick to compare one by one."""
_ENTRIES_A_CONSTANT = 8
_MOST_CODES = 2**60


class _Coded(NamedTuple):
    """A value and some constants as numbers below `span`, which are equal when they are."""

    value: Number
    constants: Sequence[int | None]
    """None for one that the value cannot equal."""
    span: int


def looked_up(value: Value, constants: Sequence[Value], results: Sequence[int], absent: int) -> Number | None:
    """The result for the first constant that equals the value. None if the value has to be compared with each."""
    if len(constants) < MANY or not (coded := _coded(value, constants)):
        return None
    found = dict(zip(reversed(coded.constants), reversed(results), strict=True))
    codes = sorted(code for code in found if code is not None)
    if not codes:
        return absent
    if coded.span <= _ENTRIES_A_CONSTANT * len(codes):
        return choose(coded.value, [found.get(code, absent) for code in range(coded.span)])
    code_at, at, left = number_table(np.array(codes, np.int64)), 0, len(codes)
    while half := left // 2:
        at, left = pick(code_at(at + half) <= coded.value, at + half, at), left - half
    return pick(equals(code_at(at), coded.value), choose(at, [found[code] for code in codes]), absent)


def is_among(value: Value, constants: Sequence[Value]) -> Number | None:
    return looked_up(value, constants, [True] * len(constants), False)


def position_among(value: Value, constants: Sequence[Value]) -> Number | None:
    """-1 if it is not there."""
    return looked_up(value, constants, range(len(constants)), -1)


def _coded(value: Value, constants: Sequence[Value]) -> _Coded | None:
    if isinstance(value, Indexed) or Indexed in set(map(type, constants)):
        return None
    if isinstance(value, Int):
        return _coded_integer(value, constants)
    if isinstance(value, Choice):
        if any(isinstance(option, Indexed) for option in value.options):
            return None
        options = list(map(hashable, value.options))
        codes = {option: at for at, option in enumerate(options)}
        code = choose(value.index, [codes[option] for option in options])
        return _Coded(code, [codes.get(hashable(constant)) for constant in constants], len(options))
    if isinstance(value, Run) and isinstance(value.length, int) and value.length < MANY and not value.keys:
        value = tuple(map(value.item, range(value.length)))
    if is_constant(value):
        return _Coded(0, [0 if constant == value else None for constant in constants], 1)
    return _coded_parts(value, constants) if isinstance(value, tuple) else None


def _coded_integer(value: Int, constants: Sequence[Value]) -> _Coded | None:
    """The first and the last code stand for all that is below the constants, and all that is above."""
    low, high = value.low, value.high
    numbers = [int(c) if isinstance(c, int | float) and low <= c <= high and c == int(c) else None for c in constants]
    possible = [number for number in numbers if number is not None]
    low, high = max(low, min(possible, default=low) - 1), min(high, max(possible, default=low) + 1)
    if max(-low, high) > _MOST_CODES:
        return None
    code = assumed(least(greatest(value, low), high), low, high) - low
    return _Coded(code, [None if number is None else number - low for number in numbers], high - low + 1)


def _coded_parts(value: tuple[Value, ...], constants: Sequence[Value]) -> _Coded | None:
    """The parts' codes are the digits of the whole's."""
    length = len(value)
    whole = _Coded(0, [0 if isinstance(each, tuple) and len(each) == length else None for each in constants], 1)
    for at, part in enumerate(value):
        column = [None if code is None else each[at] for each, code in zip(constants, whole.constants, strict=True)]
        if not (digit := _coded(part, column)) or whole.span * digit.span > _MOST_CODES:
            return None
        pairs, base = zip(whole.constants, digit.constants, strict=True), digit.span
        codes = [None if high is None or low is None else high * base + low for high, low in pairs]
        whole = _Coded(whole.value * base + digit.value, codes, whole.span * base)
    return whole
