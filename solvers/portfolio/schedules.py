"""When each engine of a portfolio runs: side by side on several cores, or in turn on one."""

from __future__ import annotations

import time
from concurrent.futures import wait
from functools import partial
from itertools import count

from modeling.arrays import Ints
from solvers.constraint.job import Job, Outcome
from solvers.core.budget import Budget, in_thread
from solvers.portfolio.board import Board
from solvers.portfolio.members import Ours, expendable, run_cpsat
from solvers.portfolio.modes import Course, Modes

_HEAD_START = 0.15  # seconds in which CP-SAT settles a small job before anything else is loaded
_FULL_SPEED = 1.5  # seconds without an improvement after which our engines begin to rest
_LEAST_DUTY, _ANNEALING_DUTY = 0.15, 0.7  # annealing improves only at the end of each run
_POLL_SECONDS = 0.02
_FIRST_TURN = 1.0  # of CP-SAT's deterministic time
_WORK_A_TURN = 100_000_000  # of our engines, which takes about as long


def side_by_side(job: Job) -> Outcome:
    """CP-SAT has all the cores. Our engines run beside it, and rest more the longer they have not helped."""
    with job.budget.portion() as budget:
        team = _Team(Board(job), budget)
        try:
            team.run_cpsat()
        finally:
            outcome = team.board.close()
            budget.stop()
            wait([team.our_thread], 10 * _POLL_SECONDS)
            budget.compile_seconds = 0  # the search went on meanwhile
    if team.our_thread.done():
        team.our_thread.result()
    return outcome


class _Team:
    def __init__(self, board: Board, our_budget: Budget) -> None:
        self.board = board
        self._ours: Ours | None = None
        self._theirs: Budget | None = None
        self.our_thread = in_thread(partial(self._run_ours, our_budget))

    def run_cpsat(self) -> None:
        board, job = self.board, self.board.job
        modes, start = Modes(job), None
        for restarts in count():
            with job.budget.portion() as budget:
                self._theirs, streak, is_restarting = budget, self._streak, False
                board.heard_from.pop("cpsat", None)
                running = in_thread(partial(run_cpsat, board, budget, start, **modes.settings()))
                while not wait([running], _POLL_SECONDS).done:
                    is_restarting = is_restarting or modes.changes(self._course(streak))
                    if is_restarting or board.is_over.is_set():
                        budget.stop()
            running.result()
            if board.is_over.is_set() or job.budget.exhausted() or not is_restarting:
                return
            start, board.stats["restarts"] = _best(board, self._ours), restarts + 1

    @property
    def _streak(self) -> int:
        return ours.lns.streak if (ours := self._ours) else 0

    def _course(self, streak: int) -> Course:
        now, found_at = self.board.job.budget.elapsed(), self.board.found_at
        seconds = now - self.board.heard_from.get("cpsat", now)
        quiet = None if found_at is None else min(now - found_at, seconds)
        ours = self._ours
        return Course(seconds, quiet, self._streak - streak, bool(ours and ours.lead is not None))

    def _run_ours(self, budget: Budget) -> None:
        with expendable(self.board):
            self._search(budget)
        self._ours = None

    def _search(self, budget: Budget) -> None:
        board = self.board
        while not (self._theirs and _searched(self._theirs) > _HEAD_START):
            if board.is_over.wait(_POLL_SECONDS):
                return
        self._ours = ours = Ours.built(board, budget)
        worked = helped_at = owed = 0.0
        while ours and not (board.is_over.is_set() or budget.exhausted()):
            began = time.thread_time()
            has_helped = ours.advance()
            spent = time.thread_time() - began
            worked += spent
            helped_at = worked if has_helped else helped_at
            allowance = _FULL_SPEED + helped_at / 2
            duty = (allowance / max(worked - helped_at, allowance)) ** 2
            owed += spent * (1 / max(duty, _ANNEALING_DUTY if ours.lns.anneals else _LEAST_DUTY) - 1)
            if owed > _POLL_SECONDS:
                board.is_over.wait(owed)
                owed = 0.0


def _searched(budget: Budget) -> float:
    return budget.search_seconds() if budget.activity == "searching" else 0.0


def _best(board: Board, ours: Ours | None) -> Ints | None:
    lead = ours.lead if ours else None
    return board.latest.get("cpsat") if lead is None else lead


def in_turn(job: Job) -> Outcome:
    """Turns double, and are measured in work and not by the clock, so that a seed repeats the search."""
    board, ours = Board(job), None

    def is_over() -> bool:
        return board.is_over.is_set() or job.budget.exhausted()

    def run_cpsat_for(turn: int, start: Ints | None) -> None:
        settings = {"max_deterministic_time": _FIRST_TURN * 2**turn, "interleave_search": turn % 2 == 1}
        run_cpsat(board, job.budget, start, **settings)

    run_cpsat_for(0, None)
    with expendable(board):
        ours = None if is_over() else Ours.built(board, job.budget)
    for turn in count():
        if ours is None or is_over():
            break
        searching, ours = ours, None
        with expendable(board):
            due = searching.lns.work + _WORK_A_TURN * 2**turn
            while searching.lns.work < due and not is_over():
                searching.advance()
            ours = searching
        if ours and not is_over():
            run_cpsat_for(turn + 1, _best(board, ours))
    if not is_over():
        run_cpsat(board, job.budget, _best(board, None))
    return board.close()
