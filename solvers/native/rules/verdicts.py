"""Works out a condition for all the turns of a loop at once, as a formula over bitboards."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial, reduce
from operator import itemgetter, or_
from typing import NamedTuple, TypeAlias

import numpy as np

from modeling.expressions import grids as plain
from modeling.expressions.nodes import (
    Apply,
    Assign,
    Block,
    Break,
    Call,
    Clause,
    Compare,
    Comprehension,
    Conditional,
    Continue,
    For,
    If,
    Logic,
    Node,
    Return,
    Store,
    Target,
    Unpack,
)
from modeling.expressions.values import Value, items_of
from solvers.native.rules import masks, operators
from solvers.native.rules.formulas import EVERY, NONE, Formula, Shifted, Uniform, unknown
from solvers.native.rules.inference import example
from solvers.native.rules.lanes import Column, Element, Lanes, Names, Unknown, column, is_column, is_laid_out, varies
from solvers.native.rules.masks import Mask
from solvers.native.rules.values import GAP, truth

_MOST_SHIFTS = 12
_MOST_TURNS = 32
_MIRRORED = {"==": "==", "!=": "!=", "<": ">", ">": "<", "<=": ">=", ">=": "<="}


class Verdict(NamedTuple):
    holds: Formula
    """It is right for each lane that is not in doubt."""
    doubt: Formula = NONE
    """The lanes that have to be run one by one: they may fault, or they meet what no formula can say."""

    def negated(self) -> Verdict:
        return Verdict(~self.holds, self.doubt)

    def and_then(self, following: Callable[[], Verdict]) -> Verdict:
        if (self.holds & ~self.doubt).is_empty:
            return self
        other = following()
        return Verdict(self.holds & other.holds, self.doubt | self.holds & other.doubt)

    def or_else(self, following: Callable[[], Verdict]) -> Verdict:
        if (~self.holds & ~self.doubt).is_empty:
            return self
        other = following()
        return Verdict(self.holds | other.holds, self.doubt | ~self.holds & other.doubt)

    def choosing(self, then: Callable[[], Verdict], otherwise: Callable[[], Verdict]) -> Verdict:
        first, second = self.and_then(then), self.negated().and_then(otherwise)
        return Verdict(first.holds | second.holds, first.doubt | second.doubt)


ALWAYS, NEVER, DOUBTFUL = Verdict(EVERY), Verdict(NONE), Verdict(NONE, EVERY)
_Rest: TypeAlias = Callable[[Names], Verdict]


def _nowhere(_: Names) -> Verdict:
    return DOUBTFUL


class _Exits(NamedTuple):
    """What follows a block, by the way that it is left."""

    at_end: _Rest = _nowhere
    on_continue: _Rest = _nowhere
    on_break: _Rest = _nowhere


class Judge:
    def __init__(self, lanes: Lanes) -> None:
        self.lanes = lanes
        self._masks: dict[object, tuple[Mask | None, object]] = {}

    def test(self, node: Node, names: Names) -> Verdict:
        try:
            return self._test(node, names)
        except Unknown:
            return DOUBTFUL

    def all_of(self, nodes: Sequence[Node], names: Names, so_far: Verdict = ALWAYS) -> Verdict:
        return reduce(Verdict.and_then, (partial(self.test, node, names) for node in nodes), so_far)

    def _test(self, node: Node, names: Names) -> Verdict:
        value = partial(self.lanes.value, names=names)
        match node:
            case Logic(conjunction=True, operands=operands):
                return self.all_of(operands, names)
            case Logic(operands=operands):
                return reduce(Verdict.or_else, (partial(self.test, each, names) for each in operands), NEVER)
            case Apply(function="not", arguments=[operand]):
                return self.test(operand, names).negated()
            case Apply(function="any" | "all" as name, arguments=[Comprehension(element=element, clauses=clauses)]):
                verdict = NEVER
                for reached, inner in self.bindings(clauses, names, ALWAYS):
                    test = partial(self.settles, element, inner, name == "any")
                    found = reached.and_then(test)
                    verdict = Verdict(verdict.holds | found.holds, verdict.doubt | found.doubt)
                return verdict if name == "any" else verdict.negated()
            case Conditional(condition=condition, then=then, otherwise=otherwise):
                return self.test(condition, names).choosing(
                    *(partial(self.test, arm, names) for arm in (then, otherwise))
                )
            case Compare(operands=operands, operators=symbols):
                return self._chain(symbols, list(map(value, operands)))
            case Call(define=define, arguments=arguments):
                given = dict(zip(define.parameters, map(value, arguments), strict=True))
                return self._sound(*given.values()).and_then(lambda: self._returned(define.body, given, _Exits()))
        return self._truth(value(node))

    def _chain(self, symbols: Sequence[str], values: Sequence[Value]) -> Verdict:
        links, start = list(zip(symbols, values, values[1:], strict=False)), ALWAYS
        if symbols[1:] and set(symbols) == {"=="} and not varies(values[-1]):  # no mask compares two elements
            links, start = [("==", each, values[-1]) for each in values[:-1]], self._sound(*values)
        return reduce(Verdict.and_then, (partial(self._compared, *link) for link in links), start)

    def settles(self, node: Node, names: Names, is_wanted: bool) -> Verdict:
        return self.test(node, names) if is_wanted else self.test(node, names).negated()

    def _sound(self, *values: Value) -> Verdict:
        return Verdict(EVERY, reduce(or_, map(self.lanes.faults, values), NONE))

    def _truth(self, value: Value) -> Verdict:
        lanes = self.lanes
        if isinstance(value, Element):
            return self._matches(value, "!=", column([0]))
        if not is_column(value) and operators.is_number(value):
            value = lanes.staged(lambda: truth(value))
            if not is_column(value):
                return Verdict(unknown(Uniform(value)))
        flags = lanes.mapped(lambda each: bool(each) if isinstance(each, int | float) else GAP, value)
        return Verdict(lanes.where(flags == 1), lanes.faults(flags))

    def _compared(self, symbol: str, left: Value, right: Value) -> Verdict:
        lanes = self.lanes
        if isinstance(left, Element) and symbol in ("in", "not in"):
            sought = [lanes.mapped(itemgetter(at), right) for at in range(_common_length(lanes.keyed(right)))]
            verdict = reduce(Verdict.or_else, (partial(self._matches, left, "==", each) for each in sought), NEVER)
            return verdict if symbol == "in" else verdict.negated()
        if isinstance(left, Element):
            return self._matches(left, symbol, right)
        if isinstance(right, Element) and symbol in _MIRRORED:
            return self._matches(right, _MIRRORED[symbol], left)
        if varies(left) or varies(right) or (is_column(left) and is_column(right)):
            return self._truth(lanes.mapped(lanes.frame.program.evaluator.function(symbol), left, right))
        sides = lanes.uniform(left), lanes.uniform(right)
        return self._truth(lanes.staged(lambda: operators.compare(symbol, *sides)))

    def _matches(self, element: Element, symbol: str, other: Value) -> Verdict:
        """Lanes whose elements lie equally far from their own bits share a shift of the array's mask."""
        lanes, array = self.lanes, element.array
        key = id(array), symbol, (other.shape, repr(other.tolist())) if is_column(other) else id(other)
        if key not in self._masks:
            self._masks[key] = masks.matches(array, symbol, lanes.uniform(other)), (array, other)
        positions = lanes.positions(element)
        distances, is_there = positions - lanes.bits, positions >= 0
        shifts = sorted(set(distances[np.broadcast_to(is_there, distances.shape)].tolist()))
        if not (mask := self._masks[key][0]) or len(shifts) > _MOST_SHIFTS:
            raise Unknown
        parts = (
            lanes.where(is_there & (distances == by)) & unknown(Shifted(mask, by, symbol == "==")) for by in shifts
        )
        return Verdict(reduce(or_, parts, NONE), lanes.where(~is_there))

    def bindings(self, clauses: Sequence[Clause], names: Names, reached: Verdict) -> Iterator[tuple[Verdict, Names]]:
        """Each turn of the innermost clause, in order, with the lanes that come to it and pass its filters."""
        if not clauses or reached.holds.is_empty:
            yield reached, names
            return
        for goes_on, item in self._turns(clauses[0].sequence, names):
            inner = self.bound(clauses[0].target, item, names)
            passed = self.all_of(clauses[0].filters, inner, reached.and_then(lambda: goes_on))  # noqa: B023
            yield from self.bindings(clauses[1:], inner, passed)

    def bound(self, target: Target, value: Value, names: Names) -> Names:
        if isinstance(target, Unpack):
            if _common_length(value := self.lanes.keyed(value), may_be_nested=True) != len(target.targets):
                raise Unknown
            for at, part in enumerate(target.targets):
                names = self.bound(part, self.lanes.mapped(itemgetter(at), value), names)
            return names
        if target.keys or target.in_state or f"{target.name}?" in names:
            raise Unknown
        return {**names, target.name: value}

    def _turns(self, node: Node, names: Names) -> list[tuple[Verdict, Column]]:
        """Each item of a sequence, with the lanes whose sequence is that long."""
        lanes, array, through = self.lanes, None, None
        if isinstance(node, Apply) and node.function == "ray":
            array, cell, step, *rest = (lanes.value(argument, names) for argument in node.arguments)
            through, limit = [*rest, column([None]), column([None])][:2]
            if not is_laid_out(array):
                raise Unknown
            shape = example(array)
            rows = lanes.mapped(lambda at, by, most: plain.ray(shape, at, by, None, most), cell, step, limit)
            through = None if is_column(through) and through.tolist() == [None] else through
        else:
            rows = lanes.mapped(items_of, lanes.value(node, names))
        if (most := max((len(row) for row in rows.flat if row is not GAP), default=0)) > _MOST_TURNS:
            raise Unknown
        turns, goes_on = [], self._sound(rows)
        for at in range(max(most, 1)):
            item = lanes.mapped(partial(_item, at), rows)
            goes_on = Verdict(goes_on.holds & ~lanes.faults(item), goes_on.doubt)
            turns.append((goes_on, item))
            if array is not None and through is not None:
                goes_on = goes_on.and_then(partial(self._matches, Element(array, (item,)), "==", through))
        return turns

    def _returned(self, block: Block, names: Names, exits: _Exits) -> Verdict:
        """Whether a define returns something true. What follows a branch is worked out for each arm."""
        self.lanes.spend(100)

        def rest(names: Names) -> Verdict:
            return self._returned(block[1:], names, exits)

        match block[0] if block else None:
            case None:
                return exits.at_end(names)
            case Return(value=node):
                return self.test(node, names)
            case Break():
                return exits.on_break(names)
            case Continue():
                return exits.on_continue(names)
            case Assign(targets=[Store() | Unpack() as target], value=node):
                value = self.lanes.value(node, names)
                return self._sound(value).and_then(lambda: rest(self.bound(target, value, names)))
            case If(condition=condition, then=then, otherwise=otherwise):
                arms = (partial(self._returned, arm, names, exits._replace(at_end=rest)) for arm in (then, otherwise))
                return self.test(condition, names).choosing(*arms)
            case For(sequence=sequence) as loop:
                return self._looped(loop, self._turns(sequence, names), rest, names)
        raise Unknown

    def _looped(self, loop: For, turns: Sequence[tuple[Verdict, Column]], rest: _Rest, names: Names) -> Verdict:
        if not turns:
            return rest(names)
        (goes_on, item), onward = turns[0], partial(self._looped, loop, turns[1:], rest)
        inner = self.bound(loop.target, item, names)
        return goes_on.choosing(
            partial(self._returned, loop.body, inner, _Exits(onward, onward, rest)), partial(rest, names)
        )


def _item(at: int, row: Sequence[Value]) -> Value:
    return row[at] if at < len(row) else GAP


def _common_length(rows: Column, may_be_nested: bool = False) -> int:
    """Of the tuples in a column. Unless they may be nested, each lane must have one, of single values."""
    present = [row for row in rows.flat if row is not GAP or not may_be_nested]
    if not all(isinstance(row, tuple) for row in present) or len(lengths := set(map(len, present))) != 1:
        raise Unknown
    if not may_be_nested and not all(row and all(isinstance(item, int | str) for item in row) for row in present):
        raise Unknown
    return lengths.pop()
