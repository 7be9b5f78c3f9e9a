"""The user's own function or object, as the evaluation that our engines search with."""

from __future__ import annotations

import math
import reprlib
import time
from collections.abc import Callable
from numbers import Real
from typing import Any, TypeVar, cast

from modeling.meter import Stopped
from solvers.core.foreign import UserCodeError
from solvers.core.machine import Game, LoadableGame
from solvers.games.agents.base import Overrun
from solvers.games.agents.user_function import UserFunction
from solvers.games.agents.watchdog import watched
from solvers.games.base.game import FullGame
from solvers.games.base.job import GameJob

T = TypeVar("T")

_METHODS = ("evaluate", "evaluation", "estimate", "value")
_GRACE_SECONDS = 0.5  # for the call that is under way when the budget runs out


class UserEvaluation:
    """An `Evaluator` that is no dataclass, so the search runs as Python, although the rules stay compiled."""

    def __init__(self, given: Any, name: str, rules: FullGame) -> None:
        self.name = name
        self._function = UserFunction(given, name, "an evaluation", _METHODS, rules)
        self._called_at = math.inf

    def __call__(self, game: LoadableGame) -> UserEvaluation:
        """It serves every machine."""
        return self

    def estimate(self, game: Game, at: int) -> float:
        return self.of(cast(LoadableGame, game).read(at))

    def of(self, state: Any) -> float:
        self._called_at = time.perf_counter()
        number = self._function(state)
        self._called_at = math.inf
        if not isinstance(number, Real) or math.isnan(number):
            raise UserCodeError(f"the evaluation {self.name} must give a number, not {reprlib.repr(number)}")
        return float(number)

    def watching(self, search: Callable[[], T], job: GameJob) -> T:
        """Run a search, which cannot heed its budget while it waits for a call that does not return."""
        self._function.prepare(job)
        self._called_at = math.inf

        def is_stuck() -> bool:
            return time.perf_counter() - self._called_at > (_GRACE_SECONDS if job.budget.exhausted() else job.call_time)

        try:
            return watched(search, is_stuck)
        except Stopped:
            if job.budget.exhausted():
                raise
            raise Overrun(self.name, job.call_time) from None
