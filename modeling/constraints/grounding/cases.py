"""Splitting into cases: any operation can be encoded by trying it on every value that its operands can take."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from itertools import product

from modeling import limits
from modeling.constraints.grounding import linear
from modeling.constraints.grounding.encoder import Encoder
from modeling.constraints.grounding.merging import Case, switch
from modeling.constraints.grounding.terms import (
    NOTHING,
    Affine,
    Choice,
    Filtered,
    Formula,
    Term,
    is_plain,
    negation,
    terms_in,
)
from modeling.errors import SpecError
from modeling.expressions.arithmetic import fitted
from modeling.expressions.values import TooLarge, Undefined, Value, like
from modeling.meter import METER, STEPS_A_TERM

Reader = Callable[[Mapping[int, int]], Value]


def tabulated(encoder: Encoder, function: Callable[..., Value], *operands: Value) -> Value:
    """A function of plain operands, on operands that hold terms. Its results may hold terms of their own."""
    found: dict[int, None] = {}
    readers = [_reader(encoder, operand, found) for operand in operands]
    inputs = tuple(found)
    domains = list(map(encoder.builder.domain, inputs))
    if (size := math.prod(map(len, domains))) > limits.TABULATED_CASES:
        raise SpecError(
            f"on decision variables this needs a table of cases, and it has more than {limits.TABULATED_CASES:,}",
            None,
            "narrow the domains or keep this to data; if it involves `sqrt`, scale and `round` that to whole numbers",
        )
    results: dict[Case, Value] = {}
    mistake = None
    for case in product(*domains):
        METER.charge(STEPS_A_TERM)
        values = dict(zip(inputs, case, strict=True))
        try:
            results[case] = function(*[read(values) for read in readers])
        except Undefined:
            pass
        except SpecError as error:
            if isinstance(error, TooLarge) or not (encoder.guards or _any_merged(operands)):
                raise
            mistake = error  # a guard may well rule this case out, as in `d[x] != 'none' and d[x] > 1`
    if not results:
        if mistake:
            raise mistake
        encoder.undefined_when(True)
        return NOTHING
    if len(results) < size:
        defined = switch(encoder, inputs, {case: case in results for case in product(*domains)})
        encoder.undefined_when(negation(defined))
    return switch(encoder, inputs, results)


def _any_merged(operands: Value) -> bool:
    return any(isinstance(term, Choice) and term.is_merged for term in terms_in(operands))


def _reader(encoder: Encoder, value: Value, inputs: dict[int, None]) -> Reader:
    """Gives the plain value from those of some variables, which it adds to the inputs."""
    if isinstance(value, Term):
        return _term_reader(encoder, value, inputs)
    if isinstance(value, slice):
        bounds = _reader(encoder, (value.start, value.stop, value.step), inputs)
        return lambda values: slice(*bounds(values))
    if not isinstance(value, tuple | dict) or is_plain(value):
        return lambda values: value
    parts = [_reader(encoder, part, inputs) for part in (value.values() if isinstance(value, dict) else value)]
    if isinstance(value, dict):
        return lambda values: {key: read(values) for key, read in zip(value, parts, strict=True)}
    return lambda values: like(value, [read(values) for read in parts])


def _term_reader(encoder: Encoder, term: Term, inputs: dict[int, None]) -> Reader:
    match term:
        case Affine():
            affine = _of_one_variable(encoder, term)
            inputs.update(dict.fromkeys(affine.weights))
            return lambda values: fitted(affine.constant + sum(w * values[v] for v, w in affine.weights.items()))
        case Choice(variable, table):
            inputs[variable] = None
            filler = next(iter(table.values()))
            return lambda values: table.get(values[variable], filler)
        case Formula():
            bit = _term_reader(encoder, encoder.indicator(term), inputs)
            return lambda values: bool(bit(values))
    assert isinstance(term, Filtered)
    pairs = _reader(encoder, tuple(term.items), inputs)
    return lambda values: tuple(item for present, item in pairs(values) if present)


def _of_one_variable(encoder: Encoder, affine: Affine) -> Affine:
    """The same sum through one helper, unless its own variables have fewer cases than that would."""
    scale = linear.denominator(affine)
    low, high = linear.bounds(encoder.builder, affine)
    sizes: Sequence[int] = [len(encoder.builder.domain(variable)) for variable in affine.weights]
    if len(sizes) < 2 or math.prod(sizes) <= (high - low) * scale:
        return affine
    return linear.unit(linear.variable_of(encoder.builder, linear.scaled(affine, scale)), scale)
