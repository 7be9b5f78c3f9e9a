"""A count in pieces, which threads or machines can share."""

from __future__ import annotations

import heapq

from modeling.constraints.flat import FlatModel
from modeling.errors import SpecError
from solvers.constraint.backtracking.decisions import SYMBOLS, Decision
from solvers.constraint.backtracking.dives import count_below, dive, searches
from solvers.constraint.backtracking.options import Strategy
from solvers.constraint.backtracking.search import Search
from solvers.constraint.subproblems import Subproblem
from solvers.core.budget import Budget
from solvers.scaling.pieces import Piece, Scale, Tally
from solvers.scaling.summing import summed

_PIECES = 512


def count_in_pieces(
    flat: FlatModel, strategy: Strategy, scale: Scale, budget: Budget, fingerprint: str = ""
) -> tuple[Tally, bool]:
    counter, diver = searches(flat, strategy, 0, budget)
    return summed(count_subproblem, counter, lambda: _split(diver, flat.decisions, budget), fingerprint, scale, budget)


def count_subproblem(root: Search, subproblem: Subproblem, budget: Budget) -> Tally:
    if any(relation == "!=" and not root.store.narrow[variable] for variable, relation, _ in subproblem):
        # The mask table wrote it. A wide domain would keep the value that is ruled out.
        raise SpecError("this checkpoint resumes only with the backend options that it was begun with")
    return count_below(root, [Decision(v, SYMBOLS.index(relation), value) for v, relation, value in subproblem], budget)


def _split(diver: Search, decisions: int, budget: Budget) -> list[Piece]:
    """Halve the largest part again and again, by the search's first step there on one of the spec's variables."""
    parts: list[tuple[float, list[Decision]]] = [(-1.0, [])]
    leaves: list[list[Decision]] = []
    while parts and len(parts) + len(leaves) < _PIECES and not budget.exhausted():
        share, subproblem = heapq.heappop(parts)
        if steps := [step for step in dive(diver, subproblem, budget) if step[0].variable < decisions]:
            decision, ways = steps[0]
            heapq.heappush(parts, (share / ways, [*subproblem, decision]))
            heapq.heappush(parts, (share - share / ways, [*subproblem, decision.negated()]))
        else:
            leaves.append(subproblem)
    largest_first = [*(part for _, part in sorted(parts)), *leaves]
    return [Piece(1, [(d.variable, SYMBOLS[d.relation], d.value) for d in part]) for part in largest_first]
