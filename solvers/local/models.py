"""Running a local search on a constraint model."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from modeling.constraints.flat import AllDifferent, FlatModel
from modeling.errors import SpecError
from solvers.constraint.evaluation.wiring import wire
from solvers.constraint.job import Job, Outcome
from solvers.constraint.permutations import Permutation, permutations, relaxed
from solvers.constraint.presolve.cliques import with_cliques
from solvers.constraint.presolve.domains import with_tight_domains
from solvers.constraint.presolve.ties import ties_of
from solvers.core.primitives import Random
from solvers.local import starts
from solvers.local.assignment import Assignment
from solvers.local.landscape import Algorithm, LocalOptions, batches
from solvers.local.moves import moves_of
from solvers.local.objective import with_objective

_LARGE = 50_000  # variables and terms: one plain pass over more takes longer than loading machine code


def search_model(job: Job, options: LocalOptions, algorithm_on: Callable[[Assignment], Algorithm]) -> Outcome:
    with job.budget.compiling("building the model"):
        assignment, formulation = _assignment(job)
    is_large = len(assignment.network.values) + len(assignment.network.nodes.inputs) > _LARGE
    best, reported = assignment.best[np.newaxis], -1
    for _ in batches(algorithm_on(assignment), options, job.budget, is_large):
        if assignment.best_excess == 0:
            break
        if assignment.best_excess != reported:
            reported = assignment.best_excess
            if not job.report(best.copy()):
                break
    is_final, restarts = assignment.best_excess == 0, max(assignment.restarts, 0)
    del assignment  # checking a huge solution needs the memory
    if is_final:
        job.report(best)
    return Outcome(complete=False, stats={"formulation": formulation, "restarts": restarts})


def _assignment(job: Job) -> tuple[Assignment, str]:
    model = simplified(job.flat)
    kept = permutations_for(job.formulation, model)
    model, objective = with_objective(relaxed(model, kept))
    network = wire(model)
    hinted = np.zeros(0, np.int64)
    if model.hints:
        hinted = starts.hinted(model, kept, np.random.default_rng(job.seed % 2**64))
    assignment = Assignment(
        network,
        moves_of(model, kept, network, Random(job.seed)),
        objective,
        job.budget.pulse,
        hinted=hinted,
        best=np.zeros(model.decisions, dtype=np.int64),
    )
    return assignment, "swap" if kept else "complete"


def simplified(model: FlatModel) -> FlatModel:
    """Clues become fixed variables, and disequalities all-different constraints, which may prove to be permutations."""
    if all(isinstance(constraint, AllDifferent) for constraint in model.constraints):
        return model
    return with_cliques(with_tight_domains(model, ties_of(model)))


def permutations_for(formulation: str | None, model: FlatModel) -> list[Permutation]:
    kept = [] if formulation == "complete" else permutations(model)
    if formulation == "swap" and not kept:
        raise SpecError(
            "the formulation swap needs a permutation or a circuit over variables, and this model has none",
            None,
            "use the formulation complete",
        )
    return kept
