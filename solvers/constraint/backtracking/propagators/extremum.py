"""The first variable is the largest of the others, or with a negative sign the smallest. By bounds."""

from modeling.arrays import Ints
from modeling.constraints import flat
from solvers.constraint.backtracking.clause_learning.conflict import Conflict
from solvers.constraint.backtracking.kinds import ARITHMETIC, explains, posts, propagator
from solvers.constraint.backtracking.network import Network
from solvers.constraint.backtracking.propagators.mirror import least, lower_to, most, raise_to
from solvers.constraint.backtracking.store import BEYOND, Store


@posts(flat.Extremum)
def post_extremum(network: Network, definition: flat.Extremum, target: int) -> None:
    network.add(propagate, (target, *definition.inputs), constant=1 if definition.largest else -1)


@propagator(ARITHMETIC)
def propagate(store: Store, variables: Ints, numbers: Ints, sign: int) -> bool:
    largest = variables[0]
    low = high = -BEYOND
    candidates = candidate = 0
    for variable in variables[1:]:
        if not lower_to(store, variable, sign, most(store, largest, sign)):
            return False
        low, high = max(low, least(store, variable, sign)), max(high, most(store, variable, sign))
        if most(store, variable, sign) >= least(store, largest, sign):
            candidates, candidate = candidates + 1, variable
    if not (raise_to(store, largest, sign, low) and lower_to(store, largest, sign, high)):
        return False
    return candidates != 1 or raise_to(store, candidate, sign, least(store, largest, sign))


@explains(propagate)
def explain(conflict: Conflict, variables: Ints, numbers: Ints, sign: int) -> bool:
    """One of the others is above the largest, or all are below it."""
    largest, reach = variables[0], -BEYOND
    for variable in variables[1:]:
        if conflict.cite_overtaking(variable, largest, sign, 0):
            return True
        reach = max(reach, -conflict.least(variable, -sign))
    if reach >= conflict.least(largest, sign):
        return False
    reach = max(reach, conflict.given_least(largest, sign) - 1)
    conflict.cite_least(largest, sign, reach + 1)
    for variable in variables[1:]:
        conflict.cite_least(variable, -sign, -reach)
    return True
