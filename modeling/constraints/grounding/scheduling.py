"""The global constraints on tasks and rectangles."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

from modeling.arrays import Ints
from modeling.constraints.flat import Cumulative, NoOverlap, NoOverlap2D, OptionalCumulative, OptionalNoOverlap
from modeling.constraints.grounding import linear, presence
from modeling.constraints.grounding.encoder import Encoder
from modeling.constraints.grounding.global_constraints import foresee_pairs, variables
from modeling.constraints.grounding.merging import codes, either
from modeling.constraints.grounding.numeric import extremum, numeric
from modeling.constraints.grounding.relations import leaves, ordered
from modeling.constraints.grounding.terms import (
    Affine,
    Condition,
    GlobalCall,
    NoEncoding,
    Term,
    all_of,
    any_of,
    has_open_shape,
    may_be_sequence,
    negation,
)
from modeling.errors import SpecError
from modeling.expressions.predicates import task_columns
from modeling.expressions.values import Value
from modeling.meter import METER

_ZERO, _ONE = Affine({}), Affine({}, 1)


@dataclass(frozen=True, slots=True)
class _Box:
    """A task, or a rectangle: where it starts on each axis, and its sizes, which are positive."""

    present: Condition
    starts: Sequence[Affine]
    sizes: Sequence[Affine]

    def end(self, axis: int = 0) -> Affine:
        return linear.combination([(1, self.starts[axis]), (1, self.sizes[axis])])


def no_overlap(encoder: Encoder, starts: Value, durations: Value) -> Condition:
    present, (begin, length) = _columns(encoder, "no_overlap", starts, durations)
    begin, length = _in_one_unit(encoder, begin, length)
    tasks, sensible = _boxes(encoder, present, [begin], [length])
    is_optional = any(task.present is not True for task in tasks)

    def native() -> NoOverlap | OptionalNoOverlap:
        start, duration = _variables(encoder, tasks)
        if is_optional:
            return OptionalNoOverlap(start, duration, _literals(encoder, tasks))
        return NoOverlap(start, duration)

    call = GlobalCall(OptionalNoOverlap if is_optional else NoOverlap, native, lambda: _apart(encoder, tasks))
    return all_of([sensible, len(tasks) < 2 or call])


def no_overlap_2d(encoder: Encoder, xs: Value, ys: Value, widths: Value, heights: Value) -> Condition:
    present, (left, top, width, height) = _columns(encoder, "no_overlap_2d", xs, ys, widths, heights)
    (left, width), (top, height) = _in_one_unit(encoder, left, width), _in_one_unit(encoder, top, height)
    boxes, sensible = _boxes(encoder, present, [left, top], [width, height])

    def native() -> NoOverlap2D:
        x, y, across, down = _variables(encoder, boxes)
        return NoOverlap2D(x, y, across, down, _literals(encoder, boxes))

    return all_of([sensible, len(boxes) < 2 or GlobalCall(NoOverlap2D, native, lambda: _apart(encoder, boxes))])


def cumulative(encoder: Encoder, starts: Value, durations: Value, demands: Value, capacity: Value) -> Condition:
    present, (begin, length, need) = _columns(encoder, "cumulative", starts, durations, demands)
    begin, length = _in_one_unit(encoder, begin, length)
    need, (limit,) = _in_one_unit(encoder, need, [numeric(encoder, capacity)])
    idle = all_of(any_of([negation(p), ordered(encoder, "<=", d, 0)]) for p, d in zip(present, length, strict=True))
    tasks, sensible = _boxes(encoder, present, [begin], [length, need])
    most = extremum(encoder.builder, [limit, _ZERO], True)
    linear.check_size(encoder.builder, linear.combination((1, task.sizes[1]) for task in tasks))

    def optional() -> OptionalCumulative:
        start, duration, demand = _variables(encoder, tasks)
        return OptionalCumulative(
            start, duration, demand, int(variables(encoder, [most])[0]), _literals(encoder, tasks)
        )

    def compulsory() -> Cumulative:
        """An absent task demands nothing."""
        loads = [_Box(True, t.starts, [t.sizes[0], either(encoder, t.present, t.sizes[1], _ZERO)]) for t in tasks]
        start, duration, demand = _variables(encoder, loads)
        return Cumulative(start, duration, demand, int(variables(encoder, [most])[0]))

    def fits_at(time: Affine) -> Condition:
        running = (
            all_of([t.present, ordered(encoder, "<=", t.starts[0], time), ordered(encoder, "<", time, t.end())])
            for t in tasks
        )
        loads = (either(encoder, runs, task.sizes[1], _ZERO) for runs, task in zip(running, tasks, strict=True))
        return ordered(encoder, "<=", linear.combination((1, load) for load in loads), most)

    # The load rises only when a task starts.
    call = GlobalCall(Cumulative, compulsory, lambda: all_of(fits_at(task.starts[0]) for task in METER.paced(tasks)))
    fits = (
        call if all(task.present is True for task in tasks) else GlobalCall(OptionalCumulative, optional, lambda: call)
    )
    return all_of([sensible, any_of([ordered(encoder, ">=", limit, 0), idle]), not tasks or fits])


def _columns(encoder: Encoder, function: str, *columns: Value) -> tuple[list[Condition], list[list[Affine]]]:
    """When each task is there, and the numbers of each argument. A single value serves every task."""
    present: list[Condition]
    if has_open_shape(columns):
        present, found = _filtered_columns(encoder, function, columns)
    elif isinstance(columns[0], Term):
        raise NoEncoding
    else:
        found = task_columns(function, *columns)
        present = [True] * len(found[0])
    rows = (zip(present, column, strict=True) for column in found)
    return present, [[encoder.under([there], numeric, encoder, item) for there, item in row] for row in rows]


def _filtered_columns(
    encoder: Encoder, function: str, columns: Sequence[Value]
) -> tuple[list[Condition], list[Sequence[Value]]]:
    present = [there for there, _ in leaves(columns[0])]
    found: list[Sequence[Value]] = []
    for column in columns:
        is_single = not (isinstance(column, tuple) or may_be_sequence(column))
        items = [(there, column) for there in present] if is_single else list(leaves(column))
        if [encoder.literal(there) for there, _ in items] != list(map(encoder.literal, present)):
            note = "give every list the same filter, as in `[d[i] for i in tasks if chosen[i]]`"
            raise NoEncoding(SpecError(f"the lists in `{function}` are not filtered alike", None, note))
        found.append([item for _, item in items])
    return present, found


def _in_one_unit(encoder: Encoder, first: list[Affine], second: list[Affine]) -> tuple[list[Affine], list[Affine]]:
    whole = codes(encoder, first + second)
    return whole[: len(first)], whole[len(first) :]


def _boxes(
    encoder: Encoder, present: Sequence[Condition], starts: Sequence[list[Affine]], sizes: Sequence[list[Affine]]
) -> tuple[list[_Box], Condition]:
    """Those that can take up room, and that no size is negative. One with a size of 0 is absent."""
    boxes, sensible = [], []
    for at, there in enumerate(present):
        own = [presence.given(encoder, there, column[at]) for column in sizes]
        sensible += [any_of([negation(there), ordered(encoder, ">=", size, 0)]) for size in own]
        takes_room = all_of([there, *(presence.is_positive(encoder, size) for size in own)])
        if takes_room is not False:
            own = [extremum(encoder.builder, [presence.given(encoder, takes_room, size), _ONE], True) for size in own]
            boxes.append(_Box(takes_room, [column[at] for column in starts], own))
            for axis in range(len(starts)):
                linear.check_size(encoder.builder, boxes[-1].end(axis))
    return boxes, all_of(sensible)


def _variables(encoder: Encoder, boxes: Sequence[_Box]) -> list[Ints]:
    return [variables(encoder, column) for column in zip(*([*box.starts, *box.sizes] for box in boxes), strict=True)]


def _literals(encoder: Encoder, boxes: Sequence[_Box]) -> Ints:
    return encoder.builder.numbers([encoder.literal(box.present) for box in boxes])


def _apart(encoder: Encoder, boxes: Sequence[_Box]) -> Condition:
    """Of every two, one is absent, or ends on some axis before the other starts."""
    foresee_pairs(boxes)

    def is_clear(a: _Box, b: _Box) -> Condition:
        return any_of([negation(a.present), *(ordered(encoder, "<=", a.end(k), x) for k, x in enumerate(b.starts))])

    return all_of(any_of([is_clear(a, b), is_clear(b, a)]) for a, b in combinations(boxes, 2))
