"""Exact arithmetic on long numbers, digit by digit, so that no constraint is ever rounded."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import reduce
from itertools import chain
from typing import TypeAlias

from modeling import limits
from modeling.constraints.flat import Absolute, Comparison, Element, Extremum, Lookup, Product, Quotient, Sum
from modeling.constraints.grounding import linear
from modeling.constraints.grounding.builder import Builder, check_magnitude
from modeling.constraints.grounding.terms import Affine, Condition, Exact
from modeling.constraints.grounding.wide import RATIO_SCALE, Ratio, WideBuilder, refuse

Divisors: TypeAlias = tuple[int, ...]
Form: TypeAlias = dict[Divisors, Affine]
"""A sum of fractions: the numerator for each product of positive variables. Numerators read no wide helper."""

SMALL = 2**30
"""Solvers are at their best while every sum stays below this."""
_LARGE = limits.MAGNITUDE >> 8  # CP-SAT needs all its domains together to fit in 64 bits
_ITEM_BITS, _FACTOR_BITS = 20, 14
_FEW_DIVISORS = 1024
_ZERO, _ONE = Affine({}), Affine({}, 1)


def size_of(builder: Builder, variables: Iterable[int]) -> int:
    """The most that their magnitudes add up to."""
    return sum(max(1, -low, high) for low, high in map(builder.bounds, variables))


def exponent(number: Exact) -> int:
    """A power of two that exceeds the number's magnitude, by less than four times."""
    return abs(number.numerator).bit_length() - number.denominator.bit_length() + 1


def form_of(builder: Builder, affine: Affine) -> Form:
    assert isinstance(builder, WideBuilder)
    for key in affine.weights.items():
        if key not in builder.rewritten:
            builder.rewritten[key] = _rewritten(builder, *key)
    return _total([{(): Affine({}, affine.constant)}, *(builder.rewritten[key] for key in affine.weights.items())])


def _rewritten(builder: WideBuilder, variable: int, weight: Exact) -> Form:
    def read(helper: int, factor: Exact = weight) -> Form:
        return form_of(builder, Affine({helper: factor}))

    low, high = builder.bounds(variable)
    as_is: Form = {(): Affine({variable: weight})}
    if low == high:
        return {(): Affine({}, weight * low)}
    if variable not in builder.wide and max(-low, high) < SMALL:
        return as_is
    match builder.definition(variable):
        case Sum(inputs, coefficients, constant):
            terms = {v: c * weight for v, c in zip(inputs, coefficients, strict=True)}
            return form_of(builder, Affine(terms, constant * weight))
        case Lookup(inputs, table):
            return {(): _looked_up(builder, inputs, list(table), [weight * entry for entry in table.values()])}
        case Element((position, *options)):
            return _picked(builder, position, list(map(read, options)))
        case Product((x, y)):
            return _multiplied(
                builder, read(x), read(y, weight if x == y else 1), 1 / Fraction(weight) if x == y else 1
            )
        case Absolute((x,)):
            return _greater(builder, read(x), read(x, -weight), weight > 0)
        case Extremum(inputs, largest):
            forms = list(map(read, inputs))
            while len(forms) > 1:
                forms = [*forms[2:], _greater(builder, forms[0], forms[1], largest == (weight > 0))]
            return forms[0]
        case Ratio((dividend, divisor)):
            return _divided(read(dividend, weight * RATIO_SCALE), divisor)
    if variable in builder.wide:
        refuse()
    return as_is


def _total(forms: Iterable[Form]) -> Form:
    parts: dict[Divisors, list[tuple[Exact, Affine]]] = {}
    for divisors, numerator in chain.from_iterable(form.items() for form in forms):
        parts.setdefault(divisors, []).append((1, numerator))
    return {divisors: linear.combination(own) for divisors, own in parts.items()}


def _divided(form: Form, *divisors: int) -> Form:
    return {tuple(sorted((*own, *divisors))): numerator for own, numerator in form.items()}


