"""The variables equal a row of a table. Arc consistent, by simple tabular reduction (Ullmann, 2007).

The rows that are still possible come first. A counter says how many, so backtracking brings the others back.
"""

from collections.abc import Sequence

import numpy as np

from modeling.arrays import Ints
from modeling.constraints import flat
from solvers.constraint.backtracking import support
from solvers.constraint.backtracking.agenda import DOMAIN
from solvers.constraint.backtracking.clause_learning.conflict import NEVER, Conflict
from solvers.constraint.backtracking.clause_learning.implications import ROOT
from solvers.constraint.backtracking.kinds import COSTLY, explains, posts, propagator
from solvers.constraint.backtracking.network import Network
from solvers.constraint.backtracking.propagators import compact_table
from solvers.constraint.backtracking.store import Store

_FEW_ROWS = 4


@posts(flat.Table)
def post_table(network: Network, constraint: flat.Table) -> None:
    post(network, constraint.variables.tolist(), constraint.rows)


@posts(flat.Member)
def post_member(network: Network, constraint: flat.Member) -> None:
    post(network, (constraint.variable,), constraint.values[:, None])


@posts(flat.Lookup)
def post_lookup(network: Network, lookup: flat.Lookup, target: int) -> None:
    post(network, (*lookup.inputs, target), [(*key, value) for key, value in lookup.table.items()])


def post(network: Network, variables: Sequence[int], listed: Sequence[Sequence[int]] | Ints) -> None:
    rows = np.asarray(listed, np.int64)
    is_large = len(variables) > 1 and len(rows) > _FEW_ROWS
    if network.strength == "global" and is_large and compact_table.post(network, variables, rows):
        return
    counter = network.new_helper(0, len(rows))
    network.add(propagate, variables, rows, counter, on=DOMAIN, cost=len(rows) * len(variables))


@propagator(COSTLY)
def propagate(store: Store, variables: Ints, rows: Ints, counter: int) -> bool:
    width, live = len(variables), store.high(counter)
    for row in range(live - 1, -1, -1):
        if not _is_possible(store, variables, rows[row * width :]):
            live -= 1
            for column in range(width):
                here, there = row * width + column, live * width + column
                rows[here], rows[there] = rows[there], rows[here]
    if live == 0:
        return False
    store.at_most(counter, live)
    for column in range(width):
        variable = variables[column]
        if store.is_fixed(variable):
            continue
        support.begin(store, variable)
        for row in range(live):
            value = int(rows[row * width + column])
            if store.low(variable) <= value <= store.high(variable):  # not so if an earlier column had this variable
                support.add(store, value)
        if not support.enforce(store, variable):
            return False
    return True


def _is_possible(store: Store, variables: Ints, row: Ints) -> bool:
    for column in range(len(variables)):  # noqa: SIM110
        if not store.contains(variables[column], int(row[column])):
            return False
    return True


@explains(propagate)
def explain(conflict: Conflict, variables: Ints, rows: Ints, counter: int) -> bool:
    """Each row has lost a value. The best to cite is of an event that is cited already, and then the earliest."""
    width, focus = len(variables), 0
    for column in range(width):
        if variables[column] == conflict.focus:
            focus = column
    low, high = conflict.given_low(variables[focus]), conflict.given_high(variables[focus])
    for start in range(0, len(rows), width):
        if not low <= rows[start + focus] <= high:
            continue
        best, least = 0, NEVER
        for column in range(width):
            event = conflict.lost_at(variables[column], int(rows[start + column]))
            price = 1 if ROOT < event < NEVER and conflict.cited.has(event) else 2 * min(event, NEVER // 2)
            if price < least:
                best, least = column, price
        if least == NEVER:
            return False
        conflict.cite_without(variables[best], int(rows[start + best]))
    return True


@explains(compact_table.propagate)
def explain_compact(conflict: Conflict, variables: Ints, numbers: Ints, notes: int) -> bool:
    return explain(conflict, variables, compact_table.rows_of(variables, numbers), notes)
