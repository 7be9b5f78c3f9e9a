"""Reads a model with tasks as a project: their modes, what they use, which wait for which, and what their starts cost.

What cannot be read so is left out. That is safe, since every proposal is searched with all the constraints.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from modeling.arrays import Ints
from modeling.constraints import flat
from solvers.constraint.broadcasting import compared, some_true
from solvers.local.lns.structure import Structure, Terms, weighted_terms

RESOURCES = (flat.NoOverlap, flat.Cumulative, flat.OptionalNoOverlap, flat.OptionalCumulative)

_MOST_MODES = 256


class Use(NamedTuple):
    """Of a resource, by a task. All but the first are variables, or None for 1."""

    resource: int
    duration: int
    demand: int | None
    present: int | None


class Link(NamedTuple):
    before: int
    after: int
    lags: Ints
    """The least that `after` exceeds `before` by, in each mode of `before`."""


class Separation(NamedTuple):
    """One of two links holds, as with a set-up time, if both tasks are in certain modes."""

    forth: Link
    back: Link
    applies: dict[int, Ints]
    """For each of the two tasks, whether each of its modes calls for it."""


class Tasks:
    """A task is known by the variable that is its start. Its mode is a decision that settles all else about it."""

    def __init__(self, structure: Structure) -> None:
        self._structure, self._model = structure, structure.model
        self.uses: dict[int, list[Use]] = defaultdict(list)
        self.capacities: list[int] = []
        for tasks in (each for each in self._model.constraints if isinstance(each, RESOURCES)):
            nothing = np.full(len(tasks.starts), None)
            columns = tasks.durations, getattr(tasks, "demands", nothing), getattr(tasks, "present", nothing)
            for start, *rest in zip(tasks.starts.tolist(), *(column.tolist() for column in columns), strict=True):
                self.uses[start].append(Use(len(self.capacities), *rest))
            self.capacities.append(int(self._model.high[tasks.capacity]) if hasattr(tasks, "capacity") else 1)
        self.modes = {
            start: structure.sources(part for use in uses for part in use[1:] if part is not None)
            for start, uses in self.uses.items()
        }

    @property
    def is_readable(self) -> bool:
        model, modes = self._model, [mode for own in self.modes.values() for mode in own]
        return (
            all(len(own) <= 1 for own in self.modes.values())
            and len(set(modes) - self.uses.keys()) == len(modes)
            and all(len(model.domain(mode)) <= _MOST_MODES for mode in modes)
            and all(start < model.decisions or start not in model.definitions for start in self.uses)
        )

    def mode_of(self, task: int) -> int | None:
        return next(iter(self.modes.get(task, ())), None)

    def by_mode(self, task: int, literal: int | None) -> Ints:
        """A variable or a literal, at each value of the task's mode."""
        mode = self.mode_of(task)
        values = np.ones(1, np.int64) if literal is None else self._structure.function(max(literal, ~literal))
        size = 1 if mode is None else len(self._model.domain(mode))
        return np.broadcast_to(values if literal is None or literal >= 0 else 1 - values, size)

    def allowed_modes(self) -> dict[int, Ints]:
        """For each task, whether each mode fits the resources, and meets the constraints on it alone."""
        allowed, owners = {}, {self.mode_of(task): task for task in self.uses}
        for task, uses in self.uses.items():
            loads = (
                self.by_mode(task, use.demand)
                * self.by_mode(task, use.present)
                * (self.by_mode(task, use.duration) > 0)
                for use in uses
            )
            allowed[task] = np.all(
                [load <= self.capacities[use.resource] for load, use in zip(loads, uses, strict=True)], axis=0
            )
        for variables, test in self._tests():
            if len(sources := self._structure.sources(variables)) == 1 and min(sources) in owners:
                allowed[owners[min(sources)]] &= test(list(map(self._structure.function, variables)))
        return allowed

    def _tests(self) -> Iterator[tuple[list[int], Callable[[list[Ints]], Any]]]:
        for terms, relation, bound in self._structure.rows(widest=2):
            yield list(terms), partial(compared, coefficients=terms.values(), relation=relation, bound=bound)
        for block in self._model.constraints:
            if isinstance(block, flat.Member):
                yield [block.variable], lambda values, members=block.values: np.isin(values[0], members)  # type: ignore[misc]
            elif isinstance(block, flat.Clauses) and block.literals.shape[1] == 1:
                for (literal,) in block.literals.tolist():
                    yield [max(literal, ~literal)], partial(some_true, literals=[literal])

    def links(self) -> Iterator[Link]:
        """They join starts, other decisions that follow one, and the helpers that are the latest of some."""
        rows = [(terms, bound) for terms, relation, bound in self._structure.rows(widest=4) if relation == "<="]
        for target, definition in self._model.definitions.items():
            if isinstance(definition, flat.Extremum) and definition.largest:
                rows += [({each: 1, target: -1}, 0) for each in definition.inputs]
        for terms, bound in rows:
            if link := self._link(terms, bound):
                yield link

    def separations(self) -> Iterator[Separation]:
        """Clauses of two comparisons of starts, and of conditions on those tasks' modes."""
        blocks = (each for each in self._model.constraints if isinstance(each, flat.Clauses))
        for clause in (row for block in blocks if block.literals.shape[1] <= 4 for row in block.literals.tolist()):
            literals = list(self._opened(clause))
            links = {literal: link for literal in literals if (link := self._link_of(literal))}
            if len(links) != 2:
                continue
            forth, back = links.values()
            applies = {task: self.by_mode(task, None) for task in (forth.before, forth.after)}
            owners = {self.modes.get(task): task for task in applies}
            conditions = [(each, self._structure.sources([each])) for each in literals if each not in links]
            if (back.after, back.before) == tuple(applies) and all(own and own in owners for _, own in conditions):
                for literal, own in conditions:
                    applies[owners[own]] = applies[owners[own]] * self.by_mode(owners[own], ~literal)
                yield Separation(forth, back, applies)

    def _opened(self, literals: Iterable[int]) -> Iterator[int]:
        for literal in literals:
            definition = self._model.definitions.get(literal)
            yield from self._opened(definition.literals) if isinstance(definition, flat.Disjunction) else [literal]

    def _link_of(self, literal: int) -> Link | None:
        test = self._model.definitions.get(max(literal, ~literal))
        if not isinstance(test, flat.Comparison) or test.relation != "<=":
            return None
        sign = 1 if literal >= 0 else -1
        terms = {variable: sign * weight for variable, weight in zip(test.inputs, test.coefficients, strict=True)}
        link = self._link(terms, test.bound if literal >= 0 else -test.bound - 1)
        return link if link and link.before in self.uses and link.after in self.uses else None

    def _link(self, terms: Terms, bound: int) -> Link | None:
        written, constant = weighted_terms(self._model, terms)
        before = next((v for v, weight in written.items() if weight == 1 and v in self.uses), None)
        if before is None:
            before = next((v for v, weight in written.items() if weight == 1 and self._is_moment(v)), None)
        if before is None:
            return None
        own = {v for v in written if v != before and self._structure.sources([v]) == self.modes.get(before)}
        others = [(v, weight) for v, weight in written.items() if v != before and v not in own]
        if len(others) != 1 or others[0][1] != -1 or not self._is_moment(others[0][0]):
            return None
        lags = sum((written[v] * self.by_mode(before, v) for v in own), (constant - bound) * self.by_mode(before, None))
        return Link(before, others[0][0], lags)

    def _is_moment(self, variable: int) -> bool:
        definition = self._model.definitions.get(variable)
        return variable < self._model.decisions or (isinstance(definition, flat.Extremum) and definition.largest)
