"""Tasks share a capacity, by time-tabling.

A task is sure to run from its latest start to its earliest end. These parts add up to a profile, and no task can run
where the profile leaves it too little. The variables are the starts, the durations, the demands and the capacity.
"""

from collections.abc import Sequence

from modeling.arrays import Ints
from modeling.constraints import flat
from solvers.constraint.backtracking.clause_learning.conflict import Conflict
from solvers.constraint.backtracking.kinds import COSTLY, explains, posts, propagator
from solvers.constraint.backtracking.network import Network
from solvers.constraint.backtracking.store import Store


@posts(flat.Cumulative)
def post_cumulative(network: Network, tasks: flat.Cumulative) -> None:
    post(network, tasks.starts.tolist(), tasks.durations.tolist(), tasks.demands.tolist(), tasks.capacity)


def post(network: Network, starts: Sequence[int], durations: Sequence[int], demands: Sequence[int], limit: int) -> None:
    network.add(propagate, (*starts, *durations, *demands, limit), [0] * (4 * len(starts)), cost=len(starts) ** 2)


@propagator(COSTLY)
def propagate(store: Store, variables: Ints, scratch: Ints, constant: int) -> bool:
    n = len(variables) // 3
    starts, durations, demands, capacity = variables[:n], variables[n : 2 * n], variables[2 * n :], variables[3 * n]
    times = scratch[: _find_steps(store, starts, durations, scratch)]
    heights = scratch[2 * n :]  # each lasts from its time to the next
    heights[:] = 0
    for task in range(n):
        latest, end = store.high(starts[task]), store.low(starts[task]) + store.low(durations[task])
        for step in range(len(times) - 1 if latest < end else 0):
            if latest <= times[step] < end:
                heights[step] += store.low(demands[task])
                if heights[step] > store.high(capacity):
                    return False
    for height in heights[: len(times)]:
        store.at_least(capacity, int(height))
    for task in range(n):
        start, duration, demand = starts[task], store.low(durations[task]), demands[task]
        if duration > 0 and not (
            store.at_most(demand, store.high(capacity))
            and _avoid_peaks(store, start, duration, store.high(capacity) - store.low(demand), times, heights)
        ):
            return False
    return True


def _find_steps(store: Store, starts: Ints, durations: Ints, times: Ints) -> int:
    """List in order the times at which the profile may change, and say how many."""
    count = 0
    for task in range(len(starts)):
        latest, end = store.high(starts[task]), store.low(starts[task]) + store.low(durations[task])
        if latest < end:
            count = _insert(times, _insert(times, count, latest), end)
    return count


def _insert(times: Ints, count: int, time: int) -> int:
    place = count
    while place > 0 and times[place - 1] > time:
        place -= 1
    if place > 0 and times[place - 1] == time:
        return count
    for later in range(count, place, -1):
        times[later] = times[later - 1]
    times[place] = time
    return count + 1


def _avoid_peaks(store: Store, start: int, duration: int, room: int, times: Ints, heights: Ints) -> bool:
    """Move a task off the steps higher than `room`, other than those that already count it."""
    if store.is_fixed(start):
        return True
    earliest, latest = store.low(start), store.high(start)
    own_start, own_end = latest, earliest + duration
    for step in range(len(times) - 1):
        begin, end = int(times[step]), int(times[step + 1])
        if heights[step] > room and begin - duration < earliest < end and not own_start <= begin < own_end:
            earliest = end
            if not store.at_least(start, earliest):  # a step at a time, so that each has a short reason
                return False
    for step in range(len(times) - 2, -1, -1):
        begin, end = int(times[step]), int(times[step + 1])
        if heights[step] > room and begin - duration < latest < end and not own_start <= begin < own_end:
            latest = begin - duration
            if not store.at_most(start, latest):
                return False
    return True


@explains(propagate)
def explain(conflict: Conflict, variables: Ints, scratch: Ints, constant: int) -> bool:
    """Wherever some task starts, it meets a time at which the others leave it too little (Schutt and others, 2011)."""
    n = len(variables) // 3
    firsts, lasts = conflict.scratch[0], conflict.scratch[1]  # of the times at which each task is sure to run
    for task in range(n):
        firsts[task] = conflict.high(variables[task])
        lasts[task] = conflict.low(variables[task]) + conflict.low(variables[n + task]) - 1
    for task in range(n):
        if variables[task] == conflict.focus:
            first, last = int(firsts[task]), int(lasts[task])
            if _is_crowded(conflict, variables, task, min(first, last), first):
                return True
            for other in range(n):
                time = int(firsts[other])
                if first < time <= min(last, int(lasts[other])) and _is_crowded(conflict, variables, task, time, time):
                    return True
    for task in range(n):
        time = int(firsts[task])
        if time <= lasts[task] and _is_crowded(conflict, variables, task, time, time):
            return True
    return False


def _is_crowded(conflict: Conflict, variables: Ints, task: int, first: int, last: int) -> bool:
    """Whether the others leave too little from `first` to `last`, given that the task runs at one of those times."""
    n, firsts, lasts = len(variables) // 3, conflict.scratch[0], conflict.scratch[1]
    demands, capacity = variables[2 * n :], variables[3 * n]
    spare = conflict.low(demands[task]) - conflict.high(capacity) - 1
    for other in range(n):
        if other != task and firsts[other] <= first and last <= lasts[other]:
            spare += conflict.low(demands[other])
    if spare < 0 or conflict.low(variables[n + task]) == 0:
        return False
    _cite_running(conflict, variables, task, last, first)
    for other in range(n):
        if other != task and firsts[other] <= first and last <= lasts[other]:
            if conflict.low(demands[other]) <= spare:
                spare -= conflict.low(demands[other])
            else:
                _cite_running(conflict, variables, other, first, last)
    conflict.cite_at_most(capacity, conflict.high(capacity) + spare)
    return True


def _cite_running(conflict: Conflict, variables: Ints, task: int, begun_by: int, until: int) -> None:
    n = len(variables) // 3
    start, duration, demand = variables[task], variables[n + task], variables[2 * n + task]
    conflict.cite_at_most(start, begun_by)
    conflict.cite_at_least(start, until + 1 - conflict.low(duration))
    conflict.cite_at_least(duration, conflict.low(duration))
    conflict.cite_at_least(demand, conflict.low(demand))
