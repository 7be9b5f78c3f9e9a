"""A maximum that is only pushed down, such as a makespan or the last bin in use, in the light of the model's rows."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

from modeling.constraints import flat
from solvers.constraint.cpsat.proto import ProtoWriter, less
from solvers.constraint.cpsat.values import Values

_MOST_STEPS = 512


def _terms(total: flat.Sum) -> frozenset[tuple[int, int]]:
    return frozenset(zip(total.inputs, total.coefficients, strict=True))


class Ceilings:
    def __init__(self, writer: ProtoWriter, values: Values) -> None:
        self.writer, self.values = writer, values
        self.limits: list[flat.Sum] = []
        """The sums that must not be positive. All are listed before any maximum is written."""

    @cached_property
    def _precedences(self) -> dict[frozenset[tuple[int, int]], list[tuple[int, int]]]:
        """By some terms, each variable that exceeds their sum, and by how much."""
        found = defaultdict(list)
        for limit in self.limits:
            if limit.coefficients.count(-1) == 1:
                later = limit.inputs[limit.coefficients.index(-1)]
                found[_terms(limit) - {(later, -1)}].append((later, limit.constant))
        return found

    def undominated(self, items: Sequence[flat.Sum]) -> list[flat.Sum]:
        """Without the items that a row keeps below another, as each task of a job but the last."""
        leads = defaultdict(list)  # for each variable, the items that add to it, and the least that they add
        for at, item in enumerate(items):
            least = self.writer.span(item)[0]
            for variable, coefficient in _terms(item):
                if coefficient == 1:
                    leads[variable].append((at, least - self.writer.bounds[variable][0]))
        kept = dict(enumerate(items))
        for at, item in enumerate(items):
            self.writer.check_budget()
            if any(
                other != at and other in kept and gap + lead >= item.constant
                for later, gap in self._precedences.get(_terms(item), ())
                for other, lead in leads[later]
            ):
                del kept[at]
        return list(kept.values())

    def suits_steps(self, target: int, items: Sequence[int]) -> bool:
        """Whether the items have a literal for each value, and nothing has read them as numbers yet."""
        low, high = self.writer.bounds[target]
        roots = map(self.values.root, items)
        return 0 < high - low <= _MOST_STEPS and all(
            r in self.values.literals and not self.writer.needs[r] for r in roots
        )

    def by_steps(self, target: int, items: Sequence[int]) -> None:
        """A literal for each level that the maximum reaches. A capacity at some level is then tied to it."""
        writer, (low, high) = self.writer, self.writer.bounds[target]
        levels = range(low + 1, high + 1)
        steps = {
            level: writer.variable(0, 1, flat.Comparison((target,), (-1,), "<=", -level).value) for level in levels
        }
        writer.compare(less(flat.Sum(tuple(steps.values()), (1,) * len(steps), low), target), "==")
        for lower, higher in pairwise(steps.values()):
            writer.any_of([lower], [higher])
        users, level_of = defaultdict(list), {}
        for value, literal in (outcome for item in items for outcome in self.values.outcomes(item)):
            if value > low:
                users[value].append(~literal)
                level_of[literal] = value
        for level, idle in users.items():
            writer.all_of(idle, [~steps[level]])
        for limit in self.limits:
            if limit.constant < 0 and limit.inputs and all(variable in level_of for variable in limit.inputs):
                step = steps[min(level_of[variable] for variable in limit.inputs)]
                writer.compare(flat.Sum((*limit.inputs, step), (*limit.coefficients, limit.constant), 0), "<=")
