"""What an agent is, and the simplest one."""

from typing import Protocol

from solvers.core.primitives import Random
from solvers.games.base.job import Answer, GameJob


class Agent(Protocol):
    @property
    def name(self) -> str: ...

    def choose(self, job: GameJob) -> Answer:
        """Answer with at least one move, unless the job's budget runs out. A player is to move, not chance."""


class RandomAgent:
    name = "random"

    def choose(self, job: GameJob) -> Answer:
        game = job.machines.new(1)
        game.load(job.line.state, 0)
        return Answer(None, False, [Random(job.seed).below(game.moves(0))])
