"""Works out an expression for all the turns of a loop at once. Each turn is a lane.

A value is one of three things. A *column* holds what the interpreter gives in each lane, or `GAP` where it fails. An
`Element` is what each lane picks from an array in memory. Any other value is staged, and the same in all lanes.

A column is an array whose last axis is the lane. Each *key*, a staged value with few possibilities such as the mover,
has an axis before that. So `cell + (forward[mover], 0)` is a column of two rows.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise, product
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from modeling.errors import SpecError
from modeling.expressions import grids as plain
from modeling.expressions.indexing import spread
from modeling.expressions.nodes import Apply, Call, Compare, Conditional, Constant, Local, Node, Return, Variable
from modeling.expressions.values import Value
from modeling.meter import METER
from solvers.native.rules import code, functions, masks
from solvers.native.rules.analysis import facts
from solvers.native.rules.formulas import NONE, Bits, Formula, fixed, writer
from solvers.native.rules.grids import is_rigid
from solvers.native.rules.inference import example
from solvers.native.rules.masks import Mask
from solvers.native.rules.numbers import Number
from solvers.native.rules.values import GAP, Run, choose, enumerated, is_constant, possibilities

if TYPE_CHECKING:
    from solvers.native.rules.expressions import Frame

Column: TypeAlias = Any
Names: TypeAlias = Mapping[str, Value]

_LONGEST_COLUMN = 8_192
_MOST_WORK = 100_000
"""In calls of the interpreter's functions, which take some microseconds each."""
_WORK_OF_A_NODE = 8
_MOST_KEYS = 16


class Unknown(Exception):
    """This can only be worked out one lane at a time."""


@dataclass(frozen=True)
class Element:
    array: Run
    keys: tuple[Column, ...]


def is_column(value: Value) -> bool:
    return isinstance(value, np.ndarray)


def varies(value: Value) -> bool:
    return isinstance(value, Element) or (is_column(value) and value.shape[-1] > 1)


def column(values: Sequence[Value]) -> Column:
    return np.fromiter(values, object, len(values))


def looked_up(entries: Column, indices: Sequence[Number]) -> Value:
    """The entry, given the position on each axis from the last to the first."""
    return choose(_offset(entries, indices), list(entries.flat))


def _offset(entries: Column, indices: Sequence[Number]) -> Number:
    offset, stride = 0, 1
    for length, index in zip(entries.shape[::-1], indices, strict=False):
        offset, stride = offset + index * stride if length > 1 else offset, stride * length
    return offset


