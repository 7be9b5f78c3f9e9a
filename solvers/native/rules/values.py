"""The values that the compiler computes with.

Whatever is known while compiling is one of the interpreter's own values, and its tuples and mappings may hold staged
items. The rest is an `Int`, a `Real`, a `Choice` or a `Run`. Any function of values that have few possibilities can be
*tabulated*: the interpreter works out every case, and the code looks up the answer.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate, product
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from modeling import limits
from modeling.errors import SpecError
from modeling.expressions.conditions import holds
from modeling.expressions.sequences import hashable
from modeling.expressions.values import Cell, FromEnd, Indexed, Keys, Value, items_of, like
from modeling.meter import METER
from solvers.native.rules import code
from solvers.native.rules.code import NotLowered, emit
from solvers.native.rules.numbers import (
    Int,
    Number,
    Real,
    Staged,
    assumed,
    bounds,
    equals,
    is_real,
    negation,
    nonzero,
    pick,
    require,
    truncated,
    word,
)

if TYPE_CHECKING:
    from solvers.native.rules.types import Type

GAP: Any = type("Gap", (), {})()
"""An entry of a table that is never looked up."""
SHORT = 4
"""Sequences up to this length are kept item by item."""
_CASES_AN_OPTION = 4
"""A table may always be a few times as long as the data that it is made from."""
_LONG = 64
_WHOLES = (tuple, dict, slice)
_OWN_IDENTITY = frozenset([int, bool, FromEnd, str])
_SINGLE = _OWN_IDENTITY | {float}


@dataclass(frozen=True, eq=False)
class Choice(Staged):
    """One of some distinct constants: symbols, say, or the rows of a table."""

    index: Int
    options: tuple[Value, ...]


@dataclass(frozen=True, eq=False)
class Run(Staged):
    """A sequence whose length is bounded. `item` writes the code that gets an item, given a valid position."""

    length: Number
    item: Callable[[Number], Value]
    keys: Keys | None = None
    """As in `Indexed`."""
    memory: tuple[str, Type] | None = None
    """Where the items lie side by side, and their type."""
    is_stable: bool = False
    """Whether assigning to state surely leaves it as it is."""

    @property
    def most(self) -> int:
        return bounds(self.length)[1]


def item_at(run: Run, position: Number) -> Value:
    """For a position that is valid, though its range does not show it."""
    return run.item(assumed(position, 0, run.most - 1))


def is_constant(value: Value) -> bool:
    if not isinstance(value, _WHOLES):
        return not isinstance(value, Staged)
    if isinstance(value, slice) or len(value) < _LONG:
        return _has_constant_parts(value)
    known = code.current().module.constants
    if id(value) not in known and _has_constant_parts(value):
        known[id(value)] = value
    return id(value) in known


def _has_constant_parts(value: Value) -> bool:
    parts = parts_of(value)
    return _SINGLE.issuperset(map(type, parts)) or all(map(is_constant, parts))


def parts_of(value: Value) -> Sequence[Value]:
    if isinstance(value, slice):
        return value.start, value.stop, value.step
    return tuple(value.values()) if isinstance(value, dict) else value


def rebuilt(value: Value, parts: Iterable[Value]) -> Value:
    if isinstance(value, slice):
        return slice(*parts)
    return dict(zip(value, parts, strict=True)) if isinstance(value, dict) else like(value, parts)


def identity(option: Value) -> Hashable:
    """Equal for constants that can stand in for each other. The usual ones, which data has many of, are their own."""
    if (sort := type(option)) in _OWN_IDENTITY or (sort in (tuple, Cell) and _SINGLE.issuperset(map(type, option))):
        return option  # type: ignore[no-any-return]
    if sort is dict and _SINGLE.issuperset(map(type, option.values())):
        return frozenset(option.items())
    return None, hashable(option), isinstance(option, float), isinstance(option, Indexed) and tuple(option.keys)


def identities(options: Sequence[Value]) -> Sequence[Hashable]:
    return options if _OWN_IDENTITY.issuperset(map(type, options)) else list(map(identity, options))


def distinct(options: Iterable[Value]) -> dict[Hashable, Value]:
    """The first option with each identity."""
    present = [option for option in options if option is not GAP]
    return _firsts(identities(present), present)


def _firsts(keys: Sequence[Hashable], options: Sequence[Value]) -> dict[Hashable, Value]:
    return dict.fromkeys(keys) | dict(zip(reversed(keys), reversed(options), strict=True))


def are_alike(options: Sequence[Value]) -> bool:
    """Whether they are cells or short tuples, all of one form."""
    first = options[0]
    return (
        isinstance(first, tuple)
        and (len(first) <= SHORT or isinstance(first, Cell))
        and len(set(map(type, options))) == 1
        and len(set(map(len, options))) == 1
        and (not isinstance(first, Indexed) or all(option.keys == first.keys for option in options))
    )


def are_integers(options: Iterable[Value]) -> bool:
    return all(issubclass(sort, int) for sort in set(map(type, options)))


def bytes_for(low: int, high: int) -> int:
    for size in (1, 2, 4, 8):
        if -(2 ** (8 * size - 1)) <= low and high < 2 ** (8 * size - 1):
            return size
    raise NotLowered(f"{max(low, high, key=abs)} does not fit in 64 bits")


def choose(index: Number, options: Sequence[Value]) -> Value:
    """`options[index]`, for constant options and an index that is known to be valid."""
    low, high = bounds(index := assumed(index, 0, len(options) - 1))
    options = options[low : high + 1]
    present = [option for option in options if option is not GAP]
    if not present:
        code.fault()
    if are_integers(present):
        return _looked_up(index - low, options)
    if are_alike(present):
        columns = [[option if option is GAP else option[at] for option in options] for at in range(len(present[0]))]
        offset = index - low
        return like(present[0], [choose(offset, column) for column in columns])
    kept = _firsts(keys := identities(present), present)
    if len(kept) == 1:
        return present[0]
    codes = map({key: at for at, key in enumerate(kept)}.__getitem__, keys)
    renumbered = _looked_up(index - low, [option if option is GAP else next(codes) for option in options])
    return Choice(renumbered, tuple(kept.values()))


def _looked_up(index: Number, entries: Sequence[int]) -> Number:
    """By arithmetic where the numbers follow a pattern, and otherwise from a table."""
    known = [entry for entry in entries if entry is not GAP]
    low, high = int(min(known)), int(max(known))
    if low == high:
        return known[0]
    size, numbers = bytes_for(low, high), np.array(known, np.int64)
    places = np.arange(len(known)) if len(known) == len(entries) else np.flatnonzero([e is not GAP for e in entries])
    first, start = int(places[0]), int(known[0])
    slope = (known[1] - start) // (int(places[1]) - first)
    if size < 8 and (numbers == start + slope * (places - first)).all():
        return assumed(index * slope + (start - slope * first), low, high)
    for rare, usual in ((high, low), (low, high)):
        if len(unusual := places[numbers != usual]) == 1:
            found = equals(index, int(unusual[0]))
            return (found if rare else negation(found)) if (low, high) == (0, 1) else pick(found, rare, usual)
    width, rows = high - low + 1, len(entries) // (high - low + 1)
    if rows and (numbers == low + places % width).all():
        return index % width + low
    if rows and (numbers == low + places // rows).all():
        return assumed(index // rows + low, low, high)
    filled = np.full(len(entries), low, np.int64)
    filled[places] = numbers
    return number_table(filled)(index)


def number_table(numbers: NDArray[np.int64]) -> Callable[[Number], Number]:
    """What writes the code for `numbers[index]`, given a valid index."""
    size = bytes_for(low := int(numbers.min()), high := int(numbers.max()))
    table = code.table(numbers.astype(f"i{size}"))

    def read(index: Number) -> Number:
        entry = _entry(f"i{8 * size}", table, index)
        return Int(entry if size == 8 else emit(f"sext i{8 * size} {entry} to i64"), low, high)

    return read


def _entry(kind: str, table: str, index: Number) -> str:
    address = emit(f"getelementptr inbounds {kind}, ptr {table}, i64 {word(index)}")
    return emit(f"load {kind}, ptr {address}")


def possibilities(value: Value) -> float:
    """How many constants the value may be."""
    if isinstance(value, Int):
        return value.high - value.low + 1
    if isinstance(value, Staged):
        return len(value.options) if isinstance(value, Choice) else math.inf
    return math.prod(map(possibilities, parts_of(value))) if not is_constant(value) else 1


def _most_options(value: Value) -> int:
    if isinstance(value, tuple | dict) and not is_constant(value):
        return max(map(_most_options, parts_of(value)))
    return len(value.options) if isinstance(value, Choice) else 0


def enumerated(value: Value) -> tuple[Number, Sequence[Value]]:
    """Those constants, after the position of the one that it is."""
    if possibilities(value) > max(limits.NATIVE_TABLE, _CASES_AN_OPTION * _most_options(value)):
        raise NotLowered(f"this is compiled as a table, which would have more than {limits.NATIVE_TABLE:,} entries")
    if isinstance(value, Int):
        return value - value.low, range(value.low, value.high + 1)
    if isinstance(value, Choice):
        return value.index, value.options
    if is_constant(value):
        return 0, [value]
    index, columns = 0, []
    for position, options in map(enumerated, parts_of(value)):
        index = index * len(options) + position
        columns.append(options)
    cases = product(*columns)
    return index, list(cases) if type(value) is tuple else [rebuilt(value, parts) for parts in cases]


def tabulate(function: Callable[..., Value], *arguments: Value) -> Value:
    """One of the interpreter's functions. Where it would raise an error, the code faults."""
    METER.restart()
    index, cases = enumerated(arguments)
    results = []
    for case in cases:
        try:
            results.append(function(*case))
        except SpecError:
            results.append(GAP)
    require(choose(index, [result is not GAP for result in results]))
    return choose(index, results) if isinstance(index, Int) else results[0]