def _split(numbers: Sequence[Exact], bits: int) -> Iterator[tuple[Exact, list[int]]]:
    """Places, each with a digit for every number. The first is a power of two, which an objective need not round."""
    rest = list(map(Fraction, numbers))
    while any(rest):
        place = Fraction(math.gcd(*(n.numerator for n in rest)), math.lcm(*(n.denominator for n in rest)))
        largest = max(map(abs, rest))
        if largest / place > 2**bits:
            place = Fraction(2) ** (exponent(largest) - bits)
            yield place, (digits := [n // place for n in rest])
            rest = [n - digit * place for n, digit in zip(rest, digits, strict=True)]
            yield from _whole_digits(rest, bits)
            return
        yield place, [int(n / place) for n in rest]
        return


def _whole_digits(numbers: Sequence[Fraction], bits: int) -> Iterator[tuple[Exact, list[int]]]:
    """Of numbers that are not negative."""
    scale = math.lcm(*(n.denominator for n in numbers))
    wholes = [int(n * scale) for n in numbers]
    for shift in range(max(wholes).bit_length(), 0, -bits):
        low = max(shift - bits, 0)
        yield Fraction(2**low, scale), [n % 2**shift >> low for n in wholes]


def _sums(builder: Builder, affines: Sequence[Affine], bits: int) -> Iterator[tuple[Exact, list[int]]]:
    """Places, each with a helper of about so many bits for every sum."""
    size = max(size_of(builder, affine.weights) for affine in affines) + 1
    numbers = [n for affine in affines for n in (affine.constant, *affine.weights.values())]
    for place, digits in _split(numbers, max(bits - size.bit_length(), 4)):
        left, sums = iter(digits), []
        for affine in affines:
            constant = next(left)
            sums.append(Affine({v: digit for v in affine.weights if (digit := next(left))}, constant))
        yield place, [linear.variable_of(builder, own) for own in sums]


def _looked_up(
    builder: Builder, inputs: tuple[int, ...], cases: Sequence[tuple[int, ...]], entries: Sequence[Exact]
) -> Affine:
    return linear.combination(
        (place, linear.unit(builder.define_among(Lookup(inputs, dict(zip(cases, digits, strict=True))), digits)))
        for place, digits in _split(entries, _ITEM_BITS)
    )


def _picked(builder: Builder, position: int, options: Sequence[Form]) -> Form:
    def element(items: list[int]) -> Affine:
        ends = [end for item in items for end in builder.bounds(item)]
        return linear.unit(builder.define(Element((position, *items)), min(ends), max(ends)))

    def numerator(divisors: Divisors) -> Affine:
        places = _sums(builder, [option.get(divisors, _ZERO) for option in options], _ITEM_BITS)
        return linear.combination((place, element(items)) for place, items in places)

    return {divisors: numerator(divisors) for divisors in dict.fromkeys(chain.from_iterable(options))}


def _multiplied(builder: Builder, left: Form, right: Form, factor: Exact = 1) -> Form:
    return _total(
        _divided({own: linear.scaled(_times(builder, a, b), factor)}, *other)
        for own, a in left.items()
        for other, b in right.items()
    )


def _in_pieces(builder: Builder, affine: Affine) -> Affine:
    """The same sum over the digits of its large variables, so that products of products stay within 64 bits."""
    parts: list[tuple[Exact, Affine]] = []
    base = 2**_FACTOR_BITS
    for variable, weight in affine.weights.items():
        while size_of(builder, [variable]) > 2**_ITEM_BITS:
            above = _shifted(builder, variable, base)
            digit = linear.variable_of(builder, Affine({variable: 1, above: -base}), (0, base - 1))
            parts.append((weight, linear.unit(digit)))
            variable, weight = above, weight * base
        parts.append((weight, linear.unit(variable)))
    return linear.combination(parts, affine.constant)


def _shifted(builder: Builder, variable: int, base: int) -> int:
    low, high = builder.bounds(variable)
    return builder.define(Quotient((variable, builder.constant(base))), low // base, high // base)


def _times(builder: Builder, a: Affine, b: Affine) -> Affine:
    if not (a.weights and b.weights):
        return linear.combination([(b.constant, a) if a.weights else (a.constant, b)])
    left, right = (list(_sums(builder, [_in_pieces(builder, side)], _FACTOR_BITS)) for side in (a, b))
    return linear.combination(
        (p * q, linear.unit(linear.product_of(builder, x, y))) for p, (x,) in left for q, (y,) in right
    )


def _greater(builder: Builder, a: Form, b: Form, is_greater: bool) -> Form:
    """Or else the lesser."""
    excess = _total([a, {divisors: linear.scaled(numerator, -1) for divisors, numerator in b.items()}])
    return _picked(builder, _at_most_zero(builder, _numerator(builder, excess)), [a, b] if is_greater else [b, a])


def product_of_divisors(builder: Builder, divisors: Iterable[int]) -> Affine:
    factors = (form_of(builder, linear.unit(divisor))[()] for divisor in divisors)
    return reduce(lambda a, b: _times(builder, a, b), factors, _ONE)


def _numerator(builder: Builder, form: Form) -> Affine:
    """A sum with the sign of the form."""
    return _over_common(builder, form)[0]


def as_fraction(builder: Builder, form: Form) -> tuple[Affine, Affine]:
    numerator, divisors = _over_common(builder, form)
    return numerator, product_of_divisors(builder, divisors)


def _over_common(builder: Builder, form: Form) -> tuple[Affine, Iterable[int]]:
    """Where a common denominator would have many factors, reciprocals are looked up instead."""
    if len(form) > 3:
        form = _total(_by_reciprocals(builder, divisors, numerator) for divisors, numerator in form.items())
    common = reduce(Counter.__or__, map(Counter, form))
    numerator = linear.combination(
        (1, _times(builder, own, product_of_divisors(builder, (common - Counter(divisors)).elements())))
        for divisors, own in form.items()
    )
    return numerator, common.elements()


def _by_reciprocals(builder: Builder, divisors: Divisors, numerator: Affine) -> Form:
    kept = []
    for divisor in divisors:
        if len(domain := builder.domain(divisor)) > _FEW_DIVISORS:
            kept.append(divisor)
        else:
            reciprocal = _looked_up(builder, (divisor,), [(n,) for n in domain], [Fraction(1, n) for n in domain])
            numerator = _times(builder, numerator, reciprocal)
    return {tuple(kept): numerator}


def _carried(builder: Builder, affine: Affine) -> Affine:
    """A short sum that is negative where this long one of whole numbers is: its top digit, plus the carry."""
    if size_of(builder, affine.weights) > _LARGE >> 12:
        affine = _in_pieces(builder, affine)
    size = size_of(builder, affine.weights) + 1
    bits = (SMALL // size).bit_length() - 3
    if bits < 8:
        check_magnitude(size << 14)
        bits = min((_LARGE // size).bit_length() - 3, 16)
    weights, constant, carry = {v: int(w) for v, w in affine.weights.items()}, int(affine.constant), _ZERO
    while (excess := linear.reach(builder, Affine(weights, constant)).bit_length() - size.bit_length() - bits) > 1:
        base = 2 ** min(excess, bits)
        digit = Affine({v: w % base for v, w in weights.items() if w % base}, constant % base)
        total = linear.variable_of(builder, linear.combination([(1, digit), (1, carry)]))
        carry = linear.unit(_shifted(builder, total, base))
        weights, constant = {v: w // base for v, w in weights.items() if w // base}, constant // base
        if set(weights.values()) <= {-1} and constant in (0, -1):
            break
    return linear.combination([(1, Affine(weights, constant)), (1, carry)])


def _at_most_zero(builder: Builder, affine: Affine) -> int:
    """A 0/1 helper."""
    low, high = linear.bounds(builder, affine)
    if low > 0 or high <= 0:
        return builder.constant(int(high <= 0))
    short = _carried(builder, linear.scaled(affine, -linear.denominator(affine)))
    check_magnitude(linear.reach(builder, short))
    if not short.weights:
        return builder.constant(int(short.constant >= 0))
    coefficients = tuple(-int(weight) for weight in short.weights.values())
    return builder.define(Comparison(tuple(short.weights), coefficients, "<=", int(short.constant)), 0, 1)


def compared(builder: Builder, affine: Affine, relation: str) -> Condition:
    """As `linear.compared`, for a long sum."""
    numerator = _numerator(builder, form_of(builder, affine))
    whole = linear.scaled(numerator, linear.denominator(numerator), int(relation == "<"))
    low, high = linear.bounds(builder, whole)
    if relation in ("<", "<="):
        if low > 0 or high <= 0:
            return high <= 0
        if len(whole.weights) == 1:
            ((variable, weight),) = whole.weights.items()
            sign = 1 if weight > 0 else -1
            return linear.compared(builder, Affine({variable: sign}, -(-whole.constant // (sign * weight))), "<=")
        return linear.compared(builder, linear.scaled(_carried(builder, linear.scaled(whole, -1)), -1), "<=")
    if linear.reach(builder, whole) < SMALL:
        return linear.compared(builder, whole, relation)
    sides = ((1, linear.unit(_at_most_zero(builder, linear.scaled(whole, sign)))) for sign in (1, -1))
    return linear.compared(builder, linear.combination(sides, -2), relation)
