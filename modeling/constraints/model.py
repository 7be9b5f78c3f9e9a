"""A constraint spec, parsed: its variables, its entries and its objective."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, islice
from typing import Any, Literal

import numpy as np

from modeling.arrays import Ints
from modeling.errors import SpecError, did_you_mean
from modeling.expressions.declarations import Declaration, Domain
from modeling.expressions.evaluator import Evaluator, Names, State
from modeling.expressions.lints import bare_amount, lints
from modeling.expressions.nodes import Clause, Node, binding, bound_names, inspects
from modeling.expressions.scope import Scope
from modeling.expressions.steps import Steps
from modeling.expressions.values import Cell, Keys, Value, describe, indexed, spelled, to_json
from modeling.meter import METER
from modeling.source import Place, Text
from modeling.spec import schema

Assignment = dict[str, Value]
_MOST_LISTED = 4096


@dataclass(frozen=True, eq=False)
class Entry:
    """An entry of `constraints`. It stands for one constraint for each binding of its clauses."""

    name: str
    place: Place
    clauses: tuple[Clause, ...]
    when: Node | None
    condition: Node
    penalty: Node | None

    def instance(self, names: Mapping[str, Value]) -> Instance:
        return Instance(self, {name: names[name] for name in bound_names(*self.clauses)})

    def turns(self, evaluator: Evaluator, state: State) -> Iterator[Names]:
        """Each binding that it applies to, in one mapping that the next turn changes."""
        names: Names = {}
        applies = evaluator.condition(self.when) if self.when else None
        for _ in evaluator.bindings(self.clauses)(names, state):
            if not applies or applies(names, state):
                yield names


@dataclass(frozen=True)
class Instance:
    """One binding of an entry."""

    entry: Entry
    bindings: Mapping[str, Value]

    def __str__(self) -> str:
        shown = ", ".join(binding(name, value) for name, value in self.bindings.items())
        return f"{self.entry.name} ({shown})" if shown else self.entry.name

    def to_json(self) -> dict[str, Any]:
        bindings = {name.partition("'")[0]: to_json(value) for name, value in self.bindings.items()}
        return {"name": self.entry.name, "bindings": bindings, "line": self.entry.place.line}


class ConstraintModel:
    """The elements of all variables are numbered in order, and each holds a code: see `code_of`."""

    kind: Literal["constraints"] = "constraints"

    def __init__(self, spec: schema.ConstraintSpec) -> None:
        self.spec = spec
        self.scope = Scope(spec)
        self.variables: Mapping[str, Declaration] = self.scope.declarations
        starts = [0, *accumulate(variable.size for variable in self.variables.values())]
        self.starts = dict(zip(self.variables, starts, strict=False))
        self.size = starts[-1]
        self.entries = tuple(map(self._entry, spec.constraints))
        self._bindings: dict[Entry, list[Names] | None] = {}
        written = spec.minimize or spec.maximize or ()
        self.lists_objectives = bool(written) and isinstance(written, tuple)
        self.objectives = tuple(map(self.scope.expression, written if isinstance(written, tuple) else [written]))
        self.sign = -1 if spec.maximize else 1
        """What is minimised is each objective times this. The penalties join the first."""
        for name in [*spec.hints, *spec.symmetries]:
            self._check_variable(name)
        self._lint()

    def __repr__(self) -> str:
        return f"<ConstraintModel {self.spec.name or self.spec.place.source.name}>"

    @property
    def optimises(self) -> bool:
        return bool(self.objectives) or any(entry.penalty for entry in self.entries)

    def _lint(self) -> None:
        conditions = [entry.condition for entry in self.entries]
        conditions += [entry.when for entry in self.entries if entry.when]
        others = [*self.objectives, *(part for entry in self.entries for part in (*entry.clauses, entry.penalty))]
        self.scope.warnings += lints(self.scope, conditions, [*conditions, *filter(None, others)])
        for entry in self.entries:
            self.scope.warnings += bare_amount(entry.condition)

    def _check_variable(self, name: Text) -> None:
        if name not in self.variables:
            raise SpecError(f"there is no variable '{name}'", name.start, did_you_mean(name, self.variables))

    def _entry(self, written: schema.Constraint) -> Entry:
        frame, text = self.scope.frame(), written.expression
        clauses = frame.clauses(written.for_)
        when = frame.expression(written.when) if written.when else None
        builtin = None if written.form == "require" else written.form
        condition = frame.expression(text, builtin)
        penalty = frame.expression(written.penalty) if written.penalty else None
        name = written.name or " ".join((f"{builtin}({text})" if builtin else text).split())
        return Entry(str(name), written.place, clauses, when, condition, penalty)

    def bindings(self, entry: Entry) -> Sequence[Names] | None:
        """Those that the entry applies to, worked out once for the grounding and for every check.

        None if they are too many to keep, or if the data alone do not give them.
        """
        if entry not in self._bindings:
            self._bindings[entry] = self._listed(entry)
        return self._bindings[entry]

    def _listed(self, entry: Entry) -> list[Names] | None:
        if inspects(*entry.clauses, *filter(None, [entry.when])):
            return None
        kept = map(dict.copy, entry.turns(self.scope.evaluator, self.scope.declarations.shapes))
        METER.restart()
        try:
            listed = list(islice(kept, _MOST_LISTED + 1))
        except SpecError:
            return None  # whoever goes through the loop meets the mistake in its turn
        return listed if len(listed) <= _MOST_LISTED else None

    def numbering(self) -> list[Ints]:
        """For each variable, the numbers of its elements, in its shape."""
        own = ((self.starts[name], variable) for name, variable in self.variables.items())
        return [np.arange(start, start + each.size).reshape(tuple(map(len, each.dimensions))) for start, each in own]

    def variable_at(self, element: int) -> Declaration:
        return next(self.variables[name] for name, start in reversed(self.starts.items()) if start <= element)

    def describe(self, element: int, code: int) -> str:
        variable = self.variable_at(element)
        name = variable.element_name(element - self.starts[variable.name])
        return f"{name} = {spelled(value_of(variable.domain, code))}"

    def hints(self) -> Assignment:
        """Each may use the hints before it."""
        values: Assignment = {}
        for name, written in self.spec.hints.items():
            values[str(name)] = self.scope.declarations.initial(name, written, values)
        return values

    def assignment(self, codes: Sequence[int]) -> Assignment:
        values = {}
        for name, variable in self.variables.items():
            own = codes[self.starts[name] : self.starts[name] + variable.size]
            domain = variable.domain
            values[name] = variable.shaped(own if domain.is_integer else [value_of(domain, code) for code in own])
        return values

    def from_json(self, solution: object) -> Assignment:
        """The assignment that a result's `solution` describes. Its values may lie outside their domains."""
        if not isinstance(solution, Mapping):
            raise SpecError("a solution maps the name of each variable to its value")
        for name in solution:
            if name not in self.variables:
                raise SpecError(f"there is no variable '{name}'", None, did_you_mean(name, self.variables))
        if missing := [name for name in self.variables if name not in solution]:
            raise SpecError(f"the solution has no value for '{missing[0]}'")
        return {name: self._variable_from_json(name, solution[name]) for name in self.variables}

    def _variable_from_json(self, name: str, given: object) -> Value:
        variable = self.variables[name]
        value = value_from_json(given, variable.dimensions, name)
        if isinstance(steps := variable.domain.values, Steps) and len(variable.elements(value)) == variable.size:
            return variable.shaped(list(map(steps.meant_by, variable.elements(value))))
        return value


