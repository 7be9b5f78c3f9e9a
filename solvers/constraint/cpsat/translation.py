"""A flat model as CP-SAT's own model."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, assert_never

from modeling.arrays import Ints
from modeling.constraints import flat
from solvers.constraint.cpsat.proto import ProtoWriter, allowed, ranges_of
from solvers.core.budget import Budget


class Translation(ProtoWriter):
    """Literals keep their flat numbers in `proto`, so they can be assumed. Read a solution with `decisions`.

    A number that only stands between literals, such as a successor or the cost of its arc, is left out.
    """

    def __init__(self, model: flat.FlatModel, budget: Budget) -> None:
        super().__init__(budget)
        self.model = model
        self._equalities: dict[int, dict[int, int]] = defaultdict(dict)
        """The literals `variable == value`. All who need one share it, which ties costs to arcs in the relaxation."""
        self._enumerated: dict[int, set[int] | None] = {}
        """The variables with such a literal for every value they can take, and any that a circuit chooses among."""
        self._sums: dict[int, flat.Sum] = {}
        self._left_out: set[int] = set()
        for variable, bounds in enumerate(zip(model.low.tolist(), model.high.tolist(), strict=True)):
            # A helper's holes follow from its definition, and stating them would keep presolve from removing it.
            has_holes = variable in model.listed and variable < model.decisions
            self._variable(ranges_of(model.domain(variable)) if has_holes else bounds)
        for target, definition in model.definitions.items():
            self._define(target, definition)
        for constraint in model.constraints:
            self._require(constraint)
        self._finish()

    def decisions(self, response: Any) -> list[int]:
        values = response.solution
        return [
            next(value for value, literal in self._equalities[v].items() if values[literal])
            if v in self._left_out
            else values[v]
            for v in range(self.model.decisions)
        ]

    def add_hints(self) -> None:
        for variable, hint in self.model.hints.items():
            hints = {literal: int(value == hint) for value, literal in self._equalities[variable].items()}
            if variable not in self._left_out:
                hints[variable] = hint
            self.proto.solution_hint.vars.extend(list(hints))
            self.proto.solution_hint.values.extend(list(hints.values()))

    def _finish(self) -> None:
        """Write what had to wait until all readers were known. Readers have higher numbers, so they go first."""
        costs: dict[int, int] = defaultdict(int)
        if self.model.objective is not None:
            costs[self.model.objective] = 1
        for variable in sorted({*self._sums, *self._equalities}, reverse=True):
            least, greatest = self._bounds(variable)
            literals, total = self._equalities[variable], self._sums.get(variable)
            is_read = variable in self._mentioned or 0 <= least <= greatest <= 1
            if variable in self._enumerated:
                self._choose_one(set(literals.values()), self._enumerated[variable])
                if variable < self.model.decisions and not is_read and variable not in costs:
                    self._leave_out(variable)
                    continue
            for value, literal in literals.items():
                self._compare(literal, [variable], [1], "==", value)
            if total and (is_read or literals):
                self._linear([variable, *total.inputs], [-1, *total.coefficients], allowed("==", -total.constant))
            elif total:
                self._leave_out(variable)
                if cost := costs.pop(variable, 0):
                    for term, coefficient in zip(total.inputs, total.coefficients, strict=True):
                        costs[term] += cost * coefficient
        if costs:
            self.proto.objective.vars.extend(list(costs))
            self._note_size(max(map(abs, costs.values())))
            self.proto.objective.coeffs.extend(list(costs.values()))

    def _choose_one(self, literals: set[int], arcs: set[int] | None) -> None:
        if arcs is None:
            self._constraint().exactly_one.literals.extend(sorted(literals))
        else:  # the circuit takes one arc, and saying so twice costs a round of presolve
            self._constraint().bool_and.literals.extend([~literal for literal in sorted(literals - arcs)])

    def _leave_out(self, variable: int) -> None:
        """Fix it, so that it does not multiply the solutions, and give its literals its domain."""
        self._left_out.add(variable)
        self._fix(variable, 0)
        domain = self.model.domain(variable)
        for value, literal in self._equalities[variable].items():
            if value not in domain:
                self._constraint().bool_or.literals.append(~literal)

    def _define(self, target: int, definition: flat.Definition) -> None:
        match definition:
            case flat.Sum():
                self._sums[target] = definition
            case flat.Product(inputs):
                self._function(self._constraint().int_prod, target, inputs)
            case flat.Quotient((dividend, divisor)):
                self._quotient(target, dividend, divisor)
            case flat.Absolute(inputs):
                largest = self._constraint().lin_max
                self._function(largest, target, inputs)
                self._term(largest.exprs.add(), inputs[0], -1)
            case flat.Extremum(inputs, is_largest):
                self._function(self._constraint().lin_max, target, inputs, 1 if is_largest else -1)
            case flat.Element(inputs):
                self._element(target, inputs[0], inputs[1:])
            case flat.Lookup((key,), table):
                literals = self._enumerate(key, self.model.domain(key))
                least = min(table[value,] for value in literals)
                self._sums[target] = flat.Sum(
                    tuple(literals.values()), tuple(table[v,] - least for v in literals), least
                )
            case flat.Lookup(inputs, table):
                self._table([*inputs, target], [value for key, entry in table.items() for value in (*key, entry)])
            case flat.Comparison((variable,), (1,), "==", value) if value not in self._equalities[variable]:
                self._equalities[variable][value] = target
            case flat.Comparison(inputs, coefficients, relation, bound):
                self._compare(target, inputs, coefficients, relation, bound)
            case flat.Disjunction(options):
                self._constraint(target).bool_or.literals.extend(options)
                self._constraint(~target).bool_and.literals.extend([~literal for literal in options])
            case _:
                assert_never(definition)

    def _require(self, constraint: flat.Constraint) -> None:
        match constraint:
            case flat.Linear(variables, coefficients, relation, bounds):
                for row, weights, bound in zip(variables.tolist(), coefficients.tolist(), bounds.tolist(), strict=True):
                    self._linear(row, weights, allowed(relation, bound))
            case flat.Clauses(literals):
                for row in literals.tolist():
                    self._constraint().bool_or.literals.extend(row)
            case flat.Member(variable, values):
                self._linear([variable], [1], ranges_of(values.tolist()))
            case flat.AllDifferent(variables, offsets):
                expressions = self._constraint().all_diff.exprs
                for variable, offset in zip(variables.tolist(), offsets.tolist(), strict=True):
                    self._term(expressions.add(), variable).offset = offset
            case flat.Table(variables, rows):
                self._table(variables.tolist(), rows.ravel().tolist())
            case flat.Circuit(successors):
                self._circuit(successors.tolist())
            case flat.Subcircuit(successors):
                self._circuit(successors.tolist(), may_skip=True)
            case flat.Routes(successors):
                self._routes(successors.tolist())
            case flat.OptionalNoOverlap(starts, durations, present):
                intervals = self._intervals(starts, durations, present)
                self._constraint().no_overlap.intervals.extend(intervals)
            case flat.NoOverlap2D(xs, ys, widths, heights, present):
                across, down = self._intervals(xs, widths, present), self._intervals(ys, heights, present)
                boxes = self._constraint().no_overlap_2d
                boxes.x_intervals.extend(across)
                boxes.y_intervals.extend(down)
            case flat.Inverse(forward, backward):
                inverse = self._constraint().inverse
                inverse.f_direct.extend(forward.tolist())
                inverse.f_inverse.extend(backward.tolist())
                self._mentioned.update(forward.tolist(), backward.tolist())
            case flat.Automaton():
                self._automaton(constraint)
            case flat.NoOverlap(starts, durations):
                intervals = self._intervals(starts, durations)
                self._constraint().no_overlap.intervals.extend(intervals)
            case flat.Cumulative(starts, durations, demands, capacity) | flat.OptionalCumulative(
                starts, durations, demands, capacity
            ):
                intervals = self._intervals(starts, durations, getattr(constraint, "present", None))
                cumulative = self._constraint().cumulative
                cumulative.intervals.extend(intervals)
                self._terms(cumulative.demands, demands.tolist())
                self._term(cumulative.capacity, capacity)
            case _:
                assert_never(constraint)

    def _element(self, target: int, index: int, items: Sequence[int]) -> None:
        """Spelled out, since 9.15's presolve may drop its own `element` once it finds the target tied to an item."""
        for position, literal in self._enumerate(index, self.model.domain(index)).items():
            self._linear([target, items[position]], [1, -1], allowed("==", 0), literal)

    def _quotient(self, target: int, dividend: int, divisor: int) -> None:
        least, greatest = self._bounds(dividend)
        if least >= 0:
            self._function(self._constraint().int_div, target, [dividend, divisor])
            return
        # CP-SAT's division rounds toward zero, so say instead that the remainder lies in 0..divisor - 1.
        multiple = self._variable([least - self._bounds(divisor)[1], greatest])
        self._function(self._constraint().int_prod, multiple, [target, divisor])
        self._linear([multiple, dividend], [1, -1], allowed("<=", 0))
        self._linear([dividend, multiple, divisor], [1, -1, -1], allowed("<=", -1))

    def _compare(
        self, target: int, inputs: Sequence[int], coefficients: Sequence[int], relation: flat.Relation, bound: int
    ) -> None:
        self._linear(inputs, coefficients, allowed(relation, bound), target)
        self._linear(inputs, coefficients, allowed(">" if relation == "<=" else "!=", bound), ~target)

    def _enumerate(self, variable: int, values: Sequence[int], are_arcs: bool = False) -> dict[int, int]:
        """A literal for each of the values, which are all that the variable can take."""
        match self.model.definitions.get(variable):
            case flat.Sum((source,), (1,), shift):
                literals = self._enumerate(source, [value - shift for value in values], are_arcs)
                return {value + shift: literal for value, literal in literals.items()}
        known = self._equalities[variable]
        known.update({value: self._variable([0, 1]) for value in values if value not in known})
        self._enumerated[variable] = {known[value] for value in values} if are_arcs else None
        return {value: known[value] for value in values}

    def _table(self, variables: Sequence[int], values: Sequence[int]) -> None:
        table = self._constraint().table
        self._terms(table.exprs, variables)
        table.values.extend(values)

    def _routes(self, successors: Sequence[int]) -> None:
        depot, arcs = len(successors), []
        for tail, successor in enumerate(successors):
            heads = [head for head in range(depot) if head != tail and head in self.model.domain(successor)]
            literals = self._enumerate(successor, [*heads, depot], are_arcs=True)
            arcs += [(tail + 1, (head + 1) % (depot + 1), literal) for head, literal in literals.items()]
            arcs.append((0, tail + 1, self._variable([0, 1])))
        routes = self._constraint().routes
        for column, values in zip((routes.tails, routes.heads, routes.literals), zip(*arcs, strict=True), strict=True):
            column.extend(values)

    def _circuit(self, successors: Sequence[int], may_skip: bool = False) -> None:
        circuit = self._constraint().circuit
        for tail, successor in enumerate(successors):
            domain = self.model.domain(successor)
            # A loop would let the node be skipped. A node with no way out gets an arc that cannot be taken.
            others = [head for head in range(len(successors)) if may_skip or head != tail]
            arcs = self._enumerate(successor, [head for head in others if head in domain] or others[:1], are_arcs=True)
            circuit.tails.extend([tail] * len(arcs))
            circuit.heads.extend(list(arcs))
            circuit.literals.extend(list(arcs.values()))

    def _automaton(self, constraint: flat.Automaton) -> None:
        automaton = self._constraint().automaton
        self._terms(automaton.exprs, constraint.variables.tolist())
        automaton.starting_state = constraint.start
        automaton.final_states.extend(constraint.accepting.tolist())
        sources, values, targets = constraint.transitions.T.tolist()
        automaton.transition_tail.extend(sources)
        automaton.transition_label.extend(values)
        automaton.transition_head.extend(targets)

    def _intervals(self, starts: Ints, durations: Ints, present: Ints | None = None) -> list[int]:
        columns = [starts, durations] if present is None else [starts, durations, present]
        return [self._interval(*task) for task in zip(*(column.tolist() for column in columns), strict=True)]

    def _interval(self, start: int, duration: int, *present: int) -> int:
        (earliest, latest), (shortest, longest) = self._bounds(start), self._bounds(duration)
        if shortest == longest:
            interval = self._constraint(*present).interval
            interval.size.offset = self._term(interval.end, start).offset = shortest
        else:
            end = self._variable([earliest + shortest, latest + longest])
            self._linear([start, duration, end], [1, 1, -1], [0, 0])
            interval = self._constraint(*present).interval
            self._term(interval.size, duration)
            self._term(interval.end, end)
        self._term(interval.start, start)
        return len(self.proto.constraints) - 1

    def _bounds(self, variable: int) -> tuple[int, int]:
        return int(self.model.low[variable]), int(self.model.high[variable])
