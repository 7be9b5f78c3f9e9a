"""Questions about how an agent plays in every information set of a game."""

from __future__ import annotations

from typing import Any, Unpack

from modeling.errors import SpecError
from modeling.spelling import option
from solvers.api.agents import agent_of
from solvers.api.game_jobs import prepared, timed, with_clock
from solvers.api.running import Resources
from solvers.core.question import whole
from solvers.games.analysis import exploitability as measuring
from solvers.games.base.game import AnyGame


def policy(
    game: AnyGame,
    agent: Any = "cfr",
    *,
    samples: int | None = None,
    move_time: float | None = None,
    **resources: Unpack[Resources],
) -> measuring.PolicyTable:
    """Each move's probability in every information set: by default an equilibrium, or else as the agent plays."""
    job, question = prepared("policy", game, resources)
    job, samples = with_clock(job, move_time), _checked(samples)
    return timed(job, question, lambda: measuring.policy_table(job, agent_of(agent, job.rules), samples))


def exploitability(
    game: AnyGame,
    *agents: Any,
    samples: int | None = None,
    move_time: float | None = None,
    **resources: Unpack[Resources],
) -> measuring.Exploitability:
    """What each player would gain by its exact best response. Give one agent for all the seats, or one for each.

    An agent that does not state its probabilities is asked up to `samples` times in each information set.
    """
    job, question = prepared("exploitability", game, resources)
    job, samples, seats = with_clock(job, move_time), _checked(samples), len(job.rules.players)
    if len(agents) not in (1, seats):
        raise SpecError(f"give one agent, or one for each of {', '.join(job.rules.players)}, and not {len(agents)}")

    def work() -> measuring.Exploitability:
        seated = [agent_of(agent, job.rules) for agent in agents]
        return measuring.exploitability(job, seated * (seats // len(agents)), samples)

    return timed(job, question, work)


def _checked(samples: int | None) -> int | None:
    if samples is not None and whole(2, 2**31)("samples", samples) % 2:
        raise SpecError(f"{option('samples')} must be even, since the answers are split in halves")
    return samples
