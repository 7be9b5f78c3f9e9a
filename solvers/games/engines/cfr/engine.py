"""Solves a game from its start, once, and looks up the information set that is asked about."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal, cast

import numpy as np
from pydantic import Field

from modeling.arrays import Floats, Ints
from modeling.limits import SEARCH_DEPTH
from modeling.meter import Stopped
from modeling.spelling import option
from solvers.core.machine import LoadableGame
from solvers.core.options import BackendOptions
from solvers.core.primitives import Random
from solvers.core.result import Stats
from solvers.games.base.information_sets import digest_of
from solvers.games.base.job import Answer, GameJob
from solvers.games.base.line import Line
from solvers.games.base.lots import draw_weighted
from solvers.games.base.plain import OutOfMemory, PlainGame
from solvers.games.base.positions import ABSENT
from solvers.games.base.tree import PATIENCE
from solvers.games.engines.cfr import monte_carlo
from solvers.games.engines.cfr.best_response import Appraisal
from solvers.games.engines.cfr.regrets import DISCOUNTED, PLUS, PREDICTIVE, VANILLA, Regrets
from solvers.games.engines.cfr.survey import Survey, tagged
from solvers.games.engines.cfr.unfolding import estimated_size
from solvers.games.engines.cfr.whole_game import EVERY_SET, WholeGame, from_the_start, lock_of, once, whole_game
from solvers.native.twins import Twin

TARGET = 0.001
_VARIANTS = {"vanilla": VANILLA, "plus": PLUS, "discounted": DISCOUNTED, "predictive": PREDICTIVE}
# Where nothing else ends a run. Unlike seconds, nodes give the same policy on every machine.
_WALKED_NODES, _SAMPLED_NODES, _INTERPRETED_NODES = 10**10, 10**7, 2 * 10**5
_STALLED_AFTER = 4_000
_EXTERNAL_HISTORIES = 5_000  # in one iteration


class Options(BackendOptions):
    exploitability: float | None = Field(default=None, ge=0, allow_inf_nan=False)
    """Stop once it is this small: by default 0.001, unless `iterations` is given."""
    iterations: int | None = Field(default=None, ge=1, le=2**53)
    """Stop after so many."""
    variant: Literal["predictive", "discounted", "plus", "vanilla"] = "predictive"
    """How earlier iterations are weighed, without sampling."""
    sampling: Literal["auto", "none", "external", "outcome"] = "auto"
    """By default it samples only if the tree does not fit."""
    seed: int = Field(default=0, ge=0, le=2**62)
    """For sampling."""


@dataclass(frozen=True)
class Solution:
    survey: Survey
    totals: Floats
    words_of: Callable[[Hashable], Ints]
    values: Sequence[float]
    """At the start."""
    appraisal: Appraisal | None
    exploitability: float | None
    information_sets: int | None
    """These three need the whole tree."""
    stats: Stats
    note: str | None


def search(job: GameJob, options: Options) -> Iterator[Answer]:
    job = _from_here(job) if _forgets(job) else job
    known = job.known
    with lock_of(job):
        solved = solution(job, options)
        number = solved.survey.sets.find(tagged(digest_of(known, solved.words_of), bool(known.legal)))
        shares = solved.survey.shares(number, known, solved.totals)
    found, note = solved.appraisal, solved.note
    values, move_values = None if known.own else solved.values, None
    if found and number != ABSENT and (arrival := found.arrivals[number]) > 0:
        values = (found.set_values[number] / arrival).tolist()
        move_values = (found.action_values[solved.survey.actions(number, known)] / arrival).tolist()
    if number == ABSENT and known.legal:
        note = "sampling never met this information set, so the move is random; ismcts suits such a game better"
    moves = [draw_weighted(np.array(shares), Random(job.seed))] if shares else []
    answer = Answer(values[0] if values else None, False, moves, solved.stats, note, values=values)
    answer = replace(answer, policy=shares or None, move_values=move_values or None)
    yield replace(answer, information_sets=solved.information_sets, exploitability=solved.exploitability)


def _forgets(job: GameJob) -> bool:
    """Where nothing is hidden, the past does not matter."""
    return bool(job.line.moves) and not (job.rules.traits.hidden or job.rules.repetition)


def _from_here(job: GameJob) -> GameJob:
    """Nobody else has a use for this part of the game."""
    rules = copy(job.rules)
    rules.shared = {}
    return job.but(line=Line(rules, job.line.state))


def unfold_game(job: GameJob, options: Options) -> None:
    """Build the tree before an agent's clock starts. That cannot be done a little at each move."""
    if not _forgets(job):
        with suppress(Stopped, OutOfMemory):  # the search meets these again, and reports them
            whole_game(job, any_size=options.sampling == "none")


def solution(job: GameJob, options: Options) -> Solution:
    """It may raise `Stopped`."""
    with lock_of(job):
        solver = once(job, (options, job.allowance), lambda: _Solver(from_the_start(job), options))
        has_more_time = job.is_live and job.budget.seconds is not None and not job.budget.exhausted()
        if not solver.solution or (solver.is_cut_short and has_more_time):
            solver.solution = solver.go_on(from_the_start(job))
        return solver.solution


