"""Where decisions pick among sequences with names, one order has to stand for all. What depends on it is refused."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from modeling.constraints.grounding.terms import Filtered
from modeling.errors import SpecError
from modeling.expressions.pairing import Unordered, is_named, paired
from modeling.expressions.values import FromEnd, Indexed, Value, indexed

_BY_POSITION = frozenset(
    [
        *("enumerate", "reversed", "concat", "flatten", "reshape", "cells", "find", "unique", "format"),
        *("increasing", "diagonal", "regular", "lex_le", "zip", "connected"),
    ]
)


class Picked(Unordered):
    """The names of options that list them in different orders."""


@dataclass(slots=True, eq=False)
class PartlyNamed(Filtered):
    """Only some of the options had names, in these orders."""

    orders: frozenset[tuple[Value, ...]]


def in_one_order(options: Sequence[Value]) -> Sequence[Value]:
    if not all(map(is_named, options)):
        return options
    arranged = paired(*options)
    if not any(isinstance(o.keys, Picked) or list(o.keys) != list(options[0].keys) for o in options):
        return arranged
    keys = Picked(arranged[0].keys)
    return [indexed(option, keys) for option in arranged]


def with_orders(merged: Filtered, options: Sequence[Value]) -> Filtered:
    orders = {tuple(option.keys) for option in options if is_named(option)}
    orders.update(order for option in options if isinstance(option, PartlyNamed) for order in option.orders)
    return PartlyNamed(merged.items, frozenset(orders)) if orders else merged


def check_loop(sequence: Value) -> None:
    if isinstance(sequence, Indexed) and isinstance(sequence.keys, Picked):
        raise _refusal()


def check_operands(name: str, operands: Sequence[Value]) -> None:
    for operand in operands:
        if type(operand) is Indexed and isinstance(operand.keys, Picked):
            is_numbered = name == "index" and any(isinstance(key, slice | FromEnd) for key in operands[1:])
            if is_numbered or (name in _BY_POSITION and (name not in ("lex_le", "zip") or operand is operands[0])):
                raise _refusal()
        elif type(operand) is PartlyNamed and any(is_named(o) and {tuple(o.keys)} != operand.orders for o in operands):
            raise _refusal()


def _refusal() -> SpecError:
    message = "decisions pick this sequence among some with different orders of names, so its own order is not known"
    return SpecError(message, None, "pick each item by name, as in `[a[k] if c else b[k] for k in names]`")
