"""What the functions for games share: from their arguments to a job, and the figures of a run."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from copy import copy
from dataclasses import replace
from numbers import Real
from typing import Any, TypeVar

from modeling.errors import SpecError
from modeling.rules.game import GameModel
from modeling.spelling import option
from solvers.core.inputs import kind_of
from solvers.core.question import RESOURCES, Question, whole
from solvers.core.result import Result
from solvers.games.base.job import GameJob
from solvers.games.base.line import Line
from solvers.games.base.starts import numbered_start

R = TypeVar("R", bound=Result)

CALL_SECONDS = 10.0
"""For a move of the user's own agent when no time is given, so that one that never ends cannot hold up the rest."""


def prepared(
    function: str, game: Any, resources: Mapping[str, Any], start: int | None = None, **options: Any
) -> tuple[GameJob, Question]:
    """The job at the position that `start` and the option `moves` lead to."""
    if (kind := kind_of(game)) != "game":
        raise SpecError(f"{function} is for `kind: game`, and this is `kind: {kind}`")
    question = replace(Question.of(function, resources, RESOURCES), **options)
    budget = question.spending()
    if start is not None:
        number = start if type(start) is int else whole(1)("start", start)
        position = budget.supervise(lambda: numbered_start(GameJob(Line.after(game), budget), number))
        assert isinstance(game, GameModel)
        game = copy(game)  # the caller's model keeps its own start
        game.begin_at(position)
    with budget.compiling("loading"):
        return GameJob(Line.after(game, question.moves), budget, seed=question.seed), question


def with_clock(job: GameJob, move_time: float | None) -> GameJob:
    if move_time is None:
        return replace(job, call_time=CALL_SECONDS)
    if not isinstance(move_time, Real) or not move_time > 0:
        raise SpecError(f"{option('move_time')} is a number of seconds above 0, not {move_time!r}")
    return replace(job, move_time=move_time if math.isfinite(move_time) else None, call_time=move_time)


def timed(job: GameJob, question: Question, work: Callable[[], R]) -> R:
    """A front end that brings its own budget reads the remarks there. Other callers find them in the note."""
    budget, began = job.budget, job.budget.search_seconds()
    result = budget.supervise(work)
    seconds = budget.search_seconds() - began
    result.stats = {"seconds": seconds, "compile_seconds": budget.compile_seconds, "nodes": budget.pulse.nodes()}
    result.model, result.question, result.interrupted = job.rules.game, question, budget.interrupted
    if not question.budget:
        is_cut_short = budget.exhausted() and not result.complete
        result.note = budget.noted(result.note or (budget.why_stopped() if is_cut_short else None))
    return result
