"""Checks text from the data that is compared with state, as `modeling.expressions.symbols` does."""

from __future__ import annotations

from modeling.errors import SpecError
from modeling.expressions import symbols as plain
from modeling.expressions.values import Value
from solvers.native.rules.flow import each
from solvers.native.rules.inference import type_of
from solvers.native.rules.numbers import require
from solvers.native.rules.types import Choices, Lists, Tuples, Type
from solvers.native.rules.values import Choice, Run, choose, is_constant, parts_of


def holdable(value: Value, symbols: plain.Symbols, reading: plain.Reading) -> Value:
    """The value itself. Where all that it can be is in order, which is usual, this writes no code."""

    def is_sound(constant: Value, reading: plain.Reading) -> bool:
        try:
            plain.holdable(constant, symbols, reading)
        except SpecError:
            return False
        return True

    def is_all_sound(kind: Type) -> bool:
        if isinstance(kind, Lists | Tuples):
            return all(map(is_all_sound, kind.items if isinstance(kind, Tuples) else [kind.item]))
        return not isinstance(kind, Choices) or is_sound(kind.options, "values")

    inner: plain.Reading = "values" if reading == "collection" else reading
    if isinstance(value, Choice):
        require(choose(value.index, [is_sound(option, reading) for option in value.options]))
    elif is_constant(value):
        require(is_sound(value, reading))
    elif isinstance(value, tuple | dict) and reading != "transitions":
        for part in value if reading == "collection" else parts_of(value):
            holdable(part, symbols, inner)
    elif isinstance(value, Run) and reading != "transitions" and not is_all_sound(type_of(value)):
        each(value, lambda item: holdable(item, symbols, inner))
    return value
