"""Why a spec has no solution: constraints that conflict, and constraints whose removal mends it."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from modeling.constraints.grounding import linear
from modeling.constraints.grounding.builder import Builder
from modeling.constraints.grounding.parts import Parts
from modeling.constraints.model import ConstraintModel
from modeling.meter import METER, Stopped
from solvers.constraint import cpsat
from solvers.constraint.cpsat.queries import best_of
from solvers.core.budget import Budget
from solvers.core.result import Result

Set = frozenset[int]

_PROOF_SECONDS = 20.0  # for making both sets smallest, when there is no time limit


@dataclass(kw_only=True, repr=False)
class Explanation(Result):
    """A constraint is given by its `name`, `bindings` and `line`. When the status is `solved`, there is no conflict."""

    conflict: list[dict[str, Any]] | None = None
    minimal: bool | None = None
    """Without any one of the conflict's constraints, the others can hold together."""
    smallest: bool | None = None
    """It is proved that no conflict has fewer constraints."""
    removal: list[dict[str, Any]] | None = None
    """Without these constraints, the spec has a solution."""
    removal_smallest: bool | None = None


def explanation(model: ConstraintModel, budget: Budget, seed: int, workers: int) -> Explanation:
    result = Explanation(status="unknown", backend="cpsat", model=model)
    with suppress(Stopped), METER.stopping_when(budget.exhausted):
        with budget.compiling("grounding"):
            explainer = _Explainer(Parts(model, cpsat.NATIVE), budget, seed, workers)
        if explainer.can_hold(explainer.everything):
            result.status, result.conflict = "solved", []
        else:
            with suppress(Stopped):
                explainer.run()
            explainer.write(result)
            result.note = None if result.conflict else _empty_domain(model)
    return result


@dataclass
class _Side:
    """Conflicts, or removals. The two are dual: each set of one sort meets every set of the other."""

    qualifies: Callable[[Set], bool]
    """It is monotone: what holds of a set holds of all larger ones."""
    best: Set
    found: list[Set] = field(default_factory=list)
    is_minimal: bool = False
    is_smallest: bool = False

    def test(self, parts: Set) -> bool:
        if qualifies := self.qualifies(parts):
            self.best = min(self.best, parts, key=len)
        return qualifies

    def find_within(self, parts: Set) -> None:
        self.found.append(minimal := self._needed(frozenset(), sorted(parts), True))
        self.best, self.is_minimal = min(minimal, self.best, key=len), True

    def _needed(self, kept: Set, candidates: list[int], has_grown: bool) -> Set:
        """Junker's QuickXplain: a minimal part of the candidates that qualifies together with what is kept."""
        if has_grown and (self.qualifies if self.is_minimal else self.test)(kept):
            return frozenset()
        if len(candidates) <= 1:
            return frozenset(candidates)
        first, second = candidates[: len(candidates) // 2], candidates[len(candidates) // 2 :]
        from_second = self._needed(kept.union(first), second, True)
        return from_second | self._needed(kept | from_second, first, bool(from_second))


class _Explainer:
    def __init__(self, parts: Parts, budget: Budget, seed: int, workers: int) -> None:
        self.parts, self.budget, self.seed, self.workers = parts, budget, seed, workers
        self.everything = frozenset(range(len(parts.instances)))
        self.conflicts = _Side(lambda kept: not self.can_hold(kept), self.everything)
        self.removals = _Side(lambda removed: self.can_hold(self.everything - removed), self.everything)
        self._known: dict[Set, bool] = {}

    def run(self) -> None:
        """A stop at any point leaves the best so far on each side."""
        self.conflicts.find_within(self.everything)
        if not self.conflicts.best:
            return
        with self.budget.portion(None if self.budget.seconds else _PROOF_SECONDS) as self.budget:
            self.removals.find_within(self.everything)
            while not (self.conflicts.is_smallest and self.removals.is_smallest):
                self._improve(self.conflicts, self.removals)
                self._improve(self.removals, self.conflicts)

    def _improve(self, side: _Side, other: _Side) -> None:
        """A smallest set that meets all of the other side's either qualifies, or shows where to find one more."""
        if side.is_smallest:
            return
        meeting = self._smallest_meeting(other.found)
        if len(meeting) == len(side.best) or side.test(meeting):
            side.is_smallest = True
        else:
            other.find_within(self.everything - meeting)

    def can_hold(self, parts: Set) -> bool:
        if parts not in self._known:
            self.budget.note = f"a conflict of {len(self.conflicts.best)}"
            solution, is_proved = best_of(self.parts.requiring(parts), self.budget, self.seed, self.workers)
            if solution is None and not is_proved:
                raise Stopped
            self._known[parts] = solution is not None
        return self._known[parts]

    def _smallest_meeting(self, sets: Iterable[Set]) -> Set:
        size = len(self.everything)
        builder = Builder(np.zeros(size, dtype=np.int64), np.ones(size, dtype=np.int64), {})
        for members in sets:
            builder.add_clause(sorted(members))
        taken = linear.variable_of(builder, linear.combination((1, linear.unit(part)) for part in range(size)))
        chosen, is_proved = best_of(builder.finish(taken), self.budget, self.seed, self.workers)
        if chosen is None or not is_proved:
            raise Stopped
        return frozenset(part for part in range(size) if chosen[part])

    def write(self, result: Explanation) -> None:
        def named(parts: Set) -> list[dict[str, Any]]:
            return [self.parts.instances[part].to_json() for part in sorted(parts)]

        result.status, result.conflict = "unsatisfiable", named(self.conflicts.best)
        result.minimal, result.smallest = self.conflicts.is_minimal, self.conflicts.is_smallest or not result.conflict
        if self.removals.best != self.everything or self.removals.is_minimal:
            result.removal, result.removal_smallest = named(self.removals.best), self.removals.is_smallest


def _empty_domain(model: ConstraintModel) -> str:
    """With no constraint to blame, this is the cause."""
    empty = (v.element_name(at) for v in model.variables.values() for at in range(v.size) if not v.element_domain(at))
    return f"the domain of {next(empty)} is empty"
