"""All that is worked out about a puzzle before any pattern is chosen."""

from __future__ import annotations

import hashlib
import math
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from modeling.errors import SpecError
from modeling.meter import METER
from modeling.rules.search import SearchModel
from solvers.search.derived.invariants import Mutexes, conserved
from solvers.search.derived.task import Condition, NothingDerived, Operator, values_in
from solvers.search.derived.translation import Translation

_DEAREST = 1000  # units of cost for one move, since a table's entries have 16 bits


class Unit(NamedTuple):
    """What a pattern keeps or forgets as a whole: an element, or a value that moves among elements."""

    facts: Condition
    tokens: int | None = None
    """For a value, how many elements have it."""


class Analysis:
    def __init__(self, model: SearchModel) -> None:
        try:
            translation = Translation(model)
            operators = translation.operators()
            self.elements, self.start = translation.elements, values_in(model.initial, model, translation.elements)
            self.mutexes = Mutexes(self.elements, operators, self.start)
            self.goals = translation.goals(self.mutexes.narrowed)
        except SpecError as error:
            raise NothingDerived(error.message + (f", at {error.place}" if error.place else "")) from None
        except RecursionError:
            raise NothingDerived("the rules are nested too deeply") from None
        self.reached = self.mutexes.narrowed({}) or {}
        if self.reached in self.goals:
            raise NothingDerived("the goal holds almost anywhere, or ties too many elements together to be taken apart")
        self.operators = [operator for operator in self.mutexes.strengthened(operators) if operator.changed]
        orbits = conserved(self.elements, self.operators, self.reached)
        self.values = [Unit(facts, tokens) for facts in orbits if (tokens := self._held(facts))]
        self.wholes = [Unit({element: values}) for element, values in self.reached.items()]
        """Each element as a unit."""
        self.unit_cost = _unit_of([operator.cost for operator in self.operators])
        self.costs = [int(operator.cost / self.unit_cost) for operator in self.operators]

    @cached_property
    def pivots(self) -> list[int]:
        """For each operator, the element that it is about. Its old value decides which pattern pays for the move.

        That is the cell of the tile and not of the gap, and the box and not the keeper.
        """
        changes = Counter(element for operator in self.operators for element in operator.changed)

        def pivot(operator: Operator) -> int:
            def rank(element: int) -> tuple[int, float, int]:
                values = operator.needs[element]
                tokens = [unit.tokens or 0 for unit in self.values if unit.facts.get(element, 0) & values]
                return -values.bit_count(), min(tokens, default=math.inf), changes[element]

            return min(operator.changed, key=rank)

        return list(map(pivot, self.operators))

    @cached_property
    def digest(self) -> str:
        """Covers the rules, the goal and the invariants, but not the start."""
        digest = hashlib.sha256()
        for part in (*self.operators, *self.goals, *self.values, self.mutexes):
            METER.poll()
            digest.update(repr(part).encode())
        return digest.hexdigest()

    def is_in_goal(self, unit: Unit) -> bool:
        return any(values & ~goal[element] for goal in self.goals for element, values in unit.facts.items())

    def costs_to_move(self, unit: Unit) -> bool:
        moves = zip(self.operators, self.pivots, self.costs, strict=True)
        return any(cost and operator.needs[pivot] & unit.facts.get(pivot, 0) for operator, pivot, cost in moves)

    def share_that_moves(self, unit: Unit) -> float:
        """Of the operators, how many are sure to change one of its facts."""
        METER.poll()
        moving = (any(not o.needs[e] & ~unit.facts.get(e, 0) for e in o.changed) for o in self.operators)
        return sum(moving) / max(len(self.operators), 1)

    def _held(self, facts: Condition) -> int:
        return sum(values >> self.start[element] & 1 for element, values in facts.items())


def _unit_of(costs: Sequence[Fraction]) -> Fraction:
    """What all the costs are multiples of. If that is too fine, they are rounded down to a coarser one."""
    scale = math.lcm(*(cost.denominator for cost in costs))
    common = Fraction(math.gcd(*(int(cost * scale) for cost in costs)) or 1, scale)
    return common * max(math.ceil(max(costs, default=0) / common / _DEAREST), 1)
