"""The user's own function or object, as an agent."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from modeling.meter import Stopped
from modeling.rules.illegal import IllegalMove
from solvers.core.foreign import failure
from solvers.core.guests import Guest
from solvers.games.agents.base import Overrun
from solvers.games.agents.user_function import UserFunction
from solvers.games.base.game import FullGame
from solvers.games.base.job import Answer, GameJob

_METHODS = ("choose", "choose_move", "move", "act", "play")


class UserAgent:
    def __init__(self, given: Any, name: str, rules: FullGame) -> None:
        self.name = name
        self._function = UserFunction(given, name, "an agent", _METHODS, rules)

    def choose(self, job: GameJob) -> Answer:
        self._function.prepare(job)
        legal = job.line.legal()
        choice = None
        with job.budget.portion(job.call_time) as clock, Guest(clock) as guest, suppress(Stopped):
            choice = guest.do(lambda: self._read(self._function(job.line.state), legal))
            choice = None if clock.exhausted() else choice
        if choice is None and job.budget.exhausted():
            return Answer(None, False, [], note="stopped before it had an answer")
        if choice is None:
            raise Overrun(self.name, job.call_time)
        try:
            return Answer(None, False, [choice if isinstance(choice, int) else job.line.find(choice)])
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
