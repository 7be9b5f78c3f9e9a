"""Unit propagation with two watched literals.

All clauses share one array: the clause that failed last, the heads of the watch lists, and then the clauses.
A clause is its length, the next clause in the list of each of its first two literals, and its literals.
A variable has two heads, for the literals that 0 and 1 make false, and one propagator, which walks the list.
"""

from collections.abc import Sequence
from operator import invert

import numpy as np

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
    network.gather(_post_rows, len(literals), literals)


def _post_rows(network: Network, rows: list[Sequence[int]]) -> None:
    post_clauses(network, flat.Clauses(np.array(rows, np.int64)))


@posts(flat.Clauses)
def post_clauses(network: Network, block: flat.Clauses) -> None:
    variables = np.maximum(block.literals, ~block.literals)
    are_distinct = np.diff(np.sort(variables)).all(axis=1)
    for distinct in map(dict.fromkeys, block.literals[~are_distinct].tolist()):
        if distinct.keys().isdisjoint(map(invert, distinct)):
            post(network, list(distinct))
    literals = block.literals[are_distinct]
    if literals.shape[1] > 1 and network.cascades:
        network.clauses.append(literals)
    else:
        signs, bounds = np.where(literals < 0, 1, -1), (literals < 0).sum(axis=1) - 1
        linear.post(network, flat.Linear(variables[are_distinct], signs, "<=", bounds))


@posts(flat.Disjunction)
def post_disjunction(network: Network, definition: flat.Disjunction, truth: int) -> None:
    literals = definition.literals
    post(network, (~truth, *literals))
    for literal in literals:
        post(network, (truth, ~literal))


def post_watches(network: Network) -> None:
    """Post the network's `clauses`."""
    if not any(map(len, network.clauses)):
        return
    variables = np.unique(np.concatenate([np.maximum(block, ~block).ravel() for block in network.clauses]))
    heads = np.full(_head(~int(variables[-1])) + 1, _END)
    rows = [np.column_stack([np.full((len(block), _LITERALS), block.shape[1]), block]) for block in network.clauses]
    lists = np.concatenate([heads, *(block.ravel() for block in rows)])
    lengths = np.concatenate([np.full(len(block), block.shape[1]) for block in rows])
    _link(lists, len(heads) + lengths.cumsum() - lengths)
    shared, cost = network.pooled(lists), len(lengths) // len(variables) + 1
    network.add_rows(propagate, variables[:, None], shared, on=FIXED, cost=cost)


def _link(lists: Ints, clauses: Ints) -> None:
    """Put each clause in the lists of its first two literals, the last one first."""
    links = (clauses[:, None] + (_NEXT, _NEXT + 1)).ravel()
    literals = lists[links + _LITERALS - _NEXT]
    heads = np.where(literals >= 0, 1 + 2 * literals, -2 * literals)
    order = heads.argsort(kind="stable")
    links, heads, owners = links[order], heads[order], clauses[order // 2]
    is_last = np.append(heads[1:] != heads[:-1], True)
    lists[links] = np.roll(np.where(is_last, _END, owners), 1)
    lists[heads[is_last]] = owners[is_last]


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
