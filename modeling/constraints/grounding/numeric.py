"""Arithmetic on terms."""

from __future__ import annotations

import math
from collections.abc import Sequence
from fractions import Fraction

from modeling import limits
from modeling.constraints.flat import Absolute, Extremum, Quotient
from modeling.constraints.grounding import digits, linear, rounding
from modeling.constraints.grounding.builder import Builder
from modeling.constraints.grounding.cases import tabulated
from modeling.constraints.grounding.encoder import Encoder
from modeling.constraints.grounding.merging import affine_of, either
from modeling.constraints.grounding.terms import Affine, Choice, Condition, NoEncoding, Term, negation
from modeling.constraints.grounding.wide import RATIO_SCALE, Ratio, WideBuilder
from modeling.expressions import arithmetic
from modeling.expressions.values import Undefined, Value, number

_SMALL_DOMAIN = 64
_HIGHEST_POWER = 64


def numeric(encoder: Encoder, value: Value) -> Affine:
    if isinstance(value, Choice):
        value = tabulated(encoder, _exact_number, value)
    if not isinstance(value, Term):
        number(value, "this")
    if (affine := affine_of(encoder, value)) is None:
        raise NoEncoding
    scale = next(iter(affine.weights.values()), affine.constant).denominator
    if scale > linear.SHORT_SCALE and isinstance(encoder.builder, WideBuilder):
        encoder.builder.has_long_decimals = True
    return affine


def _exact_number(value: Value) -> Value:
    return int(value) if isinstance(number(value, "this"), float) and value.is_integer() else value


def binary(encoder: Encoder, name: str, left: Value, right: Value) -> Value:
    if name in ("exact /", "/", "//", "%") and not isinstance(right, Term) and right == 0:
        raise Undefined("division by zero")
    if any(isinstance(side, str) or (isinstance(side, Choice) and _is_text(side)) for side in (left, right)):
        raise NoEncoding
    a, b, builder = numeric(encoder, left), numeric(encoder, right), encoder.builder
    if name in ("+", "-"):
        return linear.combination([(1, a), (1 if name == "+" else -1, b)])
    if name == "*" and not (a.weights and b.weights):
        return product(builder, a, b)
    if name == "exact /" and not b.weights and b.constant:
        return linear.scaled(a, 1 / Fraction(b.constant))
    variables = {*a.weights, *b.weights}
    is_long = linear.is_long(builder, a) or linear.is_long(builder, b)
    if (
        not is_long
        and len(variables) <= 1
        and all(len(builder.domain(variable)) <= _SMALL_DOMAIN for variable in variables)
    ):
        raise NoEncoding  # a small table propagates best
    if name == "*":
        return product(builder, a, b)
    if name == "exact /":
        return _ratio(encoder, a, b)
    if name == "%" and not b.weights and b.constant == 2 and _is_of_booleans(builder, a):
        return _parity(encoder, a)
    if name in ("//", "%"):
        return _division(encoder, a, b, remainder=name == "%")
    if name.endswith("**") and not b.weights and b.constant in range(_HIGHEST_POWER):
        return _power(builder, a, int(b.constant))
    raise NoEncoding


def _is_text(choice: Choice) -> bool:
    return all(isinstance(value, str) for value in choice.values.values())


def _is_of_booleans(builder: Builder, affine: Affine) -> bool:
    return linear.denominator(affine) == 1 and all(builder.bounds(variable) == (0, 1) for variable in affine.weights)


def _parity(encoder: Encoder, bits: Affine) -> Affine:
    """A chain of exclusive ors. A solver learns far better clauses from that than from a sum and its quotient."""
    odd = Affine({}, bits.constant % 2)
    for variable in sorted(bit for bit, weight in bits.weights.items() if weight % 2):
        odd = encoder.indicator(linear.compared(encoder.builder, linear.difference(odd, linear.unit(variable)), "!="))
    return odd


def _whole(builder: Builder, affine: Affine) -> tuple[int, int]:
    """A variable that is the sum times a scale, and that scale."""
    scale = linear.denominator(affine)
    return linear.variable_of(builder, linear.scaled(affine, scale)), scale


