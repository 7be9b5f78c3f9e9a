"""The user's own function or object, as the evaluation that our engines search with."""

from __future__ import annotations

import math
import reprlib
from collections.abc import Callable, Sequence
from numbers import Real
from typing import Any, TypeVar, cast

import numpy as np

from modeling.arrays import Floats
from modeling.meter import METER, Stopped
from modeling.rules.game import against
from solvers.core.budget import Budget
from solvers.core.foreign import UserCodeError
from solvers.core.guests import GRACE_SECONDS, Guest
from solvers.core.machine import Game, LoadableGame
from solvers.games.agents.base import Overrun
from solvers.games.agents.user_function import UserFunction
from solvers.games.base.game import FullGame
from solvers.games.base.job import GameJob

T = TypeVar("T")

_METHODS = ("evaluate", "evaluation", "estimate", "value")


class UserEvaluation:
    """An `Evaluator` that is no dataclass, so the search runs as Python, although the rules stay compiled."""

    def __init__(self, given: Any, name: str, rules: FullGame) -> None:
        self.name = name
        self._function = UserFunction(given, name, "an evaluation", _METHODS, rules)
        self._clock, self._call_time = Budget(), math.inf
        """The clock runs only during a call."""

    def __call__(self, game: LoadableGame) -> UserEvaluation:
        """It serves every machine."""
        return self

    def estimate(self, game: Game, at: int) -> float:
        return self.of(cast(LoadableGame, game).read(at))

    def estimates(self, game: Game, at: int, values: Floats) -> None:
        """For an engine that keeps a value for each player, it may give one for each."""
        given = self._called(cast(LoadableGame, game).read(at))
        is_listed = isinstance(given, Sequence | np.ndarray) and len(given) == len(values)
        values[:] = list(map(self._checked, given)) if is_listed else against(self._checked(given), len(values))

    def of(self, state: Any) -> float:
        return self._checked(self._called(state))

    def _called(self, state: Any) -> Any:
        self._clock.seconds = self._clock.elapsed() + self._call_time
        number = self._function(state)
        if self._clock.elapsed() > self._clock.seconds:
            raise Stopped
        self._clock.seconds = math.inf
        return number

    def _checked(self, number: Any) -> float:
        if not isinstance(number, Real) or math.isnan(number):
            raise UserCodeError(f"the evaluation {self.name} must give a number, not {reprlib.repr(number)}")
        return float(number)

    def watching(self, search: Callable[[], T], job: GameJob) -> T:
        """Run a search, which cannot heed its budget while it waits for a call that does not return."""
        self._function.prepare(job)
        self._call_time, search = job.call_time, METER.stopping_when(METER.should_stop)(search)
        try:
            with job.budget.portion() as self._clock, Guest(self._clock, GRACE_SECONDS) as guest:
                return guest.do(search)
        except Stopped:
            if job.budget.exhausted():
                raise
            raise Overrun(self.name, job.call_time) from None
