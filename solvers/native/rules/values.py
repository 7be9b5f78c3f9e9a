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

from modeling import limits
from modeling.errors import SpecError
from modeling.expressions.meter import METER
from modeling.expressions.sequences import hashable
from modeling.expressions.values import Cell, Indexed, Keys, Value, items_of, keys_of, like
from solvers.native.rules import code
from solvers.native.rules.code import NotLowered, emit
from solvers.native.rules.numbers import (
    Int,
    Number,
    Real,
    Staged,
    assumed,
    bounds,
    double,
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
    if isinstance(value, tuple | dict | slice):
        return all(map(is_constant, parts_of(value)))
    return not isinstance(value, Staged)


def parts_of(value: Value) -> Sequence[Value]:
    if isinstance(value, slice):
        return value.start, value.stop, value.step
    return tuple(value.values()) if isinstance(value, dict) else value


def rebuilt(value: Value, parts: Iterable[Value]) -> Value:
    if isinstance(value, slice):
        return slice(*parts)
    return dict(zip(value, parts, strict=True)) if isinstance(value, dict) else like(value, parts)


def identity(option: Value) -> Hashable:
    """Equal for constants that can stand in for each other."""
    return hashable(option), isinstance(option, float), isinstance(option, Indexed) and tuple(option.keys)


def distinct(options: Iterable[Value]) -> dict[Hashable, Value]:
    found: dict[Hashable, Value] = {}
    for option in options:
        if option is not GAP:
            found.setdefault(identity(option), option)
    return found


def are_alike(options: Sequence[Value]) -> bool:
    """Whether they are cells or short tuples, all of one form."""
    first = options[0]
    return (
        isinstance(first, tuple)
        and (len(first) <= SHORT or isinstance(first, Cell))
        and all(type(option) is type(first) and keys_of(option) == keys_of(first) for option in options)
    )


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
    if all(isinstance(option, int) for option in present):
        return _looked_up(index - low, options)
    if are_alike(present):
        columns = [[option if option is GAP else option[at] for option in options] for at in range(len(present[0]))]
        offset = index - low
        return like(present[0], [choose(offset, column) for column in columns])
    kept = distinct(present)
    if len(kept) == 1:
        return present[0]
    codes = {key: at for at, key in enumerate(kept)}
    renumbered = _looked_up(index - low, [option if option is GAP else codes[identity(option)] for option in options])
    return Choice(renumbered, tuple(kept.values()))


def _looked_up(index: Number, numbers: Sequence[int]) -> Number:
    """By arithmetic where the numbers follow a pattern, and otherwise from a table."""
    known = {at: int(number) for at, number in enumerate(numbers) if number is not GAP}
    low, high = min(known.values()), max(known.values())
    (first, start), *others = known.items()
    if low == high:
        return numbers[first]
    size = bytes_for(low, high)
    slope = (others[0][1] - start) // (others[0][0] - first)
    if size < 8 and all(number == start + slope * (at - first) for at, number in others):
        return assumed(index * slope + (start - slope * first), low, high)
    for rare, usual in ((high, low), (low, high)):
        if len(places := [at for at, number in known.items() if number != usual]) == 1:
            found = equals(index, places[0])
            return (found if rare else negation(found)) if (low, high) == (0, 1) else pick(found, rare, usual)
    width, rows = high - low + 1, len(numbers) // (high - low + 1)
    if all(number == low + at % width for at, number in known.items()):
        return index % width + low
    if rows and all(number == low + at // rows for at, number in known.items()):
        return assumed(index // rows + low, low, high)
    kind = f"i{8 * size}"
    entry = _entry(kind, [known.get(at, low) for at in range(len(numbers))], index)
    return Int(entry if size == 8 else emit(f"sext {kind} {entry} to i64"), low, high)


def _entry(kind: str, entries: Sequence[object], index: Number) -> str:
    address = emit(f"getelementptr inbounds {kind}, ptr {code.table(kind, entries)}, i64 {word(index)}")
    return emit(f"load {kind}, ptr {address}")


def possibilities(value: Value) -> float:
    """How many constants the value may be."""
    if isinstance(value, Int):
        return value.high - value.low + 1
    if isinstance(value, Staged):
        return len(value.options) if isinstance(value, Choice) else math.inf
    return math.prod(map(possibilities, parts_of(value))) if not is_constant(value) else 1


def enumerated(value: Value) -> tuple[Number, Sequence[Value]]:
    """Those constants, after the position of the one that it is."""
    if possibilities(value) > limits.NATIVE_TABLE:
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
    return index, [rebuilt(value, parts) for parts in product(*columns)]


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
        return Real(_entry("double", list(map(double, reals)), value.index), max(map(abs, reals)), is_whole)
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
        return nonzero(tabulate(bool, value))
    if isinstance(value, Staged):
        return nonzero(value.length if isinstance(value, Run) else value)
    return bool(value)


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
