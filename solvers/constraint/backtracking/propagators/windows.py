"""Reasons why tasks on one machine do not fit their time windows, for `edge_finding` and `hall`."""

from modeling.arrays import Ints
from solvers.constraint.backtracking.clause_learning.conflict import Conflict
from solvers.constraint.backtracking.lists import sort_by
from solvers.constraint.backtracking.store import BEYOND

_RELEASE, _DEADLINE, _LENGTH, _ORDER = range(4)  # rows of the conflict's scratch space


def note(conflict: Conflict, task: int, start: int, sign: int, shift: int, length: int) -> None:
    """The task begins at `sign * start + shift`. Tasks are noted in turn, from 0."""
    rows = conflict.scratch
    rows[_RELEASE, task] = conflict.least(start, sign) + shift
    rows[_DEADLINE, task] = shift + length - conflict.least(start, -sign)
    rows[_LENGTH, task], rows[_ORDER, task] = length, task


def is_overloaded(conflict: Conflict, starts: Ints, durations: Ints, sign: int) -> bool:
    """Whether some window holds more work than time. The one with the least work is cited."""
    rows, n = conflict.scratch, len(starts)
    sort_by(rows[_ORDER][:n], rows[_RELEASE])
    least, begin, end = BEYOND, 0, 0
    for due in rows[_DEADLINE][:n]:
        work = 0
        for rank in range(n - 1, -1, -1):
            task = rows[_ORDER, rank]
            if rows[_DEADLINE, task] <= due:
                work += int(rows[_LENGTH, task])
                if work >= least:
                    break
                if int(rows[_RELEASE, task]) + work > due:
                    least, begin, end = work, int(rows[_RELEASE, task]), int(due)
    if least < BEYOND:
        _cite_window(conflict, starts, durations, sign, begin, end, begin + least - 1)
    return least < BEYOND


def starts_too_soon(conflict: Conflict, starts: Ints, durations: Ints, sign: int, late: int) -> bool:
    """Whether a task must end after all that are due by some time, yet starts before some of those can be done."""
    rows, n = conflict.scratch, len(starts)
    release, length = int(rows[_RELEASE, late]), int(rows[_LENGTH, late])
    latest_start = int(rows[_DEADLINE, late]) - length
    for due in rows[_DEADLINE][:n]:
        work, crowded, blocking, finish = 0, BEYOND, BEYOND, 0
        for rank in range(n - 1 if due < rows[_DEADLINE, late] else -1, -1, -1):
            task = rows[_ORDER, rank]
            if rows[_DEADLINE, task] <= due:
                begin = int(rows[_RELEASE, task])
                work += int(rows[_LENGTH, task])
                if crowded == BEYOND and min(begin, release) + work + length > due:
                    crowded, finish = min(begin, release), min(begin, release) + work + length
                if blocking == BEYOND and begin + work > latest_start:
                    blocking = begin
        if crowded < BEYOND and blocking < BEYOND:
            _cite_window(conflict, starts, durations, sign, crowded, int(due), finish - 1)
            _cite_window(conflict, starts, durations, sign, blocking, int(due), finish - 1)
            _cite_task(conflict, starts, durations, sign, late, crowded, int(rows[_DEADLINE, late]))
            return True
    return False


def _cite_window(conflict: Conflict, starts: Ints, durations: Ints, sign: int, begin: int, due: int, end: int) -> None:
    """The tasks that lie between `begin` and `due` need only be known to be done by `end`."""
    for task in range(len(starts)):
        if conflict.scratch[_RELEASE, task] >= begin and conflict.scratch[_DEADLINE, task] <= due:
            _cite_task(conflict, starts, durations, sign, task, begin, end)


def _cite_task(conflict: Conflict, starts: Ints, durations: Ints, sign: int, task: int, begin: int, end: int) -> None:
    rows, start = conflict.scratch, starts[task]
    conflict.cite_least(start, sign, conflict.least(start, sign) - (int(rows[_RELEASE, task]) - begin))
    conflict.cite_least(start, -sign, conflict.least(start, -sign) - (end - int(rows[_DEADLINE, task])))
    if len(durations) > 0:
        conflict.cite_at_least(durations[task], int(rows[_LENGTH, task]))
