"""What every function of the API does around its work: it reads the options, watches the budget and keeps the books."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypedDict, TypeVar

from solvers.core.budget import Budget
from solvers.core.result import Result
from solvers.native.twins import compiler_note

R = TypeVar("R", bound=Result)


class Resources(TypedDict, total=False):
    """The keywords that every function takes. `Question` declares them."""

    time_limit: float | None
    memory: int
    seed: int
    workers: int | None
    budget: Budget | None


def supervised(budget: Budget, work: Callable[[], R]) -> R:
    """Do the work while the clock and Ctrl-C are watched, and write into its result what it has spent."""

    def booked() -> R:
        account = Account.opened(budget)
        return account.closed(work())

    return budget.supervise(booked)


@dataclass(frozen=True)
class Account:
    """What a budget had spent when some work began."""

    budget: Budget
    began: float
    compiled: float
    nodes: int

    @classmethod
    def opened(cls, budget: Budget) -> Account:
        return cls(budget, budget.elapsed(), budget.compile_seconds, budget.pulse.nodes())

    def closed(self, result: R) -> R:
        budget = self.budget
        if budget.exhausted() and result.status in ("solved", "unknown") and not result.complete:
            notes = [*(result.note or "").split("; "), budget.why_stopped(), compiler_note(budget)]
            result.note = "; ".join(dict.fromkeys(filter(None, notes)))
        compiling, nodes = budget.compile_seconds - self.compiled, budget.pulse.nodes() - self.nodes
        spent = {"seconds": budget.elapsed() - self.began - compiling, "compile_seconds": compiling}
        result.stats = {**spent, **({"nodes": nodes} if nodes > 0 else {}), **result.stats}
        result.note, result.interrupted = budget.noted(result.note), budget.interrupted
        return result
