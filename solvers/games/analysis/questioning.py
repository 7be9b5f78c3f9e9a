"""Finds out an agent's policy, by asking it for its move in every information set, with one seed after another."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from modeling.arrays import Floats
from modeling.meter import Stopped
from solvers.core.budget import NO_LIMIT
from solvers.core.primitives import mix
from solvers.games.agents.base import Agent, RandomAgent
from solvers.games.agents.engine_agent import EngineAgent
from solvers.games.agents.veil import veiled
from solvers.games.base.job import GameJob
from solvers.games.engines.cfr.engine import Solution, unfold_game
from solvers.games.engines.cfr.whole_game import WholeGame

MOST_SAMPLES = 1_024
_SECONDS = 10.0  # after which no further round is begun, unless the samples or a time limit are given
_SOLVING_SHARE = 0.75  # of a time limit
_CONVINCING = 2_000  # answers that have never varied


@dataclass(frozen=True)
class Answers:
    halves: Floats
    """For each action, how often it was chosen: with the even seeds, and with the odd ones."""
    samples: int | None
    """How often each set was asked. None if every agent stated its probabilities."""
    varied: int
    """The sets in which the answers differed."""


def solution_of(agent: Agent, job: GameJob) -> Solution | None:
    """An engine that solves the whole game need not be asked move by move."""
    if not (isinstance(agent, EngineAgent) and (solve := getattr(agent.backend.load(), "solution", None))):
        return None
    unfold_game(job, agent.options)
    limit, effort = job.budget.seconds, agent.effort
    seconds = effort.seconds or (limit and _SOLVING_SHARE * (limit - job.budget.elapsed()))
    job = job.but(move_time=None, allowance=(effort.seconds, effort.nodes))
    with job.budget.portion(seconds, counts_compiling=False) as budget, budget.node_limit(effort.nodes or NO_LIMIT):
        solved: Solution = solve(job.but(budget=budget), agent.options)
    return solved


class Questioning:
    def __init__(self, job: GameJob, whole: WholeGame, agents: Sequence[Agent], everywhere: bool) -> None:
        """Unless `everywhere`, an agent is not asked in the sets that its own moves never lead to."""
        self._job, self._whole, self._agents, self._everywhere = job, whole, agents, everywhere
        sets, players = whole.sets, len(agents)
        self._halves = np.zeros((2, len(sets.reach)))
        self._halves[:, :players] = 1
        self._asked = np.zeros(len(sets.players), np.int64)
        self._is_stated = np.diff(sets.first) <= 1
        self._has_varied = np.zeros(len(sets.players), np.bool_)
        self._halves[:, sets.first[:-1][np.diff(sets.first) == 1]] = 1
        owners = np.concatenate([np.arange(players), np.repeat(sets.players, np.diff(sets.first))])
        for player, agent in enumerate(agents):
            solved = solution_of(agent, job)
            if isinstance(agent, RandomAgent) or (solved and solved.survey.sets is whole.survey.sets):
                self._halves[:, owners == player] = solved.totals[owners == player] if solved else 1
                self._is_stated[sets.players == player] = True

    def answers(self, samples: int | None) -> Answers:
        """In rounds that double the samples. It raises `Stopped` if the budget ends before the first does."""
        budget, began, found, wanted = self._job.budget, self._job.budget.search_seconds(), None, 2
        while True:
            try:
                self._ask_all(wanted)
            except Stopped:
                if found:
                    return found
                raise
            is_exact = not self._asked[~self._is_stated].any()
            found = Answers(self._halves.copy(), None if is_exact else wanted, int(self._has_varied.sum()))
            is_late = budget.seconds is None and budget.search_seconds() - began > _SECONDS
            is_enough = is_late or (not found.varied and self._asked.sum() >= _CONVINCING)
            if is_exact or wanted >= (samples or MOST_SAMPLES) or (is_enough and not samples):
                return found
            wanted = min(2 * wanted, samples or MOST_SAMPLES)

    def _ask_all(self, wanted: int) -> None:
        job, whole, parents = self._job, self._whole, self._whole.sets.parents
        if self._is_stated.all():
            return

        def is_wanted(number: int) -> bool:
            return not self._is_stated[number] and (self._everywhere or self._is_reached(parents[number]))

        for number, line, known in whole.survey.situations(job.line, job.budget, is_wanted):
            actions = whole.survey.actions(number, known)
            asking, earlier = veiled(job.but(line=line.copy()), known), None
            job.budget.note, job.budget.fraction = f"{wanted:,} answers from each set", number / len(parents)
            while (count := int(self._asked[number])) < wanted and not self._is_stated[number]:
                answer = self._agents[known.player].choose(asking.but(seed=mix(mix(job.seed ^ mix(number)) + count)))
                if job.budget.exhausted():
                    raise Stopped
                shares = np.array(answer.policy or np.arange(len(actions)) == answer.moves[0], float)
                so_far = self._halves[:, actions].sum(axis=0)
                self._has_varied[number] |= not np.allclose(so_far, count * shares)
                self._is_stated[number] = bool(answer.policy) and answer.policy == earlier
                self._halves[count % 2, actions] += shares
                self._asked[number], earlier = count + 1, answer.policy

    def _is_reached(self, action: int) -> bool:
        sets = self._whole.sets
        while action >= len(self._agents):
            if not self._halves[:, action].any():
                return False
            action = int(sets.parents[np.searchsorted(sets.first, action, "right") - 1])
        return True
