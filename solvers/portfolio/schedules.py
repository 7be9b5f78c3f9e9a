"""When each engine of a portfolio runs: side by side on several cores, or in turn on one."""

from __future__ import annotations

import json
import os
import time
from concurrent.futures import Future, wait
from functools import partial
from itertools import count

from solvers.constraint.job import Job, Outcome
from solvers.core.budget import Budget, in_thread
from solvers.portfolio.board import Board
from solvers.portfolio.members import Ours, run_cpsat

T = json.loads(os.environ.get("TUNE", "{}"))
_HEAD_START = 0.15  # seconds in which CP-SAT settles a small job before anything else is loaded
_FULL_SPEED = T.get("full", 1.5)  # seconds for which our engines never rest
_LEAST_DUTY = T.get("duty", 0.15)
_FIRST_RESTART, _RESTART_GROWTH = T.get("restart", 2.0), 3
_POLL_SECONDS = 0.02
_FIRST_TURN = 1.0  # of CP-SAT's deterministic time
_WORK_A_TURN = 100_000_000  # of our engines, which takes about as long


def side_by_side(job: Job) -> Outcome:
    """CP-SAT has all the cores. Our engines run beside it, and rest more the longer they have not helped."""
    board, team = Board(job), _Team()
    with job.budget.portion() as budget:
        ours = in_thread(lambda: team.run_ours(board, budget))
        try:
            team.run_cpsat(board, ours)
        finally:
            outcome = board.close()
            budget.stop()
            budget.compile_seconds = 0  # the search went on meanwhile
    if wait([ours], 10 * _POLL_SECONDS).done:
        ours.result()
    return outcome


class _Team:
    ours: Ours | None = None
    theirs: Budget | None = None

    def run_cpsat(self, board: Board, ours: Future[None]) -> None:
        """It begins again from our solution if that is better, but ever more rarely, as it forgets what it learned."""
        job, start, patience = board.job, None, _FIRST_RESTART
        while not (board.is_over.is_set() or job.budget.exhausted()):
            with job.budget.portion() as budget:
                self.theirs = budget
                running = in_thread(partial(run_cpsat, board, budget, start, **T.get("cpsat", {})))
                start = None
                while not wait([running], _POLL_SECONDS).done:
                    if ours.done() and ours.exception():
                        board.close()
                    if (
                        start is None
                        and self.ours
                        and budget.search_seconds() > patience
                        and budget.activity == "searching"
                    ):
                        start = self.ours.lead
                    if board.is_over.is_set() or start is not None:
                        budget.stop()
            running.result()
            if start is None:
                return
            patience *= _RESTART_GROWTH
            board.stats["restarts"] = int(board.stats.get("restarts", 0)) + 1

    def run_ours(self, board: Board, budget: Budget) -> None:
        while not (self.theirs and self.theirs.activity == "searching" and self.theirs.search_seconds() > _HEAD_START):
            if board.is_over.wait(_POLL_SECONDS):
                return
        self.ours = ours = None if T.get("off") else Ours.built(board, budget)
        worked = helped_at = owed = 0.0
        while ours and not (board.is_over.is_set() or budget.exhausted()):
            began = time.thread_time()
            has_helped = ours.advance()
            spent = time.thread_time() - began
            worked += spent
            helped_at = worked if has_helped else helped_at
            duty = max(_LEAST_DUTY, min(1.0, (_FULL_SPEED + helped_at / 2) / (worked - helped_at + 1e-9)) ** 2)
            owed += spent * (1 / duty - 1)
            if owed > _POLL_SECONDS:
                board.is_over.wait(owed)
                owed = 0.0


def in_turn(job: Job) -> Outcome:
    """Turns double, and are measured in work and not by the clock, so that a seed repeats the search."""
    board, ours = Board(job), None
    for turn in count():
        share = 2**turn
        start = ours.lead if ours else None
        if start is None:
            start = board.latest.get("cpsat")
        run_cpsat(board, job.budget, start, max_deterministic_time=_FIRST_TURN * share, interleave_search=turn > 0)
        if board.is_over.is_set() or job.budget.exhausted():
            break
        ours = ours or Ours.built(board, job.budget)
        due = ours.lns.work + _WORK_A_TURN * share if ours else 0
        while ours and ours.lns.work < due and not (board.is_over.is_set() or job.budget.exhausted()):
            ours.advance()
        if board.is_over.is_set() or job.budget.exhausted():
            break
    return board.close()
