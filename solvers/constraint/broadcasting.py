"""The meaning of definitions and rows, at many values at once: each input is an array, and they broadcast together."""

from collections.abc import Iterable
from functools import reduce
from typing import Any

import numpy as np

from modeling.constraints import flat as forms


def evaluated(definition: forms.Definition, inputs: list[Any]) -> Any:
    def value(*given: Any) -> int:
        return definition.value(dict(zip(definition.inputs, given, strict=True)))

    match definition:
        case forms.Sum() | forms.Product() | forms.Quotient() | forms.Absolute():
            return value(*inputs)
        case forms.Comparison(_, coefficients, relation, bound):
            return compared(inputs, coefficients, relation, bound) * 1
        case forms.Disjunction(literals):
            return some_true(inputs, literals) * 1
    return np.vectorize(value, otypes=[np.int64])(*inputs)


def compared(values: list[Any], coefficients: Iterable[int], relation: forms.Relation, bound: int) -> Any:
    return forms.related(sum(c * each for c, each in zip(coefficients, values, strict=True)), relation, bound)


def some_true(values: list[Any], literals: Iterable[int]) -> Any:
    truths = [each == (literal >= 0) for each, literal in zip(values, literals, strict=True)]
    return reduce(np.logical_or, truths, np.array([False]))
