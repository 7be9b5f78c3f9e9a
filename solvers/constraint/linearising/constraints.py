"""The rows of each constraint."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations
from typing import get_args

from modeling.constraints import flat
from solvers.constraint.linearising.definitions import Definitions, linear
from solvers.constraint.linearising.encodings import SMALL, grouped, size_of
from solvers.constraint.linearising.program import ONE, TRUE, Terms, combination, minus, total

NATIVE: frozenset[type] = frozenset({flat.AllDifferent, flat.Table, flat.Inverse, *get_args(flat.Tour)})
"""The others decompose into what a modeller would write, such as a choice of order for each pair of tasks."""


def is_assignment(model: flat.FlatModel, variables: Sequence[int]) -> bool:
    """Whether an all-different is better said value by value than pair by pair."""
    return all(size_of(model, variable) <= max(SMALL, 2 * len(variables)) for variable in variables)


class Constraints(Definitions):
    def require(self, constraint: flat.Constraint) -> None:
        match constraint:
            case flat.Linear(variables, coefficients, relation, bounds):
                for row, weights, bound in zip(variables.tolist(), coefficients.tolist(), bounds.tolist(), strict=True):
                    if relation == "!=":
                        self.differ(TRUE, row, weights, bound)
                    else:
                        (self.equate if relation == "==" else self.at_most)(linear(row, weights, 0), {ONE: bound})
            case flat.Clauses(literals):
                for row in literals.tolist():
                    self.at_most(TRUE, total(map(self.literal, row)))
            case flat.Member(variable, values):
                self.indicators(variable, set(values.tolist()))
            case flat.AllDifferent(variables, offsets):
                self._all_different(variables.tolist(), offsets.tolist())
            case flat.Table(variables, rows):
                self.one_row(variables.tolist(), rows.tolist())
            case flat.Circuit(successors):
                self._circuit(successors.tolist())
            case flat.Subcircuit(successors):
                self._subcircuit(successors.tolist())
            case flat.Routes(successors):
                self._routes(successors.tolist())
            case flat.Inverse(forward, backward):
                nodes = range(len(forward))
                there, back = ([self.indicators(v, nodes) for v in side.tolist()] for side in (forward, backward))
                for i in nodes:
                    for j in nodes:
                        self.equate(there[i].get(j, {}), back[j].get(i, {}))
            case _:
                raise TypeError(f"{type(constraint).__name__} was to be decomposed")

    def _all_different(self, variables: list[int], offsets: list[int]) -> None:
        items = list(zip(variables, offsets, strict=True))
        if not is_assignment(self.model, variables):
            for (first, shift), (second, other_shift) in combinations(items, 2):
                self.differ(TRUE, (first, second), (1, -1), other_shift - shift)
            return
        takers = grouped((value + shift, terms) for v, shift in items for value, terms in self.indicators(v).items())
        for taken in takers.values():
            (self.equate if len(takers) == len(items) else self.at_most)(taken, TRUE)

    def _circuit(self, successors: list[int]) -> None:
        nodes = range(len(successors))
        arcs = [self.indicators(successor, set(nodes) - {tail}) for tail, successor in enumerate(successors)]
        for head in nodes:
            self.equate(_entering(arcs, head), TRUE)
        self._no_cycle(arcs, nodes[1:])

    def _routes(self, successors: list[int]) -> None:
        nodes = range(len(successors))
        arcs = [self.indicators(v, {*nodes, len(nodes)} - {tail}) for tail, v in enumerate(successors)]
        for head in nodes:
            self.at_most(_entering(arcs, head), TRUE)
        self._no_cycle(arcs, nodes)

    def _subcircuit(self, successors: list[int]) -> None:
        """Every cycle but a loop passes through one chosen root."""
        count, nodes = len(successors), range(len(successors))
        arcs = [self.indicators(successor, nodes) for successor in successors]
        roots, places = self.one_of(count), [self.column(1, count) for _ in nodes]
        for head in nodes:
            self.equate(_entering(arcs, head), TRUE)
            for tail in nodes:
                if tail != head and head in arcs[tail]:
                    self.implies(minus(arcs[tail][head], roots[head]), {places[tail]: 1, places[head]: -1, ONE: 1})

    def _no_cycle(self, arcs: list[dict[int, Terms]], nodes: range) -> None:
        """The places of Miller, Tucker and Zemlin, with their rows as lifted by Desrochers and Laporte."""
        count = len(nodes)
        places: dict[int, Terms] = {node: {self.column(1, count): 1} for node in nodes}
        for tail, place in places.items():
            for head, arc in arcs[tail].items():
                if head in places:
                    steps = combination([(count, arc), (count - 2, arcs[head].get(tail, {}))])
                    self.at_most(total([minus(place, places[head]), steps]), {ONE: count - 1})


def _entering(arcs: list[dict[int, Terms]], head: int) -> Terms:
    return total(leaving.get(head, {}) for leaving in arcs)
