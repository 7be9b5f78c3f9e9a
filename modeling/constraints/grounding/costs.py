"""A grounded model with its objectives, from which a flat model is made for each stage of a search."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from modeling.constraints.flat import Definition, FlatModel
from modeling.constraints.grounding import digits, linear, numeric, rounding
from modeling.constraints.grounding.encoder import Encoder
from modeling.constraints.grounding.terms import Affine, Condition, Exact, any_of

_FINE = 2**42
_LONG_DIVISOR = 2**20


@dataclass(frozen=True)
class Cost:
    """An objective times its sign. It is `offset + unit * x` for the flat objective `x`, unless that is rounded."""

    exact: Affine
    unit: Exact
    offset: Exact


@dataclass(frozen=True)
class Grounding:
    flat: FlatModel
    """It minimises the first cost."""
    costs: tuple[Cost, ...]
    """In order of priority."""
    encoder: Encoder

    def least(self, cost: Affine) -> Exact:
        return linear.bounds(self.encoder.builder, cost)[0]

    def estimate(self, cost: Affine, is_fine: bool = False) -> rounding.Estimate:
        return rounding.estimate(self.encoder.builder, cost, _FINE if is_fine else digits.SMALL)

    def refined(self, coarse: rounding.Estimate, least: int, most: int) -> rounding.Estimate:
        """A far closer estimate, in numbers as small, for solutions whose coarse one lies within these ends."""
        assert coarse.rest is not None
        builder = self.encoder.builder
        above = numeric.clamped(builder, Affine({coarse.variable: 1}, -least), 0, most - least)
        return self.estimate(linear.combination([(coarse.unit, above), (1, coarse.rest)], coarse.unit * least))

    def is_long_fraction(self, cost: Affine) -> bool:
        """Whether it is one fraction, with a divisor too long for a rounded quotient to be of use."""
        builder = self.encoder.builder
        if not linear.is_long(builder, Affine(cost.weights)):
            return False
        varying = [divisors for divisors, top in digits.form_of(builder, cost).items() if divisors or top.weights]
        return len(varying) == 1 and digits.size_of(builder, varying[0]) > _LONG_DIVISOR

    def excess(self, cost: Affine, level: Exact) -> rounding.Estimate:
        """Dinkelbach's linear stand-in for a fraction: its numerator, less the level times its divisor.

        It bounds the fraction from below, but only in solutions that are under the level.
        """
        builder = self.encoder.builder
        form = digits.form_of(builder, linear.scaled(cost, 1, -level))
        found, least = self.estimate(digits.as_fraction(builder, form)[0]), Fraction(1)
        for divisor in max(form):
            least *= builder.bounds(divisor)[0]
        return rounding.Estimate(found.variable, found.unit / least, level + found.under / least, level + 1)

    def within(self, estimate: rounding.Estimate, limit: Exact) -> Condition:
        """It follows from the sum's being within the limit, and a solver can make more of it."""
        most, (low, high) = estimate.most(limit), self.encoder.builder.bounds(estimate.variable)
        return most >= high or (most >= low and self.at_most(linear.unit(estimate.variable), most))

    def changes(self, codes: Mapping[int, int | None]) -> Affine:
        """How many of these decisions take another value. None stands for a value outside the domain."""
        return linear.combination((1, self.encoder.indicator(self._differs(*pair))) for pair in codes.items())

    def other_than(self, codes: Iterable[tuple[int, int]]) -> Condition:
        return any_of(self._differs(*pair) for pair in codes)

    def _differs(self, decision: int, code: int | None) -> Condition:
        return code is None or linear.compared(self.encoder.builder, Affine({decision: 1}, -code), "!=")

    def at_most(self, cost: Affine, limit: Exact) -> Condition:
        return linear.compared(self.encoder.builder, linear.scaled(cost, 1, -limit), "<=")

    def below(self, cost: Affine, limit: Exact) -> Condition:
        return linear.compared(self.encoder.builder, linear.scaled(cost, 1, -limit), "<")

    def narrowed(self, conditions: Sequence[Condition], objective: int | None, hints: Mapping[int, int]) -> FlatModel:
        """The flat model with more constraints and another objective."""
        builder = self.encoder.builder
        if not conditions and (objective is None or builder.number(objective) == self.flat.objective):
            return replace(self.flat, objective=None if objective is None else self.flat.objective, hints=hints)
        for condition in conditions:
            self.encoder.require(condition)
        more = builder.finish(objective, hints)
        return replace(more, constraints=[*self.flat.constraints, *more.constraints])

    def evaluator(self, sums: Sequence[Affine]) -> Callable[[Sequence[int]], list[Exact]]:
        """Gives their exact values from the decisions', through only the helpers that they depend on."""
        builder = self.encoder.builder
        needed = {variable for affine in sums for variable in affine.weights}
        pending = list(needed)
        definitions: dict[int, Definition] = {}
        constants: dict[int, int] = {}
        for variable in pending:
            if definition := builder.definition(variable):
                definitions[variable] = definition
                pending += (new := set(definition.inputs) - needed)
                needed |= new
            elif variable >= builder.decisions:
                constants[variable] = builder.bounds(variable)[0]
        steps = [(target, definitions[target].value) for target in sorted(definitions)]
        scales = list(map(linear.denominator, sums))
        wholes = [
            ([(v, int(w * scale)) for v, w in affine.weights.items()], int(affine.constant * scale), scale)
            for affine, scale in zip(sums, scales, strict=True)
        ]

        def values_of(decisions: Sequence[int]) -> list[Exact]:
            values = dict(enumerate(decisions)) | constants
            for target, compute in steps:
                values[target] = compute(values)
            return [
                Fraction(sum(w * values[v] for v, w in terms) + constant, scale) for terms, constant, scale in wholes
            ]

        return values_of
