"""A puzzle's rules, played in a state that is unknown. CP-SAT's plans and derived heuristics both start from these."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from modeling.constraints.grounding.cases import tabulated
from modeling.constraints.grounding.encoder import Encoder
from modeling.constraints.grounding.merging import affine_of
from modeling.constraints.grounding.numeric import numeric
from modeling.constraints.grounding.relations import ordered, truth
from modeling.constraints.grounding.symbolic import Symbolic
from modeling.constraints.grounding.terms import Affine, Condition, all_of
from modeling.errors import SpecError
from modeling.expressions.evaluator import Names, State
from modeling.expressions.nodes import Assign, Call, For, If, Node, Return, Statement, walk
from modeling.expressions.values import Value, number
from modeling.meter import METER
from modeling.rules.rules import Rule
from modeling.rules.search import SearchModel


@dataclass(frozen=True)
class Candidate:
    """One binding of a rule."""

    legal: Condition
    cost: Affine
    priority: Affine
    after: State


class GroundedRules:
    def __init__(self, model: SearchModel, encoder: Encoder) -> None:
        self._model, self._encoder, self._evaluator = model, encoder, Symbolic(encoder)

    def is_goal(self, state: State) -> Condition:
        goal, defined = self._encoder.catching(self._evaluator.evaluate, self._model.goal, state)
        return all_of([defined, truth(self._encoder, goal)])

    def candidates(self, state: State) -> Iterator[Candidate]:
        """None is legal where its rule fails."""
        encoder = self._encoder
        for rule in self._model.rules:
            try:
                _check_effects(rule.do)
                names: Names = {}
                METER.restart()
                for guards in self._evaluator.guarded_bindings(rule.clauses)(names, state, ()):
                    played, defined = encoder.catching(
                        encoder.under, guards, self.played, self._evaluator, rule, dict(names), dict(state)
                    )
                    if played:
                        yield replace(played, legal=all_of([*guards, defined, played.legal]))
            except SpecError as error:
                error.message = f"the rule '{rule.name}' cannot be written as constraints: {error.message}"
                raise error.at(rule.name.start) from None

    def played(self, evaluator: Symbolic, rule: Rule, names: Names, state: State) -> Candidate | None:
        encoder = self._encoder

        def value(node: Node | None, default: Value, *guards: Condition) -> Value:
            return encoder.under(guards, evaluator.compile(node), names, state) if node else default

        if (applies := truth(encoder, value(rule.when, True))) is False:
            return None
        cost = self._exact(value(rule.amount, 1, applies))
        encoder.undefined_when(all_of([applies, ordered(encoder, "<", cost, 0)]))
        encoder.under([applies], evaluator.block(rule.do), names, state)
        if (ensured := truth(encoder, value(rule.ensure, True, applies))) is False:
            return None
        legal = all_of([applies, ensured])
        return Candidate(legal, cost, self._exact(value(rule.priority, 0, applies, ensured)), state)

    def _exact(self, amount: Value) -> Affine:
        exact = affine_of(self._encoder, amount)
        return numeric(self._encoder, tabulated(self._encoder, as_written, amount)) if exact is None else exact


def as_written(amount: Value) -> Fraction:
    """A float as the decimal that it prints as."""
    return Fraction(repr(+number(amount, "a cost or a priority")))


def _check_effects(statements: Sequence[Statement]) -> None:
    """Paths merge after statements, so state may not change in the middle of an expression."""
    for statement in statements:
        whole = statement.value if isinstance(statement, Assign | Return) else statement
        if isinstance(statement, If | For):
            _check_effects((*statement.then, *statement.otherwise) if isinstance(statement, If) else statement.body)
            whole = statement.condition if isinstance(statement, If) else statement.sequence
        for call in walk(whole):
            if isinstance(call, Call) and call.define.assigns:
                if call is not whole:
                    raise SpecError(f"'{call.define.name}' assigns state inside a larger expression", call.place)
                _check_effects(call.define.body)
