"""From a spec's statements to operators, by grounding each rule and splitting it into cases."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import accumulate, islice

from modeling.constraints.grounding import linear
from modeling.constraints.grounding.access import index
from modeling.constraints.grounding.encoder import Encoder
from modeling.constraints.grounding.grounder import decision_builder, unknown
from modeling.constraints.grounding.merging import codes
from modeling.constraints.grounding.terms import NOTHING, Affine
from modeling.constraints.model import code_of
from modeling.expressions.values import Value
from modeling.meter import METER
from modeling.rules.search import SearchModel
from solvers.search.derived.bits import mask_of, members
from solvers.search.derived.cases import Case, Circuit, Open, TooManyCases, ends
from solvers.search.derived.task import (
    MOST_VALUES,
    Condition,
    Copy,
    Element,
    NothingDerived,
    Operator,
    elements_of,
)
from solvers.search.grounded import Candidate, GroundedRules

MOST_ELEMENTS = 1000
MOST_CANDIDATES = 5000
_MOVE_SPLITS = 30_000  # shared among the candidates
_LEAST_SPLITS = 64
_MOST_NEEDS = 4_000_000  # each operator comes to hold a set of values for each element
_GOAL_SPLITS = 10_000


class Translation:
    """A condition that takes too many cases is left out, and such an effect may give any value."""

    def __init__(self, model: SearchModel) -> None:
        declarations = list(model.state.values())
        if sum(declaration.size for declaration in declarations) > MOST_ELEMENTS:
            raise NothingDerived(f"the state has more than {MOST_ELEMENTS:,} elements")
        self.elements = elements_of(model)
        self._builder = decision_builder(declarations)
        self._encoder = Encoder(self._builder, ())
        self._rules = GroundedRules(model, self._encoder)
        starts = accumulate((declaration.size for declaration in declarations), initial=0)
        self._state = {str(d.name): unknown(self._encoder, d, at) for d, at in zip(declarations, starts, strict=False)}
        # A lone variable, such as where a keeper stands, tends to pick the elements of arrays that matter.
        turn = [element.declaration.size * MOST_ELEMENTS + at for at, element in enumerate(self.elements)]
        self._circuit = Circuit(self._builder, list(map(_codes, self.elements)), turn)
        self._goal = self._encoder.literal(self._rules.is_goal(self._state))
        tested = members(self._circuit.support(max(self._goal, ~self._goal)))
        if tested and not any(self._circuit.codes[element] for element in tested):
            raise NothingDerived(f"the goal tests only state with more than {MOST_VALUES:,} values")

    def operators(self) -> list[Operator]:
        candidates: list[Candidate] = []
        for candidate in self._rules.candidates(self._state):
            if len(candidates) == MOST_CANDIDATES:
                raise NothingDerived(f"the rules have more than {MOST_CANDIDATES:,} moves in all")
            candidates.append(candidate)
        splits = max(_MOVE_SPLITS // max(len(candidates), 1), _LEAST_SPLITS)
        found = (operator for candidate in candidates for operator in self._operators(candidate, splits))
        most = _MOST_NEEDS // max(len(self.elements), 1)
        if len(operators := list(islice(found, most + 1))) > most:
            raise NothingDerived(f"the rules have more than {most:,} cases, too many for a state of this size")
        return operators

    def goals(self, narrowed: Callable[[Condition], Condition | None]) -> list[Condition]:
        """Conditions, one of which each goal meets. `narrowed` adds what the invariants say of one."""
        conjuncts, hull = list(self._circuit.conjuncts(self._goal)), narrowed({})
        self._circuit.splits_left = _GOAL_SPLITS
        # Arc consistency first, so that a chain such as "in rising order" has few cases left.
        with suppress(TooManyCases):
            settled = None
            while hull and hull != settled:
                settled = hull
                for literal in conjuncts:
                    parts = Case(self._circuit, self._tracked(hull)).where(literal) if hull else ()
                    hull = _union(filter(None, (narrowed(part.allowed) for part in parts)))
        self._circuit.splits_left = _GOAL_SPLITS
        cases = [Case(self._circuit, self._tracked(hull))] if hull else []
        for literal in conjuncts:
            cases = self._refined(cases, partial(Case.where, literal=literal))
        return list(filter(None, (narrowed(case.allowed) for case in cases)))

    def _operators(self, candidate: Candidate, splits: int) -> Iterator[Operator]:
        METER.poll()
        circuit, effects = self._circuit, dict(self._effects(candidate))
        scale = linear.denominator(candidate.cost)
        cost = linear.variable_of(self._builder, linear.scaled(candidate.cost, scale))
        circuit.splits_left, cases = splits, [Case(circuit, {})]
        conjuncts = circuit.conjuncts(self._encoder.literal(candidate.legal))
        for literal in sorted(conjuncts, key=lambda literal: circuit.support(max(literal, ~literal)).bit_count()):
            cases = self._refined(cases, partial(Case.where, literal=literal))
        for variable, _ in effects.values():
            cases = self._refined(cases, partial(Case.settling, variable=variable))
        for case in self._refined(cases, partial(Case.settling, variable=cost, wholly=True)):
            if operator := self._operator(case, effects, Fraction(max(ends(case.value(cost))[0], 0), scale)):
                yield operator

    def _refined(self, cases: list[Case], refine: Callable[[Case], Iterable[Case]]) -> list[Case]:
        """One step may use half of the splits that are left. If it needs more, it is skipped."""
        reserve = self._circuit.splits_left // 2
        self._circuit.splits_left -= reserve
        with suppress(TooManyCases):
            cases = [part for case in cases for part in refine(case)]
        self._circuit.splits_left = max(self._circuit.splits_left, 0) + reserve
        return cases

    def _effects(self, candidate: Candidate) -> Iterator[tuple[int, tuple[int, Mapping[int, int]]]]:
        """For each element that may change, a variable, and the value that each of that variable's stands for."""
        for number, element in enumerate(self.elements):
            name = str(element.declaration.name)
            before, after = self._state[name], candidate.after[name]
            if after is before or after is NOTHING or not element.is_tracked:
                continue
            old, new = (self._item(array, element) for array in (before, after))
            if new is not old and new is not NOTHING:
                values = list(self._circuit.codes[number])
                term, *known = codes(self._encoder, [new, *map(element.values.__getitem__, values)])
                meanings = {self._constant(code): value for code, value in zip(known, values, strict=True)}
                yield number, (linear.variable_of(self._builder, term), meanings)

    def _operator(
        self, case: Case, effects: Mapping[int, tuple[int, Mapping[int, int]]], cost: Fraction
    ) -> Operator | None:
        """A value outside the domain is a fault in the rules, and so no move."""
        needs, sets, copies = dict(case.allowed), {}, {}
        for element, (variable, meanings) in effects.items():
            part = case.value(variable)
            if isinstance(part, int | Open):
                low, high = ends(part)
                sets[element] = mask_of(value for code, value in meanings.items() if low <= code <= high)
                continue
            table = {value: meanings[code] for value, code in part.results.items() if code in meanings}
            if len(table) < len(part.results):
                needs[part.element] = mask_of(table) & needs.get(part.element, -1)
            if part.element != element or any(old != new for old, new in table.items()):
                size = len(self.elements[part.element].values)
                copies[element] = Copy(part.element, tuple(table.get(value, 0) for value in range(size)))
        if not all(needs.values()) or not all(sets.values()):
            return None
        sets = {e: values for e, values in sets.items() if values != needs.get(e) or values.bit_count() > 1}
        return Operator(needs, sets, copies, cost)

    def _tracked(self, condition: Condition) -> Condition:
        return {element: values for element, values in condition.items() if self._circuit.codes[element]}

    def _item(self, array: Value, element: Element) -> Value:
        keys = element.declaration.keys_at(element.at)
        return index(self._encoder, array, *keys) if keys else array

    def _constant(self, code: Affine) -> int:
        assert not code.weights
        return int(code.constant)


def _codes(element: Element) -> dict[int, int]:
    domain = element.declaration.domain
    return {at: code_of(domain, domain.values[at]) for at in members(element.allowed) if element.is_tracked}


def _union(conditions: Iterable[Condition]) -> Condition:
    """They all cover the same elements."""
    union: dict[int, int] = defaultdict(int)
    for condition in conditions:
        for element, values in condition.items():
            union[element] |= values
    return dict(union)