class Lanes:
    def __init__(self, frame: Frame, items: Sequence[Value], variables: frozenset[str]) -> None:
        self.frame, self.items = frame, column(items)
        self.bits = _numbered(items, [frame.program.layout.declarations.get(name) for name in sorted(variables)])
        self.width = -(-(self.bits[-1] + 1) // 64) * 64
        self._weights = column([1 << bit for bit in self.bits])
        self.present = fixed(sum(self._weights))
        self.indices: list[Number] = [0, frame.state.mover()]
        """The position on each axis. The lane's is not known, and the first key is always the mover."""
        self._keyed: dict[int, tuple[Value, Column]] = {}
        self._variables: dict[str, Value] = {}
        self._places: dict[Run, dict[tuple[Value, ...], int]] = {}
        self._positions: dict[tuple[int, ...], tuple[Element, Any]] = {}
        """What is keyed by an id is kept with its entry, so that the id is not used again."""
        self._work = 0
        self.written = writer(self.width, self._known)

    def value(self, node: Node, names: Names) -> Value:
        self.spend(_WORK_OF_A_NODE)
        match node:
            case Constant(value=value):
                return column([value])
            case Local(name=name) if name in names and f"{name}?" not in names:
                return names[name]
            case Variable(name=name):
                return self._variable(node, name)
        known = facts(node)
        if known.locals_read or known.variables:
            with suppress(Unknown):
                return self._by_parts(node, names)
        given = {name: self.uniform(value) for name, value in names.items() if name.rstrip("?") in known.locals_read}
        return self.staged(lambda: replace(self.frame, names=given).value(node))

    def _by_parts(self, node: Node, names: Names) -> Value:
        match node:
            case Apply(function=name, arguments=arguments):
                return self._applied(name, [self.value(argument, names) for argument in arguments])
            case Compare(operands=operands, operators=[symbol]):
                compare = self.frame.program.evaluator.function(symbol)
                return self.mapped(compare, *(self.value(operand, names) for operand in operands))
            case Conditional(condition=condition, then=then, otherwise=otherwise):
                test, *arms = (self.keyed(self.value(part, names)) for part in (condition, then, otherwise))
                return self._each(
                    lambda holds, a, b: (a if holds else b) if isinstance(holds, int) else GAP, test, *arms
                )
            case Call(define=define, arguments=arguments):
                given = [self.value(argument, names) for argument in arguments]
                match define.body if all(self.faults(value).is_empty for value in given) else ():
                    case [Return(value=result)]:
                        return self.value(result, dict(zip(define.parameters, given, strict=True)))
        raise Unknown

    def _variable(self, node: Node, name: str) -> Value:
        if name not in self.frame.program.layout.declarations and name in ("mover", "opponent"):
            return column(self.frame.program.players[:: 1 if name == "mover" else -1])[:, None]
        if name not in self._variables:
            self._variables[name] = self.staged(lambda: self.frame.value(node))
        return self._variables[name]

    def _applied(self, name: str, arguments: list[Value]) -> Value:
        first, *others = arguments or [None]
        if name == "inside" and is_laid_out(first):
            return self.mapped(partial(plain.inside, example(first)), *others)
        if name == "index" and isinstance(first, Element):
            return Element(first.array, (*first.keys, *map(self.keyed, others)))
        if name == "index" and is_laid_out(first) and any(map(varies, others)):
            if not varies(others[0]):
                with suppress(Unknown):  # a smaller array makes a cheaper mask
                    return self._applied(name, [self._applied(name, arguments[:2]), *others[1:]])
            return Element(first, tuple(map(self.keyed, others)))
        if name == "sequence" or all(map(is_column, arguments)) or any(map(varies, arguments)):
            return self.mapped(self.frame.program.evaluator.function(name), *arguments)
        given = list(map(self.uniform, arguments))
        return self.staged(lambda: functions.apply(name, given))

    def mapped(self, function: Callable[..., Value], *arguments: Value) -> Column:
        """One of the interpreter's functions, in each lane."""

        def entry(*given: Value) -> Value:
            for each in given:
                if each is GAP:
                    return GAP
            try:
                return function(*given)
            except SpecError:
                return GAP

        return self._each(entry, *map(self.keyed, arguments)) if arguments else column([entry()])

    def _each(self, function: Callable[..., Value], *columns: Column) -> Column:
        if (size := math.prod(np.broadcast_shapes(*(each.shape for each in columns)))) > _LONGEST_COLUMN:
            raise Unknown
        self.spend(size)
        METER.restart()
        return np.frompyfunc(function, len(columns), 1)(*columns)

    def spend(self, work: int) -> None:
        self._work += work
        if self._work > _MOST_WORK:
            raise Unknown

    def keyed(self, value: Value) -> Column:
        """The value as a column. A staged one becomes a key."""
        if is_column(value):
            return value
        if isinstance(value, Element) or possibilities(value) > _LONGEST_COLUMN // len(self.bits):
            raise Unknown
        if is_constant(value):
            return column([value])
        if id(value) not in self._keyed:
            if len(self.indices) > _MOST_KEYS:
                raise Unknown
            index, options = enumerated(value)
            self._keyed[id(value)] = value, column(options).reshape(-1, *[1] * len(self.indices))
            self.indices.append(index)
        return self._keyed[id(value)][1]

    def uniform(self, value: Value) -> Value:
        """The value as the rest of the compiler has it, if it is the same in all lanes."""
        if varies(value) or not self.faults(value).is_empty:
            raise Unknown
        return looked_up(value, self.indices) if is_column(value) else value

    def staged(self, write: Callable[[], Value]) -> Value:
        """Code may be written ahead of the loop if it takes no branch, since it then cannot fault."""
        trial, value = code.Trial(), GAP
        with suppress(code.Unreachable, code.NotLowered):
            value = write()
        if value is GAP or code.current().block is not trial.start:
            trial.discard()
            raise Unknown
        trial.keep()
        return column([value]) if is_constant(value) else value

    def where(self, flags: Column) -> Formula:
        bits = np.where(flags, self._weights, 0).sum(axis=-1, keepdims=True)
        return fixed(bits.item() if bits.size == 1 else bits)

    def faults(self, value: Value) -> Formula:
        """The lanes in which there is no such value."""
        if isinstance(value, Element):
            return self.where(self.positions(value) < 0)
        gaps = [each is GAP for each in value.flat] if is_column(value) else []
        return self.where(np.reshape(gaps, value.shape)) if any(gaps) else NONE

    def positions(self, element: Element) -> Any:
        """Of each lane's element in its array, row by row, or -1."""
        if (key := (id(element.array), *map(id, element.keys))) not in self._positions:
            if (array := element.array) not in self._places:
                self._places[array] = _places(example(array))
            numbers = self._places[array]

            def position(*keys: Value) -> int:
                path = keys[0] if len(keys) == 1 and isinstance(keys[0], tuple) else tuple(spread(keys))
                return numbers.get(path, -1) if _KEYS.issuperset(map(type, path)) else -1

            self._positions[key] = element, self._each(position, *element.keys).astype(np.int64)
        return self._positions[key][1]

    def _known(self, bits: Bits) -> Mask:
        if isinstance(bits, int):
            return Mask.constant(bits, self.width)
        return Mask.among(list(bits.flat), _offset(bits, self.indices), self.width)

    def table(self, words: Column, lane: Number) -> Mask:
        """Look up a mask of one word."""
        return Mask.among(list(words.flat), _offset(words, [lane, *self.indices[1:]]), 64)


_KEYS = frozenset([int, str])


def _places(array: Value) -> dict[tuple[Value, ...], int]:
    return {tuple(spread([cell])): at for at, cell in enumerate(plain.cells(array))}


def is_laid_out(array: Value) -> bool:
    """Whether it is an array of fixed shape in memory, that a mask may cover."""
    if not (isinstance(array, Run) and array.memory and isinstance(array.length, int)):
        return False
    return is_rigid(array.memory[1]) and array.length * array.memory[1].size <= masks.MOST_BITS


def _numbered(items: Sequence[Value], declarations: Sequence[Any]) -> list[int]:
    """The bit of each item. If they are cells of an array, that is their place in it: neighbours are a shift away."""
    paths = [tuple(spread([item])) for item in items]
    if all(_KEYS.issuperset(map(type, path)) for path in paths):
        for declaration in filter(None, declarations):
            dimensions = declaration.dimensions[-len(paths[0]) :]
            if math.prod(map(len, dimensions)) <= masks.MOST_BITS:
                numbers = {path: at for at, path in enumerate(product(*dimensions))}
                bits = [numbers.get(path, -1) for path in paths]
                if all(a < b for a, b in pairwise([-1, *bits])):
                    return bits
    return list(range(len(items)))
