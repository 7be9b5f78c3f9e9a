"""Types: sets of values, each with a way to keep its members in memory.

A spec declares none. Where values meet (after a branch, in a sequence, around a loop) their types are joined.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce
from itertools import accumulate, product
from typing import TypeAlias

from modeling import limits
from modeling.expressions.values import Cell, Indexed, Keys, Value, indexed, items_of, keys_of
from solvers.native.rules import code
from solvers.native.rules.code import NotLowered, emit, write
from solvers.native.rules.control import repeat, shifted
from solvers.native.rules.numbers import (
    GREATEST,
    LEAST,
    Int,
    Number,
    Real,
    Staged,
    bounds,
    double,
    integer,
    require,
    word,
)
from solvers.native.rules.values import (
    GAP,
    SHORT,
    Choice,
    Run,
    are_alike,
    bytes_for,
    choose,
    distinct,
    enumerated,
    identity,
    is_constant,
    number,
    parts_of,
    rebuilt,
    whole,
)


@dataclass(frozen=True)
class Ints:
    low: int
    high: int
    size: int

    @property
    def example(self) -> Value:
        return self.low

    def load(self, address: str) -> Value:
        loaded = emit(f"load i{8 * self.size}, ptr {address}, align 1")
        return integer(
            loaded if self.size == 8 else emit(f"sext i{8 * self.size} {loaded} to i64"), self.low, self.high
        )

    def store(self, address: str, value: Value) -> None:
        operand = word(value := whole(value))
        if self.size < 8 and isinstance(value, Int):
            operand = emit(f"trunc i64 {operand} to i{8 * self.size}")
        write(f"store i{8 * self.size} {operand}, ptr {address}, align 1")


def ints(low: int, high: int, size: int = 1) -> Ints:
    return Ints(low, high, max(size, bytes_for(low, high)))


@dataclass(frozen=True)
class Reals:
    size = 8
    example = 0.0

    def load(self, address: str) -> Value:
        return Real(emit(f"load double, ptr {address}, align 1"))

    def store(self, address: str, value: Value) -> None:
        write(f"store double {double(number(value))}, ptr {address}, align 1")


@dataclass(frozen=True)
class Choices:
    """Constants, kept as their positions. A join only appends, so what is in memory keeps its meaning."""

    identities: tuple[Hashable, ...]
    options: tuple[Value, ...] = field(compare=False)
    size: int

    @property
    def example(self) -> Value:
        return self.options[0] if self.options else 0

    @property
    def codes(self) -> Ints:
        return Ints(0, len(self.options) - 1, self.size)

    def encode(self, value: Value, absent: Value = GAP) -> Number:
        index, options = enumerated(value)
        positions = {key: at for at, key in enumerate(self.identities)}
        return choose(index, [positions.get(identity(option), absent) for option in options])

    def load(self, address: str) -> Value:
        if not self.options:
            code.fault()
        return Choice(self.codes.load(address), self.options) if self.options[1:] else self.options[0]

    def store(self, address: str, value: Value) -> None:
        self.codes.store(address, self.encode(value))


def choices(options: Iterable[Value], size: int = 1) -> Choices:
    kept = distinct(options)
    return Choices(tuple(kept), tuple(kept.values()), max(size, bytes_for(0, len(kept))))


@dataclass(frozen=True)
class Tuples:
    """Cells, tuples or records whose items each have a type of their own."""

    items: tuple[Type, ...]
    form: tuple[type, tuple[Value, ...]]
    template: Value = field(compare=False)

    @cached_property
    def offsets(self) -> list[int]:
        return [0, *accumulate(item.size for item in self.items)]

    @property
    def size(self) -> int:
        return self.offsets[-1]

    @property
    def example(self) -> Value:
        return rebuilt(self.template, [item.example for item in self.items])

    def load(self, address: str) -> Value:
        return rebuilt(self.template, [item.load(shifted(address, at)) for item, at in self._places()])

    def store(self, address: str, value: Value) -> None:
        parts = list(map(as_run(value).item, range(len(self.items)))) if isinstance(value, Staged) else parts_of(value)
        for (item, at), part in zip(self._places(), parts, strict=True):
            item.store(shifted(address, at), part)

    def _places(self) -> Iterable[tuple[Type, int]]:
        return zip(self.items, self.offsets, strict=False)


def tuples(template: Value, items: Iterable[Type]) -> Tuples:
    keys = template if isinstance(template, dict) else keys_of(template)
    return Tuples(tuple(items), (type(template), tuple(keys)), template)


@dataclass(frozen=True)
class Lists:
    """Sequences of one type of item. A length that is not fixed is kept after the items."""

    item: Type
    length: Ints
    keys: Keys | None = field(default=None, hash=False)

    @property
    def is_fixed(self) -> bool:
        return self.length.low == self.length.high

    @property
    def size(self) -> int:
        return self.item.size * self.length.high + (0 if self.is_fixed else self.length.size)

    @property
    def example(self) -> Value:
        return indexed([self.item.example] * max(self.length.low, min(self.length.high, 1)), self.keys or range(0))

    def load(self, address: str) -> Value:
        length = self.length.low if self.is_fixed else self.length.load(self._slot(address, self.length.high))
        return Run(length, lambda at: self.item.load(self._slot(address, at)), self.keys, (address, self.item))

    def store(self, address: str, value: Value) -> None:
        run = as_run(value)
        if run.memory and run.memory[1] == self.item:
            code.copy(address, run.memory[0], word(run.length * self.item.size))
        elif isinstance(value, tuple) and (len(value) <= SHORT or not is_constant(value)):
            for at, item in enumerate(value):
                self.item.store(self._slot(address, at), item)
        else:
            repeat(run.length, lambda at: self.item.store(self._slot(address, at), run.item(at)))
        if not self.is_fixed:
            self.length.store(self._slot(address, self.length.high), run.length)

    def _slot(self, address: str, position: Number) -> str:
        return shifted(address, position * self.item.size)


Type: TypeAlias = Ints | Reals | Choices | Tuples | Lists
NOTHING = choices([])


def type_of(value: Value) -> Type:
    match value:
        case Int() | int():
            return ints(*bounds(value))
        case Real():
            return Reals()
        case Choice():
            return type_of_options(value.options)
        case Run():
            return Lists(item_type(value), ints(*bounds(value.length)), value.keys)
    return type_of_options([value]) if is_constant(value) else tuples(value, map(type_of, parts_of(value)))


def item_type(run: Run) -> Type:
    if run.memory:
        return run.memory[1]
    found: Type = NOTHING
    if run.most > 0:
        with code.aside():
            found = type_of(run.item(integer("undef", 0, run.most - 1)))
    return found


def type_of_options(options: Sequence[Value]) -> Type:
    if options and all(isinstance(option, int) for option in options):
        return ints(int(min(options)), int(max(options)))
    if options and are_alike(options):
        return tuples(options[0], map(type_of_options, zip(*options, strict=True)))
    return choices(options)


def example(value: Value) -> Value:
    """A constant of the same sort and depth, and of the same shape where that is fixed."""
    if isinstance(value, Choice):
        return value.options[0]
    if isinstance(value, Staged):
        return type_of(value).example
    return value if is_constant(value) else rebuilt(value, map(example, parts_of(value)))


def joined(kinds: Iterable[Type]) -> Type:
    return reduce(join, kinds, NOTHING)


def join(a: Type, b: Type) -> Type:
    """A type that holds the members of both."""
    if a == b or NOTHING in (a, b):
        return b if a == NOTHING else a
    if isinstance(a, Ints) and isinstance(b, Ints):
        return ints(min(a.low, b.low), max(a.high, b.high), max(a.size, b.size))
    if isinstance(a, Choices) and isinstance(b, Choices):
        return choices(a.options + b.options, max(a.size, b.size))
    if _is_numeric(a) and _is_numeric(b):
        return Reals()
    if isinstance(a, Tuples) and isinstance(b := _as_record(b), Tuples) and _agree(a, b):
        return replace(b if b.form[0] is Cell else a, items=tuple(map(join, a.items, b.items)))
    if isinstance(b, Tuples) and isinstance(record := _as_record(a), Tuples) and _agree(record, b):
        return join(record, b)
    if isinstance(a, Lists | Tuples) and isinstance(b, Lists | Tuples) and (cell := _cells_of_both(a, b)):
        return cell
    if (left := as_lists(a)) and (right := as_lists(b)) and left.keys == right.keys:
        length = ints(min(left.length.low, right.length.low), max(left.length.high, right.length.high))
        return Lists(join(left.item, right.item), length, left.keys)
    return choices([*members(a), *members(b)], a.size if isinstance(a, Choices) else 1)


def _agree(a: Tuples, b: Tuples) -> bool:
    return a.form[1] == b.form[1] and (a.form[0] is dict) == (b.form[0] is dict)


def _cells_of_both(a: Lists | Tuples, b: Lists | Tuples) -> Type | None:
    """A cell, joined with a sequence of its length, stays a cell."""
    cell, other = (a, b) if isinstance(a, Tuples) else (b, a)
    if isinstance(cell, Tuples) and cell.form[0] is Cell and isinstance(other, Lists):
        if other.is_fixed and other.length.low == len(cell.items):
            return replace(cell, items=tuple(join(item, other.item) for item in cell.items))
    return None


def _as_record(kind: Type) -> Type:
    if isinstance(kind, Choices) and len(kind.options) == 1 and isinstance(only := kind.options[0], dict):
        return tuples(only, map(type_of, only.values()))
    return kind


def _is_numeric(kind: Type) -> bool:
    if isinstance(kind, Choices):
        return all(isinstance(option, int | float) for option in kind.options)
    return isinstance(kind, Ints | Reals)


def as_lists(kind: Type) -> Lists | None:
    """The type as one of sequences, if all its members are sequences with the same sort of indices."""
    if isinstance(kind, Tuples) and kind.form[0] is not dict:
        return Lists(joined(kind.items), ints(len(kind.items), len(kind.items)), _keys(kind.template))
    if isinstance(kind, Choices) and kind.options:
        rows = kind.options
        if all(isinstance(row, tuple) and _keys(row) == _keys(rows[0]) for row in rows):
            item = type_of_options([item for row in rows for item in row])
            return Lists(item, ints(min(map(len, rows)), max(map(len, rows))), _keys(rows[0]))
    return kind if isinstance(kind, Lists) else None


def _keys(sequence: Value) -> Keys | None:
    return sequence.keys if isinstance(sequence, Indexed) else None


def members(kind: Type) -> Sequence[Value]:
    if isinstance(kind, Choices):
        return kind.options
    if isinstance(kind, Ints) and kind.high - kind.low < limits.NATIVE_TABLE:
        return range(kind.low, kind.high + 1)
    if isinstance(kind, Tuples):
        columns = list(map(members, kind.items))
        if reduce(int.__mul__, map(len, columns), 1) <= limits.NATIVE_TABLE:
            return [rebuilt(kind.template, parts) for parts in product(*columns)]
    raise NotLowered("values of different sorts meet here, and there are too many of them to list")


def widened(old: Type, new: Type) -> Type:
    """The new type, with each range that is still growing let run to the end of the integers."""
    if isinstance(old, Ints) and isinstance(new, Ints):
        return ints(LEAST if new.low < old.low else new.low, GREATEST if new.high > old.high else new.high, new.size)
    if isinstance(old, Tuples) and isinstance(new, Tuples):
        return replace(new, items=tuple(map(widened, old.items, new.items)))
    if isinstance(old, Lists) and isinstance(new, Lists):
        return replace(new, item=widened(old.item, new.item))
    return new


def stored(value: Value) -> Value:
    """A copy of the value on the stack."""
    kind = type_of(value)
    kind.store(address := code.reserve(kind.size), value)
    return kind.load(address)


def as_run(value: Value) -> Run:
    """What a loop over the value sees."""
    if isinstance(value, Run):
        return value
    if isinstance(value, Choice):
        return _chosen_row(value)
    if not isinstance(value, tuple | str | dict):
        code.fault()
    items = items_of(value)
    is_known = is_constant(items)

    def item(position: Number) -> Value:
        if not isinstance(position, Int):
            return items[position]
        if is_known:
            return choose(position, items)
        kind = Lists(joined(map(type_of, items)), ints(len(items), len(items)))
        kind.store(address := code.reserve(kind.size), items)
        return kind.load(address).item(position)

    return Run(len(items), item, _keys(value), is_stable=is_known)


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
    return Run(length, item, _keys(choice.options[0]), is_stable=True)
