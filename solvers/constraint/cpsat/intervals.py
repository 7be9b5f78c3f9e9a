"""Tasks and rectangles, as intervals. A task that stands in several constraints is one interval in all."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from modeling.arrays import Ints
from modeling.constraints import flat
from solvers.constraint.cpsat.definitions import Definitions
from solvers.constraint.cpsat.proto import EXACT, alone


class Intervals:
    def __init__(self, definitions: Definitions) -> None:
        self.definitions, self.writer = definitions, definitions.writer
        self._intervals: dict[tuple[int, ...], int] = {}
        self._ends = {d: target for target, d in definitions.model.definitions.items() if isinstance(d, flat.Sum)}

    def write(self, schedule: flat.Schedule) -> None:
        writer = self.writer
        match schedule:
            case flat.NoOverlap(starts, durations):
                intervals = self._of(starts, durations)
                writer.constraint().no_overlap.intervals.extend(intervals)
            case flat.OptionalNoOverlap(starts, durations, present):
                intervals = self._of(starts, durations, present)
                writer.constraint().no_overlap.intervals.extend(intervals)
            case flat.NoOverlap2D(xs, ys, widths, heights, present):
                across, down = self._of(xs, widths, present), self._of(ys, heights, present)
                boxes = writer.constraint().no_overlap_2d
                boxes.x_intervals.extend(across)
                boxes.y_intervals.extend(down)
            case flat.Cumulative(starts, durations, demands, capacity):
                self._cumulative(self._of(starts, durations), self._affines(demands), capacity)
            case flat.OptionalCumulative():
                self._optional_cumulative(schedule)

    def _optional_cumulative(self, tasks: flat.OptionalCumulative) -> None:
        """9.15's presolve loses solutions if it has to narrow anything here, so it gets optional tasks only if not."""
        demands, capacity = self._affines(tasks.demands), self.definitions.affine(tasks.capacity)
        if any(total.inputs for total in [*demands, capacity]):
            loads = list(map(self._load, demands, tasks.present.tolist()))
            self._cumulative(self._of(tasks.starts, tasks.durations), loads, tasks.capacity)
            return
        fits = np.array([demand.constant <= capacity.constant for demand in demands])
        for present, duration in zip(tasks.present[~fits].tolist(), tasks.durations[~fits].tolist(), strict=True):
            self.writer.compare(alone(duration), "<=", [present])
        intervals = self._of(tasks.starts[fits], tasks.durations[fits], tasks.present[fits])
        self._cumulative(intervals, self._affines(tasks.demands[fits]), tasks.capacity)

    def _load(self, demand: flat.Sum, present: int) -> flat.Sum:
        """The demand if the task is present, else 0."""
        load = self.writer.variable(0, self.writer.span(demand)[1], lambda x: demand.value(x) * flat.truth(present, x))
        self.definitions.follow(load, demand, EXACT, [present])
        self.writer.compare(alone(load), "==", [~present])
        return alone(load)

    def _cumulative(self, intervals: list[int], demands: list[flat.Sum], capacity: int) -> None:
        cumulative = self.writer.constraint().cumulative
        cumulative.intervals.extend(intervals)
        self.writer.expressions(cumulative.demands, demands)
        self.writer.expression(cumulative.capacity, self.definitions.affine(capacity))

    def _affines(self, variables: Ints) -> list[flat.Sum]:
        return list(map(self.definitions.affine, variables.tolist()))

    def _of(self, starts: Ints, sizes: Ints, present: Ints | None = None) -> list[int]:
        columns = [starts, sizes] if present is None else [starts, sizes, present]
        tasks = list(zip(*(column.tolist() for column in columns), strict=True))
        shared = [self._intervals.get(task) for task in tasks]
        found: dict[int, None] = {}
        for task, known in zip(tasks, shared, strict=True):  # CP-SAT takes a repeated interval for one task
            found[self._interval(*task) if known is None or known in found else known] = None
        self._intervals.update(zip(tasks, found, strict=True))
        return list(found)

    def _interval(self, start: int, size: int, *present: int) -> int:
        begin, length = self.definitions.affine(start), self.definitions.affine(size)
        if length.inputs:
            end = alone(self._end(start, size))
        else:
            end = replace(begin, constant=begin.constant + length.constant)
        interval = self.writer.constraint(self.writer.literals(present)).interval
        for field, total in ((interval.start, begin), (interval.size, length), (interval.end, end)):
            self.writer.expression(field, total)
        return len(self.writer.proto.constraints) - 1

    def _end(self, start: int, size: int) -> int:
        """The model's own helper for it, if there is one."""
        total = flat.Sum(tuple(sorted((start, size))), (1, 1), 0)
        if total not in self._ends:
            low, high = map(sum, zip(self.writer.bounds[start], self.writer.bounds[size], strict=True))
            self._ends[total] = end = self.writer.variable(low, high, total.value)
            self.writer.compare(flat.Sum((start, size, end), (1, 1, -1), 0), "==")
        return self._ends[total]
