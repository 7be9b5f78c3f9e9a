"""Each operator and builtin, for operands that may hold terms."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from modeling.constraints.grounding import (
    access,
    connectivity,
    global_constraints,
    numeric,
    orders,
    relations,
    scheduling,
    starred,
    successors,
)
from modeling.constraints.grounding.cases import tabulated
from modeling.constraints.grounding.encoder import Encoder
from modeling.constraints.grounding.terms import (
    NOTHING,
    Choice,
    Filtered,
    NoEncoding,
    Term,
    as_term,
    has_open_shape,
    is_plain,
    may_be_sequence,
    negation,
    terms_in,
)
from modeling.errors import SpecError
from modeling.expressions import arithmetic
from modeling.expressions.functions import FUNCTIONS, Function
from modeling.expressions.predicates import GLOBALS
from modeling.expressions.symbols import HOLDABLE, Reading, Symbols, compared_parts, holdable
from modeling.expressions.values import Indexed, Value, check_length


def _concat(encoder: Encoder, *sequences: Value) -> Filtered:
    parts = list(map(relations.present_items, sequences))
    check_length(sum(map(len, parts)))
    return Filtered([item for part in parts for item in part])


def _absolute(encoder: Encoder, value: Value) -> Value:
    def scalar(item: Value) -> Value:
        if not isinstance(item, Term):
            return arithmetic.absolute(item)
        return numeric.absolute(encoder.builder, numeric.numeric(encoder, item))

    return arithmetic.each(scalar)(value)


def _holdable(value: Value, symbols: Symbols, reading: Reading) -> Value:
    """Where decisions pick among the data, all that they could pick is checked."""
    for term in terms_in(compared_parts(value, reading)):
        if isinstance(term, Choice):
            for option in term.values.values():
                holdable(option, symbols, reading)
        elif isinstance(term, Filtered):
            _holdable(tuple(item for _, item in term.items), symbols, reading)
    return holdable(value, symbols, reading)


def _reversed(encoder: Encoder, sequence: Value) -> Filtered:
    return Filtered(relations.present_items(sequence)[::-1])


_ENCODINGS: dict[str, Callable[..., Value]] = {
    "==": relations.equal,
    "!=": lambda encoder, left, right: negation(relations.equal(encoder, left, right)),
    **{
        symbol: lambda encoder, a, b, symbol=symbol: relations.ordered(encoder, symbol, a, b)
        for symbol in arithmetic.ORDERS
    },
    "in": relations.contained,
    "not in": lambda encoder, sought, collection: negation(relations.contained(encoder, sought, collection)),
    "truth": relations.truth,
    "not": lambda encoder, value: negation(relations.truth(encoder, value)),
    "all": lambda encoder, value: relations.quantified(encoder, True, value),
    "any": lambda encoder, value: relations.quantified(encoder, False, value),
    "min": lambda encoder, *arguments: relations.extreme(encoder, False, *arguments),
    "max": lambda encoder, *arguments: relations.extreme(encoder, True, *arguments),
    "sum": relations.total,
    "count": relations.count,
    "len": relations.length,
    "unique": relations.unique,
    "abs": _absolute,
    "int": numeric.truncated,
    "concat": _concat,
    "reversed": _reversed,
    "flatten": lambda encoder, value: Filtered(list(relations.leaves(value))),
    "find": access.find,
    "inside": access.inside,
    "line": access.line,
    "ray": access.ray,
    "region": connectivity.region,
    "_starred_table": starred.starred_table,
    **{
        name: getattr(module, name)
        for module in (global_constraints, successors, scheduling, connectivity)
        for name in GLOBALS
        if hasattr(module, name)
    },
}
_CONTAINERS = frozenset(["sequence", "slice"])
_REARRANGING = frozenset(["len", "enumerate", "zip", "reversed", "concat", "field", "mapping"])
"""These do not look at the items of a sequence, so terms among them do not matter."""


def operation(encoder: Encoder, name: str) -> Function:
    apply = _operation(encoder, name)

    def checked(*operands: Value) -> Value:
        for operand in operands:
            if operand is NOTHING:
                return NOTHING
            if type(operand) in (Indexed, orders.PartlyNamed) and id(NOTHING) not in map(id, operands):
                orders.check_operands(name, operands)
                break
        return apply(*operands)

    return checked


def _operation(encoder: Encoder, name: str) -> Function:
    if name in arithmetic.SCALAR:
        return _arithmetic(encoder, name)
    if name == HOLDABLE:
        return _holdable
    if name in ("index", "replace"):
        return partial(access.index if name == "index" else access.replaced, encoder)
    plain = arithmetic.COMPARISONS.get(name) or FUNCTIONS[name]
    if name in _CONTAINERS:
        return plain
    encoding, is_data = _ENCODINGS.get(name), _TESTS.get(name, _holds_no_terms)

    def apply(*operands: Value) -> Value:
        if is_data(*operands):
            return plain(*operands)
        try:
            if not encoding:
                raise NoEncoding
            result = encoding(encoder, *operands)
        except NoEncoding as refusal:
            try:
                return tabulated(encoder, plain, *operands)
            except SpecError as error:
                raise refusal.cause or error from None
        return as_term(result) if isinstance(result, bool) else result

    return apply


def _arithmetic(encoder: Encoder, name: str) -> Function:
    by_element = arithmetic.elementwise(name, numeric.scalar_operator(encoder, name))

    def apply(left: Value, right: Value) -> Value:
        if (isinstance(left, tuple) or isinstance(right, tuple)) and (may_be_sequence(left) or may_be_sequence(right)):
            return tabulated(encoder, FUNCTIONS[name], left, right)  # it must not be repeated like a single value
        return by_element(left, right)

    return apply


def _holds_no_terms(*operands: Value) -> bool:
    return all(map(is_plain, operands))


def _is_no_term(*operands: Value) -> bool:
    return not any(isinstance(operand, Term) for operand in operands)


def _has_fixed_shape(array: Value, *others: Value) -> bool:
    return not has_open_shape(array) and _is_no_term(array) and is_plain(others)


def _only_shape_matters(array: Value, cell: Value) -> bool:
    return _is_no_term(array) and is_plain(cell)


_TESTS: dict[str, Callable[..., bool]] = {
    **dict.fromkeys(_REARRANGING, _is_no_term),
    **dict.fromkeys(["flatten", "reshape", "cells"], _has_fixed_shape),
    **dict.fromkeys(["inside", "square"], _only_shape_matters),
}
"""When the plain function will do. For all others, that is when the operands hold no terms."""
