"""A second opinion for engines that go by hopes: what can be forced, and how soon, if no estimate is believed."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from solvers.games.base.job import Answer, GameJob, aside
from solvers.games.base.tree import Declared
from solvers.games.engines import expectiminimax, maxn
from solvers.games.engines.alphabeta import refined

NODES = 20_000
_ROUNDING = 1e-9


def with_progress(job: GameJob, answer: Answer, nodes: int = NODES, deepens: bool = True) -> Answer:
    """The answer, with the quickest win that is as good as its hope, or the slowest loss if that is its fear."""
    hope = answer.value_for(mover := job.line.mover())
    found = _forced(job.but(favourite=next(iter(answer.moves), None)), nodes, hope, deepens)
    if not (found and (forced := found.value_for(mover)) and answer.value is not None):
        return answer
    is_equal = math.isclose(forced, hope, rel_tol=_ROUNDING)
    is_lasting = found.is_proved or forced > 0  # a loss within the horizon may be a greater one beyond it
    is_taken = is_equal and is_lasting if answer.is_proved else is_equal or forced > max(hope, 0)
    return replace(answer, moves=found.moves[:1]) if is_taken else answer


def checked(job: GameJob, answer: Answer) -> Answer:
    """The answer, unless within the job's depth another move wins as much and sooner, or holds out better."""
    first, mover = answer.moves[0], job.line.mover()
    order = sorted(range(len(job.line.legal())), key=lambda move: move != first)
    found = _forced(replace(job, order=order), NODES)
    if not found or found.value is None or found.moves[0] == first:
        return answer
    forced = found.value_for(mover)
    if not job.rules.traits.opposed:  # max^n heeds no order, so its move need be no better than the answer's
        return (
            replace(answer, moves=found.moves[:1]) if found.is_proved and forced >= answer.value_for(mover) else answer
        )
    hopes_for_more = 0 < forced < answer.value_for(mover)
    return answer if hopes_for_more else replace(answer, moves=found.moves[:1])


def out_of_circles(job: GameJob, answer: Answer) -> Answer:
    """Once a game has come back to a position, a win that can be forced is preferred to the hope of a greater one."""
    if answer.is_proved or not answer.moves or job.rules.has_chance or not job.line.has_circled():
        return answer
    found = _forced(job, NODES, enough=math.ulp(0))
    is_won = found and found.value_for(job.line.mover()) > 0
    return replace(answer, moves=found.moves) if found and is_won else answer


def _unheeded(game: object) -> Declared:
    return Declared(is_heeded=False)


def _forced(job: GameJob, nodes: int, enough: float = math.inf, deepens: bool = True) -> Answer | None:
    """Take every unfinished game for a draw, and deepen until the nodes run out or the mover wins `enough`."""
    mover, traits = job.line.mover(), job.rules.traits
    engine: Callable[[GameJob, Any], Iterator[Answer]]
    engine = maxn.search if not traits.opposed else expectiminimax.search if traits.chance else refined.search

    def search(own: GameJob) -> Iterator[Answer]:
        for found in engine(own, refined.Options(proving=False, deepening=deepens)):
            yield found
            if 0 < enough * (1 - _ROUNDING) <= found.value_for(mover):
                return

    return aside(job.but(evaluator=_unheeded, wants_first=False), search, nodes)[0]
