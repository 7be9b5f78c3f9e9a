"""Unit propagation with two watched literals.

All clauses share one array: the clause that failed last, the heads of the watch lists, and then the clauses.
A clause is its length, the next clause in the list of each of its first two literals, and its literals.
A variable has two heads, for the literals that 0 and 1 make false, and one propagator, which walks the list.
"""

from collections.abc import Sequence
from itertools import chain
from operator import invert

from modeling.arrays import Ints
from modeling.constraints import flat
from solvers.constraint.backtracking.agenda import FIXED
from solvers.constraint.backtracking.kinds import CHEAP, posts, propagator
from solvers.constraint.backtracking.network import Network
from solvers.constraint.backtracking.propagators import linear
from solvers.constraint.backtracking.store import Store

_FAILED = _END = 0
_NEXT, _LITERALS = 1, 3


def post(network: Network, literals: Sequence[int]) -> None:
    distinct = dict.fromkeys(literals)
    if not distinct.keys().isdisjoint(map(invert, distinct)):
        return
    if len(distinct) > 1 and network.cascades:
        network.clauses.append(list(distinct))
    else:
        signs = [1 if literal < 0 else -1 for literal in distinct]
        linear.post(network, [variable_of(literal) for literal in distinct], signs, "<=", signs.count(1) - 1)


@posts(flat.Clauses)
def post_clauses(network: Network, block: flat.Clauses) -> None:
    for clause in block.literals.tolist():
        post(network, clause)


@posts(flat.Disjunction)
def post_disjunction(network: Network, definition: flat.Disjunction, truth: int) -> None:
    literals = definition.literals
    post(network, (~truth, *literals))
    for literal in literals:
        post(network, (truth, ~literal))


def post_watches(network: Network) -> None:
    """Post the clauses that `post` has gathered."""
    variables = sorted(set(map(variable_of, set(chain.from_iterable(network.clauses)))))
    if not variables:
        return
    lists = [_END] * (_head(~variables[-1]) + 1)
    for clause in network.clauses:
        first, second, start = _head(clause[0]), _head(clause[1]), len(lists)
        lists += (len(clause), lists[first], lists[second], *clause)
        lists[first] = lists[second] = start
    shared, cost = network.pooled(lists), len(network.clauses) // len(variables) + 1
    for variable in variables:
        network.add(propagate, (variable,), shared, on=FIXED, cost=cost)


@propagator(CHEAP)
def propagate(store: Store, variables: Ints, lists: Ints, constant: int) -> bool:
    variable = int(variables[0])
    if not store.is_fixed(variable):
        return True
    falsified = variable if store.low(variable) == 0 else ~variable
    link = _head(falsified)
    while lists[link] != _END:
        clause = int(lists[link])
        literals = lists[clause + _LITERALS : clause + _LITERALS + int(lists[clause])]
        watch = int(literals[0] != falsified)
        other, onward = int(literals[1 - watch]), clause + _NEXT + watch
        if _is_false(store, ~other):
            link = onward
            continue
        spare = 2
        while spare < len(literals) and _is_false(store, int(literals[spare])):
            spare += 1
        if spare < len(literals):
            literals[watch], literals[spare] = literals[spare], falsified
            head = _head(int(literals[watch]))
            lists[link], lists[onward], lists[head] = lists[onward], lists[head], clause
        elif store.fix(variable_of(other), int(other >= 0)):
            link = onward
        else:
            lists[_FAILED] = clause
            return False
    return True


def last_failed(lists: Ints) -> tuple[int, int]:
    """Where the literals of the clause that failed last begin and end."""
    clause = int(lists[_FAILED])
    return clause + _LITERALS, clause + _LITERALS + int(lists[clause])


def variable_of(literal: int) -> int:
    return max(literal, ~literal)


def _head(literal: int) -> int:
    return 1 + 2 * literal if literal >= 0 else -2 * literal


def _is_false(store: Store, literal: int) -> bool:
    return store.high(literal) == 0 if literal >= 0 else store.low(~literal) == 1
