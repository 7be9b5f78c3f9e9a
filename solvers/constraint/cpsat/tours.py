"""Circuits and routes, as arcs."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, TypeAlias

from modeling.constraints import flat
from solvers.constraint.cpsat.values import Values

Arc: TypeAlias = tuple[int, int, int]
"""Its tail, its head and its literal."""


def narrow_successors(values: Values, tour: flat.Tour) -> None:
    nodes = set(range(len(tour.successors) + isinstance(tour, flat.Routes)))
    for node, successor in enumerate(tour.successors.tolist()):
        values.narrow(successor, nodes if isinstance(tour, flat.Subcircuit) else nodes - {node})


def write_tour(values: Values, tour: flat.Tour) -> None:
    """In CP-SAT's circuit, a loop leaves a node out. In its routes, the depot is node 0."""
    successors = enumerate(tour.successors.tolist())
    arcs = [(tail, *case) for tail, successor in successors for case in values.cases(successor).items()]
    if isinstance(tour, flat.Routes):
        depot = len(tour.successors)
        arcs += _departures(values, arcs, depot)
        arcs = [((tail + 1) % (depot + 1), (head + 1) % (depot + 1), literal) for tail, head, literal in arcs]
    constraint = values.writer.constraint()
    graph: Any = constraint.routes if isinstance(tour, flat.Routes) else constraint.circuit
    tails, heads, literals = zip(*arcs, strict=True)
    graph.tails.extend(tails)
    graph.heads.extend(heads)
    graph.literals.extend(values.writer.literals(literals))


def _departures(values: Values, arcs: Sequence[Arc], depot: int) -> list[Arc]:
    """The depot leads to the nodes that no other does. Where the model asks which those are, its helper is the arc."""
    entries = defaultdict(list)
    for _, head, literal in arcs:
        entries[head].append(literal)
    asked = {
        frozenset(literal for literal in definition.literals if values.tests.get(literal) != []): target
        for target, definition in values.model.definitions.items()
        if isinstance(definition, flat.Disjunction)
    }
    found = []
    for node in range(depot):
        is_entered = asked.get(frozenset(entries[node]))
        if is_entered is None:
            is_entered = values.writer.variable(0, 1, flat.Disjunction(tuple(entries[node])).value)
        values.settled.add(is_entered)
        found.append((depot, node, ~is_entered))
    return found
