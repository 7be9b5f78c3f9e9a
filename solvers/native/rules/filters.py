"""Skips, without visiting them, the items that a loop's filter will refuse.

In `for cell in cells(board) if board[cell] == mover and ...`, the leading comparisons become a mask, and the loop runs
over its bits. The whole filter is still tested on those, so the mask only has to be a necessary condition.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import pairwise, takewhile
from typing import TYPE_CHECKING

from modeling.expressions import grids as plain
from modeling.expressions.indexing import spread
from modeling.expressions.nodes import Apply, Call, Clause, Compare, Constant, If, Local, Logic, Node, Return, Store
from modeling.expressions.values import Value
from solvers.native.rules import code, masks
from solvers.native.rules.analysis import facts
from solvers.native.rules.flow import Stream, is_unrolled
from solvers.native.rules.inference import example
from solvers.native.rules.values import GAP, Run, choose, is_constant

if TYPE_CHECKING:
    from solvers.native.rules.expressions import Frame

_FEWEST_ITEMS = 6
_OPPOSITES = {"==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}


@dataclass(frozen=True)
class _Column:
    """Stands for a loop variable: its value for each item."""

    values: Sequence[Value]


@dataclass(frozen=True)
class _Test:
    mask: masks.Mask
    bits: Sequence[int]
    """The bit of each item."""
    is_equality: bool


def sifted(frame: Frame, clause: Clause, items: Value, cost: int) -> Value:
    """The items, less some that fail the clause's filters."""
    is_listed = isinstance(items, tuple) and len(items) >= _FEWEST_ITEMS and is_constant(items)
    if not (is_listed and clause.filters and (columns := _columns(clause, items))):
        return items
    inner = replace(frame, names=frame.names | columns)
    conditions = (test for condition in clause.filters for test in _tests(inner, condition, True))
    tests = list(filter(None, takewhile(bool, conditions)))
    if not tests or (is_unrolled(items, cost) and not any(test.is_equality for test in tests)):
        return items
    bits, mask = tests[0].bits, tests[0].mask
    for test in tests[1:]:
        mask = mask & test.mask if (test.bits, test.mask.width) == (bits, mask.width) else mask
    wanted, by_bit = mask & sum(1 << bit for bit in bits), dict(zip(bits, items, strict=True))
    table = [by_bit.get(bit, GAP) for bit in range(bits[-1] + 1)]
    return Stream(lambda body: wanted.each(lambda bit: body(choose(bit, table)), len(bits)))


def _columns(clause: Clause, items: Sequence[Value]) -> dict[str, _Column]:
    """Empty unless the target is a name, or a tuple of names that every item fits."""
    if isinstance(clause.target, Store):
        return {clause.target.name: _Column(items)}
    parts = clause.target.targets
    names = [part.name for part in parts if isinstance(part, Store)]
    if all(isinstance(item, tuple) and len(item) == len(parts) == len(names) for item in items):
        return dict(zip(names, map(_Column, zip(*items, strict=True)), strict=True))
    return {}


def _tests(frame: Frame, node: Node, is_wanted: bool) -> Iterator[_Test | None]:
    """What must hold, in order, for the node to be true or false as wanted. None is a condition that gives no mask."""
    match node:
        case Logic(conjunction=conjunction, operands=operands) if conjunction == is_wanted:
            for operand in operands:
                yield from _tests(frame, operand, is_wanted)
        case Apply(function="not", arguments=[operand]):
            yield from _tests(frame, operand, not is_wanted)
        case Apply(function="inside", arguments=[array, cell]) if is_wanted:
            if not _bits(_value(frame, array), [_value(frame, cell)]):
                yield None
        case Compare(operands=[Apply(function="index") as element, other], operators=[symbol]) if symbol in _OPPOSITES:
            yield _comparison(frame, element, symbol if is_wanted else _OPPOSITES[symbol], _value(frame, other))
        case Apply(function="index"):
            yield _comparison(frame, node, "!=" if is_wanted else "==", 0)
        case Call(define=define, arguments=arguments):
            given = [_value(frame, argument) for argument in arguments]
            inner = replace(frame, names=dict(zip(define.parameters, given, strict=True)))
            match define.body if all(value is not None for value in given) else ():
                case [Return(value=value)]:
                    yield from _tests(inner, value, is_wanted)
                    return
                case [If(condition=guard, then=[Return(value=Constant(value=early))]), *_] if bool(early) != is_wanted:
                    yield from _tests(inner, guard, False)
            yield None
        case _:
            yield None


def _comparison(frame: Frame, element: Apply, symbol: str, other: Value) -> _Test | None:
    """The keys that come before the loop variable pick the array."""
    fixed = tuple(takewhile(lambda part: not _varies(frame, part), element.arguments))
    array = _value(frame, replace(element, arguments=fixed)) if fixed else None
    bits = _bits(array, [_value(frame, key) for key in element.arguments[len(fixed) :]])
    mask = masks.matches(array, symbol, other) if bits else None
    return _Test(mask, bits, symbol == "==") if mask else None


def _varies(frame: Frame, node: Node) -> bool:
    return any(isinstance(frame.names.get(name), _Column) for name in facts(node).locals_read)


def _value(frame: Frame, node: Node) -> Value:
    """A column, or a value that is the same for all items and takes no branch, so cannot fault. Otherwise None."""
    if _varies(frame, node):
        return frame.names[node.name] if isinstance(node, Local) else None
    trial, value = code.Trial(), None
    with suppress(code.Unreachable):
        value = frame.value(node)
    if value is None or code.current().block is not trial.start:
        trial.discard()
        return None
    trial.keep()
    return value


def _bits(array: Value, keys: Sequence[Value]) -> list[int]:
    """The elements that the keys pick, numbered row by row, if all exist and come in order."""
    if not (isinstance(array, Run) and array.memory and keys and all(isinstance(key, _Column) for key in keys)):
        return []
    if not isinstance(array.length, int) or array.length * array.memory[1].size > masks.MOST_BITS:
        return []
    numbers = {tuple(spread([cell])): at for at, cell in enumerate(plain.cells(example(array)))}
    paths = [spread(path) for path in zip(*(key.values for key in keys), strict=True)]
    bits = [numbers.get(tuple(path), -1) if all(isinstance(k, int | str) for k in path) else -1 for path in paths]
    return bits if all(a < b for a, b in pairwise([-1, *bits])) else []
