"""A function that takes a game and a state, and returns a move or a value with a move, as a game engine."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any

from modeling.errors import SpecError
from modeling.spelling import option
from solvers.bridges.own.calls import calling
from solvers.constraint.collector import WrongSolution
from solvers.core.request import Request
from solvers.core.result import Result
from solvers.games import driver
from solvers.games.agents.user_function import UserFunction
from solvers.games.agents.veil import Guesses
from solvers.games.base.game import AnyGame
from solvers.games.base.job import Answer, GameJob
from solvers.games.base.line import Line


def answer(game: AnyGame, request: Request) -> Result:
    return driver.answer(game, replace(request, backend=replace(request.backend, engine=_Engine(request))))


@dataclass(frozen=True)
class _Engine:
    request: Request

    def search(self, job: GameJob, options: Any) -> Iterator[Answer]:
        yield Guesses().choose(job, self._ask)

    def _ask(self, job: GameJob) -> Answer:
        line = job.line
        if line.rules.weights(line.state):
            raise SpecError("chance moves next, so there is no move to choose", None, f"add it to {option('moves')}")
        with calling(self.request) as (function, do):
            search = UserFunction(function, self.request.backend.name, "a game search", (), line.rules)
            given = do(lambda: search(line.state))
        value, move = given if _has_value(given, line) else (None, given)
        try:
            number = _number_of(move, line)
        except SpecError as error:
            raise WrongSolution(f"the backend's move fails its check: {error.message}") from None
        is_whole = job.depth is None and not line.rules.traits.hidden and not job.budget.exhausted()
        return Answer(None if value is None else float(value), value is not None and is_whole, [number])


def _has_value(given: Any, line: Line) -> bool:
    """A class's moves may be pairs themselves."""
    is_pair = isinstance(given, tuple) and len(given) == 2 and given not in line.legal()
    return is_pair and isinstance(given[0], Real) and math.isfinite(given[0])


def _number_of(move: object, line: Line) -> int:
    if move is None:
        raise SpecError("it gave None, and not a move")
    legal = line.legal()
    return legal.index(move) if move in legal else line.find(str(move))
