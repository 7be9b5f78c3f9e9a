"""How to answer: the backends, and the functions that put a question to them."""

from importlib import import_module
from typing import TYPE_CHECKING

from modeling.exports import on_demand
from solvers.core.display import Displayable

if TYPE_CHECKING:
    from modeling.rules.protocols import Game, Problem
    from solvers.api.attempts import Attempt, attempt
    from solvers.api.auditing import Check
    from solvers.api.catalogue import BackendInfo, backends
    from solvers.api.checks import check
    from solvers.api.clicking import clicks
    from solvers.api.comparison import Comparison, compare
    from solvers.api.density import Density, densities, density
    from solvers.api.designing import analyse, tournament
    from solvers.api.engine import Engine
    from solvers.api.explaining import explain
    from solvers.api.exporting import Export, export
    from solvers.api.games import bench, evaluate, match, perft, tabulate, verify
    from solvers.api.playing import Play, play
    from solvers.api.policies import exploitability, policy
    from solvers.api.preparing import Preparation, prepare
    from solvers.api.solving import solve
    from solvers.api.training import train
    from solvers.bridges.own.csp import CSP
    from solvers.constraint.collector import WrongSolution
    from solvers.constraint.explain import Explanation
    from solvers.core.backends import Backend
    from solvers.core.result import Result
    from solvers.environments import pettingzoo_env
    from solvers.games.analysis.bench import Bench
    from solvers.games.analysis.design.findings import Analysis, Variants
    from solvers.games.analysis.evaluation import Evaluation
    from solvers.games.analysis.exploitability import Exploitability, PolicyTable
    from solvers.games.analysis.match import Match
    from solvers.games.analysis.perft import Perft
    from solvers.games.analysis.played import Played
    from solvers.games.analysis.tabulate import Tabulation
    from solvers.games.analysis.tournament import Tournament
    from solvers.games.analysis.verification import Verification
    from solvers.learning.training import Training
    from solvers.report.saving import save
    from solvers.search.problem import plan_cost, replay
else:
    __getattr__ = on_demand(
        __name__,
        {
            "Game": "modeling.rules.protocols",
            "Problem": "modeling.rules.protocols",
            "Attempt": "solvers.api.attempts",
            "attempt": "solvers.api.attempts",
            "clicks": "solvers.api.clicking",
            "Check": "solvers.api.auditing",
            "BackendInfo": "solvers.api.catalogue",
            "backends": "solvers.api.catalogue",
            "check": "solvers.api.checks",
            "Comparison": "solvers.api.comparison",
            "compare": "solvers.api.comparison",
            "Density": "solvers.api.density",
            "densities": "solvers.api.density",
            "density": "solvers.api.density",
            "analyse": "solvers.api.designing",
            "tournament": "solvers.api.designing",
            "Analysis": "solvers.games.analysis.design.findings",
            "Variants": "solvers.games.analysis.design.findings",
            "Tournament": "solvers.games.analysis.tournament",
            "explain": "solvers.api.explaining",
            "Export": "solvers.api.exporting",
            "export": "solvers.api.exporting",
            "verify": "solvers.api.games",
            "bench": "solvers.api.games",
            "evaluate": "solvers.api.games",
            "match": "solvers.api.games",
            "perft": "solvers.api.games",
            "tabulate": "solvers.api.games",
            "play": "solvers.api.playing",
            "Play": "solvers.api.playing",
            "exploitability": "solvers.api.policies",
            "policy": "solvers.api.policies",
            "prepare": "solvers.api.preparing",
            "Preparation": "solvers.api.preparing",
            "Exploitability": "solvers.games.analysis.exploitability",
            "PolicyTable": "solvers.games.analysis.exploitability",
            "Engine": "solvers.api.engine",
            "pettingzoo_env": "solvers.environments",
            "Bench": "solvers.games.analysis.bench",
            "Evaluation": "solvers.games.analysis.evaluation",
            "Match": "solvers.games.analysis.match",
            "Perft": "solvers.games.analysis.perft",
            "Played": "solvers.games.analysis.played",
            "Tabulation": "solvers.games.analysis.tabulate",
            "solve": "solvers.api.solving",
            "train": "solvers.api.training",
            "WrongSolution": "solvers.constraint.collector",
            "CSP": "solvers.bridges.own.csp",
            "Backend": "solvers.core.backends",
            "Explanation": "solvers.constraint.explain",
            "Result": "solvers.core.result",
            "Verification": "solvers.games.analysis.verification",
            "Training": "solvers.learning.training",
            "save": "solvers.report.saving",
            "plan_cost": "solvers.search.problem",
            "replay": "solvers.search.problem",
        },
    )

__all__ = [
    "CSP",
    "Analysis",
    "Attempt",
    "Backend",
    "BackendInfo",
    "Bench",
    "Check",
    "Comparison",
    "Density",
    "Engine",
    "Evaluation",
    "Explanation",
    "Exploitability",
    "Export",
    "Game",
    "Match",
    "Perft",
    "Play",
    "Played",
    "PolicyTable",
    "Preparation",
    "Problem",
    "Result",
    "Tabulation",
    "Tournament",
    "Training",
    "Variants",
    "Verification",
    "WrongSolution",
    "analyse",
    "attempt",
    "backends",
    "bench",
    "check",
    "clicks",
    "compare",
    "densities",
    "density",
    "evaluate",
    "explain",
    "exploitability",
    "export",
    "match",
    "perft",
    "pettingzoo_env",
    "plan_cost",
    "play",
    "policy",
    "prepare",
    "replay",
    "save",
    "solve",
    "tabulate",
    "tournament",
    "train",
    "verify",
]

Displayable.renderer = lambda result: import_module("solvers.report.saving").page_for(result).fragment()
Displayable.framer = lambda *arguments: import_module("solvers.report.frames").frame_of(*arguments)
