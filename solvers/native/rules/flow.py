"""Values that pass through branches and loops."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial, wraps
from itertools import groupby
from operator import itemgetter
from typing import NoReturn, TypeAlias

from modeling.expressions.values import Cell, Indexed, Value, depth_of
from solvers.native.rules import code
from solvers.native.rules.code import Block, Unreachable
from solvers.native.rules.control import Register, provided, repeat, shifted
from solvers.native.rules.inference import as_run, joined, stored, type_of
from solvers.native.rules.numbers import Number, Staged, bit, negation
from solvers.native.rules.types import Lists, Type, ints
from solvers.native.rules.values import GAP, SHORT, Choice, Run, choose, identity, is_constant, parts_of, rebuilt

Body: TypeAlias = Callable[[Value], object]

_UNROLLED_ITEMS = 16
_UNROLLED_COST = 800


class Meeting:
    """Where paths meet, each with some named values. Its code is written once all the paths are known."""

    def __init__(self) -> None:
        self._paths: list[tuple[Block, Mapping[str, Value]]] = []

    def reach(self, values: Mapping[str, Value]) -> NoReturn:
        self._paths.append((code.current().block, values))
        raise Unreachable

    def arrive(self) -> dict[str, Value]:
        """Go on from here. A name that some path lacks has an arbitrary value on that path."""
        paths = [(block, values) for block, values in self._paths if block.is_kept]
        if not paths:
            raise Unreachable
        if len(paths) == 1:
            code.resume(paths[0][0])
            return dict(paths[0][1])
        shared, places = {}, {}
        for name in dict.fromkeys(name for _, values in paths for name in values):
            first, *others = given = [values[name] for _, values in paths if name in values]
            if len(given) == len(paths) and all(other is first for other in others):
                shared[name] = first
            else:
                kind = joined(map(type_of, given))
                places[name] = kind, code.reserve(kind.size)
        here = Block()
        for block, values in paths:
            code.resume(block)
            with code.leading_to(here):
                for name, (kind, address) in places.items():
                    kind.store(address, values.get(name, kind.example))
        code.enter(here)
        return shared | {name: kind.load(address) for name, (kind, address) in places.items()}


class Result:
    """A meeting with one value."""

    def __init__(self) -> None:
        self._meeting = Meeting()

    def give(self, value: Value) -> NoReturn:
        self._meeting.reach({"": value})

    def give_if(self, condition: Number, value: Value) -> None:
        provided(condition, lambda: self.give(value))

    def of(self, last: Callable[[], Value]) -> Value:
        """The value given on the way, or else the last one."""
        with suppress(Unreachable):
            self.give(last())
        return self._meeting.arrive()[""]


def branch(condition: Number, then: Callable[[], Value], otherwise: Callable[[], Value]) -> Value:
    if not isinstance(condition, Staged):
        return then() if condition else otherwise()
    result, yes, no = Result(), Block(), Block()
    code.fork(bit(condition), yes, no)
    with code.nested():
        code.enter(yes)
        with suppress(Unreachable):
            result.give(then())
        code.enter(no)
        return result.of(otherwise)


def _sort(option: Value) -> object:
    if isinstance(option, tuple):
        return isinstance(option, Cell), depth_of(option), isinstance(option, Indexed) and tuple(option.keys)
    return isinstance(option, int | float) or type(option)


def _may_be_mixed(choice: Choice) -> bool:
    return len(set(map(type, choice.options))) > 1 or isinstance(choice.options[0], tuple)


def by_sort(function: Callable[..., Value]) -> Callable[..., Value]:
    """Branch until each `Choice` among the arguments is all numbers, all symbols or all sequences of one depth."""

    @wraps(function)
    def sorting(*arguments: Value) -> Value:
        for at, value in enumerate(arguments):
            if (
                isinstance(value, Choice)
                and _may_be_mixed(value)
                and len(set(sorts := list(map(_sort, value.options)))) > 1
            ):
                return split(arguments, at, [sort == sorts[0] for sort in sorts])
        return function(*arguments)

    def split(arguments: tuple[Value, ...], at: int, is_first: list[bool]) -> Value:
        def part(side: bool) -> Value:
            kept = [each if first == side else GAP for each, first in zip(arguments[at].options, is_first, strict=True)]
            return sorting(*arguments[:at], choose(arguments[at].index, kept), *arguments[at + 1 :])

        return branch(choose(arguments[at].index, is_first), lambda: part(True), lambda: part(False))

    return sorting


def kept(value: Value) -> Value:
    """The value as it is now, whatever is assigned later."""
    if isinstance(value, Run) and not value.is_stable:
        return replace(stored(value, type_of(value)), is_stable=True)
    if isinstance(value, tuple | dict) and not is_constant(value):
        return rebuilt(value, map(kept, parts_of(value)))
    return value


@dataclass(frozen=True)
class Stream:
    """A sequence that is looped over once, and so is never stored."""

    each: Callable[[Body], object]


def is_unrolled(sequence: Value, cost: int) -> bool:
    """Whether to write a body of this cost once for each item, so that what depends on the item can fold."""
    if isinstance(sequence, tuple) and not is_constant(sequence):
        return True
    length = sequence.length if isinstance(sequence, Run) else len(sequence)
    return isinstance(length, int) and (length < 2 or (length <= _UNROLLED_ITEMS and length * cost <= _UNROLLED_COST))


def each(sequence: Value, body: Body, cost: int = _UNROLLED_COST // 4) -> None:
    if isinstance(sequence, Stream):
        sequence.each(body)
        return
    run = as_run(sequence)
    if is_unrolled(sequence if isinstance(sequence, tuple) else run, cost):
        for position in range(run.most):
            body(run.item(position))
    else:
        repeat(run.length, lambda position: body(run.item(position)))


def each_of_chosen(sequence: Value, body: Body, cost: int) -> None:
    """As `each`. If it is one of a few short constants, such as a piece's directions, each of those is unrolled."""
    options = sequence.options if isinstance(sequence, Choice) else ()
    is_short = all(isinstance(option, tuple) and is_unrolled(option, cost) for option in options)
    items = sum(map(len, options)) if is_short else 0
    if not 0 < items <= 2 * _UNROLLED_ITEMS or items * cost > 2 * _UNROLLED_COST:
        each(sequence, body, cost)
        return
    for owners, stretch in groupby(_overlaid(options), itemgetter(1)):
        chosen = choose(sequence.index, [at in owners for at in range(len(options))])
        provided(chosen, partial(each, tuple(item for item, _ in stretch), body, cost))


