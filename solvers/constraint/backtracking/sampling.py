"""Parts of the search tree: all of them for a count in pieces, and random ones for an estimate."""

from __future__ import annotations

import heapq
from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import replace
from fractions import Fraction
from itertools import accumulate
from operator import mul

from modeling.constraints.flat import FlatModel
from modeling.errors import SpecError
from solvers.constraint.backtracking.decisions import EQUAL, SYMBOLS, Decision
from solvers.constraint.backtracking.options import Strategy
from solvers.constraint.backtracking.pacing import Pacer
from solvers.constraint.backtracking.path import SIZE
from solvers.constraint.backtracking.posting import network_of
from solvers.constraint.backtracking.search import GAVE_UP, PAUSED, Search, search_of
from solvers.constraint.subproblems import Subproblem
from solvers.core.budget import Budget
from solvers.scaling.pieces import Piece, Scale, Tally
from solvers.scaling.summing import summed

_PIECES = 512
_PILOT_DIVES = 32
_NODES_IN_A_SAMPLE = 500


def count_in_pieces(
    flat: FlatModel, strategy: Strategy, scale: Scale, budget: Budget, fingerprint: str = ""
) -> tuple[Tally, bool]:
    counter, diver = _searches(flat, strategy, 0, budget)
    return summed(count_subproblem, counter, lambda: _split(diver, flat.decisions, budget), fingerprint, scale, budget)


def count_subproblem(root: Search, subproblem: Subproblem, budget: Budget) -> Tally:
    if any(relation == "!=" and not root.store.narrow[variable] for variable, relation, _ in subproblem):
        # The mask table wrote it. A wide domain would keep the value that is ruled out.
        raise SpecError("this checkpoint resumes only with the backend options that it was begun with")
    return _count(root, [Decision(v, SYMBOLS.index(relation), value) for v, relation, value in subproblem], budget)


def _count(root: Search, assumed: Sequence[Decision], budget: Budget) -> Tally:
    search = deepcopy(root)
    search.begin(assumed)
    pacer = Pacer(search, budget)
    while pacer.slice(search) == PAUSED and not budget.exhausted():
        pass
    return Tally(search.found, search.nodes, search.failures)


def samples(flat: FlatModel, seed: int, budget: Budget) -> Iterator[tuple[Fraction, bool]]:
    """Unbiased estimates of the count, each with whether it is exact.

    Knuth's random dive is cut off where a small subtree is likely to be left, and that subtree is counted.
    """
    counter, diver = _searches(replace(flat, hints={}), Strategy("global", "smallest", "random", False), seed, budget)
    pilots = [accumulate((ways for _, ways in _dive(diver, [], budget)), mul) for _ in range(_PILOT_DIVES)]
    enough = sum(map(sum, pilots)) // (_PILOT_DIVES * _NODES_IN_A_SAMPLE)
    while True:
        subproblem, weight = [], 1
        for decision, ways in _dive(diver, [], budget):
            if weight <= enough:
                subproblem.append(decision)
                weight *= ways
        yield Fraction(weight * _count(counter, subproblem, budget).count), weight == 1


def _searches(flat: FlatModel, strategy: Strategy, seed: int, budget: Budget) -> tuple[Search, Search]:
    """One that only counts, and one that pauses at each solution."""
    counter = search_of(network_of(flat, strategy.inference, budget), strategy, seed, batch=0)
    diver = deepcopy(counter)
    diver.solutions = diver.store.trail.cells[None, : flat.decisions].copy()
    return counter, diver


def _dive(search: Search, subproblem: list[Decision], budget: Budget) -> list[tuple[Decision, int]]:
    """The decisions down to the first solution or failure, each with the number of ways that it could have gone."""
    search.begin(subproblem)
    search.found, search.failure_limit = 0, search.failures + 1
    pacer = Pacer(search, budget)
    while (status := pacer.slice(search)) == PAUSED and not search.found and not budget.exhausted():
        pass
    decisions = search.path.decisions()
    if status == GAVE_UP:  # it has already turned to the opposite of its last decision
        decisions[-1] = decisions[-1].negated()
    sizes = search.path.steps[: len(decisions), SIZE].tolist()
    return [(d, size if d.relation == EQUAL else 2) for d, size in zip(decisions, sizes, strict=True) if size > 1]


def _split(diver: Search, decisions: int, budget: Budget) -> list[Piece]:
    """Halve the largest part again and again, by the search's first step there on one of the spec's variables."""
    parts: list[tuple[float, list[Decision]]] = [(-1.0, [])]
    leaves: list[list[Decision]] = []
    while parts and len(parts) + len(leaves) < _PIECES and not budget.exhausted():
        share, subproblem = heapq.heappop(parts)
        if steps := [step for step in _dive(diver, subproblem, budget) if step[0].variable < decisions]:
            decision, ways = steps[0]
            heapq.heappush(parts, (share / ways, [*subproblem, decision]))
            heapq.heappush(parts, (share - share / ways, [*subproblem, decision.negated()]))
        else:
            leaves.append(subproblem)
    largest_first = [*(part for _, part in sorted(parts)), *leaves]
    return [Piece(1, [(d.variable, SYMBOLS[d.relation], d.value) for d in part]) for part in largest_first]
