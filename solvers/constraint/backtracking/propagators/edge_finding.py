"""On one machine, a task that cannot run before or among a set of others runs after them all (Nuijten, 1994).

A task starts at `variable + offset`. With a negative sign, time runs backwards. Tasks one step long are the values of
an all-different that is too wide for `hall`.
"""

from collections.abc import Sequence

from modeling.arrays import Ints
from solvers.constraint.backtracking.clause_learning.conflict import Conflict
from solvers.constraint.backtracking.kinds import COSTLY, explains, propagator
from solvers.constraint.backtracking.lists import sort_by
from solvers.constraint.backtracking.network import Network
from solvers.constraint.backtracking.propagators import windows
from solvers.constraint.backtracking.propagators.mirror import least, most, raise_to
from solvers.constraint.backtracking.store import BEYOND, Store

_MOST_TASKS = 300


def post(network: Network, starts: Sequence[int], durations: Sequence[int], offsets: Sequence[int]) -> None:
    count = len(starts)
    reach = max(max(-network.low[v], network.high[v]) for v in (*starts, *durations)) + max(map(abs, offsets))
    if count <= _MOST_TASKS and (count + 2) * reach < BEYOND:
        for sign in (1, -1):
            numbers = (*offsets, *range(count), *[0] * (4 * count))
            network.add(propagate, (*starts, *durations), numbers, sign, cost=count * count)


@propagator(COSTLY, is_redundant=True)
def propagate(store: Store, variables: Ints, numbers: Ints, sign: int) -> bool:
    n = len(variables) // 2
    offsets, order, release = numbers[:n], numbers[n : 2 * n], numbers[2 * n : 3 * n]
    deadline, length, finish = numbers[3 * n : 4 * n], numbers[4 * n : 5 * n], numbers[5 * n :]
    for task in range(n):
        length[task] = store.low(variables[n + task])
        shift = int(offsets[task]) if sign > 0 else -int(offsets[task]) - int(length[task])
        release[task] = least(store, variables[task], sign) + shift
        deadline[task] = most(store, variables[task], sign) + shift + int(length[task])
    sort_by(order, release)
    for due in deadline:
        # The set is the tasks due by then. `finish` is the soonest that those released from some task on can end.
        work, last_finish = 0, -BEYOND
        for rank in range(n - 1, -1, -1):
            task = order[rank]
            if deadline[task] <= due:
                work += int(length[task])
                last_finish = max(last_finish, int(release[task]) + work)
            finish[task] = last_finish
        if last_finish > due:
            return False
        earlier_finish = -BEYOND
        for task in order:
            start, duration = int(release[task]), int(length[task])
            if deadline[task] <= due:
                earlier_finish = max(earlier_finish, start + work)
                work -= duration
            elif max(earlier_finish, start + work) + duration > due:
                later = last_finish if earlier_finish + duration > due else int(finish[task])
                shift = int(offsets[task]) if sign > 0 else -int(offsets[task]) - duration
                if later > start and not raise_to(store, variables[task], sign, later - shift):
                    return False
    return True


@explains(propagate)
def explain(conflict: Conflict, variables: Ints, numbers: Ints, sign: int) -> bool:
    n = len(variables) // 2
    starts, durations = variables[:n], variables[n:]
    for task in range(n):
        length = conflict.low(durations[task])
        shift = int(numbers[task]) if sign > 0 else -int(numbers[task]) - length
        windows.note(conflict, task, starts[task], sign, shift, length)
    if windows.is_overloaded(conflict, starts, durations, sign):
        return True
    for task in range(n):
        if starts[task] == conflict.focus:
            return windows.starts_too_soon(conflict, starts, durations, sign, task)
    return False
