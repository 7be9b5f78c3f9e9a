"""Choose the propagator for each weighted sum. `linear` takes any, and the others are quicker on some."""

from collections.abc import Sequence

import numpy as np

from modeling.constraints.flat import Linear, Relation, Sum
from solvers.constraint.backtracking.kinds import posts
from solvers.constraint.backtracking.network import Network
from solvers.constraint.backtracking.propagators import difference, linear, long_sum


def post(network: Network, variables: Sequence[int], weights: Sequence[int], relation: Relation, bound: int) -> None:
    network.gather(_post_rows, (relation, len(variables)), (relation, variables, weights, bound))


def post_false(network: Network) -> None:
    post(network, (), (), "<=", -1)


@posts(Sum)
def post_sum(network: Network, total: Sum, target: int) -> None:
    post(network, (*total.inputs, target), (*total.coefficients, -1), "==", -total.constant)


def _post_rows(network: Network, rows: list[tuple[Relation, Sequence[int], Sequence[int], int]]) -> None:
    relations, *columns = zip(*rows, strict=True)
    variables, weights, bounds = (np.array(column, np.int64) for column in columns)
    post_linear(network, Linear(variables, weights, relations[0], bounds))


@posts(Linear)
def post_linear(network: Network, block: Linear) -> None:
    if block.relation == "==" and (block.bounds % np.maximum(np.gcd.reduce(block.coefficients, axis=1), 1)).any():
        post_false(network)  # bounds alone would creep towards this, a step at a time
    if network.strength != "global" or block.relation == "!=":
        linear.post(network, block)
    elif block.variables.shape[1] >= long_sum.FEWEST_TERMS:
        long_sum.post(network, block)
    else:
        are_differences = difference.suits(block)
        for module, rows in ((difference, are_differences), (linear, ~are_differences)):
            if rows.any():
                module.post(network, block.taken(rows))
