"""Telling a task's size from its presence, in `duration * (condition)` or `duration if condition else 0`."""

from __future__ import annotations

from modeling.constraints.flat import Comparison, Element, Lookup, Product, Sum
from modeling.constraints.grounding import linear
from modeling.constraints.grounding.encoder import Encoder
from modeling.constraints.grounding.terms import Affine, Condition, Junction, Literal, all_of


def is_positive(encoder: Encoder, size: Affine) -> Condition:
    """In terms of the condition that switches the size off, if there is one."""
    builder = encoder.builder
    definition = builder.definition(next(iter(size.weights))) if len(size.weights) == 1 else None
    if isinstance(definition, Product | Element):
        for switch in definition.inputs[: 2 if isinstance(definition, Product) else 1]:
            for on in (switch, ~switch) if builder.bounds(switch) == (0, 1) else ():
                if linear.bounds(builder, given(encoder, Literal(~on), size)) == (0, 0):
                    return all_of([Literal(on), is_positive(encoder, given(encoder, Literal(on), size))])
    return linear.compared(builder, linear.scaled(size, -1), "<")


def given(encoder: Encoder, condition: Condition, affine: Affine) -> Affine:
    """A sum, as simple as can be seen, that equals this one wherever the condition holds."""
    builder = encoder.builder
    if isinstance(condition, bool) or not affine.weights:
        return affine
    known: dict[int, int] = {}
    facts = condition.parts if isinstance(condition, Junction) and condition.conjunction else [condition]
    for literal in map(encoder.literal, facts):
        known[max(literal, ~literal)] = int(literal >= 0)
        match builder.definition(literal):
            case Comparison((variable,), (1,), "==", value) if value in builder.domain(variable):
                known[variable] = value

    def simplest(variable: int) -> Affine:
        if variable in known:
            return Affine({}, known[variable])
        match builder.definition(variable):
            case Lookup(inputs) as lookup if all(v in known for v in inputs):
                return Affine({}, lookup.value(known))
            case Sum(inputs, coefficients, constant) if any(v in known for v in inputs):
                return linear.combination(zip(coefficients, map(simplest, inputs), strict=True), constant)
            case Element(inputs) if inputs[0] in known:
                return simplest(inputs[1 + known[inputs[0]]])
            case Product((a, b)):
                for factor, other in ((a, b), (b, a)):
                    if factor in known:
                        return linear.scaled(simplest(other), known[factor])
        low, high = builder.bounds(variable)
        return Affine({}, low) if low == high else linear.unit(variable)

    return linear.combination(((weight, simplest(v)) for v, weight in affine.weights.items()), affine.constant)
