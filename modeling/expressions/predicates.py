"""What each global constraint means. Solutions are checked against these, whatever a backend made of them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np

from modeling.errors import SpecError
from modeling.expressions.pairing import paired_throughout, rows_for
from modeling.expressions.sequences import hashable, numbers
from modeling.expressions.values import Value, describe, flattened, items_of, keys_of, number
from modeling.limits import MAGNITUDE
from modeling.spec.schema import GLOBAL_CONSTRAINTS

_MANY = 10_000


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


def circuit(successor: Value) -> bool:
    unvisited = _by_index(successor)
    start = node = next(iter(unvisited), None)
    while node in unvisited:
        node = unvisited.pop(node)
    return not unvisited and node == start


def rows_of(rows: Value, width: int, role: str) -> list[tuple[Value, ...]]:
    found = [tuple(flattened(row)) for row in items_of(rows)]
    for row in found:
        if len(row) != width:
            raise SpecError(f"each row of {role} needs {width} values, but {describe(row)} has {len(row)}")
    return found


def table(xs: Value, rows: Value) -> bool:
    items = tuple(flattened(xs))
    return items in rows_of(rows_for(xs, rows), len(items), "the table")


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
