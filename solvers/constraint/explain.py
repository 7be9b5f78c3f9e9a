"""Why a spec has no solution: constraints that conflict, and constraints whose removal mends it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from modeling.constraints.grounding import linear
from modeling.constraints.grounding.builder import Builder
from modeling.constraints.grounding.parts import Parts
from modeling.constraints.model import ConstraintModel, Instance
from modeling.meter import METER, Stopped
from modeling.source import Listing
from solvers.constraint import cpsat
from solvers.constraint.cpsat.cores import core_of
from solvers.constraint.cpsat.queries import best_of
from solvers.core.budget import Budget
from solvers.core.result import Result
from solvers.core.tallies import by_rule

Set = frozenset[int]

_PROOF_SECONDS = 20.0  # for making both sets smallest, when there is no time limit
_FEW = 8  # parts that QuickXplain goes through sooner than a core is found
_BATCH = 64  # small components are tried together, until they have this many parts


@dataclass(kw_only=True, repr=False)
class Explanation(Result):
    """A constraint is given by its `name`, `bindings`, `file` and `line`. With the status `solved`, none conflict."""

    conflict: list[dict[str, Any]] | None = None
    conflict_by_rule: list[dict[str, Any]] | None = None
    """Each rule of the conflict, with its `count` of constraints."""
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
    narrowed: Callable[[Set], Set]
    """From a set that qualifies, quickly, a smaller one that does."""
    best: Set
    found: list[Set] = field(default_factory=list)
    is_minimal: bool = False
    is_smallest: bool = False

    def test(self, parts: Set) -> bool:
        if qualifies := self.qualifies(parts):
            self.best = min(self.best, parts, key=len)
        return qualifies

    def find_within(self, parts: Set) -> None:
        parts = self.narrowed(parts)
        if not self.is_minimal:
            self.best = min(self.best, parts, key=len)
        self.found.append(minimal := self._needed(frozenset(), sorted(parts), True))
        self.best, self.is_minimal = min(minimal, self.best, key=len) if self.is_minimal else minimal, True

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
        self.conflicts = _Side(lambda kept: not self.can_hold(kept), self._core, self.everything)
        self.removals = _Side(lambda gone: self.can_hold(self.everything - gone), self._removal, self.everything)
        self._components = list(_batched(parts.components()))
        self._holding: list[list[Set]] = [[] for _ in self._components]
        self._failing: list[Set] = []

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
        return self._failing_within(parts) is None

    def _failing_within(self, parts: Set) -> Set | None:
        """Some of the parts that cannot hold together. What earlier answers imply is not asked again."""
        if (known := min(filter(parts.issuperset, self._failing), key=len, default=None)) is not None:
            return known
        self.budget.note = f"a conflict of {len(self.conflicts.best)}"
        for component, holding in zip(self._components, self._holding, strict=True):
            own = parts & component
            if any(map(own.issubset, holding)):
                continue
            solution, is_proved = best_of(self.parts.requiring(own), self.budget, self.seed, self.workers)
            if solution is None and not is_proved:
                raise Stopped
            (self._failing if solution is None else holding).append(own)
            if solution is None:
                return own
        return None

    def _core(self, parts: Set) -> Set:
        """Of parts that cannot hold, those that a proof needs."""
        failing = self._failing_within(parts)
        assert failing is not None
        if not self.conflicts.is_minimal:
            self.conflicts.best = min(self.conflicts.best, failing, key=len)
        optional = sorted(filter(self.parts.may_be_optional, failing))
        if len(optional) <= _FEW:
            return failing
        required = failing.difference(optional)
        core = core_of(self.parts.requiring(required, optional), range(len(optional)), self.budget, self.seed)
        if core is None or self.can_hold(needed := required.union(optional[at] for at in core)):
            return failing
        return needed

    def _removal(self, candidates: Set) -> Set:
        """Of candidates whose removal leaves a solution, one from each known conflict, and then whole cores."""
        removed: Set = frozenset()
        times_met = Counter(part for conflict in self.conflicts.found for part in conflict)
        while not self.can_hold(kept := self.everything - removed):
            if conflict := next(filter(kept.issuperset, self.conflicts.found), None):
                removed |= {max(sorted(conflict & candidates), key=times_met.__getitem__)}
            else:
                removed |= self._core(kept) & candidates
        return removed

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
            return [_cited(self.parts.instances[part]) for part in sorted(parts)]

        result.status, result.conflict = "unsatisfiable", named(self.conflicts.best)
        result.conflict_by_rule = by_rule(
            _cited(self.parts.instances[part], True) for part in sorted(self.conflicts.best)
        )
        result.minimal, result.smallest = self.conflicts.is_minimal, self.conflicts.is_smallest or not result.conflict
        if self.removals.best != self.everything or self.removals.is_minimal:
            result.removal, result.removal_smallest = named(self.removals.best), self.removals.is_smallest


def _batched(components: Iterable[list[int]]) -> Iterator[Set]:
    """Smallest first, since a conflict is found soonest there."""
    batch: list[int] = []
    for component in sorted(components, key=len):
        if len(batch) >= _BATCH:
            yield frozenset(batch)
            batch = []
        batch += component
    yield frozenset(batch)


def _cited(instance: Instance, is_rule: bool = False) -> dict[str, Any]:
    place = instance.entry.place
    cited = instance.to_json() | {"file": place.source.name}
    if isinstance(place, Listing) and not is_rule:
        cited["line"] = place.lines[instance.bindings["number"] - 1]
    return cited


def _empty_domain(model: ConstraintModel) -> str:
    """With no constraint to blame, this is the cause."""
    empty = (v.element_name(at) for v in model.variables.values() for at in range(v.size) if not v.element_domain(at))
    return f"the domain of {next(empty)} is empty"
