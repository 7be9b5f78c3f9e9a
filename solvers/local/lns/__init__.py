"""Large-neighbourhood search: keep most of the best solution, and search the rest with propagation."""

from solvers.constraint.backtracking.network import OutOfBudget
from solvers.constraint.backtracking.posting import POSTED
from solvers.constraint.job import Job, Outcome
from solvers.local.lns.search import Lns

NATIVE = POSTED


def run(job: Job, options: object) -> Outcome:
    try:
        with job.budget.compiling("building the model"):
            lns = Lns(job)
    except OutOfBudget:
        return Outcome(complete=False, note=None if job.budget.exhausted() else "the propagators do not fit in memory")
    while lns.advance() and not job.budget.exhausted():
        pass
    return Outcome(lns.is_complete, stats=lns.stats())