def number(value: Value) -> Number:
    """The value where only a number will do."""
    if isinstance(value, Choice):
        entries = [option if isinstance(option, int | float) else GAP for option in value.options]
        require(choose(value.index, [entry is not GAP for entry in entries]))
        if not any(map(is_real, entries)):
            return choose(value.index, entries)
        reals = [0.0 if entry is GAP else entry for entry in entries]
        is_whole = choose(value.index, [isinstance(entry, int) for entry in entries])
        return Real(
            _entry("double", code.table(np.array(reals, np.float64)), value.index),
            max(map(abs, reals)),
            is_whole,
        )
    if not isinstance(value, Int | Real | int | float):
        code.fault()
    return value


def whole(value: Value) -> Number:
    if isinstance(value, Real):
        require(value.is_whole)
        return truncated(value)
    if isinstance(value, Choice):
        require(tabulate(lambda option: isinstance(option, int), value))
        return choose(value.index, [option if isinstance(option, int) else GAP for option in value.options])
    if not isinstance(value, Int | int):
        code.fault()
    return value


def truth(value: Value) -> Number:
    if isinstance(value, Choice):
        return nonzero(tabulate(holds, value))
    if isinstance(value, Staged):
        return nonzero(value.length if isinstance(value, Run) else value)
    return code.fault() if isinstance(value, str) else bool(value)


