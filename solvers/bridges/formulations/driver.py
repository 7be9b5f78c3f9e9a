"""Running a search backend on a constraint model."""

from __future__ import annotations

from dataclasses import dataclass

from modeling import limits
from modeling.constraints.model import ConstraintModel
from modeling.errors import SpecError
from solvers.bridges.formulations.assignments import Formulation
from solvers.bridges.formulations.complete import Complete
from solvers.bridges.formulations.incremental import Incremental
from solvers.constraint.driver import answer_with
from solvers.constraint.evaluation import wiring
from solvers.constraint.job import Job, Outcome
from solvers.core.backends import Backend
from solvers.core.request import Request
from solvers.core.result import Result
from solvers.local.models import permutations_for, simplified
from solvers.search.run import GaveUp
from solvers.search.runner import Runner


def answer(model: ConstraintModel, request: Request) -> Result:
    return answer_with(_Formulated(request.backend), model, request)


@dataclass(frozen=True)
class _Formulated:
    """A search backend as a constraint engine."""

    backend: Backend
    NATIVE = wiring.NATIVE

    def run(self, job: Job, options: object) -> Outcome:
        return run(self.backend, job, options)


def run(backend: Backend, job: Job, options: object = None) -> Outcome:
    """For the optimum, the search goes on from each solution, with a better one as its goal."""
    name = job.formulation or "incremental"
    with job.budget.compiling("building the model"):
        world = _formulated(name, job)
    search = Runner.by(backend, options, job.budget, job.depth, job.trace)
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
