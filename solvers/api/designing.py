"""A designer's questions: is the game fair, which variant is fairest, and which agent is strongest."""

from __future__ import annotations

import math
import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from itertools import takewhile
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
from solvers.games.analysis.design.findings import Analysis, Variants, add_forced_win, side_by_side
from solvers.games.analysis.design.study import Plan, Study
from solvers.games.base.game import AnyGame
from solvers.games.base.job import GameJob

_LEAST_SECONDS = 6.0  # for each variant of a sweep, by default
_FIRST_LOOK = 0.6  # of a sweep's time
_PROVING_SHARE, _PROVING_SECONDS = 0.2, 3.0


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

    def begun(point: dict[str, Any], seconds: float) -> _Variant:
        needs_loading = bool(point) or isinstance(game, str | os.PathLike | Mapping)
        with budget.compiling("loading"):
            model = budget.abandoning(lambda: loader(game, point)) if needs_loading else game
        job, asked = prepared("analyse", model, {**resources, "budget": budget}, moves=moves)
        _check_open(job)
        budget.supervise(lambda: job.machines.new(1))  # the rules are compiled before the time is shared out
        study = Study(with_clock(job, None), replace(plan, seconds=seconds), partial(agent_of, rules=job.rules))
        return _Variant(study, asked, point_in(model, point) if point else {})

    usual = math.inf if games else max(USUAL_SECONDS, _LEAST_SECONDS * len(points))
    clock = _Clock(budget, budget.search_seconds() + usual)
    result: Analysis | Variants
    if sweep is None:
        try:
            result = begun({}, clock.left()).analysed(clock.left())
        except Stopped:
            result = _unplayed({})
    else:
        result = _swept(begun, points, clock, may_go_on=not games)
    result.interrupted, is_cut_short = budget.interrupted, not result.complete and budget.exhausted()
    too_slow = None if result.status != "unknown" else f"no game ended in time; {option('time_limit')} gives it longer"
    result.note = budget.noted(budget.why_stopped() if is_cut_short else too_slow)
    return result


@dataclass(frozen=True)
class _Clock:
    budget: Budget
    due: float
    """Where there is no time limit. Compiling does not count."""

    def left(self) -> float:
        budget = self.budget
        is_limited = budget.seconds is not None and math.isfinite(budget.seconds)
        return max((budget.seconds or 0) - budget.elapsed() if is_limited else self.due - budget.search_seconds(), 1e-3)


@dataclass
class _Variant:
    study: Study
    question: Question
    params: dict[str, Any]
    earlier: Analysis | None = None

    def analysed(self, seconds: float) -> Analysis:
        """The games come first, and a search for a proof has the last of the time. It is made only once."""
        job, earlier = self.study.job, self.earlier

        def work() -> Analysis:
            proving = 0 if earlier or not _has_one_value(job) else min(seconds * _PROVING_SHARE, _PROVING_SECONDS)
            found = self.study.analysis(seconds - proving)
            found.params, found.best_play = self.params, earlier.best_play if earlier else found.best_play
            if proving and found.finished and not found.best_play and not job.budget.exhausted():
                found.best_play = _best_play(job, self.question, proving)
            add_forced_win(found)
            return found

        self.earlier = found = timed(job, self.question, work)
        found.stats["seconds"] = sum(float(each.stats["seconds"]) for each in (found, earlier) if each)
        return found


def _has_one_value(job: GameJob) -> bool:
    """With other players, it may depend on which of its equally good moves each one takes."""
    traits = job.rules.traits
    return bool(traits.opposed or traits.par) and not traits.hidden


def _best_play(job: GameJob, question: Question, seconds: float) -> list[float] | None:
    job.budget.note = "looking for a proof"
    with job.budget.portion(seconds, counts_compiling=False) as budget:
        solved = answer(job.rules.game, None, Question(moves=question.moves, seed=question.seed), budget)
    return None if solved.value is None else solved.values or [solved.value, 0 - solved.value]


def _unplayed(point: dict[str, Any]) -> Analysis:
    return Analysis(status="unknown", backend="analyse", complete=False, params=point)


def _swept(
    begun: Callable[[dict[str, Any], float], _Variant], points: list[dict[str, Any]], clock: _Clock, may_go_on: bool
) -> Variants:
    """Each variant has a first look. What time is left goes to those that it has not settled."""
    budget, found, unsettled = clock.budget, list(map(_unplayed, points)), {}
    first_look = _FIRST_LOOK if may_go_on and len(points) > 1 else 1
    kept = clock.left() * (1 - first_look) if first_look < 1 else 0
    for at, point in takewhile(lambda _: not budget.exhausted(), enumerate(points)):
        try:
            variant = begun(point, clock.left() / (len(points) - at))
            found[at] = variant.analysed(max(clock.left() - kept, 0) / (len(points) - at))
        except Stopped:
            break
        except SpecError as error:  # at a later point it must not lose what has been found
            if at == 0:
                raise
            found[at] = replace(found[at], complete=True, note=error.message, verdict=f"Not played: {error.message}")
            continue
        if first_look < 1 and found[at].fairness not in ("fair", "unfair"):
            unsettled[at] = variant
    for done, (at, variant) in takewhile(lambda _: not budget.exhausted(), enumerate(unsettled.items())):
        found[at] = variant.analysed(clock.left() / (len(unsettled) - done))
    result = side_by_side(found, all(each.complete for each in found))
    result.model = found[0].model
    result.stats = {"seconds": budget.search_seconds(), "compile_seconds": budget.compile_seconds}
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

    result = timed(job, question, work)
    if not result.complete and (why := job.budget.why_stopped()) not in (result.note or ""):
        result.note = "; ".join(filter(None, [result.note, why]))
    return result


def _workers(agents: Iterable[Any], question: Question) -> int:
    """Python runs one thread at a time, so more would only spend each other's time, and share the user's objects."""
    return 1 if any(map(runs_user_code, agents)) else question.workers or 1


def _check_open(job: GameJob) -> None:
    if job.line.payoffs() is not None:
        where = f"after {option('moves')}" if job.line.moves else "at its start"
        raise SpecError(f"the game is already over {where}: {job.line.outcome()}")