def _overlaid(rows: Sequence[Sequence[Value]]) -> list[tuple[Value, set[int]]]:
    """All the items, each with the rows that it is in. A row within another, as a rook's is in a queen's, shares it."""
    laid: list[tuple[Value, set[int]]] = []
    for at, row in sorted(enumerate(rows), key=lambda each: -len(each[1])):
        known, sought = [identity(item) for item, _ in laid], list(map(identity, row))
        start = next((s for s in range(len(laid)) if known[s : s + len(row)] == sought), len(laid))
        laid += [(item, set()) for item in row[len(laid) - start :]]
        for _, owners in laid[start : start + len(row)]:
            owners.add(at)
    return laid


def exists(sequence: Value, test: Callable[[Value], Number]) -> Number:
    found = Result()

    def search() -> bool:
        each(sequence, lambda item: found.give_if(test(item), True))
        return False

    return found.of(search)


def every(sequence: Value, test: Callable[[Value], Number]) -> Number:
    return negation(exists(sequence, lambda item: negation(test(item))))


def positions(length: Number) -> Run:
    return Run(length, lambda position: position, is_stable=True)


@dataclass(frozen=True)
class _Deposit:
    block: Block
    after: Block
    value: Value
    trips: int
    doubts: int


class Deposits:
    """Values that are stored from several places in the code, by a type that is known only after the last."""

    def __init__(self) -> None:
        self._trips, self._doubts = code.current().trips, code.current().doubts
        self._made: list[_Deposit] = []

    def make(self, value: Value) -> None:
        opened, after = code.current(), Block()
        trips, doubts = opened.trips // self._trips, opened.doubts - self._doubts
        self._made.append(_Deposit(opened.block, after, value, trips, doubts))
        code.enter(after)

    @property
    def made(self) -> list[_Deposit]:
        return [deposit for deposit in self._made if deposit.block.is_kept]

    @property
    def most(self) -> int:
        return sum(deposit.trips for deposit in self.made)

    @property
    def kind(self) -> Type:
        return joined(type_of(deposit.value) for deposit in self.made)

    def settle(self, store: Callable[[Value], object]) -> None:
        """Go back and write the code of each."""
        here, made, self._made = code.current().block, self.made, []
        for deposit in made:
            code.resume(deposit.block)
            with code.leading_to(deposit.after):
                store(deposit.value)
        code.resume(here)


def collected(sequence: Stream) -> Value:
    count, deposits = Register(), Deposits()
    try:
        sequence.each(deposits.make)
        is_certain, most = not any(deposit.doubts for deposit in deposits.made), deposits.most
        if is_certain and most == len(deposits.made):
            return tuple(deposit.value for deposit in deposits.made)
        item = deposits.kind
        address = code.reserve(item.size * most)

        def append(value: Value) -> None:
            item.store(shifted(address, count.get(0, most - 1) * item.size), value)
            count.add(1)

        deposits.settle(append)
    finally:
        deposits.settle(lambda value: None)
    run = Lists(item, ints(most, most)).load(address)
    return replace(run, length=most if is_certain else count.get(0, most), is_stable=True)


def remade(sequence: Value, function: Callable[[Number, Value], Value]) -> Value:
    """A sequence with the same indices, made now from each position and item."""
    if isinstance(sequence, Cell) or (isinstance(sequence, tuple) and is_unrolled(sequence, _UNROLLED_COST // SHORT)):
        return rebuilt(sequence, map(function, range(len(sequence)), sequence))
    run = as_run(sequence)
    return kept(Run(run.length, lambda position: function(position, run.item(position)), run.keys))


def mapped(sequence: Value, function: Callable[[Value], Value]) -> Value:
    return remade(sequence, lambda _, item: function(item))
