"""A constraint spec as the textbook has it: variables, domains, and a test of partial assignments."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from modeling.constraints.checker import Checker
from modeling.constraints.flat import AllDifferent, Clauses, Constraint, FlatModel, Linear, Member, related, truth
from modeling.constraints.grounding import ground
from modeling.constraints.model import ConstraintModel, code_of, value_from_json, value_of
from modeling.errors import SpecError, did_you_mean
from modeling.expressions.values import to_json

NATIVE = frozenset[type]([AllDifferent])
"""The other global constraints come decomposed."""


class CSP:
    """What a constraint solver of your own is given. An assignment is a dict from variables to values."""

    def __init__(self, model: ConstraintModel, flat: FlatModel | None = None) -> None:
        if not isinstance(model, ConstraintModel):
            raise TypeError(f"CSP() takes a constraint spec from modeling.load, not {type(model).__name__}")
        self._model, self._checker = model, Checker(model)
        self._flat = flat = flat or ground(model, NATIVE)
        elements = [(variable, at) for variable in model.variables.values() for at in range(variable.size)]
        self.variables: list[str] = [variable.element_name(at) for variable, at in elements]
        """One for each element of an array, as in `q[0]`."""
        self._numbers = {name: number for number, name in enumerate(self.variables)}
        self._declared = [variable.element_domain(at) for variable, at in elements]
        self.domains: dict[str, Sequence[Any]] = {name: self._domain(at) for name, at in self._numbers.items()}
        self.sense = None if flat.objective is None else "minimize" if model.sign > 0 else "maximize"
        """None when any solution will do."""
        self._possible = [flat.domain(at) for at in range(flat.decisions)]
        helpers = range(flat.decisions, len(flat.low))
        self._constants = {at: int(flat.low[at]) for at in helpers if at not in flat.definitions}
        self._rows = [(constraint, row) for constraint in flat.constraints for row in _rows_of(constraint)]

    def __reduce__(self) -> tuple[object, ...]:
        return CSP, (self._model,)

    def consistent(self, assignment: Mapping[str, Any]) -> bool:
        """Whether it breaks no constraint so far. For a whole assignment, whether it is a solution."""
        return not any(self._conflicts(assignment))

    def conflicts(self, assignment: Mapping[str, Any]) -> int:
        """How much it breaks: 0 when it is consistent. Each repeated value of an all-different counts."""
        return sum(self._conflicts(assignment))

    def objective(self, assignment: Mapping[str, Any]) -> float | None:
        """Of a whole assignment, with the penalties of soft constraints. None if the spec has neither."""
        amount: float | None = to_json(self._checker.objective(self._model.assignment(self.codes(assignment))))
        return amount

    def codes(self, solution: object) -> tuple[int, ...]:
        """A whole assignment as engines hold it. It may also have a list for each array, as a result does."""
        if not isinstance(solution, Mapping):
            raise SpecError(f"a solution is a dict from variables to values, not {type(solution).__name__}")
        given = {name: value.tolist() if hasattr(value, "tolist") else value for name, value in solution.items()}
        if given.keys() == self._model.variables.keys():
            shaped = self._model.from_json(given)
            values = [each for name, v in self._model.variables.items() for each in v.elements(shaped[name])]
            if len(values) != len(self.variables):
                raise SpecError(f"a solution has {len(self.variables):,} values, not {len(values):,}")
            given = dict(zip(self.variables, values, strict=True))
        codes = dict(self._coded(name, value) for name, value in given.items())
        if missing := [name for name in self.variables if name not in given]:
            raise SpecError(f"the solution has no value for {missing[0]}")
        return tuple(codes[at] for at in range(len(codes)))

    def _domain(self, at: int) -> Sequence[Any]:
        domain, codes = self._declared[at], self._flat.domain(at)
        return [] if not len(domain) else codes if domain.is_integer else [value_of(domain, code) for code in codes]

    def _coded(self, name: str, value: Any) -> tuple[int, int]:
        if (at := self._numbers.get(name)) is None:
            raise SpecError(f"there is no variable {name!r}", None, did_you_mean(name, self.variables))
        if type(value) is not int:
            value = value_from_json(value.tolist() if hasattr(value, "tolist") else value, (), name)
        if value not in (domain := self._declared[at]):
            raise SpecError(f"{name} is {value!r}, outside its domain {domain}")
        return at, code_of(domain, value)

    def _conflicts(self, assignment: Mapping[str, Any]) -> Iterator[int]:
        """A KeyError says that something still waits for a variable."""
        decisions = dict(self._coded(name, value) for name, value in assignment.items())
        values = {at: code for at, code in decisions.items() if code in self._possible[at]}
        yield len(decisions) - len(values)  # grounding has already ruled these values out
        values |= self._constants
        for target, definition in self._flat.definitions.items():
            with suppress(KeyError):
                values[target] = definition.value(values)
        for constraint, row in self._rows:
            try:
                yield _breaches(constraint, row, values)
            except KeyError:
                continue


def _rows_of(constraint: Constraint) -> Sequence[Any]:
    match constraint:
        case Linear():
            parts = constraint.variables.tolist(), constraint.coefficients.tolist(), constraint.bounds.tolist()
            return list(zip(*parts, strict=True))
        case Clauses():
            return list(constraint.literals.tolist())
        case Member():
            return [frozenset(constraint.values.tolist())]
        case AllDifferent():
            return [list(zip(constraint.variables.tolist(), constraint.offsets.tolist(), strict=True))]
    raise AssertionError(f"grounding left a {type(constraint).__name__} whole")


def _breaches(constraint: Constraint, row: Any, values: dict[int, int]) -> int:
    match constraint:
        case Linear():
            variables, coefficients, bound = row
            total = sum(c * values[v] for c, v in zip(coefficients, variables, strict=True))
            return not related(total, constraint.relation, bound)
        case Clauses():
            return not any(truth(literal, values) for literal in row)
        case Member():
            return values[constraint.variable] not in row
    taken = [values[variable] + offset for variable, offset in row if variable in values]
    return len(taken) - len(set(taken))
