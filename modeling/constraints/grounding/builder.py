"""Collects the variables, definitions and constraints of a flat model."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from modeling import limits
from modeling.arrays import Ints
from modeling.constraints.flat import Clauses, Constraint, Definition, Disjunction, FlatModel, Linear, Lookup, Relation
from modeling.errors import SpecError
from modeling.expressions.values import TooLarge
from modeling.meter import ITEMS_A_STEP, METER, STEPS_A_TERM


class Builder:
    """Equal definitions share a helper. A helper gets its final number when a constraint first needs it, so
    those that nothing needs never reach the model."""

    def __init__(self, low: Ints, high: Ints, listed: Mapping[int, Ints]) -> None:
        self.low, self.high, self.decisions = low, high, len(low)
        self._listed = dict(listed)
        self._helpers: list[tuple[Definition | None, int, int]] = []
        self._shared: dict[Hashable, int] = {}
        self._numbers: dict[int, int] = {}
        self._rows: defaultdict[tuple[Relation, int], list[tuple[int, ...]]] = defaultdict(list)
        self._clauses: defaultdict[int, list[list[int]]] = defaultdict(list)
        self._constraints: list[Constraint] = []
        self._size = 0

    def bounds(self, variable: int) -> tuple[int, int]:
        if variable < self.decisions:
            return self.low.item(variable), self.high.item(variable)
        return self._helpers[variable - self.decisions][1:]

    def domain(self, variable: int) -> Sequence[int]:
        if variable in self._listed:
            return list(self._listed[variable].tolist())
        low, high = self.bounds(variable)
        return range(low, high + 1)

    def definition(self, variable: int) -> Definition | None:
        return self._helpers[variable - self.decisions][0] if variable >= self.decisions else None

    def grow(self, size: int) -> None:
        self._size += size
        METER.charge(1 + size // ITEMS_A_STEP)
        self.foresee(0)

    def foresee(self, size: int) -> None:
        if self._size + size > limits.GROUND_SIZE:
            raise SpecError(f"unrolled, the constraints have more than {limits.GROUND_SIZE:,} terms, the limit")

    def constant(self, value: int) -> int:
        return self._helper(value, None, value, value)

    def define(self, definition: Definition, low: int, high: int) -> int:
        key = (definition.inputs, *definition.table.values()) if isinstance(definition, Lookup) else definition
        return self._helper(key, definition, low, high)

    def define_among(self, definition: Definition, values: Iterable[int]) -> int:
        ordered = sorted(set(values))
        helper = self.define(definition, ordered[0], ordered[-1])
        if len(ordered) <= ordered[-1] - ordered[0]:
            self._listed[helper] = np.array(ordered, dtype=np.int64)
        return helper

    def _helper(self, key: Hashable, definition: Definition | None, low: int, high: int) -> int:
        if key not in self._shared:
            check_magnitude(max(-low, high))
            METER.charge(STEPS_A_TERM)
            self.grow(
                len(definition.table if isinstance(definition, Lookup) else definition.inputs) if definition else 1
            )
            self._shared[key] = self.decisions + len(self._helpers)
            self._helpers.append((definition, low, high))
        return self._shared[key]

    def number(self, literal: int) -> int:
        """The final number of a variable, or of a literal's. Inputs are numbered before what they define."""
        variable = max(literal, ~literal)
        if variable < self.decisions:
            return literal
        pending = [] if variable in self._numbers else [variable]
        while pending:
            definition = self._helpers[pending[-1] - self.decisions][0]
            inputs = definition.inputs if definition and pending[-1] not in self._numbers else ()
            if waiting := [v for v in inputs if v >= self.decisions and v not in self._numbers]:
                pending += reversed(waiting)
            else:
                self._numbers.setdefault(pending.pop(), self.decisions + len(self._numbers))
        return self._numbers[variable] if literal >= 0 else ~self._numbers[variable]

    def numbers(self, variables: Sequence[int]) -> Ints:
        self.grow(len(variables))
        return np.array([self.number(variable) for variable in variables], dtype=np.int64)

    def add_row(self, variables: Sequence[int], coefficients: Sequence[int], relation: Relation, bound: int) -> None:
        self.grow(len(variables))
        self._rows[relation, len(variables)].append((*map(self.number, variables), *coefficients, bound))

    def add_clause(self, literals: Sequence[int]) -> None:
        self.grow(len(literals))
        self._clauses[len(literals)].append(list(map(self.number, literals)))

    def add(self, constraint: Constraint) -> None:
        """It holds final numbers."""
        self._constraints.append(constraint)

    def take_constraints(self) -> list[Constraint]:
        """Those that were added since the last call."""
        taken = [*self._blocks(), *self._constraints]
        for held in (self._rows, self._clauses, self._constraints):
            held.clear()
        return taken

    def finish(self, objective: int | None = None, hints: Mapping[int, int] | None = None) -> FlatModel:
        objective = None if objective is None else self.number(objective)
        helpers = [self._helpers[helper - self.decisions] for helper in self._numbers]
        low, high = (np.array([helper[end] for helper in helpers], dtype=np.int64) for end in (1, 2))
        definitions = {self.decisions + at: self._renumbered(d) for at, (d, _, _) in enumerate(helpers) if d}
        listed = {
            self.number(v): values for v, values in self._listed.items() if v < self.decisions or v in self._numbers
        }
        return FlatModel(
            low=np.concatenate([self.low, low]) if helpers else self.low,
            high=np.concatenate([self.high, high]) if helpers else self.high,
            listed=listed,
            decisions=self.decisions,
            definitions=definitions,
            constraints=self.take_constraints(),
            objective=objective,
            hints=hints or {},
        )

    def _renumbered(self, definition: Definition) -> Definition:
        if isinstance(definition, Disjunction):
            return Disjunction(tuple(map(self.number, definition.literals)))
        return replace(definition, inputs=tuple(map(self.number, definition.inputs)))  # type: ignore[arg-type]

    def _blocks(self) -> Iterable[Constraint]:
        for (relation, width), rows in self._rows.items():
            block = np.array(rows, dtype=np.int64)
            yield Linear(block[:, :width].copy(), block[:, width:-1].copy(), relation, block[:, -1].copy())
        for width, clauses in self._clauses.items():
            yield Clauses(np.array(clauses, dtype=np.int64).reshape(len(clauses), width))


def check_magnitude(magnitude: int) -> None:
    if magnitude > limits.MAGNITUDE:
        raise TooLarge(
            "this can grow past what solvers hold in 64 bits", None, "narrow the domains, or use smaller numbers"
        )
