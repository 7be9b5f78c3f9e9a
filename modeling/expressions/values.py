"""What expressions compute with: numbers, booleans, symbols (strings), sequences (tuples) and mappings (dicts)."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import chain, islice
from typing import Any, TypeAlias

from modeling import limits
from modeling.errors import SpecError, shortened
from modeling.expressions import idioms
from modeling.expressions.blanks import BadCell, check_cells
from modeling.meter import COPIES_A_STEP, ITEMS_A_STEP, METER

Value: TypeAlias = Any
"""Values are never changed in place, so they can be shared and assignment need not copy."""
Number: TypeAlias = int | Fraction | float
NUMBERS = (int, Fraction, float)
Keys: TypeAlias = range | Mapping[Value, int]
"""A dimension's indices: a range, or a mapping from each symbol to its position."""

_SHOWN_ITEMS = 8
_SHOWN_CHARACTERS = 60


class Undefined(SpecError):
    """An index out of range or a division by zero. Where a decision variable causes it, a condition is just false."""


class TooLarge(SpecError):
    """A number that does not fit in 64 bits."""


class Cell(tuple[Value, ...]):
    """A place in a grid. It equals any sequence of its coordinates, but stays whole when an array is flattened."""

    __slots__ = ()


LEAVES = frozenset([int, bool, str, float, Cell])
"""The usual types of an array's elements."""


class Indexed(tuple[Value, ...]):
    """A sequence whose indices are symbols, or do not start at 0."""

    keys: Keys


class Column(tuple[Value, ...]):
    """One field of a list of records. It has no names, but the records may say whose each item is."""

    records: Sequence[Value]


class FromEnd(int):
    """A negative index that was written as a literal, and so counts from the end."""

    __slots__ = ()


class Pending:
    """A value that is not known until a solver has chosen."""

    __slots__ = ()

    def __str__(self) -> str:
        return "?"


def indexed(items: Iterable[Value], keys: Keys) -> tuple[Value, ...]:
    if isinstance(keys, range) and keys.start == 0:
        return tuple(items)
    sequence = Indexed(items)
    sequence.keys = keys
    return sequence


def column(items: Iterable[Value], records: Sequence[Value]) -> Column:
    sequence = Column(items)
    sequence.records = records
    return sequence


def keys_of(sequence: Sequence[Value]) -> Keys:
    return sequence.keys if isinstance(sequence, Indexed) else range(len(sequence))


