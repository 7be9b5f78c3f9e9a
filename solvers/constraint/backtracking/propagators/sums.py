"""Choose the propagator for a weighted sum. `linear` takes any, and the others are quicker on some."""

from collections.abc import Sequence

from modeling.constraints import flat
from solvers.constraint.backtracking.kinds import posts
from solvers.constraint.backtracking.network import Network
from solvers.constraint.backtracking.propagators import difference, linear, long_sum


@posts(flat.Linear)
def post_linear(network: Network, block: flat.Linear) -> None:
    rows = zip(block.variables.tolist(), block.coefficients.tolist(), block.bounds.tolist(), strict=True)
    for variables, weights, bound in rows:
        _post(network, variables, weights, block.relation, bound)


@posts(flat.Sum)
def post_sum(network: Network, total: flat.Sum, target: int) -> None:
    _post(network, (*total.inputs, target), (*total.coefficients, -1), "==", -total.constant)


def _post(
    network: Network, variables: Sequence[int], weights: Sequence[int], relation: flat.Relation, bound: int
) -> None:
    if network.strength != "global" or relation == "!=":
        linear.post(network, variables, weights, relation, bound)
    elif difference.suits(variables, weights, relation):
        difference.post(network, variables, weights, relation, bound)
    elif long_sum.suits(weights, relation, bound):
        long_sum.post(network, variables, weights, relation, bound)
    else:
        linear.post(network, variables, weights, relation, bound)
