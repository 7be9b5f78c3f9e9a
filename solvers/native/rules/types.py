"""Types: sets of values, each with a way to keep its members in memory."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate
from typing import TypeAlias

from modeling.expressions.values import Keys, Value, indexed, keys_of
from solvers.native.rules import code
from solvers.native.rules.code import emit, write
from solvers.native.rules.control import repeat, shifted
from solvers.native.rules.numbers import (
    Int,
    Number,
    Real,
    Staged,
    assumed,
    double,
    integer,
    require,
    wholeness,
    word,
)
from solvers.native.rules.values import (
    GAP,
    SHORT,
    Choice,
    Run,
    bytes_for,
    choose,
    distinct,
    enumerated,
    identities,
    is_constant,
    number,
    parts_of,
    rebuilt,
    run_of,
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


BIT = Ints(0, 1, 1)


def ints(low: int, high: int, size: int = 1) -> Ints:
    return Ints(low, high, max(size, bytes_for(low, high)))


@dataclass(frozen=True)
class Reals:
    has_integers: bool = False
    example = 0.0

    @property
    def size(self) -> int:
        return 8 + self.has_integers

    def load(self, address: str) -> Value:
        is_whole = self.has_integers and BIT.load(shifted(address, 8))
        return Real(emit(f"load double, ptr {address}, align 1"), is_whole=is_whole)

    def store(self, address: str, value: Value) -> None:
        write(f"store double {double(value := number(value))}, ptr {address}, align 1")
        if self.has_integers:
            BIT.store(shifted(address, 8), wholeness(value))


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
        return choose(index, [positions.get(key, absent) for key in identities(options)])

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
        parts = list(map(run_of(value).item, range(len(self.items)))) if isinstance(value, Staged) else parts_of(value)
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
        if (run := run_of(value)).most > self.length.high:  # a loop's local, whose room was foreseen
            require(run.length <= self.length.high)
            run = replace(run, length=assumed(run.length, 0, self.length.high))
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
NOTHING: Type = choices([])
