"""Arc consistency for constraints that reach two decisions through helpers, as `x == y + 1 or x == y - 2` does.

Their parts prune little one by one, so the pairs of values that they allow are posted as a table too.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any, TypeAlias

import numpy as np

from modeling.constraints.flat import Clauses, FlatModel, Linear
from solvers.constraint.backtracking.network import Network
from solvers.constraint.backtracking.propagators import table
from solvers.constraint.broadcasting import compared, evaluated, some_true

Row: TypeAlias = tuple[list[int], Callable[[list[Any]], Any]]
"""Variables, and a test of their values."""

_MOST_PAIRS = 4096
_FEWEST_PAIRS = 16  # fewer are as quickly tried
_MOST_ROWS = 20_000  # in a block, and definitions
_WORK = 1_000_000  # values computed
_WORK_OF_AN_ARRAY = 100


def post_pair_tables(network: Network) -> None:
    """The textbook's inference needs every table. Under `global`, only those that forbid much are worth their cost."""
    flat, is_choosy, work = network.flat, network.strength == "global", 0
    if network.strength == "none" or not 0 < len(flat.definitions) <= _MOST_ROWS:
        return
    through_helpers = (row for row in rows_of(flat, _MOST_ROWS) if max(row[0], default=0) >= flat.decisions)
    for (x, y), rows in rows_by_pair(flat, through_helpers).items():
        firsts, seconds = flat.domain(x), flat.domain(y)
        if not is_choosy * _FEWEST_PAIRS < len(firsts) * len(seconds) <= _MOST_PAIRS:
            continue
        allowed, spent = allowed_pairs(flat, x, y, rows)
        if not is_choosy or allowed.mean() <= 0.5:
            table.post(network, (x, y), [(firsts[i], seconds[j]) for i, j in np.argwhere(allowed).tolist()])
        work += spent
        if work > _WORK:
            return


def allowed_pairs(flat: FlatModel, x: int, y: int, rows: Iterable[Row]) -> tuple[Any, int]:
    """A matrix with a row for each value of x and a column for each of y, and the work that it took."""
    values = {x: np.array(flat.domain(x))[:, None], y: np.array(flat.domain(y))}
    allowed = np.ones((len(values[x]), len(values[y])), np.bool_)
    for variables, test in rows:
        _evaluate(flat, variables, values)
        allowed &= test([values[variable] for variable in variables])
    return allowed, sum(_WORK_OF_AN_ARRAY + each.size for each in values.values())


def rows_by_pair(flat: FlatModel, rows: Iterable[Row]) -> dict[tuple[int, ...], list[Row]]:
    scopes: dict[int, list[int]] = {}

    def scope(variables: Iterable[int]) -> list[int]:
        """The decisions that these depend on. Three stand for any more."""
        return sorted({d for v in variables for d in ([v] if v < flat.decisions else scopes.get(v, ()))})[:3]

    for target, definition in flat.definitions.items():
        scopes[target] = scope(definition.inputs)
    grouped = defaultdict(list)
    for variables, test in rows:
        if len(pair := scope(variables)) == 2:
            grouped[tuple(pair)].append((variables, test))
    return grouped


def rows_of(flat: FlatModel, most: int) -> Iterator[Row]:
    """The linear rows and the clauses, of the blocks that have at most so many."""
    for block in flat.constraints:
        if isinstance(block, Linear) and len(block.bounds) <= most:
            for row, factors, bound in zip(block.variables.tolist(), block.coefficients, block.bounds, strict=True):
                yield row, partial(compared, coefficients=factors, relation=block.relation, bound=bound)
        elif isinstance(block, Clauses) and len(block.literals) <= most:
            for literals in block.literals.tolist():
                yield [max(literal, ~literal) for literal in literals], partial(some_true, literals=literals)


def _evaluate(flat: FlatModel, variables: list[int], values: dict[int, Any]) -> None:
    """Add to `values` those of the variables, and of the helpers on the way to them."""
    pending = list(variables)
    while pending:
        variable = pending.pop()
        if variable in values:
            continue
        definition = flat.definitions.get(variable)
        if definition is None:
            values[variable] = flat.low[variable, None]
        elif missing := [each for each in definition.inputs if each not in values]:
            pending += (variable, *missing)
        else:
            values[variable] = np.asarray(evaluated(definition, [values[each] for each in definition.inputs]))
