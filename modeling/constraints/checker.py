"""Checks an assignment against the spec's own expressions, with no rewriting between."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from modeling.constraints.model import Assignment, ConstraintModel, Entry, Instance
from modeling.errors import SpecError
from modeling.expressions.evaluator import Evaluator, Names, Run, State
from modeling.expressions.nodes import Apply, Compare, Node, located
from modeling.expressions.parser import has_slice
from modeling.expressions.predicates import GLOBALS
from modeling.expressions.values import NUMBERS, Number, Undefined, Value, describe
from modeling.meter import METER

_MOST_VIOLATIONS = 100


@dataclass
class Verdict:
    misfits: list[str] = field(default_factory=list)
    """Values outside their domains, or an objective that has no value."""
    violated: list[Instance] = field(default_factory=list)
    """The first hard constraints that do not hold."""
    broken: list[tuple[Instance, Number]] = field(default_factory=list)
    """The soft constraints that do not hold, with their penalties."""
    objectives: list[Number] = field(default_factory=list)
    """In order of priority. The penalties have joined the first."""
    is_list: bool = False

    @property
    def objective(self) -> Value:
        """As the spec has it: a number, a sequence of them, or None."""
        if not self.objectives:
            return None
        return tuple(self.objectives) if self.is_list else self.objectives[0]

    @property
    def complaints(self) -> list[str]:
        """Empty for a solution."""
        return [*self.misfits, *(f"{broken.entry.place}: breaks {broken}" for broken in self.violated)]


class Relational(Evaluator):
    """An undefined value makes the nearest comparison, global constraint or boolean element false."""

    def comparison(self, node: Compare) -> Run:
        return _false_if_undefined(super().comparison(node))

    def application(self, node: Apply) -> Run:
        run = super().application(node)
        if node.function != "index" or has_slice(node.arguments):
            return _false_if_undefined(run) if node.function in GLOBALS else run
        array, keys = self.compile(node.arguments[0]), list(map(self.compile, node.arguments[1:]))

        def element(names: Names, state: State) -> Value:
            try:
                return run(names, state)
            except Undefined:
                if picks_boolean(array(names, state), sum(_width(key, names, state) for key in keys)):
                    return False
                raise

        return element


def _width(key: Run, names: Names, state: State) -> int:
    """How many dimensions a key takes. An undefined key is taken to be a single index."""
    try:
        return len(value) if isinstance(value := key(names, state), tuple) else 1
    except Undefined:
        return 1


def picks_boolean(array: Value, dimensions: int, booleans: tuple[type, ...] = (bool,)) -> bool:
    """Whether so many indices lead to a boolean, going by the array's first items."""
    for _ in range(dimensions):
        if not isinstance(array, tuple | dict) or not array:
            return False
        array = next(iter(array.values() if isinstance(array, dict) else array))
    return isinstance(array, booleans)


def _false_if_undefined(run: Run) -> Run:
    def total(names: Names, state: State) -> Value:
        try:
            return run(names, state)
        except Undefined:
            return False

    return total


def _paced(entry: Entry, bindings: Sequence[Names]) -> Iterator[Names]:
    try:
        yield from map(dict.copy, METER.paced(bindings))
    except SpecError as error:
        raise error.at(entry.clauses[0].place) from None


class Checker:
    """It takes every undefined value to be the assignment's doing: grounding reports those that come from data."""

    def __init__(self, model: ConstraintModel) -> None:
        self.model = model
        self._evaluator = Relational(model.scope.evaluator)

    def verdict(self, assignment: Assignment) -> Verdict:
        complaints = (variable.complaint(assignment[name]) for name, variable in self.model.variables.items())
        misfits = list(filter(None, complaints))
        return Verdict(misfits=misfits) if misfits else self._judged(assignment, self.model.entries)

    def objective(self, assignment: Assignment) -> Value:
        """Penalties included, but with the hard constraints taken on trust."""
        return self._judged(assignment, [entry for entry in self.model.entries if entry.penalty]).objective

    def _judged(self, assignment: Assignment, entries: Sequence[Entry]) -> Verdict:
        verdict = Verdict(is_list=self.model.lists_objectives)
        try:
            for entry, names in self._failures(assignment, entries):
                if entry.penalty:
                    verdict.broken.append((entry.instance(names), self._amount(entry.penalty, names, assignment)))
                    continue
                verdict.violated.append(entry.instance(names))
                if len(verdict.violated) == _MOST_VIOLATIONS:
                    return verdict
            if self.model.optimises:
                first, *later = [self._amount(node, {}, assignment) for node in self.model.objectives] or [0]
                verdict.objectives = [first + self.model.sign * sum(penalty for _, penalty in verdict.broken), *later]
        except Undefined as error:
            verdict.misfits.append(f"{error.place}: the objective has no value: {error.message}")
        return verdict

    def _failures(self, assignment: Assignment, entries: Sequence[Entry]) -> Iterator[tuple[Entry, Names]]:
        for entry in entries:
            holds, listed = _false_if_undefined(self._evaluator.condition(entry.condition)), self.model.bindings(entry)
            METER.restart()
            for names in entry.turns(self._evaluator, assignment) if listed is None else _paced(entry, listed):
                if not holds(names, assignment):
                    yield entry, names

    def _amount(self, node: Node, names: Names, assignment: Assignment) -> Number:
        value = self._evaluator.evaluate(node, assignment, names)
        if not isinstance(value, NUMBERS):
            raise located(SpecError(f"expected a number, not {describe(value)}"), node, names)
        return value + 0
