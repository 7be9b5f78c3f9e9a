"""What each global constraint means. Solutions are checked against these, whatever a backend made of them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import chain, combinations, pairwise

import numpy as np

from modeling.errors import SpecError
from modeling.expressions.conditions import holds
from modeling.expressions.grids import cells, sides
from modeling.expressions.pairing import paired_throughout, rows_for
from modeling.expressions.sequences import hashable, numbers
from modeling.expressions.values import LEAVES, Undefined, Value, describe, flattened, items_of, keys_of, number
from modeling.limits import MAGNITUDE
from modeling.meter import METER
from modeling.spec.schema import GLOBAL_CONSTRAINTS

_MANY = 10_000
STAR = "*"


def _distinct(items: Sequence[Value], slope: int = 0) -> bool:
    """Whether the items differ, once each is raised by the slope times its position."""
    if len(items) > _MANY and set(map(type, items)) == {int} and max(-min(items), max(items)) < MAGNITUDE:
        ordered = np.sort(np.array(items) + slope * np.arange(len(items)))  # a set would take eight times the memory
        return bool(np.all(ordered[1:] != ordered[:-1]))
    items = [item + slope * at for at, item in enumerate(items)] if slope else items
    try:
        return len(set(items)) == len(items)
    except TypeError:
        return len(set(map(hashable, items))) == len(items)


def all_different(xs: Value) -> bool:
    return _distinct(flattened(xs))


def all_different_except(xs: Value, value: Value) -> bool:
    return _distinct([x for x in flattened(xs) if x != value])


def permutation(xs: Value, domain: Value) -> bool:
    """The parser supplies the domain: that of the variables in `xs`. Over nothing it holds."""
    items = flattened(xs)
    return not items or (len(items) == len(domain) and _distinct(items) and domain.holds_all(items))


def diagonal(xs: Value) -> bool:
    items = numbers(xs, "diagonal")
    return _distinct(items, 1) and _distinct(items, -1)


def increasing(xs: Value) -> bool:
    return all(a <= b for a, b in pairwise(numbers(xs, "increasing")))


def lex_le(a: Value, b: Value) -> bool:
    a, b = paired_throughout(a, b)
    return tuple(numbers(a, "lex_le")) <= tuple(numbers(b, "lex_le"))


def _by_index(sequence: Value) -> dict[Value, Value]:
    return dict(zip(keys_of(items_of(sequence)), map(hashable, sequence), strict=True))


def inverse(a: Value, b: Value) -> bool:
    forward, backward = _by_index(a), _by_index(b)
    return len(forward) == len(backward) and {j: i for i, j in forward.items()} == backward


def _is_one_cycle(unvisited: dict[Value, Value]) -> bool:
    start = node = next(iter(unvisited), None)
    while node in unvisited:
        node = unvisited.pop(node)
    return not unvisited and node == start


def circuit(successor: Value) -> bool:
    return _is_one_cycle(_by_index(successor))


def subcircuit(successor: Value) -> bool:
    return _is_one_cycle({node: after for node, after in _by_index(successor).items() if after != node})


def check_depot(successor: Value, depot: Value) -> None:
    if any(key == depot for key in keys_of(items_of(successor))):
        note = "give the stops other indices, as with `shape: 1..n` for depot 0"
        raise SpecError(
            f"the depot of `routes` must be no index of the successors, but {describe(depot)} is", None, note
        )


def routes(successor: Value, depot: Value) -> bool:
    check_depot(successor, depot)
    unvisited = _by_index(successor)
    for node in unvisited.keys() - unvisited.values():
        while node in unvisited:
            node = unvisited.pop(node)
        if node != hashable(depot):
            return False
    return not unvisited


def edges_among(nodes: Value, edges: Value) -> list[tuple[int, int]]:
    """The edges between the items of an array, by their positions once it is flattened."""
    if edges is None:
        return sides(items_of(nodes))
    places = {hashable(cell): at for at, cell in enumerate(cells(items_of(nodes)))}
    found = []
    for edge in METER.paced(items_of(edges)):
        if not isinstance(edge, tuple) or len(edge) != 2:
            raise SpecError(f"an edge of `connected` is a pair of indices, not {describe(edge)}")
        for end in edge:
            if hashable(end) not in places:
                raise Undefined(f"the edge {describe(edge)} has the end {describe(end)}, which is no index")
        found.append((places[hashable(edge[0])], places[hashable(edge[1])]))
    return found


def connected(chosen: Value, edges: Value = None) -> bool:
    neighbours: dict[int, list[int]] = {at: [] for at, item in enumerate(flattened(chosen)) if holds(item)}
    for a, b in edges_among(chosen, edges):
        if a in neighbours and b in neighbours:
            neighbours[a].append(b)
            neighbours[b].append(a)
    frontier = list(neighbours)[:1]
    while frontier:
        frontier += neighbours.pop(frontier.pop(), ())
    return not neighbours


def rows_of(rows: Value, width: int, role: str) -> list[tuple[Value, ...]]:
    found = list(items_of(rows))
    if set(map(type, found)) == {tuple} and LEAVES.issuperset(map(type, chain.from_iterable(found))):
        METER.charge(len(found))
    else:
        found = [tuple(flattened(row)) for row in found]
    for row in found:
        if len(row) != width:
            raise Undefined(f"each row of {role} needs {width} values, but {describe(row)} has {len(row)}")
    return found


def table(xs: Value, rows: Value) -> bool:
    items = tuple(flattened(xs))
    return items in rows_of(rows_for(xs, rows), len(items), "the table")


def starred_table(xs: Value, rows: Value) -> bool:
    """A star in a row stands for any value."""
    items = flattened(xs)
    fitting = rows_of(rows, len(items), "the table")
    for at, item in enumerate(items):
        fitting = [row for row in fitting if row[at] in (item, STAR)]
    return bool(fitting)


def regular(xs: Value, transitions: Value, start: Value, accepting: Value) -> bool:
    arcs = rows_of(transitions, 3, "the transitions")
    states = [start]
    for x in flattened(xs):
        states = list({hashable(to) for source, value, to in arcs if value == x and source in states})
    return any(state in states for state in items_of(accepting))


def task_columns(function: str, *columns: Value) -> list[Sequence[Value]]:
    """The starts, durations and demands, each as long as the starts. A single value serves every task."""
    first, *others = paired_throughout(*columns)
    starts = flattened(first)
    found = [flattened(column) if isinstance(column, tuple) else [column] * len(starts) for column in others]
    for column in found:
        if len(column) != len(starts):
            raise SpecError(f"`{function}` has {len(starts)} starts, but {len(column)} values in another argument")
    return [starts, *found]


def no_overlap(starts: Value, durations: Value) -> bool:
    return _within("no_overlap", starts, durations, 1, 1)


def no_overlap_2d(xs: Value, ys: Value, widths: Value, heights: Value) -> bool:
    """A negative size makes it false."""
    columns = task_columns("no_overlap_2d", xs, ys, widths, heights)
    boxes = list(zip(*(numbers(tuple(column), "no_overlap_2d") for column in columns), strict=True))
    METER.charge(len(boxes) ** 2 // 2)
    return all(w >= 0 and h >= 0 for _, _, w, h in boxes) and not any(
        max(x, u) < min(x + w, u + s) and max(y, v) < min(y + h, v + t)
        for (x, y, w, h), (u, v, s, t) in combinations(boxes, 2)
    )


def cumulative(starts: Value, durations: Value, demands: Value, capacity: Value) -> bool:
    """A negative demand, like a negative duration, makes it false. The capacity binds only while a task runs."""
    return _within("cumulative", starts, durations, demands, number(capacity, "the capacity"))


def _within(function: str, starts: Value, durations: Value, demands: Value, capacity: Value) -> bool:
    columns = [numbers(tuple(column), function) for column in task_columns(function, starts, durations, demands)]
    change: Counter[Value] = Counter()
    for start, duration, demand in zip(*columns, strict=True):
        if duration < 0 or demand < 0 or (duration > 0 and demand > capacity):
            return False
        change[start] += demand
        change[start + duration] -= demand
    load = 0
    return all((load := load + change[time]) <= max(capacity, 0) for time in sorted(change))


GLOBALS: dict[str, Callable[..., bool]] = {name: globals()[name] for name in GLOBAL_CONSTRAINTS}