def own_keys(sequence: Value) -> Keys | None:
    return sequence.keys if isinstance(sequence, Indexed) else None


def run_of(value: Value) -> Run:
    """What a loop sees of a value. Of a tuple with staged items, only known positions may be asked for."""
    if isinstance(value, Staged):
        return value if isinstance(value, Run) else _chosen_row(value) if isinstance(value, Choice) else code.fault()
    items = items_of(value) if isinstance(value, tuple | str | dict) else code.fault()
    return Run(
        len(items), lambda at: choose(at, items) if isinstance(at, Int) else items[at], own_keys(value), None, True
    )


def _chosen_row(choice: Choice) -> Run:
    rows = [items_of(option) if isinstance(option, tuple | str | dict) else GAP for option in choice.options]
    require(choose(choice.index, [row is not GAP for row in rows]))
    lengths = [0 if row is GAP else len(row) for row in rows]

    def item(position: Number) -> Value:
        if not isinstance(position, Int):
            return choose(
                choice.index, [row[position] if position < n else GAP for row, n in zip(rows, lengths, strict=True)]
            )
        start = choose(choice.index, [0, *accumulate(lengths[:-1])])
        return choose(start + position, [item for row in rows if row is not GAP for item in row])

    length = choose(choice.index, [row if row is GAP else len(row) for row in rows])
    return Run(length, item, own_keys(choice.options[0]), is_stable=True)
