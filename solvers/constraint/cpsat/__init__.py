"""Google's CP-SAT: clause learning, propagation and linear relaxation."""

from __future__ import annotations

import math
from typing import Any, get_args

import numpy as np
from pydantic import ConfigDict, Field, model_validator

from modeling.constraints import flat
from modeling.meter import Stopped
from solvers.constraint.cpsat.parameters import read_parameter
from solvers.constraint.cpsat.relaxation import relaxation_settings
from solvers.constraint.cpsat.solving import PROVED, solve
from solvers.constraint.cpsat.translation import Translation
from solvers.constraint.job import Job, Outcome
from solvers.core.options import BackendOptions

NATIVE: frozenset[type] = frozenset(get_args(flat.Global))


class Options(BackendOptions):
    """Any other option is one of CP-SAT's own parameters."""

    model_config = ConfigDict(extra="allow")

    linearization: int | None = Field(default=None, ge=0, le=2)
    """How much goes into the linear relaxation: 0 nothing, 1 linear rows, 2 cuts too. By default it suits the model."""
    presolve: bool = True
    """Let CP-SAT simplify the model first. It never does where a variable or a sum can reach 2^31."""

    @model_validator(mode="before")
    @classmethod
    def _read_parameters(cls, given: dict[str, Any]) -> dict[str, Any]:
        own = list(cls.model_fields)
        return {name: text if name in own else read_parameter(name, text, own) for name, text in given.items()}


def run(job: Job, options: Options, **settings: object) -> Outcome:
    """`settings` are parameters of CP-SAT, which the user's options beat."""
    enumerating = job.goal in ("all", "count")
    try:
        with job.budget.compiling("building the model"):
            translation = Translation(job.flat, job.budget, enumerating=enumerating)
    except Stopped:
        return Outcome(complete=False)
    if job.goal != "optimum":
        translation.proto.clear_objective()
    if not enumerating:
        translation.add_hints()
    reporter = _Reporter(job, translation)
    settings = {
        "num_workers": job.workers,
        "random_seed": job.seed % 2**31,
        "symmetry_level": 0 if job.flat.hints else 2,  # breaking a symmetry may cut off the hinted solution
        "cp_model_presolve": options.presolve,
        **relaxation_settings(job, options.linearization),
        "use_timetabling_in_no_overlap_2d": True,
        "use_energetic_reasoning_in_no_overlap_2d": True,
        **settings,
        **(options.model_extra or {}),
    }
    if enumerating:  # several workers lose solutions
        settings |= {"enumerate_all_solutions": True, "num_workers": 1, "num_search_workers": 0, "extra_subsolvers": []}
    if translation.has_large_numbers:
        settings |= {"cp_model_presolve": False, "auto_detect_greater_than_at_least_one_of": False}
    on_bound = reporter.take_bound if job.goal == "optimum" else None
    response = solve(translation.proto, job.budget, reporter.take, on_bound, job.log, **settings)
    # When a model has no objective, CP-SAT calls any solution optimal.
    complete = response.status in PROVED and reporter.wanted and not (job.goal == "first" and response.solution)
    return Outcome(complete, stats={"failures": response.num_conflicts})


class _Reporter:
    """Passes each solution on once."""

    def __init__(self, job: Job, translation: Translation) -> None:
        self.job, self.translation = job, translation
        self.wanted = True
        # CP-SAT expands an automaton with variables of its own that the decisions do not fix, and enumerates those too.
        self.may_repeat = any(isinstance(constraint, flat.Automaton) for constraint in job.flat.constraints)
        self.seen: set[bytes] = set()

    def take(self, response: Any) -> bool:
        decisions = np.array(self.translation.decisions(response), dtype=np.int64)
        if self.may_repeat:
            if decisions.tobytes() in self.seen:
                return True
            self.seen.add(decisions.tobytes())
        self.wanted = self.job.report(decisions[np.newaxis]) and self.wanted
        return self.wanted

    def take_bound(self, bound: float) -> bool:
        """It comes as a float, which may be off in its last places."""
        if math.isfinite(bound) and self.wanted:
            self.wanted = self.job.report_bound(math.floor(bound - abs(bound) * 2**-50 + 0.5))
        return self.wanted
