"""The engines of a portfolio, as it runs them."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING

from modeling.arrays import Ints
from solvers.constraint import cpsat
from solvers.core.budget import Budget
from solvers.portfolio.board import Board

if TYPE_CHECKING:
    from solvers.local.lns.search import Lns


def run_cpsat(board: Board, budget: Budget, start: Ints | None, **settings: object) -> None:
    """CP-SAT cannot be told of a solution while it runs, but it can start from one."""
    job = board.job_for("cpsat", budget)
    if start is not None:
        job = replace(job, flat=replace(job.flat, hints=dict(enumerate(start.tolist()))))
    if cpsat.run(job, cpsat.Options(), **settings).complete:
        board.proved("cpsat")


@contextmanager
def expendable(board: Board) -> Iterator[None]:
    """If our engines fail inside, CP-SAT goes on alone, and the result's note says so."""
    try:
        yield
    except Exception as error:
        if board.has_job_failed:
            raise
        if not (board.is_over.is_set() or board.job.budget.exhausted()):
            board.job.budget.remark(f"CP-SAT went on alone, since the other searches failed ({error!r})")


class Ours:
    """Backtracking and the neighbourhood search, which go on from CP-SAT's solutions too."""

    def __init__(self, board: Board, lns: Lns) -> None:
        self._board, self.lns = board, lns
        self._adopted: Ints | None = None
        self.cost_of_cpsat: int | None = None

    @classmethod
    def built(cls, board: Board, budget: Budget) -> Ours | None:
        """None if the propagators do not fit in the time or the memory."""
        from solvers.constraint.backtracking.network import OutOfBudget
        from solvers.local.lns.search import Lns

        try:
            return cls(board, Lns(board.job_for("lns", budget), waits=True))
        except OutOfBudget:
            return None

    @property
    def lead(self) -> Ints | None:
        """Our best solution, if CP-SAT has none as good."""
        values, rival = self.lns.values, self.cost_of_cpsat
        is_ahead = values is not None and (rival is None or self.lns.cost < rival)
        return values[: self._board.job.flat.decisions] if values is not None and is_ahead else None

    def catch_up(self) -> None:
        theirs = self._board.latest.get("cpsat")
        if self._board.job.goal == "optimum" and theirs is not None and theirs is not self._adopted:
            self._adopted, self.cost_of_cpsat = theirs, self.lns.adopt(theirs)

    def advance(self) -> bool:
        """Search a little, and say whether that gave a better solution."""
        self.catch_up()
        cost = self.lns.cost
        if not self.lns.advance() and self.lns.is_complete:
            self._board.proved("backtracking")
        self._board.stats |= self.lns.stats()
        return self.lns.cost < cost
