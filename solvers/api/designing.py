"""A designer's questions: is the game fair, which variant is fairest, and which agent is strongest."""

from __future__ import annotations

import math
import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any, Unpack, overload

from modeling import limits
from modeling.errors import SpecError
from modeling.meter import Stopped
from modeling.spelling import option
from solvers.api.agents import agent_of, runs_user_code
from solvers.api.game_jobs import prepared, timed, with_clock
from solvers.api.games import Moves
from solvers.api.running import Resources
from solvers.api.solving import answer
from solvers.api.sweeps import Loader, Sweep, model_at, point_in, sweep_points
from solvers.core.budget import Budget
from solvers.core.question import RESOURCES, Question, whole
from solvers.games.analysis import tournament as rounds
from solvers.games.analysis.design.competence import USUAL_SECONDS
from solvers.games.analysis.design.findings import Analysis, Variants, side_by_side
from solvers.games.analysis.design.study import Plan, Study
from solvers.games.base.game import AnyGame
from solvers.games.base.job import GameJob

_LEAST_SECONDS = 6.0  # for each variant of a sweep, by default
_PROVING_SHARE = 0.1
_PROVING_SECONDS = 1.0  # where the games have no time limit to take a share of


@overload
def analyse(
    game: Any,
    *,
    sweep: None = None,
    games: int | None = None,
    agent: Any = None,
    openings: int | None = None,
    moves: Moves = (),
    loader: Loader = model_at,
    **resources: Unpack[Resources],
) -> Analysis: ...


@overload
def analyse(
    game: Any,
    *,
    sweep: Sweep,
    games: int | None = None,
    agent: Any = None,
    openings: int | None = None,
    moves: Moves = (),
    loader: Loader = model_at,
    **resources: Unpack[Resources],
) -> Variants: ...


def analyse(
    game: Any,
    *,
    sweep: Sweep | None = None,
    games: int | None = None,
    agent: Any = None,
    openings: int | None = None,
    moves: Moves = (),
    loader: Loader = model_at,
    **resources: Unpack[Resources],
) -> Analysis | Variants:
    """Play a game many times with a competent agent in every seat, and say whether it is fair.

    It takes about half a minute, or `time_limit`. With `games` it plays so many, and the seed settles the result.
    `sweep` maps params to their values, and gives `Variants`. `loader(game, params)` gives the model at each point.
    """
    games = None if games is None else whole(1, limits.KEPT_GAMES)("games", games)
    openings = None if openings is None else whole(0)("openings", openings)
    question = replace(Question.of("analyse", resources, RESOURCES), moves=moves)
    budget, points = question.spending(), sweep_points(sweep)
    plan = Plan(games, math.inf, agent or None, openings, _workers([agent] if agent else [], question))

    def at(number: int) -> Analysis:
        point, needs_loading = points[number], bool(points[number]) or isinstance(game, str | os.PathLike | Mapping)
        with budget.compiling("loading"):
            model = budget.abandoning(lambda: loader(game, point)) if needs_loading else game
        job, asked = prepared("analyse", model, {**resources, "budget": budget}, moves=moves)
        _check_open(job)
        found = _analysis(with_clock(job, None), asked, replace(plan, seconds=_seconds(budget, games, points, number)))
        found.params = point_in(model, point) if point else {}
        return found

    if sweep is None:
        try:
            found = at(0)
        except Stopped:
            found = Analysis(status="unknown", backend="analyse", complete=False, interrupted=budget.interrupted)
        is_cut_short = not found.complete and budget.exhausted()
        found.note = budget.noted(budget.why_stopped() if is_cut_short else None)
        return found
    return _swept(at, points, budget)


def _seconds(budget: Budget, games: int | None, points: list[Any], number: int) -> float:
    """For this variant. A time limit is for all of them together."""
    if budget.seconds is not None and math.isfinite(budget.seconds):
        return max(budget.seconds - budget.elapsed(), 1e-3) / (len(points) - number)
    return math.inf if games else max(USUAL_SECONDS / len(points), _LEAST_SECONDS)


