"""The global constraints on tasks."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations

from modeling.constraints.flat import Cumulative, NoOverlap
from modeling.constraints.grounding import linear
from modeling.constraints.grounding.encoder import Encoder
from modeling.constraints.grounding.global_constraints import foresee_pairs, variables
from modeling.constraints.grounding.merging import codes, either
from modeling.constraints.grounding.numeric import extremum, numeric
from modeling.constraints.grounding.relations import ordered
from modeling.constraints.grounding.terms import (
    Affine,
    Condition,
    GlobalCall,
    NoEncoding,
    Term,
    all_of,
    any_of,
    has_open_shape,
    negation,
)
from modeling.expressions.predicates import task_columns
from modeling.expressions.values import Value
from modeling.meter import METER

_ZERO = Affine({})


def no_overlap(encoder: Encoder, starts: Value, durations: Value) -> Condition:
    begin, length = _in_one_unit(encoder, *_columns(encoder, "no_overlap", starts, durations))
    tasks = [(s, d) for s, d in zip(begin, length, strict=True) if linear.bounds(encoder.builder, d) != (0, 0)]
    if any(linear.bounds(encoder.builder, duration)[0] <= 0 for _, duration in tasks):
        return cumulative(encoder, tuple(begin), tuple(length), 1, 1)

    def native() -> NoOverlap:
        return NoOverlap(*(variables(encoder, column) for column in zip(*tasks, strict=True)))

    def decomposition() -> Condition:
        foresee_pairs(tasks)
        return all_of(
            any_of([_done_by(encoder, a, b[0]), _done_by(encoder, b, a[0])]) for a, b in combinations(tasks, 2)
        )

    _check_ends(encoder, begin, length)
    return len(tasks) < 2 or GlobalCall(NoOverlap, native, decomposition)


def cumulative(encoder: Encoder, starts: Value, durations: Value, demands: Value, capacity: Value) -> Condition:
    begin, length, need = _columns(encoder, "cumulative", starts, durations, demands)
    begin, length = _in_one_unit(encoder, begin, length)
    need, (most,) = _in_one_unit(encoder, need, [numeric(encoder, capacity)])
    idle = all_of(ordered(encoder, "<=", duration, 0) for duration in length)
    sensible = [*(ordered(encoder, ">=", x, 0) for x in length + need), any_of([ordered(encoder, ">=", most, 0), idle])]
    length, need, (most,) = ([extremum(encoder.builder, [x, _ZERO], True) for x in xs] for xs in (length, need, [most]))

    def native() -> Cumulative:
        columns = (variables(encoder, column) for column in (begin, length, need))
        return Cumulative(next(columns), next(columns), next(columns), int(variables(encoder, [most])[0]))

    def fits_at(time: Affine) -> Condition:
        running = [
            all_of([ordered(encoder, "<=", task[0], time), negation(_done_by(encoder, task, time))])
            for task in zip(begin, length, strict=True)
        ]
        load = linear.combination((1, either(encoder, runs, x, _ZERO)) for runs, x in zip(running, need, strict=True))
        return ordered(encoder, "<=", load, most)

    _check_ends(encoder, begin, length)
    linear.check_size(encoder.builder, linear.combination((1, x) for x in need))
    # The load rises only when a task starts.
    return not begin or all_of(
        [*sensible, GlobalCall(Cumulative, native, lambda: all_of(map(fits_at, METER.paced(begin))))]
    )


def _columns(encoder: Encoder, function: str, *columns: Value) -> list[list[Affine]]:
    if isinstance(columns[0], Term) or has_open_shape(columns):
        raise NoEncoding
    found = task_columns(function, *columns)
    return [[numeric(encoder, item) for item in column] for column in found]


def _in_one_unit(encoder: Encoder, first: list[Affine], second: list[Affine]) -> tuple[list[Affine], list[Affine]]:
    whole = codes(encoder, first + second)
    return whole[: len(first)], whole[len(first) :]


def _done_by(encoder: Encoder, task: tuple[Affine, Affine], time: Affine) -> Condition:
    return ordered(encoder, "<=", linear.combination((1, part) for part in task), time)


def _check_ends(encoder: Encoder, starts: Sequence[Affine], durations: Sequence[Affine]) -> None:
    for task in zip(starts, durations, strict=True):
        linear.check_size(encoder.builder, linear.combination((1, part) for part in task))
