"""A game whose whole tree is in memory. It is unfolded once, for all who ask."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from threading import RLock
from typing import Any, TypeVar

import numpy as np

from modeling import limits
from modeling.arrays import Floats
from modeling.meter import Stopped
from solvers.core.budget import Budget, Pulse
from solvers.games.base.job import GameJob
from solvers.games.base.line import Line
from solvers.games.base.plain import PlainGame
from solvers.games.engines.cfr.best_response import Appraisal, expect, respond
from solvers.games.engines.cfr.regrets import VANILLA, Regrets, Sets, iterate
from solvers.games.engines.cfr.survey import Survey
from solvers.games.engines.cfr.unfolding import GameTree, unfolded
from solvers.native.twins import Twin

T = TypeVar("T")

_PATIENCE = 30_000
_LEAST_SECONDS = 1.0
NOTHING, RESPONSES, EVERY_SET = range(3)
"""How much is appraised."""


def run(tree: GameTree, sets: Sets, table: Regrets, found: Appraisal, pulse: Pulse, until: int, detail: int) -> None:
    """One kernel for all that is done with a tree, since each takes seconds to compile."""
    if until > 0:
        iterate(tree, sets, table, pulse, until)
    if detail >= RESPONSES and (until == 0 or not pulse.stopped()):
        respond(tree, sets, found, table.totals)
        pulse.add(tree.count)
    for player in range(len(tree.last) if detail == EVERY_SET else 0):
        expect(tree, sets, found, player, 0, 1.0)


@dataclass(frozen=True)
class WholeGame:
    survey: Survey
    tree: GameTree
    sets: Sets

    def iterate(self, table: Regrets, until: int, budget: Budget) -> Appraisal:
        """The appraisal means nothing if the budget runs out."""
        return self._run(table, until, RESPONSES, budget)

    def appraise(self, weights: Floats, budget: Budget, detail: int = RESPONSES) -> Appraisal:
        """Of the policy that is in proportion to a weight for each action. It is finished even if the time is up."""
        return self._run(Regrets(weights, weights, weights, weights, VANILLA), 0, detail, budget)

    def _run(self, table: Regrets, until: int, detail: int, budget: Budget) -> Appraisal:
        twin, found = Twin(run, budget, _PATIENCE), Appraisal.empty(self.sets, len(self.tree.last))
        arguments = self.tree, self.sets, table, found, budget.pulse
        if self.tree.count > _PATIENCE:  # too large for Python, so wait for the compiler
            twin.native(*arguments, 0, NOTHING)
            if not twin.is_native and budget.exhausted():
                raise Stopped
        twin.step(*arguments, until, detail)
        return found


def from_the_start(job: GameJob) -> GameJob:
    return replace(job, line=Line(job.rules, job.line.states[0]), knowledge=None, evaluator=None, trace=False)


def lock_of(job: GameJob) -> Any:
    """The seats and workers of a match share what has been worked out, and take turns with it."""
    return job.rules.shared.setdefault(RLock, RLock())


def once(job: GameJob, key: Any, make: Callable[[], T]) -> T:
    with lock_of(job):
        if (key := (key, job.line.states[0])) not in job.rules.shared:
            job.rules.shared[key] = make()
        made: T = job.rules.shared[key]
        return made


def whole_game(job: GameJob, any_size: bool = False) -> WholeGame | None:
    """None if the tree does not fit: in memory, or unless `any_size` in reasonable time. It may raise `Stopped`."""

    def unfold() -> WholeGame | None:
        start = from_the_start(job)
        tree = start.new_tree()
        most = limits.INTERPRETED_TREE if isinstance(tree.game, PlainGame) else limits.WHOLE_TREE
        if not (found := unfolded(start, tree, 2**62 if any_size else most)):
            if job.budget.exhausted():
                raise Stopped
            return None
        survey, nodes = found
        count, reach = survey.sets.count, np.ones(survey.sets.actions)
        sets = Sets(survey.sets.first[: count + 1], survey.players[:count], nodes.parents[:count], reach)
        return WholeGame(survey, nodes, sets)

    return (whole_game(job) if any_size else None) or once(job, (WholeGame, any_size), unfold)


def fits(job: GameJob) -> bool:
    """Under a time limit, a tree that takes a third of it to unfold could not be solved in the rest."""

    def try_unfolding() -> bool:
        seconds = job.budget.seconds and max(job.budget.seconds / 3, _LEAST_SECONDS)
        with job.budget.portion(seconds, counts_compiling=False) as budget, suppress(Stopped):
            return whole_game(job.but(budget=budget)) is not None
        return False

    return once(job, fits, try_unfolding)
