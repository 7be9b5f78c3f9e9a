"""Choose the way to answer a job, and run it."""

from dataclasses import replace

from modeling.constraints.flat import FlatModel
from solvers.constraint import masks
from solvers.constraint.backtracking.branch_and_bound import BranchAndBound
from solvers.constraint.backtracking.enumeration import enumerate_all
from solvers.constraint.backtracking.network import OutOfBudget
from solvers.constraint.backtracking.options import Options, Strategy, strategy_for
from solvers.constraint.backtracking.pieces import count_in_pieces
from solvers.constraint.backtracking.posting import network_of
from solvers.constraint.backtracking.search import search_of
from solvers.constraint.job import Job, Outcome
from solvers.constraint.presolve import presolve
from solvers.core.trace import MOST_NODES

_BATCH_VALUES = 2**16


def run(job: Job, options: Options) -> Outcome:
    strategy = strategy_for(options, job.goal)
    # The textbook's kinds of inference work on the constraints as they are written.
    flat = presolve(job.flat) if strategy.inference == "global" else job.flat
    is_free_to_choose = not (options.inference or options.variable or options.value) and job.trace is None
    if is_free_to_choose and job.goal in ("all", "count") and (table := masks.table_of(flat)):
        outcome = masks.run(table, job)
        return replace(outcome, stats={"path": "masks", **outcome.stats})
    try:
        return (_count_in_pieces if job.scale.needs_pieces else _search)(flat, job, strategy)
    except OutOfBudget:
        return Outcome(complete=False, note=None if job.budget.exhausted() else "the propagators do not fit in memory")


def _count_in_pieces(flat: FlatModel, job: Job, strategy: Strategy) -> Outcome:
    if job.report_leaders:
        job.refuse_pieces()
    tally, complete = count_in_pieces(flat, strategy, job.scale, job.budget, job.fingerprint)
    return Outcome(complete, tally.count, {"path": "propagators", "nodes": tally.nodes, "failures": tally.failures})


def _search(flat: FlatModel, job: Job, strategy: Strategy) -> Outcome:
    network = network_of(flat, strategy.inference, job.budget)
    batch = _batch(job)
    searches = [search_of(network, strategy, job.seed, batch, traced=0 if job.trace is None else 2 * MOST_NODES)]
    if job.goal in ("all", "count"):
        complete, restarts = enumerate_all(searches, job), 0
    else:
        optimiser = BranchAndBound(searches[0], job, strategy)
        complete, restarts = optimiser.run(), optimiser.restarts
    if job.trace is not None:
        searches[0].recorder.copy_to(job.trace, network, job.describe)
    stats: dict[str, int | float | str] = {
        "path": "propagators",
        "nodes": sum(search.nodes for search in searches),
        "failures": sum(search.failures for search in searches),
        "propagations": sum(search.propagation.runs for search in searches),
        "restarts": restarts,
    }
    return Outcome(complete, None if batch else sum(search.found for search in searches), stats)


def _batch(job: Job) -> int:
    """How many solutions to gather before reporting them. 0 has them only counted."""
    if job.goal == "count" and job.report_leaders is None:
        return 0
    return 1 if job.goal in ("first", "optimum") else _BATCH_VALUES // (job.flat.decisions + 1) + 1
