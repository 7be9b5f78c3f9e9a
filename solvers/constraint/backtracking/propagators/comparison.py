"""A 0/1 variable tells whether a weighted sum is at most a bound, or equal to it. It is the last of the variables."""

from modeling.arrays import Ints
from modeling.constraints.flat import Comparison
from solvers.constraint.backtracking.agenda import DOMAIN
from solvers.constraint.backtracking.clause_learning.conflict import Conflict
from solvers.constraint.backtracking.kinds import ARITHMETIC, explains, posts, propagator
from solvers.constraint.backtracking.network import Network
from solvers.constraint.backtracking.propagators import disequality, indicators, linear
from solvers.constraint.backtracking.store import Store


@posts(Comparison)
def post(network: Network, comparison: Comparison, truth: int) -> None:
    variables = (*comparison.inputs, truth)
    if network.strength == "global" and indicators.suits(network, comparison):
        indicators.post(network, comparison, truth)
    elif comparison.relation == "<=":
        network.add(at_most, variables, comparison.coefficients, comparison.bound)
    else:
        network.add(equal, variables, comparison.coefficients, comparison.bound, on=DOMAIN)


@propagator(ARITHMETIC)
def at_most(store: Store, variables: Ints, weights: Ints, bound: int) -> bool:
    terms, truth = variables[: len(weights)], variables[len(weights)]
    if store.low(truth) == 1:
        return linear.at_most(store, terms, weights, bound)
    if store.high(truth) == 0:
        return linear.at_least(store, terms, weights, bound + 1)
    low, high = linear.extent(store, terms, weights)
    return low <= bound < high or (store.agenda.retire() and store.fix(truth, int(high <= bound)))


@propagator(ARITHMETIC)
def equal(store: Store, variables: Ints, weights: Ints, bound: int) -> bool:
    terms, truth = variables[: len(weights)], variables[len(weights)]
    if store.low(truth) == 1:
        return linear.equal(store, terms, weights, bound)
    if store.high(truth) == 0:
        return disequality.propagate(store, terms, weights, bound)
    unknown, rest = disequality.last_unknown(store, terms, weights, bound)
    if unknown == disequality.NONE:
        return store.agenda.retire() and store.fix(truth, int(rest == 0))
    if unknown == disequality.SEVERAL:
        low, high = linear.extent(store, terms, weights)
        possible = low <= bound <= high
    else:
        weight = int(weights[unknown])
        value = rest * weight if abs(weight) == 1 else rest // weight
        possible = value * weight == rest and store.contains(terms[unknown], value)
    return possible or (store.agenda.retire() and store.fix(truth, 0))


@explains(at_most)
def explain_at_most(conflict: Conflict, variables: Ints, weights: Ints, bound: int) -> bool:
    terms, truth = variables[: len(weights)], variables[len(weights)]
    conflict.cite_domain(truth)
    if conflict.low(truth) == 1:
        return linear.exceeds(conflict, terms, weights, 1, bound)
    return conflict.high(truth) == 0 and linear.exceeds(conflict, terms, weights, -1, -bound - 1)


@explains(equal)
def explain_equal(conflict: Conflict, variables: Ints, weights: Ints, bound: int) -> bool:
    """A sum that must differ fails only when all is fixed, and then every value is needed."""
    terms, truth = variables[: len(weights)], variables[len(weights)]
    conflict.cite_domain(truth)
    return conflict.low(truth) == 1 and linear.explain_equal(conflict, terms, weights, bound)