def code_of(domain: Domain, value: Value) -> int:
    """An integer or a boolean stands for itself, and anything else for its position in the domain."""
    if isinstance(domain.values, Steps):
        return domain.values.position(value)
    return int(value) if domain.is_integer or domain.is_boolean else domain.positions[value]


def value_of(domain: Domain, code: int) -> Value:
    return code if domain.is_integer else bool(code) if domain.is_boolean else domain.values[code]


def value_from_json(given: Any, dimensions: Sequence[Keys], name: str) -> Value:
    if not dimensions:
        return Cell(value_from_json(part, (), name) for part in given) if isinstance(given, list | tuple) else given
    keys = dimensions[0]
    if isinstance(given, Mapping):
        by_text = {str(key): value for key, value in given.items()}
        if by_text.keys() != set(map(str, keys)):
            raise SpecError(f"'{name}' needs a value for each of {spelled(tuple(keys), 8)}, and for nothing else")
        given = [by_text[str(key)] for key in keys]
    if not isinstance(given, list | tuple) or len(given) != len(keys):
        found = len(given) if isinstance(given, list | tuple) else describe(given)
        raise SpecError(f"'{name}' needs {len(keys)} values, not {found}")
    return indexed([value_from_json(part, dimensions[1:], name) for part in given], keys)
