"""A variable that follows a sum closely enough to be minimised in its place, and how far off it can be."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from fractions import Fraction

from modeling import limits
from modeling.constraints.flat import Extremum, Quotient
from modeling.constraints.grounding import digits, linear
from modeling.constraints.grounding.builder import Builder
from modeling.constraints.grounding.terms import Affine, Exact

_RESOLUTION = 2**16
"""The error is at most this part of the sum's range, if larger numbers can make it so."""


@dataclass(frozen=True)
class Estimate:
    """The sum lies between `unit * x[variable] + under` and `unit * x[variable] + over`."""

    variable: int
    unit: Exact
    under: Exact
    over: Exact
    rest: Affine | None = None
    """The sum less `unit * x[variable]`, where it was rounded and that is known exactly."""

    @property
    def is_exact(self) -> bool:
        return self.under == self.over

    def least(self, value: int) -> Exact:
        return self.unit * value + self.under

    def most(self, limit: Exact) -> int:
        """The greatest value of the variable at which the sum can be within the limit."""
        return math.floor((limit - self.under) / Fraction(self.unit))


def estimate(builder: Builder, affine: Affine, size: int) -> Estimate:
    """Only a long sum is rounded, and then to numbers of about this size."""
    varying = Affine(affine.weights)
    if not linear.is_long(builder, varying):
        scale = linear.denominator(varying)
        linear.check_size(builder, whole := linear.scaled(varying, scale))
        return Estimate(linear.variable_of(builder, whole), Fraction(1, scale), affine.constant, affine.constant)
    form = digits.form_of(builder, affine)
    parts, error = [form.pop(())], Fraction(0)
    for divisors, numerator in form.items():
        quotient, off = _quotient(builder, numerator, divisors, size)
        parts, error = [*parts, quotient], error + off
    rounded = _rounded(builder, linear.combination((1, part) for part in parts), size)
    return replace(rounded, under=rounded.under - error, over=rounded.over + error, rest=None) if form else rounded


def _rounded(builder: Builder, affine: Affine, size: int) -> Estimate:
    extent = sum(abs(Fraction(w)) * digits.size_of(builder, [v]) for v, w in affine.weights.items())
    scale: Exact = linear.denominator(Affine(affine.weights))
    if extent * scale > size:
        scale = Fraction(2) ** (size.bit_length() - 1 - digits.exponent(extent))
    while True:
        whole = Affine({v: nearest for v, weight in affine.weights.items() if (nearest := round(weight * scale))})
        rest = linear.difference(affine, linear.scaled(whole, 1 / Fraction(scale)))
        under, over = linear.bounds(builder, rest)
        if (over - under) * _RESOLUTION <= extent or extent * scale * 16 > limits.MAGNITUDE >> 10:
            return Estimate(linear.variable_of(builder, whole), 1 / Fraction(scale), under, over, rest)
        scale *= 16


def _centred(builder: Builder, affine: Affine, size: int) -> tuple[int, Exact, Exact]:
    """A variable and its unit, with the constant taken in, and the most that they miss the sum by."""
    one = linear.unit(builder.constant(1))
    found = _rounded(builder, linear.combination([(1, Affine(affine.weights)), (affine.constant, one)]), size)
    return found.variable, found.unit, max(-found.under, found.over)


def _quotient(builder: Builder, numerator: Affine, divisors: digits.Divisors, size: int) -> tuple[Affine, Exact]:
    """A sum that is near the fraction, and the most that it misses by."""
    if sum(linear.bounds(builder, numerator)) < 0:  # solvers divide positive numbers best
        quotient_of_opposite, error = _quotient(builder, linear.scaled(numerator, -1), divisors, size)
        return linear.scaled(quotient_of_opposite, -1), error
    denominator = digits.product_of_divisors(builder, divisors)
    top, top_unit, top_error = _centred(builder, numerator, size)
    bottom, bottom_unit, bottom_error = _centred(builder, denominator, max(math.isqrt(size), 2**20))
    low, high = builder.bounds(bottom)
    if low < 1:
        bottom_error += bottom_unit
        bottom = builder.define(Extremum((builder.constant(1), bottom), True), 1, max(high, 1))
    factor = 2 ** max((size // digits.size_of(builder, [top])).bit_length() - 1, 0)
    inputs = linear.variable_of(builder, Affine({top: factor})), bottom
    corners = [p // q for p in builder.bounds(inputs[0]) for q in builder.bounds(bottom)]
    quotient = builder.define(Quotient(inputs), min(corners), max(corners))
    unit = Fraction(top_unit) / bottom_unit / factor
    largest = unit * (digits.size_of(builder, [quotient]) + 1)
    error = unit + (top_error + largest * bottom_error) / math.prod(builder.bounds(v)[0] for v in divisors)
    return Affine({quotient: unit}), error