def product(builder: Builder, a: Affine, b: Affine) -> Affine:
    if not (a.weights and b.weights):
        return linear.combination([(b.constant, a) if a.weights else (a.constant, b)])
    (x, x_scale), (y, y_scale) = _whole(builder, a), _whole(builder, b)
    return linear.unit(linear.product_of(builder, x, y), x_scale * y_scale)


def _ratio(encoder: Encoder, a: Affine, b: Affine) -> Affine:
    builder = encoder.builder
    if not isinstance(builder, WideBuilder) or not (builder.prefers_ratios or _is_past_tables(builder, a, b)):
        raise NoEncoding
    if not b.weights:
        raise NoEncoding
    if linear.is_long(builder, b) and list(form := digits.form_of(builder, b)) != [()]:
        numerator, denominator = digits.as_fraction(builder, form)
        return _ratio(encoder, product(builder, a, denominator), numerator)
    b = digits.form_of(builder, b)[()] if linear.is_long(builder, b) else b
    scale = linear.denominator(b)
    a, b = linear.scaled(a, scale), linear.scaled(b, scale)
    if b.weights and linear.bounds(builder, b)[0] == 0:
        y = _above_zero(encoder, b)
    else:
        a, b, _ = _over_positive(encoder, a, b)
        y = linear.variable_of(builder, b)
    x, x_scale = _whole(builder, a)
    corners = [Fraction(p * RATIO_SCALE, q) for p in builder.bounds(x) for q in builder.bounds(y)]
    helper = builder.define(Ratio((x, y)), math.floor(min(corners)), math.ceil(max(corners)) + 1)
    return linear.unit(helper, x_scale * RATIO_SCALE)


def _above_zero(encoder: Encoder, divisor: Affine) -> int:
    """Of a whole sum whose least value is 0, such as a count. It takes that only with each variable at an end."""
    builder, least = encoder.builder, min(abs(int(weight)) for weight in divisor.weights.values())
    signs = Affine({variable: 1 if weight > 0 else -1 for variable, weight in divisor.weights.items()})
    is_zero = linear.compared(builder, linear.scaled(signs, 1, -linear.bounds(builder, signs)[0]), "<=")
    encoder.undefined_when(is_zero)
    lifted = linear.combination([(1, divisor), (least, encoder.indicator(is_zero))])
    return linear.variable_of(builder, lifted, (least, max(int(linear.bounds(builder, divisor)[1]), least)))


def _is_past_tables(builder: Builder, *affines: Affine) -> bool:
    cases = 1
    for affine in affines:
        low, high = linear.bounds(builder, affine)
        combinations = math.prod(len(builder.domain(variable)) for variable in affine.weights)
        cases *= min(combinations, int((high - low) * linear.denominator(affine)) + 1)
    return cases > limits.TABULATED_CASES