def _analysis(job: GameJob, question: Question, plan: Plan) -> Analysis:
    """The games come first, and a search for a proof has the last of the time."""
    proving = plan.seconds * _PROVING_SHARE if math.isfinite(plan.seconds) else _PROVING_SECONDS
    study = Study(job, replace(plan, seconds=plan.seconds - proving), partial(agent_of, rules=job.rules))

    def work() -> Analysis:
        found = study.analysis()
        if found.finished and not job.budget.exhausted():
            found.best_play = _best_play(job, question, proving)
        return found

    return timed(job, question, work)


def _best_play(job: GameJob, question: Question, seconds: float) -> list[float] | None:
    """Only between two whose interests are opposed does a game have one value, whichever best moves are taken."""
    if len(job.rules.players) > 2 or not (job.rules.traits.opposed or job.rules.traits.hidden):
        return None
    job.budget.note = "looking for a proof"
    with job.budget.portion(seconds, counts_compiling=False) as budget:
        solved = answer(job.rules.game, None, Question(moves=question.moves, seed=question.seed), budget)
    return None if solved.value is None else [solved.value, 0 - solved.value]


def _swept(at: Callable[[int], Analysis], points: list[dict[str, Any]], budget: Budget) -> Variants:
    """A mistake at the first point is one in the spec. At a later one it must not lose what has been found."""
    variants, is_whole = [], True
    for number, point in enumerate(points):
        blank = Analysis(status="unknown", backend="analyse", complete=False, params=point)
        try:
            variants.append(blank if budget.exhausted() else at(number))
            is_whole = is_whole and bool(variants[-1].complete)
        except Stopped:
            variants.append(blank)
            is_whole = False
        except SpecError as error:
            if number == 0:
                raise
            variants.append(replace(blank, note=error.message, verdict=f"Not played: {error.message}"))
    result = side_by_side(variants, is_whole)
    result.model, result.interrupted = variants[0].model, budget.interrupted
    result.stats = {"seconds": budget.search_seconds(), "compile_seconds": budget.compile_seconds}
    result.note = budget.noted(None if is_whole else budget.why_stopped())
    return result


def tournament(
    game: AnyGame,
    *agents: Any,
    games: int = 40,
    openings: int | None = None,
    moves: Moves = (),
    move_time: float | None = None,
    **resources: Unpack[Resources],
) -> rounds.Tournament:
    """Play every agent against every other, in every seat, and rate them. The agents may also come in one list.

    `games` is for each table, and is rounded up so that all have each seat equally often.
    """
    field = list(agents[0] if len(agents) == 1 and isinstance(agents[0], list | tuple) else agents)
    if not 2 <= len(field) <= limits.TOURNAMENT_AGENTS:
        raise SpecError(f"a tournament takes from 2 to {limits.TOURNAMENT_AGENTS} agents, not {len(field)}")
    games = whole(1, limits.KEPT_GAMES)("games", games)
    openings = None if openings is None else whole(0)("openings", openings)
    job, question = prepared("tournament", game, resources, moves=moves)
    job, workers = with_clock(job, move_time), _workers(field, question)
    _check_open(job)

    def work() -> rounds.Tournament:
        return rounds.tournament(job, lambda: [agent_of(each, job.rules) for each in field], games, openings, workers)

    return timed(job, question, work)


def _workers(agents: Iterable[Any], question: Question) -> int:
    """Python runs one thread at a time, so more would only spend each other's time, and share the user's objects."""
    return 1 if any(map(runs_user_code, agents)) else question.workers or 1


def _check_open(job: GameJob) -> None:
    if job.line.payoffs() is not None:
        where = f"after {option('moves')}" if job.line.moves else "at its start"
        raise SpecError(f"the game is already over {where}: {job.line.outcome()}")
