"""Weighted sums of variables, and comparisons of them with zero."""

from __future__ import annotations

import math
from collections.abc import Iterable
from fractions import Fraction

from modeling import limits
from modeling.constraints.flat import Product, Relation, Sum, related
from modeling.constraints.grounding.builder import Builder, check_magnitude
from modeling.constraints.grounding.terms import Affine, Among, Condition, Exact, Literal, Row
from modeling.constraints.grounding.wide import WideBuilder
from modeling.meter import METER, STEPS_A_TERM

SHORT_SCALE = 10**6


def combination(parts: Iterable[tuple[Exact, Affine]], constant: Exact = 0) -> Affine:
    weights: dict[int, Exact] = {}
    for factor, part in parts:
        constant += factor * part.constant
        for variable, weight in part.weights.items():
            weights[variable] = weights.get(variable, 0) + factor * weight
    METER.charge(len(weights))
    return Affine({v: w for v, w in weights.items() if w} if 0 in weights.values() else weights, constant)


def scaled(affine: Affine, factor: Exact, constant: Exact = 0) -> Affine:
    return affine if factor == 1 and constant == 0 else combination([(factor, affine)], constant)


def difference(left: Affine, right: Affine) -> Affine:
    return combination([(1, left), (-1, right)])


def denominator(*affines: Affine) -> int:
    """The least factor that makes all their numbers whole."""
    return math.lcm(*{n.denominator for affine in affines for n in (affine.constant, *affine.weights.values())})


def unit(variable: int, scale: int = 1) -> Affine:
    """The variable, divided by the scale."""
    return Affine({variable: 1 if scale == 1 else Fraction(1, scale)})


def bounds(builder: Builder, affine: Affine) -> tuple[Exact, Exact]:
    low = high = affine.constant
    for variable, weight in affine.weights.items():
        least, most = builder.bounds(variable)
        low += weight * (least if weight > 0 else most)
        high += weight * (most if weight > 0 else least)
    return low, high


def reach(builder: Builder, affine: Affine) -> int:
    """The most that any part of a sum of whole numbers can come to."""
    total = abs(int(affine.constant))
    for variable, weight in affine.weights.items():
        least, most = builder.bounds(variable)
        total += abs(int(weight)) * max(1, -least, most)
    return total


def check_size(builder: Builder, affine: Affine) -> None:
    """Of a sum of whole numbers."""
    if not (isinstance(builder, WideBuilder) and builder.has_long_decimals):
        check_magnitude(reach(builder, affine))


def is_long(builder: Builder, affine: Affine) -> bool:
    """Whether it has decimals that would make too large a sum, if they were scaled to whole numbers."""
    if not isinstance(builder, WideBuilder):
        return False
    if (scale := denominator(affine)) == 1 and not _may_hide_decimals(builder):
        return False
    if builder.wide and not builder.wide.keys().isdisjoint(affine.weights):
        return True
    return reach(builder, scaled(affine, scale)) > (2**31 if scale > SHORT_SCALE else limits.MAGNITUDE)


def _may_hide_decimals(builder: Builder) -> bool:
    return isinstance(builder, WideBuilder) and (builder.has_ratios or builder.has_long_decimals)


def _whole_terms(affine: Affine) -> tuple[tuple[int, ...], tuple[int, ...], int]:
    variables = tuple(sorted(affine.weights))
    return variables, tuple(int(affine.weights[variable]) for variable in variables), int(affine.constant)


def product_of(builder: Builder, x: int, y: int) -> int:
    corners = [p * q for p in builder.bounds(x) for q in builder.bounds(y)]
    low = max(min(corners), 0) if x == y else min(corners)
    return builder.define(Product((min(x, y), max(x, y))), low, max(corners))


def variable_of(builder: Builder, affine: Affine, within: tuple[int, int] | None = None) -> int:
    """A variable that equals a sum of whole numbers. `within` gives bounds that are known by other means."""
    if not affine.weights:
        return builder.constant(int(affine.constant))
    if affine.constant == 0 and len(affine.weights) == 1 and 1 in affine.weights.values():
        return next(iter(affine.weights))
    low, high = map(int, bounds(builder, affine))
    if within:
        low, high = max(low, within[0]), min(high, within[1])
    helper = builder.define(Sum(*_whole_terms(affine)), low, high)
    if (size := reach(builder, affine)) > limits.MAGNITUDE:
        if not isinstance(builder, WideBuilder):
            check_magnitude(size)
        else:
            builder.wide.setdefault(helper, (low, high))
    return helper


def compared(builder: Builder, affine: Affine, relation: Relation | str) -> Condition:
    """`affine == 0`, `!= 0`, `<= 0` or `< 0`."""
    METER.charge(STEPS_A_TERM)
    scale = denominator(affine)
    if (scale > 1 or _may_hide_decimals(builder)) and is_long(builder, affine):
        from modeling.constraints.grounding import digits

        return digits.compared(builder, affine, relation)
    affine = scaled(affine, scale, int(relation == "<"))
    check_size(builder, affine)
    kept: Relation = "==" if relation == "==" else "!=" if relation == "!=" else "<="
    variables, coefficients, constant = _whole_terms(affine)
    low, high = bounds(builder, affine)
    if low > 0 or high < 0 or low == high or (high == 0 and kept == "<="):
        return related(int(low), kept, 0)
    if len(variables) == 1 and builder.bounds(variables[0]) == (0, 1):
        return among(builder, variables[0], [v for v in (0, 1) if related(coefficients[0] * v + constant, kept, 0)])
    divisor = math.gcd(*coefficients)
    if kept != "<=":
        if constant % divisor:
            return kept == "!="
        divisor *= 1 if coefficients[0] > 0 else -1  # one form for each equation, so that helpers are shared
    return Row(variables, tuple(c // divisor for c in coefficients), kept, -constant // divisor)


def among(builder: Builder, variable: int, values: Iterable[int]) -> Condition:
    METER.charge(STEPS_A_TERM)
    domain = builder.domain(variable)
    members = domain if isinstance(domain, range) else set(domain)
    kept = frozenset(value for value in values if value in members)
    if len(kept) in (0, len(domain)):
        return bool(kept)
    if builder.bounds(variable) == (0, 1):
        return Literal(variable if 1 in kept else ~variable)
    if len(kept) == 1:
        return Row((variable,), (1,), "==", min(kept))
    if len(kept) == len(domain) - 1:
        return Row((variable,), (1,), "!=", next(value for value in domain if value not in kept))
    return Among(variable, kept)
