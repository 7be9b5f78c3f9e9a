"""Incremental evaluation: a change reaches only the counters and nodes that read it."""

from __future__ import annotations

from dataclasses import dataclass

from modeling.arrays import Ints
from solvers.constraint.evaluation.arrays import Indices
from solvers.constraint.evaluation.counters import Counters
from solvers.constraint.evaluation.domains import Domains
from solvers.constraint.evaluation.nodes import Nodes
from solvers.core.primitives import copy_into, highest_bit

_EXACT_BITS = 12


@dataclass(frozen=True)
class Readers:
    """The nodes that read each variable, with its coefficient in their totals."""

    first: Indices
    nodes: Indices
    coefficients: Ints


@dataclass
class Agenda:
    """The nodes that are out of date, first in, first out, in a ring."""

    ring: Indices
    holds: Indices
    head: int = 0
    size: int = 0

    def add(self, node: int) -> None:
        if not self.holds[node]:
            self.holds[node] = 1
            self.ring[(self.head + self.size) & (len(self.ring) - 1)] = node
            self.size += 1

    def take(self) -> int:
        node = int(self.ring[self.head])
        self.holds[node] = 0
        self.head = (self.head + 1) & (len(self.ring) - 1)
        self.size -= 1
        return node


@dataclass
class Violations:
    """How badly each node's constraint is broken. The first `count` of `broken` are those that are."""

    degrees: Ints
    weights: Ints
    broken: Indices
    place: Indices
    count: int = 0
    penalty: int = 0

    def update(self, node: int, degree: int) -> None:
        before = int(self.degrees[node])
        self.degrees[node] = degree
        self.penalty += (degree - before) * int(self.weights[node])
        if degree and not before:
            self.broken[self.count] = node
            self.place[node] = self.count
            self.count += 1
        elif before and not degree:
            self.count -= 1
            last = int(self.broken[self.count])
            self.broken[self.place[node]] = last
            self.place[last] = self.place[node]

    def set_weight(self, node: int, weight: int) -> None:
        self.penalty += (weight - int(self.weights[node])) * int(self.degrees[node])
        self.weights[node] = weight


@dataclass(frozen=True)
class Network:
    """`assign` some decisions and `settle`, or write them into `values` and `recount`. Then read the results."""

    values: Ints
    domains: Domains
    counters: Counters
    nodes: Nodes
    targets: Indices
    """The helpers that the first nodes define. The other nodes are constraints."""
    readers: Readers
    agenda: Agenda
    violations: Violations

    def conflicts(self) -> int:
        """The clashing pairs of all-different constraints, and the other constraints that are broken."""
        return self.counters.clashes + self.violations.count

    def penalty(self) -> int:
        """The conflicts, each by its degree and weight."""
        return self.counters.penalty + self.violations.penalty

    def step(self, variable: int) -> int:
        return int(self.values[variable]) - int(self.domains.low[variable])

    def assign(self, variable: int, value: int) -> None:
        change = value - int(self.values[variable])
        if change == 0:
            return
        if self.counters.first[variable] < self.counters.first[variable + 1]:
            step = self.step(variable)
            self.counters.leave(variable, step)
            self.counters.enter(variable, step + change)
        self.values[variable] = value
        self.tell_readers(variable, change)

    def tell_readers(self, variable: int, change: int) -> None:
        readers = self.readers
        for at in range(readers.first[variable], readers.first[variable + 1]):
            node = int(readers.nodes[at])
            self.nodes.totals[node] += int(readers.coefficients[at]) * change
            self.agenda.add(node)

    def settle(self) -> None:
        while self.agenda.size:
            node = self.agenda.take()
            result = self.nodes.evaluate(node, self.values, self.domains)
            if node < len(self.targets):
                helper = int(self.targets[node])
                self.assign(helper, min(max(result, int(self.domains.low[helper])), int(self.domains.high[helper])))
            else:
                self.violations.update(node, _degree(result))

    def recount(self) -> None:
        self.counters.clear()
        copy_into(self.nodes.totals, self.nodes.constants)
        for node in range(len(self.nodes.kinds)):
            self.agenda.add(node)
        for variable in range(len(self.values)):
            self.counters.enter(variable, self.step(variable))
            self.tell_readers(variable, int(self.values[variable]))
        self.settle()


def _degree(distance: int) -> int:
    """The distance while it is small, and then its logarithm, finely graded, so that no sum of degrees overflows."""
    if distance < 1 << _EXACT_BITS:
        return distance
    dropped = highest_bit(distance) + 1 - _EXACT_BITS
    return (dropped << _EXACT_BITS - 1) + (distance >> dropped)
