"""Tasks and rectangles, as intervals. A task that stands in several constraints is one interval in all."""

from __future__ import annotations

from dataclasses import replace

from modeling.arrays import Ints
from modeling.constraints import flat
from solvers.constraint.cpsat.definitions import Definitions
from solvers.constraint.cpsat.proto import alone


class Intervals:
    def __init__(self, definitions: Definitions) -> None:
        self.definitions, self.writer = definitions, definitions.writer
        self._intervals: dict[tuple[int, ...], int] = {}
        self._ends = {d: target for target, d in definitions.model.definitions.items() if isinstance(d, flat.Sum)}

    def write(self, schedule: flat.Schedule) -> None:
        present = None if isinstance(schedule, flat.NoOverlap | flat.Cumulative) else schedule.present
        if isinstance(schedule, flat.NoOverlap2D):
            across, down = (
                self._of(schedule.xs, schedule.widths, present),
                self._of(schedule.ys, schedule.heights, present),
            )
            boxes = self.writer.constraint().no_overlap_2d
            boxes.x_intervals.extend(across)
            boxes.y_intervals.extend(down)
            return
        intervals = self._of(schedule.starts, schedule.durations, present)
        if isinstance(schedule, flat.NoOverlap | flat.OptionalNoOverlap):
            self.writer.constraint().no_overlap.intervals.extend(intervals)
        else:
            cumulative = self.writer.constraint().cumulative
            cumulative.intervals.extend(intervals)
            self.writer.expressions(cumulative.demands, map(self.definitions.affine, schedule.demands.tolist()))
            self.writer.expression(cumulative.capacity, self.definitions.affine(schedule.capacity))

    def _of(self, starts: Ints, sizes: Ints, present: Ints | None) -> list[int]:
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
