"""How each function that an `Apply` node can name is lowered. Those that are not listed are tabulated."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from modeling.expressions.arithmetic import SCALAR
from modeling.expressions.functions import FUNCTIONS
from modeling.expressions.payoffs import PAYOFFS
from modeling.expressions.symbols import HOLDABLE
from modeling.expressions.values import Value
from solvers.native.rules import grids, indexing, operators, pairing, sequences
from solvers.native.rules.code import NotLowered
from solvers.native.rules.flow import Stream
from solvers.native.rules.numbers import GREATEST, LEAST, Int, greatest, least, negation
from solvers.native.rules.payoffs import in_players_order
from solvers.native.rules.predicates import GLOBALS
from solvers.native.rules.symbols import holdable
from solvers.native.rules.values import is_constant, tabulate, truth


def _formatted(value: Value, *style: Value) -> Value:
    if isinstance(value, Int) and (value.low, value.high) == (0, 1):
        raise NotLowered("machine code cannot tell whether to spell this as a number or as a boolean")
    return tabulate(FUNCTIONS["format"], value, *style)


_LOWERED: dict[str, Callable[..., Value]] = {
    **{symbol: partial(operators.arithmetic, symbol) for symbol in SCALAR},
    **GLOBALS,
    "abs": sequences.unsigned,
    "min": sequences.extremum(least, GREATEST),
    "max": sequences.extremum(greatest, LEAST),
    "sum": sequences.total,
    "all": sequences.all_of,
    "any": sequences.any_of,
    "len": sequences.length,
    "range": sequences.span,
    "enumerate": sequences.enumeration,
    "zip": sequences.zipped,
    "int": sequences.integer,
    "reversed": sequences.backwards,
    "sorted": sequences.ordered,
    "round": sequences.rounded,
    "sqrt": sequences.square_root,
    "count": sequences.count,
    "unique": sequences.unique,
    "concat": sequences.concat,
    "flatten": operators.flattened,
    "reshape": sequences.reshape,
    "mapping": sequences.mapping,
    "find": grids.find,
    "cells": grids.cells,
    "inside": grids.inside,
    "line": grids.line,
    "ray": grids.ray,
    "region": grids.region,
    "square": grids.square,
    "not": lambda value: negation(truth(value)),
    "truth": truth,
    HOLDABLE: holdable,
    PAYOFFS: in_players_order,
    "sequence": FUNCTIONS["sequence"],
    "slice": slice,
    "index": indexing.index,
    "field": indexing.field,
    "format": _formatted,
}
REDUCERS = frozenset(["min", "max", "sum", "all", "any", "len"])
"""Their first argument may be a `Stream`."""


def apply(name: str, arguments: Sequence[Value]) -> Value:
    is_known = is_constant(tuple(arguments)) and not any(isinstance(argument, Stream) for argument in arguments)
    if is_known or name not in _LOWERED:
        return tabulate(FUNCTIONS[name], *arguments)
    return pairing.by_name(name, _LOWERED[name])(*arguments)
