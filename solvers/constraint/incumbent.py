"""The best solution and the best bound that a search has reported so far."""

from __future__ import annotations

import threading
from collections.abc import Callable, Sequence
from fractions import Fraction

from modeling.arrays import Ints
from modeling.constraints.flat import FlatModel
from modeling.constraints.grounding.costs import Cost
from modeling.constraints.grounding.terms import Exact
from modeling.expressions.values import to_json
from solvers.core.budget import Budget
from solvers.core.figures import figure
from solvers.core.result import Progress

_MOST_RECORDS = 200


def gap_between(objective: Exact, bound: Exact) -> Fraction:
    return Fraction(abs(objective - bound), max(abs(objective), abs(bound)) or 1)


class Incumbent:
    """Any thread may report to it, and in any order. Its solution is not checked, since a better one may follow."""

    def __init__(
        self,
        flat: FlatModel,
        cost: Cost,
        sign: int,
        budget: Budget,
        gap: float | None,
        on_better: Callable[[Sequence[int]], object],
    ) -> None:
        self.codes: tuple[int, ...] | None = None
        self.value: Exact | None = None
        self.bound: Exact = cost.at(int(flat.low[cost.variable]))
        """Like `value`, it is in the spec's units, but of what is minimised."""
        self.progress: list[Progress] = []
        self._cost, self._sign, self._budget, self._gap, self._on_better = cost, sign, budget, gap or 0, on_better
        self._value_of = evaluator(flat, cost.variable)
        self._lock = threading.RLock()

    @property
    def is_proved(self) -> bool:
        return self.value is not None and self.bound >= self.value

    @property
    def wants_more(self) -> bool:
        return self.value is None or gap_between(self.value, self.bound) > self._gap

    def report(self, rows: Ints) -> bool:
        for codes in map(tuple, rows.tolist()):
            value = self._cost.at(self._value_of(codes))
            with self._lock:
                if self.value is None or value < self.value:
                    self.codes, self.value, self.bound = codes, value, min(self.bound, value)
                    self._record()
                    self._on_better(codes)
        return self.wants_more

    def report_bound(self, bound: int) -> bool:
        with self._lock:
            proved = self._cost.at(bound) if self.value is None else min(self._cost.at(bound), self.value)
            if proved > self.bound:
                self.bound = proved
                self._record()
            return self.wants_more

    def prove(self) -> None:
        """The search has left out nothing better."""
        if self.value is not None and not self.is_proved:
            self.bound = self.value
            self._record()

    def _record(self) -> None:
        objective = None if self.value is None else to_json(self._sign * self.value)
        bound = to_json(self._sign * self.bound)
        self.progress.append({"seconds": self._budget.elapsed(), "objective": objective, "bound": bound})
        if len(self.progress) > _MOST_RECORDS:
            del self.progress[1:-1:2]
        self._budget.note = f"bound {figure(bound)}"
        if self.value is not None and objective is not None:
            gap = float(gap_between(self.value, self.bound))
            self._budget.note = f"best {figure(objective)}, bound {figure(bound)}, gap {gap:.1%}"


def evaluator(flat: FlatModel, variable: int) -> Callable[[Sequence[int]], int]:
    """Gives the variable's value from the decisions', through only the helpers that it depends on."""
    needed, steps, helpers = {variable}, [], flat.low[flat.decisions :].tolist()
    for target, definition in reversed(list(flat.definitions.items())):
        if target in needed:
            needed.update(definition.inputs)
            steps.append((target, definition.value))

    def value(decisions: Sequence[int]) -> int:
        values = [*decisions, *helpers]
        for target, compute in reversed(steps):
            values[target] = compute(values)
        return values[variable]

    return value
