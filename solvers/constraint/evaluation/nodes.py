"""What each node computes: a definition gives its helper's value, and a constraint how far it is from holding."""

from __future__ import annotations

from dataclasses import dataclass

from modeling.arrays import Ints
from solvers.constraint.evaluation.arrays import Indices, last_at_most
from solvers.constraint.evaluation.domains import Domains

# These depend only on a weighted sum of their inputs, which is kept as a running total.
TOTAL, IS_ZERO, IS_NOT_POSITIVE, MAGNITUDE, EXCESS = range(5)
# These read their inputs afresh.
PRODUCT, QUOTIENT, LEAST, GREATEST, ELEMENT, LOOKUP, OVERLAP, MEMBER, TABLE, CIRCUIT, AUTOMATON = range(5, 16)
SUBCIRCUIT, ROUTES, OPTIONAL_OVERLAP = range(16, 19)


@dataclass(frozen=True)
class Nodes:
    """A swap may take a variable outside its domain for a while, so every node gives some value for any inputs."""

    kinds: Indices
    first_input: Indices
    inputs: Indices
    first_datum: Indices
    data: Ints
    constants: Ints
    totals: Ints
    scratch: Ints

    def evaluate(self, node: int, values: Ints, domains: Domains) -> int:
        kind = int(self.kinds[node])
        if kind < PRODUCT:
            return _of_total(kind, int(self.totals[node]))
        inputs = self.inputs[self.first_input[node] : self.first_input[node + 1]]
        data = self.data[self.first_datum[node] : self.first_datum[node + 1]]
        if kind == LOOKUP:
            return _look_up(inputs, values, data, domains)
        if kind == MEMBER:
            return _distance(int(values[inputs[0]]), data)
        if kind == TABLE:
            return _mismatches(inputs, values, data)
        if kind in (CIRCUIT, SUBCIRCUIT):
            return _breaks_in_tour(inputs, values, self.scratch, kind == SUBCIRCUIT)
        if kind == ROUTES:
            return _breaks_in_routes(inputs, values, self.scratch)
        if kind == OPTIONAL_OVERLAP:  # the total counts the absent tasks
            return _of_inputs(OVERLAP, inputs, values) if self.totals[node] == 0 else 0
        if kind == AUTOMATON:
            return _edits_to_accept(inputs, values, data, self.scratch)
        return _of_inputs(kind, inputs, values)


def _of_total(kind: int, total: int) -> int:
    if kind == TOTAL:
        return total
    if kind == EXCESS:
        return max(total, 0)
    if kind == MAGNITUDE:
        return abs(total)
    return int(total == 0 if kind == IS_ZERO else total <= 0)


def _of_inputs(kind: int, inputs: Indices, values: Ints) -> int:
    first = int(values[inputs[0]])
    if kind == PRODUCT:
        return first * int(values[inputs[1]])
    if kind == QUOTIENT:
        return first // max(int(values[inputs[1]]), 1)
    if kind == ELEMENT:
        return int(values[inputs[1 + min(max(first, 0), len(inputs) - 2)]])
    if kind == OVERLAP:  # two starts and their durations: how far one of the tasks has to move
        gap = int(values[inputs[1]]) - first
        return max(0, min(int(values[inputs[2]]) - gap, int(values[inputs[3]]) + gap))
    for variable in inputs:
        first = max(first, int(values[variable])) if kind == GREATEST else min(first, int(values[variable]))
    return first


def _look_up(inputs: Indices, values: Ints, entries: Ints, domains: Domains) -> int:
    index = 0
    for variable in inputs:
        index = index * domains.size(int(variable)) + domains.rank(int(variable), int(values[variable]))
    return int(entries[index])


def _distance(value: int, members: Ints) -> int:
    if len(members) == 0:
        return 1
    below = last_at_most(members, 0, len(members), value)
    return min(abs(value - int(members[below])), abs(value - int(members[min(below + 1, len(members) - 1)])))


def _mismatches(inputs: Indices, values: Ints, rows: Ints) -> int:
    """The fewest variables that differ from a row."""
    fewest = len(inputs)
    for start in range(0, len(rows), len(inputs)):
        differing = 0
        for column in range(len(inputs)):
            differing += int(values[inputs[column]] != rows[start + column])
        fewest = min(fewest, differing)
    return fewest


def _breaks_in_tour(successors: Indices, values: Ints, marks: Ints, may_skip: bool) -> int:
    """The nodes that nothing leads to, and the pieces after the first. A node that skips is no piece."""
    size = len(successors)
    marks[:size] = 0
    unreached = size
    for variable in successors:
        node = int(values[variable])
        if 0 <= node < size and marks[node] == 0:
            marks[node] = 1
            unreached -= 1
    pieces = 0
    for start in range(size):
        pieces += int(marks[start] != 2 and not (may_skip and values[successors[start]] == start))
        node = start
        while 0 <= node < size and marks[node] != 2:
            marks[node] = 2
            node = int(values[successors[node]])
    return unreached + max(pieces - 1, 0)


def _breaks_in_routes(successors: Indices, values: Ints, marks: Ints) -> int:
    """The arcs to nowhere or to a node that another leads to, and the cycles."""
    size = len(successors)
    marks[:size] = 0
    breaks = 0
    for variable in successors:
        node = int(values[variable])
        if 0 <= node < size and marks[node] == 0:
            marks[node] = -1
        elif node != size:
            breaks += 1
    for start in range(size):
        node = start
        while 0 <= node < size and marks[node] <= 0:
            marks[node] = start + 1
            node = int(values[successors[node]])
        breaks += int(0 <= node < size and marks[node] == start + 1)
    return breaks


def _edits_to_accept(word: Indices, values: Ints, automaton: Ints, scratch: Ints) -> int:
    """The fewest values to change. The automaton is its number of states, its start, which accept, and its rows."""
    states = int(automaton[0])
    never = len(word) + 1
    edits, after = scratch[:states], scratch[states : 2 * states]
    edits[:] = never
    edits[automaton[1]] = 0
    for variable in word:
        after[:] = never
        for row in range(2 + states, len(automaton), 3):
            through = int(edits[automaton[row]]) + int(values[variable] != automaton[row + 1])
            after[automaton[row + 2]] = min(int(after[automaton[row + 2]]), through)
        edits, after = after, edits
    fewest = never
    for state in range(states):
        if automaton[2 + state]:
            fewest = min(fewest, int(edits[state]))
    return fewest
