"""The values that a rule's `for` could bind, read off the types that the compiler infers. Some may never occur."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import product

from modeling.expressions.values import Value, indexed
from modeling.rules.game import GameModel
from modeling.rules.rules import Rule
from solvers.native.rules import code, control
from solvers.native.rules.analysis import facts
from solvers.native.rules.code import NotLowered, Unreachable
from solvers.native.rules.expressions import Frame, Program
from solvers.native.rules.inference import type_of
from solvers.native.rules.state import Layout, State
from solvers.native.rules.types import Choices, Ints, Lists, Tuples, Type
from solvers.native.rules.values import rebuilt


def possible_bindings(model: GameModel, rule: Rule, names: Sequence[str], most: int) -> list[tuple[Value, ...]]:
    """The values of these names together. It raises `NotLowered` if they cannot be told, or are more than `most`."""
    program = Program(Layout.of(model), model.players, model.scope.evaluator)
    kinds: dict[tuple[Type, ...], None] = {}

    def note(frame: Frame) -> None:
        kinds[tuple(type_of(frame.names[name]) for name in names)] = None

    with code.function(program.module, "i64 @ranges(ptr %state)"), suppress(Unreachable):
        Frame(program, State(program.layout, "%state")).loops(rule.clauses, note, facts())
        control.give(0)
    found: dict[tuple[Value, ...], None] = {}
    for types in kinds:
        found.update(dict.fromkeys(_at_most(most, product(*(_values(kind, most) for kind in types)))))
        _at_most(most, iter(found))
    return list(found)


def _values(kind: Type, most: int) -> list[Value]:
    match kind:
        case Ints():
            return _at_most(most, iter(range(kind.low, kind.high + 1)))
        case Choices() if not any(isinstance(option, dict) for option in kind.options):
            return list(kind.options)
        case Tuples() if not isinstance(kind.template, dict):
            rows = product(*(_values(item, most) for item in kind.items))
            return _at_most(most, (rebuilt(kind.template, row) for row in rows))
        case Lists():
            items, lengths = _values(kind.item, most), range(kind.length.low, kind.length.high + 1)
            lists = (row for length in lengths for row in product(items, repeat=length))
            return _at_most(most, (indexed(row, kind.keys or range(0)) for row in lists))
    raise NotLowered("the values of this binding cannot be listed")


def _at_most(most: int, values: Iterator[Value]) -> list[Value]:
    found = [value for _, value in zip(range(most + 1), values, strict=False)]
    if len(found) > most:
        raise NotLowered(f"this rule may have more than {most:,} bindings")
    return found
