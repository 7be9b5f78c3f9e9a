"""Questions about a whole game, or about an agent."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Unpack

from solvers.api.running import Resources, supervised
from solvers.core.question import RESOURCES, Question
from solvers.games.analysis.verification import Verification, verification
from solvers.games.base.game import AnyGame
from solvers.games.base.job import GameJob
from solvers.games.base.line import Line
from solvers.learning.naming import agent_named


def verify(
    model: AnyGame,
    agent: str,
    *,
    side: str | None = None,
    moves: str | Sequence[Any] = (),
    **resources: Unpack[Resources],
) -> Verification:
    """Play an agent against every defence: from each of a spec's `starts`, or from the position after `moves`."""
    question = Question.of("verify", resources, RESOURCES)
    budget = question.spending()

    def work() -> Verification:
        job = GameJob(Line.after(model, moves), budget, seed=question.seed)
        return verification(job, agent_named(agent, job.rules), side)

    return supervised(budget, work)
