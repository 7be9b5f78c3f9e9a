"""A model's hard constraints, grounded one by one so that any set of them can be tried."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from modeling.arrays import Ints
from modeling.constraints.flat import Clauses, Comparison, Constraint, Definition, Disjunction, FlatModel, Linear
from modeling.constraints.grounding.grounder import Grounder
from modeling.constraints.model import ConstraintModel, Instance

# The fields of flat constraints that hold plain numbers. Every other holds variables or literals.
PLAIN_FIELDS = frozenset(
    ["coefficients", "relation", "bounds", "values", "offsets", "rows", "transitions", "start", "accepting"]
)


class Parts:
    """A part is one binding of a hard entry, and is known by its position in `instances`."""

    def __init__(self, model: ConstraintModel, native: Collection[type]) -> None:
        grounder = Grounder(model, native)
        self._always = grounder.builder.take_constraints()
        self.instances: list[Instance] = []
        self._constraints: list[list[Constraint]] = []
        for entry in model.entries:
            for names, holds in () if entry.penalty else grounder.conditions(entry):
                grounder.encoder.require(holds)
                self.instances.append(entry.instance(names))
                self._constraints.append(grounder.builder.take_constraints())
        self._flat = grounder.builder.finish()
        self._mentions = list(map(mentioned, self._constraints))

    def components(self) -> list[list[int]]:
        """The parts, in groups that share no variable, and so hold or fail apart from one another."""
        flat = self._flat
        is_fixed = (flat.low == flat.high).tolist()
        leaders = list(range(len(is_fixed) + len(self.instances)))

        def leader(member: int) -> int:
            while leaders[member] != member:
                leaders[member] = leaders[leaders[member]]
                member = leaders[member]
            return member

        defined = ((target, definition.inputs) for target, definition in flat.definitions.items())
        for reader, variables in (*defined, *enumerate(self._mentions, len(is_fixed))):
            for variable in variables:
                if not is_fixed[variable]:
                    leaders[leader(variable)] = leader(reader)
        groups: dict[int, list[int]] = {}
        for part in range(len(self.instances)):
            groups.setdefault(0 if self._always else leader(len(is_fixed) + part), []).append(part)
        return list(groups.values())

    def requiring(self, parts: Iterable[int], optional: Sequence[int] = ()) -> FlatModel:
        """A model of these parts, with only the variables that they need.

        It starts with a boolean for each of the `optional` parts, which need hold only if that is true.
        """
        flat, parts = self._flat, sorted(parts)
        kept = self._needed(mentioned(self._always).union(*(self._mentions[part] for part in (*parts, *optional))))
        numbers = np.zeros(len(flat.low), dtype=np.int64)
        numbers[kept] = np.arange(len(kept)) + len(optional)
        new: list[int] = numbers.tolist()
        definitions = {new[v]: _redefined(flat.definitions[v], new) for v in kept if v in flat.definitions}
        required = [*self._always, *(constraint for part in parts for constraint in self._constraints[part])]
        constraints = [_renumbered(constraint, numbers) for constraint in required]
        tests: list[Definition] = []
        first_test = len(optional) + len(kept)
        for switch, part in enumerate(optional):
            for constraint in self._constraints[part]:
                clauses = _as_clauses(_renumbered(constraint, numbers), tests, first_test)
                constraints.append(Clauses(np.insert(clauses, 0, ~switch, axis=1)))

        def between_booleans(bounds: Ints, bound: int) -> Ints:
            return np.pad(bounds[kept], (len(optional), len(tests)), constant_values=bound)

        return FlatModel(
            low=between_booleans(flat.low, 0),
            high=between_booleans(flat.high, 1),
            listed={new[v]: flat.listed[v] for v in kept if v in flat.listed},
            decisions=len(optional) + sum(v < flat.decisions for v in kept),
            definitions=definitions | dict(enumerate(tests, first_test)),
            constraints=constraints,
        )

    def decisions_of(self, part: int) -> list[int]:
        """Those of `requiring([part])`, in order."""
        needed = self._needed(mentioned(self._always) | self._mentions[part])
        return [variable for variable in needed if variable < self._flat.decisions]

    def may_be_optional(self, part: int) -> bool:
        """A global constraint cannot be switched off."""
        return all(isinstance(constraint, Linear | Clauses) for constraint in self._constraints[part])

    def _needed(self, variables: set[int]) -> list[int]:
        """These variables, and all that they are defined by."""
        definitions, pending = self._flat.definitions, list(variables)
        while pending:
            if definition := definitions.get(pending.pop()):
                pending += (fresh := set(definition.inputs) - variables)
                variables |= fresh
        return sorted(variables)


def _literal_fields(constraint: Constraint) -> Iterator[tuple[str, Any]]:
    return ((name, value) for name, value in vars(constraint).items() if name not in PLAIN_FIELDS)


def mentioned(constraints: Iterable[Constraint]) -> set[int]:
    arrays = (value for constraint in constraints for _, value in _literal_fields(constraint))
    return {max(literal, ~literal) for array in arrays for literal in np.ravel(array).tolist()}


def _renumbered(constraint: Constraint, numbers: Ints) -> Constraint:
    def literals(old: Any) -> Any:
        signs = old >> 63  # all ones for a negation, so that `^` is `~`
        new = numbers[old ^ signs] ^ signs
        return new if isinstance(old, np.ndarray) else int(new)

    return replace(constraint, **{name: literals(value) for name, value in _literal_fields(constraint)})


def _redefined(definition: Definition, new: list[int]) -> Definition:
    if isinstance(definition, Disjunction):
        return Disjunction(tuple(new[literal] if literal >= 0 else ~new[~literal] for literal in definition.literals))
    return replace(definition, inputs=tuple(new[v] for v in definition.inputs))  # type: ignore[arg-type]


def _as_clauses(constraint: Constraint, tests: list[Definition], first_test: int) -> Ints:
    """Each linear row becomes one more of the tests, and a clause of its literal."""
    if isinstance(constraint, Clauses):
        return constraint.literals
    assert isinstance(constraint, Linear)
    literals = np.arange(len(constraint.bounds))[:, np.newaxis] + first_test + len(tests)
    rows = zip(constraint.variables.tolist(), constraint.coefficients.tolist(), constraint.bounds.tolist(), strict=True)
    for variables, weights, bound in rows:
        tests.append(Comparison(tuple(variables), tuple(weights), "<=" if constraint.relation == "<=" else "==", bound))
    return ~literals if constraint.relation == "!=" else literals
