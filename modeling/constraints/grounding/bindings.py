"""The bindings of loops over whole numbers, and the data that they pick, as NumPy columns."""

from __future__ import annotations

import operator
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np

from modeling import limits
from modeling.arrays import Ints
from modeling.errors import SpecError
from modeling.expressions import symbols
from modeling.expressions.arithmetic import ORDERS
from modeling.expressions.declarations import Declarations
from modeling.expressions.nodes import (
    Apply,
    Call,
    Clause,
    Compare,
    Constant,
    Local,
    Logic,
    Node,
    Return,
    Store,
    bound_names,
    inspects,
    walk,
)
from modeling.expressions.values import Cell, FromEnd, Keys, Value
from modeling.meter import METER

SAFE = 2**31
"""Below this, no product of two numbers overflows."""

_OPERATORS: dict[str, Callable[..., Any]] = {
    **{"+": np.add, "-": np.subtract, "*": np.multiply, "//": np.floor_divide, "%": np.mod, "abs": np.abs},
    **{"not": np.logical_not, "==": operator.eq, "!=": operator.ne, **ORDERS},
}


class NotColumnar(Exception):
    pass


def checked(column: Any) -> Ints:
    METER.poll()
    numbers = np.asarray(column, dtype=np.int64)
    if numbers.size and max(-int(numbers.min()), int(numbers.max())) >= SAFE:
        raise NotColumnar
    return numbers


@dataclass(frozen=True)
class Bindings:
    size: int
    columns: Mapping[str, Ints]

    def spread(self, column: Ints) -> Ints:
        return np.broadcast_to(column, (self.size,))

    def taken(self, rows: Ints) -> Bindings:
        return Bindings(len(rows), {name: self.spread(column)[rows] for name, column in self.columns.items()})


class DataColumns:
    def __init__(self, declarations: Declarations) -> None:
        self._declarations = declarations
        self._arrays: dict[int, tuple[Value, Ints | None]] = {}

    def expanded(self, bindings: Bindings, clauses: Sequence[Clause]) -> Bindings:
        for clause in clauses:
            METER.poll()
            targets = [clause.target] if isinstance(clause.target, Store) else clause.target.targets
            if not all(isinstance(target, Store) for target in targets):
                raise NotColumnar
            outer, items = self._turns(clause.sequence, bindings)
            if items.shape[1:] != (() if isinstance(clause.target, Store) else (len(targets),)):
                raise NotColumnar
            own = dict(zip(bound_names(clause), items.reshape(len(items), len(targets)).T, strict=True))
            bindings = Bindings(len(items), {**bindings.taken(outer).columns, **own})
            bindings = reduce(self.filtered, clause.filters, bindings)
        return bindings

    def _turns(self, sequence: Node, bindings: Bindings) -> tuple[Ints, Ints]:
        """For each turn of the loop, the outer binding that it belongs to, and its item."""
        items = None
        if isinstance(sequence, Apply) and sequence.function == "range" and len(sequence.arguments) < 3:
            ends = [np.array(0), *(self.numbers(bound, bindings) for bound in sequence.arguments)]
            start, stop = map(bindings.spread, ends[-2:])
        else:
            items = self.array(sequence)
            start, stop = map(bindings.spread, (np.array(0), np.array(len(items) if items.ndim else -1)))
        lengths = np.maximum(stop - start, 0)
        METER.foresee(int(lengths.sum()))  # binding by binding, each turn would take a step
        if lengths.sum() > limits.SEQUENCE_LENGTH or (items is not None and not items.ndim):
            raise NotColumnar
        outer = np.repeat(np.arange(bindings.size), lengths)
        counters = np.arange(len(outer)) + (start - lengths.cumsum() + lengths)[outer]
        return outer, counters if items is None else items[counters]

    def filtered(self, bindings: Bindings, condition: Node) -> Bindings:
        return bindings.taken(np.flatnonzero(bindings.spread(self.numbers(condition, bindings))))

    def inlined(self, node: Node, bindings: Bindings) -> tuple[Node, Bindings]:
        """The body of a define in place of a call on numbers."""
        while isinstance(node, Call) and len(node.define.body) == 1 and isinstance(body := node.define.body[0], Return):
            arguments = [self.numbers(argument, bindings) for argument in node.arguments]
            bindings = Bindings(bindings.size, dict(zip(node.define.parameters, arguments, strict=True)))
            node = body.value
        return node, bindings

    def numbers(self, node: Node, bindings: Bindings) -> Ints:
        METER.charge(1)
        if _is_fixed(node):
            if (value := self.array(node)).ndim:
                raise NotColumnar
            return value
        node, bindings = self.inlined(node, bindings)
        match node:
            case Apply(function=symbols.HOLDABLE):  # numbers hold no text
                return self.numbers(node.arguments[0], bindings)
            case Local(name=name):
                return bindings.columns[name]
            case Apply(function="index", arguments=(base, *keys)):
                array = self.array(base)
                return checked(array.reshape(-1)[self.positions(list(map(range, array.shape)), keys, bindings)])
            case Apply(function=name, arguments=arguments) | Compare(operators=(name,), operands=arguments) if (
                name in _OPERATORS
            ):
                operands = [self.numbers(argument, bindings) for argument in arguments]
                if name not in ("//", "%") or operands[1].all():
                    return checked(_OPERATORS[name](*operands))
            case Logic(conjunction=conjunction, operands=operands_):
                columns = [self.numbers(operand, bindings) for operand in operands_]
                return reduce(lambda first, rest: np.where((first != 0) == conjunction, rest, first), columns)
            case _ if _is_fixed(node):
                return self.numbers(node, bindings)
        raise NotColumnar

    def positions(self, dimensions: Sequence[Keys], keys: Sequence[Node], bindings: Bindings) -> Ints:
        """Where the keys point in an array that is laid out row by row."""
        if len(keys) != len(dimensions):
            raise NotColumnar
        position = np.array(0)
        for dimension, key in zip(dimensions, keys, strict=True):
            if not isinstance(dimension, range):
                raise NotColumnar
            from_end = isinstance(key, Constant) and isinstance(key.value, FromEnd) and key.value not in dimension
            at = self.numbers(key, bindings) + (len(dimension) if from_end else -dimension.start)
            if np.any(at < 0) or np.any(at >= len(dimension)):
                raise NotColumnar
            position = position * len(dimension) + at
        return position

    def array(self, node: Node) -> Ints:
        """The value of an expression that is the same in all bindings, if it is a number or a block of them."""
        array = None
        if _is_fixed(node) and not inspects(node):
            with suppress(SpecError):
                value = self._declarations.constant(node)
                if id(value) not in self._arrays:
                    self._arrays[id(value)] = value, block_of(value)  # kept alive, so that its id stays its own
                array = self._arrays[id(value)][1]
        if array is None:
            raise NotColumnar
        return array


def _is_fixed(node: Node) -> bool:
    parts = list(walk(node))
    bound = {part.name for part in parts if isinstance(part, Store)}
    return all(part.name in bound for part in parts if isinstance(part, Local))


def block_of(value: Value) -> Ints | None:
    level = [value]
    shape: list[int] = []
    while level and set(map(type, level)) <= {tuple, Cell}:
        lengths = set(map(len, level))
        if len(lengths) > 1 or len(level) * max(lengths) > limits.SEQUENCE_LENGTH:
            return None
        level, shape = [item for row in level for item in row], [*shape, *lengths]
    if not set(map(type, level)) <= {int, bool, FromEnd} or max(map(abs, level), default=0) >= SAFE:
        return None
    return np.array(level, dtype=np.int64).reshape(shape)
