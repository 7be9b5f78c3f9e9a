"""From a constraint model to a flat one."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cache
from typing import cast

import numpy as np

from modeling.arrays import Ints
from modeling.constraints.flat import FlatModel, Table
from modeling.constraints.grounding import digits, linear, rounding
from modeling.constraints.grounding.builder import Builder
from modeling.constraints.grounding.columns import ColumnGrounder
from modeling.constraints.grounding.costs import Cost, Grounding
from modeling.constraints.grounding.encoder import Encoder
from modeling.constraints.grounding.merging import either, switch
from modeling.constraints.grounding.numeric import numeric
from modeling.constraints.grounding.pairs import PairTables
from modeling.constraints.grounding.relations import truth
from modeling.constraints.grounding.symbolic import Symbolic
from modeling.constraints.grounding.terms import (
    Affine,
    Choice,
    Condition,
    Filtered,
    GlobalCall,
    Literal,
    NoEncoding,
    Term,
    all_of,
    negation,
)
from modeling.constraints.grounding.wide import WideBuilder, refuse
from modeling.constraints.grounding.written_pairs import WrittenPairs
from modeling.constraints.model import ConstraintModel, Entry, code_of
from modeling.errors import SpecError
from modeling.expressions.declarations import Declaration
from modeling.expressions.evaluator import Names, OnDemand
from modeling.expressions.nodes import Node, located
from modeling.expressions.steps import Steps
from modeling.expressions.values import Cell, TooLarge, Value, describe
from modeling.meter import METER, STEPS_A_TERM


def ground(model: ConstraintModel, native: Collection[type], *, by_columns: bool = True) -> FlatModel:
    """Global constraints whose classes are not in `native` are decomposed."""
    return grounding_of(model, native, by_columns=by_columns).flat


def grounding_of(model: ConstraintModel, native: Collection[type], *, by_columns: bool = True) -> Grounding:
    """Where a quotient goes into an operation that takes only a table of cases, the quotient has to be one too."""
    grounder = Grounder(model, native)
    grounder.builder.prefers_ratios = True
    try:
        return _ground(grounder, by_columns)
    except SpecError:
        if not grounder.builder.has_ratios:
            raise
    return _ground(Grounder(model, native), by_columns)


def _ground(grounder: Grounder, by_columns: bool) -> Grounding:
    model = grounder.model
    columns = ColumnGrounder(model, grounder.encoder)
    for entry in model.entries:
        try:
            METER.restart()
            if not (by_columns and columns.ground(entry)):
                grounder.add(entry)
        except SpecError as error:
            raise error.at(entry.condition.place) from None
    return grounder.finish()


class _WideEncoder(Encoder):
    """A global constraint whose decimals are too long is decomposed, since only comparisons are written in digits."""

    builder: WideBuilder

    def require(self, condition: Condition, holds: bool = True) -> None:
        try:
            super().require(condition, holds)
        except TooLarge:
            if not (isinstance(condition, GlobalCall) and self.builder.has_long_decimals):
                raise
            self.require(condition.decomposition(), holds)


class Grounder:
    def __init__(self, model: ConstraintModel, native: Collection[type]) -> None:
        self.model = model
        self.builder = cast(WideBuilder, decision_builder(list(model.variables.values()), WideBuilder))
        self.encoder: Encoder = _WideEncoder(self.builder, native)
        self._evaluator = Symbolic(self.encoder, model.scope.evaluator)
        self._state = OnDemand(cache(lambda name: unknown(self.encoder, model.variables[name], model.starts[name])))
        self._penalties: list[Affine] = []
        self._pairs = PairTables(self.builder)
        self._written_pairs = WrittenPairs(self.builder) if WrittenPairs in native else None

    def conditions(self, entry: Entry) -> Iterator[tuple[Names, Condition]]:
        """Each binding of the entry, and when it holds."""
        holds, listed = self._evaluator.condition(entry.condition), self.model.bindings(entry)
        METER.restart()
        for names in self._turns(entry) if listed is None else map(dict.copy, METER.paced(listed)):
            value, defined = self.encoder.catching(holds, names, self._state)
            condition = all_of([defined, self._condition(value, entry.condition, names)])
            yield names, self._as_written(entry, names, condition)

    def _turns(self, entry: Entry) -> Iterator[Names]:
        evaluator, names = self._evaluator, Names()
        applies = evaluator.condition(entry.when) if entry.when else lambda names, state: True
        turns = evaluator.guarded_bindings(entry.clauses)(names, self._state, ())
        while (turn := self.encoder.catching(next, turns, None))[0] is not None or turn[1] is not True:
            wanted = applies(names, self._state)
            if turn != ((), True) or isinstance(wanted, Term):
                message = "`for` and `when` choose among data, so they cannot depend on a decision variable"
                place = (entry.when if isinstance(wanted, Term) and entry.when else entry.clauses[0]).place
                raise SpecError(message, place, "move the condition into the constraint: `implies(condition, ...)`")
            if wanted:
                yield names

    def _as_written(self, entry: Entry, names: Names, holds: Condition) -> Condition:
        def value_of(node: Node) -> Value:
            return self.encoder.catching(self._evaluator.compile(node), names, self._state)[0]

        if self._written_pairs is None or entry.penalty:
            return holds
        return self._written_pairs.kept(holds, entry.condition, value_of)

    def _condition(self, value: Value, node: Node, names: Names) -> Condition:
        if isinstance(value, tuple | dict | Filtered | None):
            hint = "for every item to hold, write `all(...)`" if isinstance(value, tuple | Filtered) else ""
            raise located(
                SpecError(f"a constraint is true or false, but this is {describe(value)}", None, hint), node, names
            )
        return truth(self.encoder, value)

    def add(self, entry: Entry) -> None:
        for names, holds in self.conditions(entry):
            if not entry.penalty:
                self._require(holds)
            elif holds is not True:
                self._penalties.append(self._cost(entry.penalty, names, negation(holds)))

    def _require(self, holds: Condition) -> None:
        if Table in self.encoder.native and (table := self._pairs.table_of(holds)):
            self.builder.add(table)
        else:
            self.encoder.require(holds)

    def _cost(self, node: Node, names: Names, due: Condition) -> Affine:
        encoder = self.encoder

        def amount() -> Affine:
            return numeric(encoder, self._evaluator.compile(node)(names, self._state))

        try:
            cost, defined = encoder.catching(encoder.under, [due], amount)
        except NoEncoding:
            note = "scale it and `round` it to a whole number"
            raise SpecError("what is optimised must be an exact number", node.place, note) from None
        except SpecError as error:
            raise located(error, node, names) from None
        encoder.require(defined)
        paid: Affine = either(encoder, due, cost, Affine({}))
        return paid

    def finish(self) -> Grounding:
        model, objective, costs = self.model, None, []
        for node in model.objectives:
            METER.restart()
            costs.append(linear.scaled(self._cost(node, {}, True), model.sign))
        if model.optimises:
            costs[:1] = [linear.combination((1, cost) for cost in [*self._penalties, *costs[:1]])]
        nodes = model.objectives or [entry.penalty for entry in model.entries if entry.penalty]
        scaled: list[Cost] = []
        for node, cost in reversed(list(zip(nodes, costs, strict=False))):
            try:
                estimate = rounding.estimate(self.builder, cost, digits.SMALL)
                scaled.insert(0, Cost(cost, estimate.unit, Fraction(estimate.under + estimate.over, 2)))
                objective = estimate.variable
                if objective in self.builder.wide:
                    refuse()
            except SpecError as error:
                raise error.at(node.place) from None
        return Grounding(self.builder.finish(objective, _hints(model)), tuple(scaled), self.encoder)


def decision_builder(variables: list[Declaration], sort: type[Builder] = Builder) -> Builder:
    """A builder whose decisions are the elements of these variables, in order."""
    size = sum(variable.size for variable in variables)
    low, high = np.zeros(size, dtype=np.int64), np.zeros(size, dtype=np.int64)
    listed: dict[int, Ints] = {}
    start = 0
    for variable in variables:
        own, domain = slice(start, start := start + variable.size), variable.domain
        if isinstance(domain.values, Steps):
            codes: Sequence[int] = range(len(domain))
        else:
            codes = domain.values if domain.is_integer else [code_of(domain, value) for value in domain]
        low[own], high[own] = variable.bounds or ((codes[0], codes[-1]) if codes else (0, -1))
        if codes and len(codes) <= codes[-1] - codes[0]:
            listed.update(dict.fromkeys(range(own.start, own.stop), np.array(codes, dtype=np.int64)))
        for at in range(own.start, own.stop) if variable.stride > 1 else ():
            if low[at] < high[at]:
                listed[at] = np.arange(low[at], high[at] + 1, variable.stride)
    empty = bool(np.any(high < low))
    builder = sort(low, np.maximum(low, high) if empty else high, listed)
    if empty:
        builder.add_clause([])
    return builder


def unknown(encoder: Encoder, variable: Declaration, start: int) -> Value:
    """The variable as terms, given the number of its first element."""
    domain, numbers = variable.domain, range(start, start + variable.size)
    METER.charge(STEPS_A_TERM // 2 * variable.size)
    if domain.is_integer:
        return variable.shaped([linear.unit(number) for number in numbers])
    if isinstance(steps := domain.values, Steps):
        return variable.shaped([Affine({number: steps.step}, steps.low) for number in numbers])
    if domain.is_boolean:
        return variable.shaped(list(map(Literal, numbers)))
    meanings = dict(enumerate(domain))
    if all(isinstance(value, Cell) for value in domain):
        return variable.shaped(
            [switch(encoder, (n,), {(code,): cell for code, cell in meanings.items()}) for n in numbers]
        )
    return variable.shaped([Choice(number, meanings) for number in numbers])


def _hints(model: ConstraintModel) -> Mapping[int, int]:
    hints: dict[int, int] = {}
    for name, value in model.hints().items():
        variable = model.variables[name]
        elements = variable.elements(value)
        codes = elements if variable.domain.is_integer else [code_of(variable.domain, element) for element in elements]
        hints.update(enumerate(map(int, codes), model.starts[name]))
    return hints
