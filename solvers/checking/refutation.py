"""Refuting a heuristic in a space too large to list, by finding cheapest plans with a derived one."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain

from modeling.rules.claims import exceeds
from modeling.rules.model import Position
from modeling.rules.sample import Sample
from solvers.core.backends import BACKENDS
from solvers.core.budget import Budget
from solvers.search.escalation import Escalation, Guide
from solvers.search.run import Faulted, NoRoom, Spent

_WORK_FROM_THE_START = 6_000_000  # nodes, tables included
_WORK_A_SUSPECT = 50_000
_CANDIDATES, _SUSPECTS = 1000, 40


def add_cheapest_plans(sample: Sample, columns: Sequence[int], budget: Budget) -> None:
    """Add plans to the sample, along which the heuristics in these columns of its estimates meet the true costs."""
    guide = Guide(sample.model, budget)
    guide.derive(most_work=_WORK_FROM_THE_START, is_large=True, insists=False)
    if guide.has_tables:
        _follow(sample, Escalation(guide, BACKENDS["astar"], most_work=_WORK_FROM_THE_START))
        for column in columns:
            for position, h in _suspects(sample, column, guide):
                search = Escalation(guide, BACKENDS["astar"], start=position, cost=h, most_work=_WORK_A_SUSPECT)
                if _follow(sample, search):
                    break


def _follow(sample: Sample, search: Escalation) -> bool:
    """Whether it finds a plan. The sample meets any fault on the way again, and reports it."""
    states = []
    try:
        with suppress(Spent, NoRoom):
            states = search.states()
    except Faulted as fault:
        states = fault.states
    sample.follow(states)
    return bool(states)


def _suspects(sample: Sample, column: int, guide: Guide) -> Iterator[tuple[Position, float]]:
    """Only where a heuristic is above the derived one can it be too high. The furthest above, and the nearest home."""
    known = sorted(sample.estimates, key=lambda at: sample.estimates[at][column])
    derived, excess = guide.estimator(None), {}
    for at in chain(known[: _CANDIDATES // 2], known[:: math.ceil(2 * len(known) / _CANDIDATES)]):
        position, h = sample.positions[at], sample.estimates[at][column]
        if sample.line_to(position) is not None and exceeds(h, lower := derived(position)):
            excess[position, h] = h - lower
    worst = sorted(excess, key=excess.__getitem__, reverse=True)
    return iter(dict.fromkeys(chain(worst[: _SUSPECTS // 2], list(excess)[: _SUSPECTS // 2])))