class _Solver:
    """One run of CFR on a game, which can be taken up again where its budget stopped it."""

    def __init__(self, job: GameJob, options: Options) -> None:
        self._options, self._sampler = options, None
        self._whole = whole = whole_game(job, any_size=options.sampling == "none")
        if options.sampling == "none" and not whole:
            raise OutOfMemory(f"the tree does not fit in memory, or has games of more than {SEARCH_DEPTH:,} moves")
        self._survey = survey = replace(whole.survey) if whole else Survey.empty(job.new_tree(), 2**10)
        survey.tree = replace(survey.tree, pulse=job.budget.pulse)
        self._table = Regrets.empty(survey.sets.actions if whole else len(survey.sets.keys), _VARIANTS[options.variant])
        if not whole or options.sampling in ("external", "outcome"):
            self._sampler = _sampler(job, survey, self._table, options)
        self._words_of = lru_cache(2**16)(cast(LoadableGame, survey.tree.game).words_of)
        self._nodes, self._lowest, self._lowest_at = 0, np.inf, 0
        self.solution: Solution | None = None
        self.is_cut_short = False

    def go_on(self, job: GameJob) -> Solution:
        whole, survey, table, sampler = self._whole, self._survey, self._table, self._sampler
        survey.tree = replace(survey.tree, pulse=job.budget.pulse)
        note, self.is_cut_short = self._train(job), job.budget.exhausted()
        if not table.iterations:
            raise Stopped
        stats: Stats = {"iterations": table.iterations}
        stats |= {"histories": whole.tree.count} if whole else {"sets_met": survey.sets.count}
        found = whole.appraise(table.totals, job.budget, EVERY_SET) if whole else None
        values = found.values if found else cast(monte_carlo.Sampler, sampler).values
        if sampler and not whole:
            how = f"the tree does not fit, so it used {'external' if sampler.is_external else 'outcome'} sampling"
            note = "; ".join(filter(None, [how, "the information sets filled the memory" * sampler.is_full, note]))
        measured, count = (found.exploitability(), len(survey.decisions())) if found else (None, None)
        return Solution(survey, table.totals, self._words_of, values.tolist(), found, measured, count, stats, note)

    def _train(self, job: GameJob) -> str | None:
        """Iterate, and measure ever more seldom. Gives the reason if it stops short of its target."""
        budget, whole, table, sampler, options = job.budget, self._whole, self._table, self._sampler, self._options
        target = (0 if options.iterations else TARGET) if options.exploitability is None else options.exploitability
        is_interpreted = sampler and isinstance(sampler.survey.tree.game, PlainGame)
        usual = _INTERPRETED_NODES if is_interpreted else _SAMPLED_NODES if sampler else _WALKED_NODES
        last, began = options.iterations or 2**53, budget.pulse.nodes() - self._nodes
        while table.iterations < last:
            until = min(table.iterations + 1 + table.iterations // 16, last)
            if sampler:
                _sample(job, sampler, until)
                found = whole.appraise(table.totals, budget) if whole and not budget.exhausted() else None
            else:
                found = cast(WholeGame, whole).iterate(table, until, budget)
            self._nodes = budget.pulse.nodes() - began
            if budget.exhausted():
                return budget.why_stopped() if whole else None
            budget.note = f"{table.iterations:,} iterations"
            if found:
                if (measured := found.exploitability()) <= target:
                    break
                budget.note += f", exploitability {measured:.2g}"
                if measured < 0.9 * self._lowest:
                    self._lowest, self._lowest_at = measured, until
            if options.iterations:
                continue
            if found and until >= max(_STALLED_AFTER, 16 * self._lowest_at):
                return "the exploitability has stopped falling, as it may unless two players' values add up to 0"
            if not job.fills_its_time and self._nodes > usual:
                return f"it stopped at the usual effort; {option('time_limit')} or cfr:iterations=N lets it go on"
        return None


def _sampler(job: GameJob, survey: Survey, table: Regrets, options: Options) -> monte_carlo.Sampler:
    players, is_external = survey.tree.game.players, options.sampling == "external"
    if options.sampling == "auto":
        with job.searching(survey.tree):
            sizes = [estimated_size(survey.tree, _EXTERNAL_HISTORIES, player) for player in range(players)]
        is_external = max(sizes) <= _EXTERNAL_HISTORIES
    return monte_carlo.Sampler(survey, table, Random(options.seed), is_external, np.zeros(players), np.zeros(players))


def _sample(job: GameJob, sampler: monte_carlo.Sampler, until: int) -> None:
    survey, table, twin = sampler.survey, sampler.table, Twin(monte_carlo.iterate, job.budget, PATIENCE)
    while table.iterations < until and not job.budget.exhausted():
        with job.searching(survey.tree):
            (twin.step if job.budget.pulse.nodes() < PATIENCE else twin.native)(sampler, until)
        if survey.sets.has_leak:
            survey.refuse_leak(job.line)
        if survey.sets.is_short and not sampler.is_full:
            sampler.is_full = 2 * (survey.size() + 3 * table.totals.nbytes) > job.budget.memory_bytes
            if not sampler.is_full:
                survey.grow()
                for array in (table.regrets, table.strategy, table.totals):
                    array.resize(len(survey.sets.keys), refcheck=False)