def _power(builder: Builder, base: Affine, exponent: int) -> Affine:
    if exponent == 0:
        return Affine({}, 1)
    half = _power(builder, base, exponent // 2)
    square = product(builder, half, half)
    return product(builder, square, base) if exponent % 2 else square


def _over_positive(encoder: Encoder, a: Affine, b: Affine) -> tuple[Affine, Affine, Condition]:
    """The same quotient with a divisor of at least 1, and where both were negated for that. `b` is whole."""
    builder = encoder.builder
    variable = linear.unit(linear.variable_of(builder, b))
    if is_long := linear.reach(builder, b) > limits.MAGNITUDE or _reads_wide(builder, b):
        b = linear.scaled(variable, Fraction(1, RATIO_SCALE))  # the same sign, and compared by digits
    encoder.undefined_when(linear.compared(builder, b, "=="))
    negative = linear.compared(builder, b, "<")
    divisor = extremum(builder, [absolute(builder, variable if is_long else b), Affine({}, 1)], largest=True)
    return either(encoder, negative, linear.scaled(a, -1), a), divisor, negative


def _reads_wide(builder: Builder, affine: Affine) -> bool:
    return isinstance(builder, WideBuilder) and not builder.wide.keys().isdisjoint(affine.weights)


def _floor(encoder: Encoder, affine: Affine) -> Affine:
    """Of a long sum: that of an estimate from below, and one more for each whole number that the estimate misses."""
    builder = encoder.builder
    estimate = rounding.estimate(builder, affine, digits.SMALL)
    if estimate.over - estimate.under > _SMALL_DOMAIN:
        raise NoEncoding
    scale = Fraction(estimate.unit).denominator
    below = Affine({estimate.variable: int(estimate.unit * scale)}, math.floor(estimate.under * scale))
    least = _division(encoder, below, Affine({}, scale), remainder=False)
    missed = range(1, math.ceil(estimate.over - estimate.under + Fraction(1, scale)) + 1)
    passes = [linear.compared(builder, linear.combination([(1, least), (-1, affine)], more), "<=") for more in missed]
    return linear.combination((1, part) for part in [least, *map(encoder.indicator, passes)])


def _division(encoder: Encoder, a: Affine, b: Affine, remainder: bool) -> Affine:
    """Negating both operands keeps the quotient and negates the remainder, so the divisor can be made positive."""
    builder, scale = encoder.builder, linear.denominator(a, b)
    if scale > 1 and (b.weights or b.constant) and (linear.is_long(builder, a) or linear.is_long(builder, b)):
        whole = _floor(encoder, _ratio(encoder, a, b) if b.weights else linear.scaled(a, 1 / Fraction(b.constant)))
        return linear.difference(a, product(builder, whole, b)) if remainder else whole
    dividend, divisor, negative = _over_positive(encoder, linear.scaled(a, scale), linear.scaled(b, scale))
    inputs = linear.variable_of(builder, dividend), linear.variable_of(builder, divisor)
    corners = [p // q for p in builder.bounds(inputs[0]) for q in builder.bounds(inputs[1])]
    quotient = linear.unit(builder.define(Quotient(inputs), min(corners), max(corners)))
    if not remainder:
        return quotient
    rest = linear.difference(dividend, product(builder, quotient, divisor))
    rest = linear.unit(linear.variable_of(builder, rest, (0, builder.bounds(inputs[1])[1] - 1)), scale)
    signed: Affine = either(encoder, negative, linear.scaled(rest, -1), rest)
    return signed


def absolute(builder: Builder, affine: Affine) -> Affine:
    low, high = linear.bounds(builder, affine)
    if low >= 0 or high <= 0:
        return linear.scaled(affine, 1 if low >= 0 else -1)
    variable, scale = _whole(builder, affine)
    helper = builder.define(Absolute((variable,)), 0, int(max(-low, high) * scale))
    return Affine(linear.unit(helper, scale).weights, absolute_of=affine)


def extremum(builder: Builder, affines: Sequence[Affine], largest: bool) -> Affine:
    pick = max if largest else min
    spans = [linear.bounds(builder, affine) for affine in affines]
    low, high = pick(span[0] for span in spans), pick(span[1] for span in spans)
    sure = spans.index(pick(spans, key=lambda span: span[not largest]))  # no item that this one always beats matters
    kept = [
        a
        for at, (a, span) in enumerate(zip(affines, spans, strict=True))
        if at == sure or (span[1] > low if largest else span[0] < high)
    ]
    if len(kept) == 1:
        return kept[0]
    scale = linear.denominator(*kept)
    variables = tuple(sorted({linear.variable_of(builder, linear.scaled(affine, scale)) for affine in kept}))
    return linear.unit(builder.define(Extremum(variables, largest), int(low * scale), int(high * scale)), scale)


def clamped(builder: Builder, affine: Affine, low: int, high: int) -> Affine:
    return extremum(builder, [extremum(builder, [affine, Affine({}, low)], True), Affine({}, high)], False)


def truncated(encoder: Encoder, value: Value) -> Value:
    """`int(value)`, which rounds toward zero."""
    if isinstance(value, Choice):
        raise NoEncoding
    affine = numeric(encoder, value)
    if linear.denominator(affine) == 1:
        return affine
    size = _division(encoder, absolute(encoder.builder, affine), Affine({}, 1), remainder=False)
    return either(encoder, negation(linear.compared(encoder.builder, affine, "<")), size, linear.scaled(size, -1))


def scalar_operator(encoder: Encoder, name: str) -> arithmetic.Binary:
    plain = arithmetic.SCALAR[name]

    def apply(left: Value, right: Value) -> Value:
        if not (isinstance(left, Term) or isinstance(right, Term)):
            return plain(left, right)
        try:
            return binary(encoder, name, left, right)
        except NoEncoding:
            return tabulated(encoder, arithmetic.elementwise(name, plain), left, right)

    return apply
