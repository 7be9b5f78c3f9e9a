"""How to answer: the backends, and the functions that put a question to them."""

from importlib import import_module
from typing import TYPE_CHECKING

from modeling.exports import on_demand
from solvers.core.display import Displayable

if TYPE_CHECKING:
    from modeling.rules.protocols import Game, Problem
    from solvers.api.auditing import Check
    from solvers.api.checks import check
    from solvers.api.comparison import Comparison, compare
    from solvers.api.density import Density, densities, density
    from solvers.api.explaining import explain
    from solvers.api.games import verify
    from solvers.api.solving import solve
    from solvers.api.training import train
    from solvers.constraint.explain import Explanation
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
            "Explanation": "solvers.constraint.explain",
            "Result": "solvers.core.result",
            "Verification": "solvers.games.analysis.verification",
            "Training": "solvers.learning.training",
            "plan_cost": "solvers.search.problem",
            "replay": "solvers.search.problem",
        },
    )

__all__ = [
    "Check",
    "Comparison",
    "Density",
    "Explanation",
    "Game",
    "Problem",
    "Result",
    "Training",
    "Verification",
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
