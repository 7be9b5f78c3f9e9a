"""The user's own function or object, as an agent."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from modeling.meter import Stopped
from modeling.rules.illegal import IllegalMove
from solvers.core.foreign import failure
from solvers.core.guests import Guest
from solvers.core.primitives import Random
from solvers.games.agents.base import Overrun
from solvers.games.agents.user_function import UserFunction
from solvers.games.agents.veil import Guesses
from solvers.games.base.game import FullGame
from solvers.games.base.job import Answer, GameJob

_METHODS = ("choose", "choose_move", "move", "act", "play")


class UserAgent:
    def __init__(self, given: Any, name: str, rules: FullGame) -> None:
        self.name = name
        self._function = UserFunction(given, name, "an agent", _METHODS, rules, ("knowledge", "sample"))
        self._guesses = Guesses()

    def choose(self, job: GameJob) -> Answer:
        known, random = job.knowledge, Random(job.seed)

        def sample() -> Any:
            return self._guesses.draw(job, known, random.bits())[0].state if known else job.line.state

        offered = {name: sample if name == "sample" else job.known for name in self._function.wants}
        return self._guesses.choose(job, lambda guessed: self._ask(guessed, offered))

    def _ask(self, job: GameJob, offered: Mapping[str, object]) -> Answer:
        self._function.prepare(job)
        legal = job.line.legal()
        choice = None
        with job.budget.portion(job.call_time) as clock, Guest(clock) as guest, suppress(Stopped):
            choice = guest.do(lambda: self._read(self._function(job.line.state, **offered), legal))
            choice = None if clock.exhausted() else choice
        if choice is None and job.budget.exhausted():
            return Answer(None, False, [], note="stopped before it had an answer")
        if choice is None:
            raise Overrun(self.name, job.call_time)
        try:
            return Answer(None, False, [choice if isinstance(choice, int) else job.line.find(choice, job.line.mover())])
        except IllegalMove as error:
            raise IllegalMove(f"{self.name}'s move {error.message}", error.place, *error.notes) from None

    def _read(self, action: Any, legal: Sequence[Any]) -> int | str:
        """The number of a legal action, or else a label. Comparing and printing may run the user's code too."""
        try:
            if isinstance(action, tuple) and len(action) == 2 and action not in legal and action[1] in legal:
                action = action[1]  # a search gives a value with its move
            return legal.index(action) if action in legal else str(action)
        except Exception as error:
            raise failure(f"{self.name}'s move", error) from error
