"""The network of a search that learns. It differs from the plain one in three ways.

Clauses, and comparisons of one variable, go to the clause database. A long sum becomes a tree of short ones. Each way
for two rectangles to lie apart gets a 0/1 variable. The last two give learned clauses something to speak of: a
clause about a partial sum stands for all the ways to reach it.
"""

from array import array
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from itertools import combinations

from modeling.constraints.flat import Comparison, FlatModel, Linear, NoOverlap2D, Sum
from solvers.constraint.backtracking.clause_learning.implications import key_of
from solvers.constraint.backtracking.decisions import ABOVE, AT_MOST, EQUAL
from solvers.constraint.backtracking.kinds import POSTERS
from solvers.constraint.backtracking.network import Network
from solvers.constraint.backtracking.options import Strength
from solvers.constraint.backtracking.pairs import post_pair_tables
from solvers.constraint.backtracking.posting import post_model
from solvers.constraint.backtracking.propagators import clauses, optional_tasks, sums
from solvers.core.budget import Budget

_PART = 6  # terms in a partial sum
_LONGEST_SUM = 12
_MOST_RECTANGLES = 100


class Posting:
    """`network.clauses` are left unposted. The variables have the plain network's numbers, and then come the extras."""

    def __init__(self, model: FlatModel, strength: Strength, budget: Budget) -> None:
        self.network = Network(model, strength, budget)
        self.pairs = array("q")
        """Clauses of two predicates."""
        self.extras: dict[int, Sum | Comparison] = {}
        self._later: list[Callable[[], None]] = []
        own: dict[type, Callable[..., None]]
        own = {Comparison: self._comparison, Sum: self._sum, Linear: self._linear, NoOverlap2D: self._rectangles}
        post_model(self.network, POSTERS | own)
        post_pair_tables(self.network)
        self.network.post_gathered()  # which may add helpers
        for post in self._later:
            post()
        self.network.post_gathered()

    def _comparison(self, network: Network, comparison: Comparison, truth: int) -> None:
        if predicate := _as_predicate(network, comparison):
            key, value = predicate
            self.pairs.extend((key_of(truth, AT_MOST), 0, key, value, key_of(truth, ABOVE), 0, key ^ 1, value))
        else:
            POSTERS[Comparison](network, comparison, truth)

    def _sum(self, network: Network, total: Sum, target: int) -> None:
        def post() -> None:
            POSTERS[Sum](network, Sum(*self._parts(total.inputs, total.coefficients), total.constant), target)

        if len(total.inputs) > _LONGEST_SUM:
            self._later.append(post)
        else:
            POSTERS[Sum](network, total, target)

    def _linear(self, network: Network, block: Linear) -> None:
        def post() -> None:
            for row, weights, bound in zip(
                block.variables.tolist(), block.coefficients.tolist(), block.bounds.tolist(), strict=True
            ):
                sums.post(network, *self._parts(row, weights), block.relation, bound)

        if block.variables.shape[1] > _LONGEST_SUM and block.relation != "!=":
            self._later.append(post)
        else:
            POSTERS[Linear](network, block)

    def _parts(self, variables: Sequence[int], weights: Sequence[int]) -> tuple[tuple[int, ...], tuple[int, ...]]:
        """A few terms with the same sum."""
        while len(variables) > _PART:
            starts = range(0, len(variables), _PART)
            variables = [self._partial_sum(variables[at : at + _PART], weights[at : at + _PART]) for at in starts]
            weights = [1] * len(variables)
        return tuple(variables), tuple(weights)

    def _partial_sum(self, variables: Sequence[int], weights: Sequence[int]) -> int:
        network = self.network
        ends = [(w * network.low[v], w * network.high[v]) for v, w in zip(variables, weights, strict=True)]
        return self._extra(Sum(tuple(variables), tuple(weights), 0), sum(map(min, ends)), sum(map(max, ends)))

    def _rectangles(self, network: Network, boxes: NoOverlap2D) -> None:
        if len(boxes.xs) > _MOST_RECTANGLES:
            POSTERS[NoOverlap2D](network, boxes)
            return
        columns = [column.tolist() for column in (boxes.xs, boxes.widths, boxes.ys, boxes.heights)]
        columns.append(optional_tasks.truths(network, boxes.present))  # the plain network has these helpers too
        self._later += [partial(self._keep_apart, *pair) for pair in combinations(zip(*columns, strict=True), 2)]

    def _keep_apart(self, first: Sequence[int], second: Sequence[int]) -> None:
        ways = []
        for one, other in ((first, second), (second, first)):
            for axis in (0, 2):
                counts = Counter(one[axis : axis + 2])
                counts[other[axis]] -= 1
                terms = {variable: weight for variable, weight in counts.items() if weight}
                ways.append(self._extra(Comparison(tuple(terms), tuple(terms.values()), "<=", 0), 0, 1))
        clauses.post(self.network, [~first[4], ~second[4], *ways])

    def _extra(self, definition: Sum | Comparison, low: int, high: int) -> int:
        target = self.network.new_helper(low, high, definition.inputs)
        self.extras[target] = definition
        POSTERS[type(definition)](self.network, definition, target)
        return target


def _as_predicate(network: Network, comparison: Comparison) -> tuple[int, int] | None:
    if len(comparison.inputs) != 1:
        return None
    (variable,), (weight,), bound = comparison.inputs, comparison.coefficients, comparison.bound
    if comparison.relation == "<=":
        if weight > 0:
            return key_of(variable, AT_MOST), bound // weight
        return key_of(variable, ABOVE), -(bound // -weight) - 1
    value = bound // weight
    if bound % weight:
        return None
    if value == network.low[variable]:
        return key_of(variable, AT_MOST), value
    if value == network.high[variable]:
        return key_of(variable, ABOVE), value - 1
    return (key_of(variable, EQUAL), value) if network.is_narrow(variable) else None
