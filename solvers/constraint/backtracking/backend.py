"""Choose the way to answer a job, and run it. What the default does not need is imported later, for a quick start."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from modeling.constraints.flat import FlatModel
from modeling.errors import SpecError
from modeling.spelling import option
from solvers.constraint.backtracking.branch_and_bound import BranchAndBound
from solvers.constraint.backtracking.enumeration import enumerate_all
from solvers.constraint.backtracking.givens import compiled
from solvers.constraint.backtracking.network import Network, OutOfBudget
from solvers.constraint.backtracking.options import Options, Strategy, strategy_for
from solvers.constraint.backtracking.posting import network_of
from solvers.constraint.backtracking.search import Search, search_of
from solvers.constraint.backtracking.turns import Turns
from solvers.constraint.backtracking.wording import Wording
from solvers.constraint.job import Job, Outcome
from solvers.constraint.presolve import presolve
from solvers.core.trace import alphabetical

if TYPE_CHECKING:
    from solvers.constraint.backtracking.clause_learning.learner import Learner

_BATCH_VALUES = 2**16


def run(job: Job, options: Options) -> Outcome:
    strategy = strategy_for(options, job.goal, job.trace is not None)
    if (options.learning or options.backjumping) and job.goal in ("all", "count"):
        job.budget.remark("counting and listing neither backjump nor learn")
    try:
        return _in_turns(job, strategy) if strategy.look_back == "in turns" else _in_one_way(job, options, strategy)
    except OutOfBudget:
        return Outcome(complete=False, note=None if job.budget.exhausted() else "the propagators do not fit in memory")


def _in_turns(job: Job, strategy: Strategy) -> Outcome:
    with compiled(job, strategy) as parts:
        return _finish(Turns(*parts, job, strategy), job)


def _in_one_way(job: Job, options: Options, strategy: Strategy) -> Outcome:
    with job.budget.compiling("loading the backend"):
        from solvers.constraint import masks
        from solvers.constraint.backtracking.clause_learning.learner import Learner
    # The textbook's kinds of inference work on the constraints as they are written.
    flat = presolve(job.flat) if strategy.inference == "global" else job.flat
    is_free_to_choose = (
        not (options.inference or options.variable or options.value or options.ties) and job.trace is None
    )
    if is_free_to_choose and job.goal in ("all", "count") and (table := masks.table_of(flat)):
        outcome = masks.run(table, job)
        return replace(outcome, stats={"path": "masks", **outcome.stats})
    if strategy.look_back != "none":
        return _finish(Learner(flat, job, strategy, is_free=not (options.variable or options.value)), job)
    return (_count_in_pieces if job.scale.needs_pieces else _search)(flat, job, strategy)


def _finish(engine: Learner | Turns, job: Job) -> Outcome:
    while engine.advance() and not job.budget.exhausted():
        pass
    return Outcome(engine.is_complete, stats={"path": "propagators", **engine.stats()})


def _count_in_pieces(flat: FlatModel, job: Job, strategy: Strategy) -> Outcome:
    if strategy.is_textbook:
        raise SpecError(f"ac3, degree and lcv take no {option('cluster')} or {option('checkpoint')}")
    if job.report_leaders:
        job.refuse_pieces()
    from solvers.constraint.backtracking.pieces import count_in_pieces

    tally, complete = count_in_pieces(flat, strategy, job.scale, job.budget, job.fingerprint)
    return Outcome(complete, tally.count, {"path": "propagators", "nodes": tally.nodes, "failures": tally.failures})


def _search(flat: FlatModel, job: Job, strategy: Strategy) -> Outcome:
    network = network_of(flat, strategy.inference, job.budget)
    batch = _batch(job)
    searches = [_fitted(search_of(network, strategy, job.seed, batch), network, job, strategy)]
    if job.goal in ("all", "count"):
        complete, restarts = enumerate_all(searches, job), 0
    else:
        optimiser = BranchAndBound(searches[0], job, strategy)
        complete, restarts = optimiser.run(), optimiser.restarts
    stats: dict[str, int | float | str] = {
        "path": "propagators",
        "nodes": sum(search.nodes for search in searches),
        "failures": sum(search.failures for search in searches),
        "propagations": sum(search.propagation.runs for search in searches),
        "restarts": restarts,
    }
    return Outcome(complete, None if batch else sum(search.found for search in searches), stats)


def _fitted(search: Search, network: Network, job: Job, strategy: Strategy) -> Search:
    """With the order of ties, the textbook's parts and the recorder, where they are asked for."""
    words, decisions = Wording(job.spec), search.branching.candidates[: job.flat.decisions]
    if strategy.ties == "last":
        decisions[:] = decisions[::-1]
    elif strategy.ties == "alphabetical":
        decisions[:] = sorted(decisions.tolist(), key=lambda variable: alphabetical(words.name(variable)))
    if job.trace is None and not strategy.is_textbook:
        return search
    from solvers.constraint.backtracking import plain, textbook, tracing

    own = textbook.by_the_book(search, job.flat, network, strategy, words) if strategy.is_textbook else None
    own = own or plain.plain(search)
    if job.trace is not None:
        own.propagation.listener = tracing.Recorder(job.trace, own, network, job)
    own.start()
    return own


def _batch(job: Job) -> int:
    """How many solutions to gather before reporting them. 0 has them only counted."""
    if job.goal == "count" and job.report_leaders is None:
        return 0
    is_one_by_one = job.goal in ("first", "optimum") or job.trace is not None  # a trace ends where the listing does
    return 1 if is_one_by_one else _BATCH_VALUES // (job.flat.decisions + 1) + 1
