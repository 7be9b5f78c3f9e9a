"""Why an event happened, or the last failure. A reason is worked out only when conflict analysis asks for it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, cast

from modeling.arrays import Ints
from solvers.constraint.backtracking import decisions
from solvers.constraint.backtracking.clause_learning.conflict import Conflict
from solvers.constraint.backtracking.clause_learning.database import Database
from solvers.constraint.backtracking.clause_learning.implications import (
    BY_BOUNDS,
    BY_CLAUSE,
    BY_HOLES,
    CAUSE,
    KEY,
    NOBODY,
    OLD,
    VALUE,
)
from solvers.constraint.backtracking.kinds import EXPLAINERS, KINDS
from solvers.constraint.backtracking.network import (
    CONSTANT,
    COST,
    KIND,
    NUMBERS,
    NUMBERS_END,
    VARIABLES,
    VARIABLES_END,
)
from solvers.constraint.backtracking.propagation import Propagation
from solvers.native.switch import switch

# `switch` binds these in each copy of the templates below.
MIDDLE: Any = None
BELOW = ABOVE = CASE = cast(Callable[..., bool], None)


def _fork(kind: int, conflict: Conflict, variables: Ints, numbers: Ints, constant: int) -> bool:
    if kind < MIDDLE:
        return BELOW(kind, conflict, variables, numbers, constant)
    return ABOVE(kind, conflict, variables, numbers, constant)


def _leaf(kind: int, conflict: Conflict, variables: Ints, numbers: Ints, constant: int) -> bool:
    return CASE(conflict, variables, numbers, constant)


def _no_short_reason(conflict: Conflict, variables: Ints, numbers: Ints, constant: int) -> bool:
    return False


_explain: Callable[..., bool] = switch(_fork, _leaf, [EXPLAINERS.get(kind, _no_short_reason) for kind in KINDS])


@dataclass(frozen=True)
class Reasons:
    """Each method leaves its answer in `conflict.cited`."""

    conflict: Conflict
    propagation: Propagation
    database: Database

    def of_failure(self) -> None:
        graph = self.conflict.store.graph
        self.conflict.begin(graph.count, graph.emptied, NOBODY, 0)
        if graph.cause <= BY_CLAUSE:
            self._cite_clause((BY_CLAUSE - graph.cause) >> 1, NOBODY)
        else:
            self._ask(graph.cause)

    def of_event(self, event: int, key: int, value: int) -> None:
        """Earlier facts that imply a predicate, which this event made true."""
        conflict, variable = self.conflict, key >> 2
        row = conflict.store.graph.events[event]
        cause = int(row[CAUSE])
        conflict.begin(event, variable, key ^ 1 if cause >= 0 else NOBODY, value)
        if cause >= 0:
            self._ask(cause)
        elif cause == BY_BOUNDS:
            conflict.cite_at_least(variable, int(row[VALUE]))
            conflict.cite_at_most(variable, int(row[VALUE]))
        elif cause == BY_HOLES:
            self._cite_holes(int(row[KEY]), int(row[OLD]), value)
        else:
            self._cite_clause((BY_CLAUSE - cause) >> 1, (BY_CLAUSE - cause) & 1)

    def cost(self, cause: int) -> int:
        return int(self.propagation.records[cause, COST]) if cause >= 0 else 0

    def _ask(self, propagator: int) -> None:
        record, pool = self.propagation.records[propagator], self.propagation.pool
        variables, numbers = (
            pool[record[VARIABLES] : record[VARIABLES_END]],
            pool[record[NUMBERS] : record[NUMBERS_END]],
        )
        self.propagation.work += 2 * int(record[COST])
        if not _explain(int(record[KIND]), self.conflict, variables, numbers, int(record[CONSTANT])):
            for variable in variables:
                self.conflict.cite_domain(variable)

    def _cite_clause(self, clause: int, implied: int) -> None:
        literals = self.database.literals_of(clause)
        self.propagation.work += 2 * len(literals)
        for k in range(len(literals)):
            if k != implied:
                self.conflict.cite(int(literals[k, 0]) ^ 1, int(literals[k, 1]))

    def _cite_holes(self, key: int, old: int, value: int) -> None:
        """A bound went on from where it was put, past values that were gone already."""
        is_lower = key & 3 == decisions.ABOVE
        self.conflict.cite(key, old - int(is_lower))
        for hole in range(old if is_lower else value + 1, (value if is_lower else old) + 1):
            self.conflict.cite_without(key >> 2, hole)
