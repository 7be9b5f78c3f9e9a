"""How to answer: the backends, and the functions that put a question to them."""

from importlib import import_module
from typing import TYPE_CHECKING

from modeling.exports import on_demand
from solvers.core.display import Displayable

if TYPE_CHECKING:
    from modeling.rules.protocols import Game, Problem
    from solvers.api.auditing import Check
    from solvers.api.catalogue import BackendInfo, backends
    from solvers.api.checks import check
    from solvers.api.comparison import Comparison, compare
    from solvers.api.density import Density, densities, density
    from solvers.api.explaining import explain
    from solvers.api.games import verify
    from solvers.api.solving import solve
    from solvers.api.training import train
    from solvers.bridges.own.csp import CSP
    from solvers.constraint.explain import Explanation
    from solvers.core.backends import Backend
    from solvers.core.result import Result
    from solvers.games.analysis.verification import Verification
    from solvers.learning.training import Training
    from solvers.search.problem import plan_cost, replay
else:
    __getattr__ = on_demand(
        __name__,
        {
            "Game": "modeling.rules.protocols",
            "Problem": "modeling.rules.protocols",
            "Check": "solvers.api.auditing",
            "BackendInfo": "solvers.api.catalogue",
            "backends": "solvers.api.catalogue",
            "check": "solvers.api.checks",
            "Comparison": "solvers.api.comparison",
            "compare": "solvers.api.comparison",
            "Density": "solvers.api.density",
            "densities": "solvers.api.density",
            "density": "solvers.api.density",
            "explain": "solvers.api.explaining",
            "verify": "solvers.api.games",
            "solve": "solvers.api.solving",
            "train": "solvers.api.training",
            "CSP": "solvers.bridges.own.csp",
            "Backend": "solvers.core.backends",
            "Explanation": "solvers.constraint.explain",
            "Result": "solvers.core.result",
            "Verification": "solvers.games.analysis.verification",
            "Training": "solvers.learning.training",
            "plan_cost": "solvers.search.problem",
            "replay": "solvers.search.problem",
        },
    )

__all__ = [
    "CSP",
    "Backend",
    "BackendInfo",
    "Check",
    "Comparison",
    "Density",
    "Explanation",
    "Game",
    "Problem",
    "Result",
    "Training",
    "Verification",
    "backends",
    "check",
    "compare",
    "densities",
    "density",
    "explain",
    "plan_cost",
    "replay",
    "solve",
    "train",
    "verify",
]

Displayable.renderer = lambda result: import_module("solvers.report.pages").fragment(result)
