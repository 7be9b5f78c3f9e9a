"""Which of some assumptions CP-SAT's proof of infeasibility rests on."""

from __future__ import annotations

from collections.abc import Iterable

from ortools.sat.python import cp_model_helper as sat

from modeling.constraints.flat import FlatModel
from solvers.constraint.cpsat.solving import solve
from solvers.constraint.cpsat.translation import Translation
from solvers.core.budget import Budget

_EFFORT = 1  # in CP-SAT's deterministic seconds: assumptions weaken it, so a proof that is easy without may never come


def core_of(flat: FlatModel, assumed: Iterable[int], budget: Budget, seed: int) -> list[int] | None:
    """Some of the assumed booleans that cannot all be true, or None if that is not quickly proved."""
    translation = Translation(flat, budget)
    if translation.has_large_numbers:
        return None
    translation.proto.assumptions.extend(list(assumed))
    settings = {"num_workers": 1, "random_seed": seed % 2**31, "symmetry_level": 0, "cp_model_probing_level": 0}
    response = solve(
        translation.proto, budget, None, None, None, **settings, cp_model_presolve=False, max_deterministic_time=_EFFORT
    )
    is_proved = response.status == sat.CpSolverStatus.INFEASIBLE
    return list(response.sufficient_assumptions_for_infeasibility) if is_proved else None
