"""A puzzle as a flat model: its state at each of so many steps, with the rules grounded between them."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import accumulate, combinations, cycle, islice, pairwise

from modeling.constraints.flat import FlatModel
from modeling.constraints.grounding import linear
from modeling.constraints.grounding.encoder import Encoder
from modeling.constraints.grounding.faults import Strict, leaves_domain
from modeling.constraints.grounding.grounder import decision_builder, unknown
from modeling.constraints.grounding.merging import switch
from modeling.constraints.grounding.numeric import numeric
from modeling.constraints.grounding.relations import extreme, ordered, same
from modeling.constraints.grounding.terms import Affine, Condition, Exact, Filtered, all_of, any_of, negation
from modeling.constraints.model import value_of
from modeling.expressions.declarations import Declaration, Domain
from modeling.expressions.evaluator import Names, State
from modeling.expressions.values import Value
from modeling.meter import METER
from modeling.rules.model import Position
from modeling.rules.rules import Rule
from modeling.rules.search import SearchModel
from modeling.source import Text
from solvers.search.grounded import GroundedRules


class Unrolling:
    """The decisions are the state at each step, and then which candidate each step plays."""

    def __init__(self, model: SearchModel, steps: int, candidates: int, native: Collection[type]) -> None:
        self.model = model
        declarations = [*model.state.values()] * (steps + 1)
        choices = Declaration(Text("move"), (range(steps),), Domain(range(candidates)))
        self.builder = decision_builder([*declarations, choices])
        self.encoder = Encoder(self.builder, native)
        self.rules = GroundedRules(model, self.encoder)
        self._starts = list(accumulate((declaration.size for declaration in declarations), initial=0))
        terms = (unknown(self.encoder, *placed) for placed in zip(declarations, self._starts, strict=False))
        self.states = [{name: next(terms) for name in model.state} for _ in range(steps + 1)]
        self.encoder.require(self._same(self.states[0], model.values(model.initial)))
        costs = [
            self._step(self._starts[-1] + step, *pair) for step, pair in enumerate(pairwise(self.states)) if candidates
        ]
        self._cost = linear.combination((1, cost) for cost in costs)
        self._path = self.builder.take_constraints()

    def to_the_goal(self, cheaper_than: Exact | None) -> FlatModel:
        """Its objective orders plans by cost."""
        goal = self.rules.is_goal(self.states[-1])
        cost = Affine(self._cost.weights)
        objective = (
            linear.variable_of(self.builder, linear.scaled(cost, linear.denominator(cost))) if cost.weights else None
        )
        return self._flat(goal, cheaper_than, objective)

    def to_anywhere(self, cheaper_than: Exact | None) -> FlatModel:
        """Paths that never return to a state. With none of this length, no longer plan is needed."""
        fresh = all_of(negation(self._same(*pair)) for pair in combinations(self.states, 2))
        return self._flat(fresh, cheaper_than, None)

    def to_a_fault(self, cheaper_than: Exact | None, cleared: Sequence[Position]) -> FlatModel | None:
        """Paths to a state where the goal or a rule may fail, other than those cleared. None if there can be none."""
        last = self.states[-1]
        if (fails := self._fails(last)) is False:
            return None
        others = [negation(self._same(last, self.model.values(position))) for position in cleared]
        return self._flat(all_of([fails, *others]), cheaper_than, None)

    def positions(self, decisions: Sequence[int]) -> list[Position]:
        values = (
            declaration.shaped([value_of(declaration.domain, code) for code in decisions[start:stop]])
            for declaration, (start, stop) in zip(
                cycle(self.model.state.values()), pairwise(self._starts), strict=False
            )
        )
        return [Position(tuple(islice(values, len(self.model.state)))) for _ in self.states]

    def _fails(self, state: State) -> Condition:
        encoder, strict = self.encoder, Strict(self.encoder)

        def play(rule: Rule, names: Names) -> None:
            if played := self.rules.played(strict, rule, names, dict(state)):
                for name, declaration in self.model.state.items():
                    outside = encoder.under(
                        [played.legal], leaves_domain, encoder, declaration, state[name], played.after[name]
                    )
                    encoder.undefined_when(all_of([played.legal, outside]))

        def examine() -> None:
            strict.evaluate(self.model.goal, state)
            for rule in self.model.rules:
                names: Names = {}
                METER.restart()
                for guards in strict.guarded_bindings(rule.clauses)(names, state, ()):
                    encoder.under(guards, play, rule, dict(names))

        return negation(encoder.catching(examine)[1])

    def _step(self, choice: int, before: State, after: State) -> Affine:
        encoder, candidates = self.encoder, list(self.rules.candidates(before))
        highest = (
            extreme(encoder, True, Filtered([(c.legal, c.priority) for c in candidates]), 0)
            if any(r.priority for r in self.model.rules)
            else 0
        )

        def chosen(options: Sequence[Value]) -> Value:
            return switch(encoder, (choice,), {(at,): option for at, option in enumerate(options)})

        for at, candidate in enumerate(candidates):
            allowed = all_of([candidate.legal, same(encoder, candidate.priority, highest)])
            encoder.require(any_of([negation(same(encoder, linear.unit(choice), at)), allowed]))
        encoder.require(self._same(after, {name: chosen([c.after[name] for c in candidates]) for name in after}))
        return numeric(encoder, chosen([candidate.cost for candidate in candidates]))

    def _same(self, first: State, second: State) -> Condition:
        return all_of(same(self.encoder, first[name], second[name]) for name in self.model.state)

    def _flat(self, condition: Condition, cheaper_than: Exact | None, objective: int | None) -> FlatModel:
        self.encoder.require(condition)
        self.encoder.require(cheaper_than is None or ordered(self.encoder, "<", self._cost, cheaper_than))
        flat = self.builder.finish(objective)
        return replace(flat, constraints=[*self._path, *flat.constraints])
