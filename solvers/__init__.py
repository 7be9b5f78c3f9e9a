"""How to answer: the backends, and the functions that put a question to them."""

from typing import TYPE_CHECKING

from modeling.exports import on_demand

if TYPE_CHECKING:
    from modeling.rules.protocol import Game
    from solvers.comparison import Comparison, compare
    from solvers.constraint.conflicts import Explanation, explain
    from solvers.constraint.density.measuring import Density, density
    from solvers.games.verification import Verification, verify
    from solvers.learning.training import Training, train
    from solvers.result import Result
    from solvers.search.problem import Problem, plan_cost, replay
    from solvers.solving import solve

__all__ = [
    "Comparison",
    "Density",
    "Explanation",
    "Game",
    "Problem",
    "Result",
    "Training",
    "Verification",
    "compare",
    "density",
    "explain",
    "plan_cost",
    "replay",
    "solve",
    "train",
    "verify",
]

if not TYPE_CHECKING:
    __getattr__ = on_demand(
        __name__,
        {
            "Comparison": "solvers.comparison",
            "compare": "solvers.comparison",
            "Density": "solvers.constraint.density.measuring",
            "density": "solvers.constraint.density.measuring",
            "Game": "modeling.rules.protocol",
            "Problem": "solvers.search.problem",
            "Result": "solvers.result",
            "Explanation": "solvers.constraint.conflicts",
            "explain": "solvers.constraint.conflicts",
            "plan_cost": "solvers.search.problem",
            "replay": "solvers.search.problem",
            "solve": "solvers.solving",
            "Training": "solvers.learning.training",
            "train": "solvers.learning.training",
            "Verification": "solvers.games.verification",
            "verify": "solvers.games.verification",
        },
    )
