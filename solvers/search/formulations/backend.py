"""Running a search backend on a constraint model."""

from __future__ import annotations

from modeling import limits
from modeling.errors import SpecError
from solvers.backends import BACKENDS
from solvers.constraint.job import Job, Outcome
from solvers.local.models import permutations_for, simplified
from solvers.search.formulations.assignments import Formulation
from solvers.search.formulations.complete import Complete
from solvers.search.formulations.incremental import Incremental
from solvers.search.run import GaveUp
from solvers.search.searching import Search


def run(backend: str, job: Job) -> Outcome:
    """For the optimum, the search goes on from each solution, with a better one as its goal."""
    name = job.formulation or "incremental"
    with job.budget.compiling("building the model"):
        world = _formulated(name, job)
    search = Search.by(BACKENDS[backend], job.budget, job.depth, job.trace)
    complete, moves = True, 0
    try:
        for path in search.paths(world, lambda: world):
            solution = search.world.state(path[-1])
            if not job.report(solution.reshape(1, -1)) or job.flat.objective is None:
                complete, moves = False, len(path) - 1
                break
            world.target.to_beat = job.flat.completed(solution.tolist())[job.flat.objective]
            if world.target.to_beat == job.flat.low[job.flat.objective]:
                break
    except GaveUp as reason:
        complete = False
        search.notes.append(str(reason))
    return Outcome(complete, stats={"formulation": name, **search.stats(moves)}, note="; ".join(search.notes) or None)


def _formulated(name: str, job: Job) -> Formulation:
    if job.flat.decisions > limits.FORMULATION_SIZE:
        message = (
            f"{job.flat.decisions:,} variables are past the limit of {limits.FORMULATION_SIZE:,} for a tree search"
        )
        raise SpecError(message, None, "use min-conflicts")
    model = simplified(job.flat)
    if name == "incremental":
        return Incremental(model, job.describe)
    return Complete(model, permutations_for(name, model), job.seed, job.describe)
