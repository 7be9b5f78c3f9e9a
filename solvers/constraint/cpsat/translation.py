"""A flat model as CP-SAT's own model."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, assert_never

from modeling.constraints import flat
from solvers.constraint.cpsat.definitions import Definitions
from solvers.constraint.cpsat.intervals import Intervals
from solvers.constraint.cpsat.proto import AT_LEAST, EXACT, ProtoWriter, alone, ranges_of
from solvers.constraint.cpsat.tours import narrow_successors, write_tour
from solvers.constraint.cpsat.values import NoValueLeft, Values
from solvers.core.budget import Budget


class Translation:
    """Variables keep their flat numbers in `proto`, where one that nothing reads is fixed. Read them with `decisions`.

    When `enumerating`, the decisions fix every variable, and every flat literal can be assumed. Otherwise a helper
    that is only pushed one way is only held from the other. The proto's objective is then at least the flat one,
    and equal to it at best, so its bounds hold for both.
    """

    def __init__(self, model: flat.FlatModel, budget: Budget, *, enumerating: bool = True) -> None:
        self.model = model
        self.objective_offset = 0
        """The proto's own is a float."""
        self._writer = writer = ProtoWriter(model, budget)
        self._values = Values(model, writer)
        self._definitions = Definitions(model, writer, self._values)
        self._intervals = Intervals(self._definitions)
        self._left_out: dict[int, int] = {}
        """The variables that nothing reads, and the values that they are fixed at."""
        self.proto = writer.proto
        try:
            self._write(enumerating)
        except NoValueLeft:
            self._values.narrowed.clear()
            self._values.literals.clear()
            writer.any_of([])
        self._declare()
        self.has_large_numbers = writer.has_large_numbers

    def decisions(self, response: Any) -> list[int]:
        values = list(response.solution)
        return [
            next(value for value, literal in self._values.literals[v].items() if values[literal])
            if v in self._left_out
            else values[v]
            for v in range(self.model.decisions)
        ]

    def add_hints(self, hints: Mapping[int, int] | None = None) -> None:
        """The model's, or these instead. With one for each decision, every variable of the proto gets one."""
        hints = self.model.hints if hints is None else hints
        found: dict[int, int] = {}
        if hints and len(hints) == self.model.decisions:
            values = self.model.completed([hints[v] for v in range(self.model.decisions)])
            for meaning in self._writer.meanings.values():
                values.append(meaning(values))
            found.update(enumerate(values))
        else:
            for variable, hint in hints.items():
                literals = {} if self._writer.is_boolean(variable) else self._values.literals.get(variable, {})
                found.update({variable: hint} | {literal: int(value == hint) for value, literal in literals.items()})
        found.update({variable: value for variable, value in self._left_out.items() if variable in found})
        self.proto.clear_solution_hint()
        if found:
            self.proto.solution_hint.vars.extend(list(found))
            self.proto.solution_hint.values.extend(list(found.values()))

    def _write(self, enumerating: bool) -> None:
        model, writer, values = self.model, self._writer, self._values
        constraints = self._narrow()
        values.share_tests()
        if enumerating:
            writer.literals([target for target in model.definitions if writer.is_boolean(target)])
        # Global constraints go first: what they read has to be a variable, so rows need not spell it out again.
        for constraint in sorted(constraints, key=lambda constraint: not isinstance(constraint, flat.Global)):
            self._require(constraint)
        if model.objective is not None:
            costs = self._definitions.total([model.objective], [1], 0, fully=True)
            writer.rely_on(costs, AT_LEAST)
            writer.note_size(max(map(abs, costs.coefficients), default=0))
            self.proto.objective.vars.extend(costs.inputs)
            self.proto.objective.coeffs.extend(costs.coefficients)
            self.proto.objective.offset = self.objective_offset = costs.constant
        for target in reversed(list(model.definitions)):  # readers have higher numbers, so each need is known in time
            if writer.needs[target] and target not in values.settled:
                self._definitions.define(target, EXACT if enumerating else writer.needs[target])
        values.link()

    def _narrow(self) -> list[flat.Constraint]:
        """Put into the domains what they can say, and return the other constraints."""
        values, tours = self._values, [c for c in self.model.constraints if isinstance(c, flat.Tour)]
        for tour in tours:
            narrow_successors(values, tour)
        for member in self.model.constraints:
            if isinstance(member, flat.Member):
                values.narrow(member.variable, member.values.tolist())
        values.choose_roots(successor for tour in tours for successor in tour.successors.tolist())
        return [
            self._without_bounds(c) if isinstance(c, flat.Linear) and c.variables.shape[1] == 1 else c
            for c in self.model.constraints
        ]

    def _without_bounds(self, block: flat.Linear) -> flat.Linear:
        def is_absorbed(variable: int, weight: int, bound: int) -> bool:
            return self._values.keep(variable, lambda value: flat.related(weight * value, block.relation, bound))

        rows = zip(
            block.variables[:, 0].tolist(), block.coefficients[:, 0].tolist(), block.bounds.tolist(), strict=True
        )
        left = [at for at, row in enumerate(rows) if not is_absorbed(*row)]
        return replace(
            block, variables=block.variables[left], coefficients=block.coefficients[left], bounds=block.bounds[left]
        )

    def _declare(self) -> None:
        model, writer, values = self.model, self._writer, self._values
        for variable, (low, high) in enumerate(writer.bounds):
            is_spoken_for = variable in model.definitions or (variable in values.literals and not 0 <= low <= high <= 1)
            if is_spoken_for and not writer.needs[variable]:
                self._left_out[variable] = low if writer.is_boolean(variable) else 0
                writer.declare([self._left_out[variable]] * 2)
            elif variable in values.narrowed or (variable in model.listed and variable < model.decisions):
                writer.declare(ranges_of(values.domain(variable)))
            else:  # a helper's holes follow from its definition, and stating them would keep presolve from removing it
                writer.declare([low, high])

    def _require(self, constraint: flat.Constraint) -> None:
        writer = self._writer
        match constraint:
            case flat.Linear(variables, coefficients, relation, bounds):
                for row, weights, bound in zip(variables.tolist(), coefficients.tolist(), bounds.tolist(), strict=True):
                    writer.compare(total := self._total(row, weights, -bound), relation)
                    if relation == "<=" and self.model.definitions:
                        self._definitions.ceilings.limits.append(total)
            case flat.Clauses(literals):
                for row in literals.tolist():
                    (self._definitions.require_any if self.model.definitions else writer.any_of)(row)
            case flat.Member():
                pass  # it is in the domain
            case flat.AllDifferent(variables, offsets):
                items = zip(variables.tolist(), offsets.tolist(), strict=True)
                writer.expressions(writer.constraint().all_diff.exprs, (alone(v, 1, offset) for v, offset in items))
            case flat.Table(variables, rows):
                writer.table(variables.tolist(), rows.ravel().tolist())
            case flat.Circuit() | flat.Subcircuit() | flat.Routes():
                write_tour(self._values, constraint)
            case flat.Inverse(forward, backward):
                inverse = writer.constraint().inverse
                inverse.f_direct.extend(writer.literals(forward.tolist()))
                inverse.f_inverse.extend(writer.literals(backward.tolist()))
            case flat.Automaton():
                self._automaton(constraint)
            case (
                flat.NoOverlap()
                | flat.OptionalNoOverlap()
                | flat.Cumulative()
                | flat.OptionalCumulative()
                | flat.NoOverlap2D()
            ):
                self._intervals.write(constraint)
            case _:
                assert_never(constraint)

    def _total(self, variables: Sequence[int], weights: Sequence[int], constant: int) -> flat.Sum:
        if max(variables, default=0) < self.model.decisions:
            return flat.Sum(tuple(variables), tuple(weights), constant)
        return self._definitions.total(variables, weights, constant)

    def _automaton(self, constraint: flat.Automaton) -> None:
        automaton = self._writer.constraint().automaton
        self._writer.expressions(automaton.exprs, map(alone, constraint.variables.tolist()))
        automaton.starting_state = constraint.start
        automaton.final_states.extend(constraint.accepting.tolist())
        sources, values, targets = constraint.transitions.T.tolist()
        automaton.transition_tail.extend(sources)
        automaton.transition_label.extend(values)
        automaton.transition_head.extend(targets)
