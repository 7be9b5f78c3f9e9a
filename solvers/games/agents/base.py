"""What an agent is, and the simplest one."""

from typing import Protocol

from modeling.errors import SpecError
from modeling.rules.illegal import IllegalMove
from modeling.spelling import option
from solvers.core.foreign import UserCodeError
from solvers.core.primitives import Random
from solvers.games.base.job import Answer, GameJob


class Overrun(SpecError):
    def __init__(self, name: str, seconds: float) -> None:
        super().__init__(f"{name} gave no answer in {seconds:g} s, the time that {option('move_time')} allows")


class WrongSeat(SpecError):
    """An agent was given a player that it does not play."""


FORFEITS = (IllegalMove, Overrun, UserCodeError)
"""An agent that raises one of these loses the game. Any other error is a mistake in the rules or the arguments."""


class Agent(Protocol):
    @property
    def name(self) -> str: ...

    def choose(self, job: GameJob) -> Answer:
        """Answer with at least one move, unless the job's budget runs out. A player is to move, not chance.

        It is asked through `veil`, so with hidden state the job has the mover's `knowledge` in place of the line.
        """


class FrontEnd(Protocol):
    """Stands for a person. It is trusted with the true line, and must keep from them what is hidden."""

    @property
    def name(self) -> str: ...

    def move_in(self, job: GameJob) -> int:
        """It may take moves back first."""

    def see_end(self, job: GameJob, outcome: str) -> None: ...


class RandomAgent:
    name = "random"

    def choose(self, job: GameJob) -> Answer:
        if job.knowledge:
            return Answer(None, False, [Random(job.seed).below(len(job.knowledge.legal))])
        with job.tree() as tree:
            moves = tree.game.moves(tree.root)
        return Answer(None, False, [Random(job.seed).below(moves)])