def like(sequence: tuple[Value, ...], items: Iterable[Value]) -> tuple[Value, ...]:
    """The items, as a sequence of the same sort and with the same indices."""
    if isinstance(sequence, Cell):
        return Cell(items)
    if len(sequence) >= COPIES_A_STEP:
        METER.charge(len(sequence) // COPIES_A_STEP)
    if isinstance(sequence, Column):
        return column(items, sequence.records)
    return indexed(items, sequence.keys) if isinstance(sequence, Indexed) else tuple(items)


def is_array(value: Value) -> bool:
    return isinstance(value, tuple) and not isinstance(value, Cell)


def depth_of(value: Value) -> int:
    """How many sequences are nested here, going by first items."""
    depth = 0
    while isinstance(value, tuple):
        depth, value = depth + 1, value[0] if value else None
    return depth


def items_of(value: Value) -> Sequence[Value]:
    """What a loop over the value sees."""
    if isinstance(value, (tuple, str)):
        return value
    if isinstance(value, dict):
        return tuple(value)
    hint = "`range(n)` gives the numbers below n" if type(value) is int else ""
    raise SpecError(f"expected a sequence, not {describe(value)}", None, hint)


def flattened(value: Value) -> Sequence[Value]:
    """The items of a sequence and of the arrays within it."""
    items = walked(value)
    sorts = set(map(type, items))
    if BadCell in sorts:
        check_cells(items)
    if sorts <= LEAVES or not any(issubclass(sort, tuple) and sort is not Cell for sort in sorts):
        return items
    if sorts == {tuple}:
        check_length(sum(map(len, items)))
        return flattened(tuple(chain.from_iterable(items)))
    leaves: list[Value] = []
    for item in items:
        leaves += flattened(item) if is_array(item) else [item]
        check_length(len(leaves))
    return leaves


def gathered(items: Iterable[Value]) -> tuple[Value, ...]:
    """The items as a sequence. Its parts may be shared, so a few steps could make it too large to walk."""
    found, size = [], 0
    sizes: dict[int, int] = {}
    for item in items:
        found.append(item)
        size += 1 if type(item) is int else _size(item, sizes, 1)
        if size > limits.SEQUENCE_LENGTH:
            check_length(size)
    return tuple(found)


def _size(value: Value, known: dict[int, int], depth: int) -> int:
    if not isinstance(value, tuple | dict):
        return 1 + len(value) // ITEMS_A_STEP if isinstance(value, str) else 1
    if depth > limits.NESTING:
        raise SpecError(f"sequences are nested deeper than the limit of {limits.NESTING}")
    if id(value) not in known:
        parts = value.values() if isinstance(value, dict) else value
        METER.charge(len(parts) // ITEMS_A_STEP)
        is_flat = not any(issubclass(sort, (tuple, dict)) for sort in set(map(type, parts)))
        known[id(value)] = (len(parts) if is_flat else sum(_size(part, known, depth + 1) for part in parts)) or 1
    return known[id(value)]


def walked(value: Value) -> Sequence[Value]:
    """The items, for a builtin that runs over them all."""
    items = items_of(value)
    METER.charge(1 + len(items) // ITEMS_A_STEP)
    return items


def check_length(length: int) -> None:
    if length > limits.SEQUENCE_LENGTH:
        raise SpecError(f"a sequence of {length:,} items is past the limit of {limits.SEQUENCE_LENGTH:,}")


def check_text(length: int) -> None:
    """Before a text of this length is made."""
    if length > limits.SEQUENCE_LENGTH:
        raise SpecError(f"a text of {length:,} characters is past the limit of {limits.SEQUENCE_LENGTH:,}")
    METER.charge(max(length, 0) // (ITEMS_A_STEP * COPIES_A_STEP))


def whole(value: Value, role: str) -> int:
    """The value as an integer, where nothing else will do."""
    if isinstance(value, int):
        return int(value)
    if isinstance(value, Fraction) and value.denominator == 1:
        return value.numerator
    hint = "`//` divides to a whole number" if isinstance(value, NUMBERS) else advice(value)
    raise SpecError(f"{role} must be a whole number, not {describe(value)}", None, hint)


def number(value: Value, role: str) -> Number:
    if not isinstance(value, NUMBERS):
        raise SpecError(f"{role} must be a number, not {describe(value)}", None, advice(value))
    return value


def advice(value: Value) -> str:
    """The likely reason why this value turned up in place of a number."""
    if isinstance(value, str) and re.search(r"\w *([-+*/]|\.\.) *\w|\w\(", value[:200]):
        return "params are never evaluated: an expression goes under `define`, and a range is `range(low, high + 1)`"
    return idioms.MAPPING_VALUES if isinstance(value, dict) else ""


def spelled(value: Value, most: int | None = None, nested: int = 0) -> str:
    """The value as a label or an f-string shows it. With `most`, long and deep sequences are cut short."""
    if isinstance(value, tuple | dict):
        if most is not None and nested > 2:
            return "..."
        pairs = isinstance(value, dict)
        shown = [
            f"{item}: {spelled(value[item], most, nested + 1)}" if pairs else spelled(item, most, nested + 1)
            for item in islice(value, most)
        ]
        inside = ", ".join(shown + ["..."] * (len(shown) < len(value)))
        check_text(len(inside))
        return f"{{{inside}}}" if pairs else f"({inside})"
    if isinstance(value, BadCell) and most is None:
        value.refuse()
    if most is not None and isinstance(value, str):
        return shortened(value, _SHOWN_CHARACTERS)
    return str(float(value) if isinstance(value, Fraction) and value.denominator > 1 else value)


def describe(value: Value) -> str:
    """The value as an error message names it."""
    if isinstance(value, BadCell):
        value.refuse()
    if value is None:
        return "nothing (a define ended without `return`)"
    if isinstance(value, str):
        return f"the symbol {value[:60]!r}"
    if isinstance(value, Pending):
        return "a value that depends on decision variables"
    sort = "the sequence " if isinstance(value, tuple) else "the mapping " if isinstance(value, dict) else ""
    return sort + spelled(value, _SHOWN_ITEMS)


def to_json(value: Value) -> Any:
    """The value as results hold it: lists, mappings where the indices are symbols, and floats for decimals."""
    if isinstance(value, Indexed) and not isinstance(value.keys, range):
        value = dict(zip(value.keys, value, strict=True))
    if isinstance(value, dict):
        return {to_json(key) if not isinstance(key, tuple) else spelled(key): to_json(v) for key, v in value.items()}
    if isinstance(value, tuple):
        return list(value) if set(map(type, value)) <= {int, bool, str} else [to_json(item) for item in value]
    if isinstance(value, Fraction):
        return value.numerator if value.denominator == 1 else float(value)
    return None if isinstance(value, BadCell) else value
