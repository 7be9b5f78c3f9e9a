"""When a puzzle's rules fail, as conditions on an unknown state."""

from __future__ import annotations

from modeling.constraints.grounding import linear
from modeling.constraints.grounding.access import index
from modeling.constraints.grounding.cases import tabulated
from modeling.constraints.grounding.encoder import Encoder
from modeling.constraints.grounding.relations import ordered, same, truth
from modeling.constraints.grounding.symbolic import Symbolic
from modeling.constraints.grounding.terms import NOTHING, Affine, Condition, all_of, any_of, negation
from modeling.expressions.declarations import Declaration, Domain
from modeling.expressions.evaluator import Evaluator, Names, Run, State
from modeling.expressions.nodes import Apply, Compare
from modeling.expressions.values import Value


class Strict(Symbolic):
    """In a constraint, a condition on an undefined value is false. In a rule, and so here, it is undefined too."""

    def application(self, node: Apply) -> Run:
        return Evaluator.application(self, node)

    def comparison(self, node: Compare) -> Run:
        first, *others = map(self.compile, node.operands)
        tests, encoder = list(map(self.function, node.operators)), self.encoder

        def run(names: Names, state: State) -> Value:
            left = first(names, state)
            links: list[Condition] = []
            for test, other in zip(tests, others, strict=True):
                if any(link is False for link in links):
                    break
                right = encoder.under(links, other, names, state)
                links.append(truth(encoder, encoder.under(links, test, left, right)))
                left = right
            return all_of(links)

        return run if len(tests) > 1 else super().comparison(node)

    def _false_if_undefined(self, run: Run) -> Run:
        return run


def leaves_domain(encoder: Encoder, declaration: Declaration, before: Value, after: Value) -> Condition:
    """That a move leaves some element of a piece of state outside its domain."""
    if after is before or after is NOTHING:
        return False
    outside = []
    for element, keys in enumerate(declaration.indices()):
        old, new = (index(encoder, value, *keys) if keys else value for value in (before, after))
        if new is not old and new is not NOTHING:
            outside.append(negation(_within(encoder, new, declaration.element_domain(element))))
    return any_of(outside)


def _within(encoder: Encoder, value: Value, domain: Domain) -> Condition:
    values = domain.values
    if isinstance(value, Affine) and linear.denominator(value) == 1 and isinstance(values, range):
        return all_of([ordered(encoder, ">=", value, values.start), ordered(encoder, "<", value, values.stop)])
    if isinstance(value, Affine | tuple) and not isinstance(values, range):
        return any_of(same(encoder, value, allowed) for allowed in values)
    return truth(encoder, tabulated(encoder, domain.__contains__, value))
