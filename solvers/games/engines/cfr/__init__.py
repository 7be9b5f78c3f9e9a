"""Counterfactual regret minimisation: `regrets` is the algorithm, and `engine` runs it and answers."""

from solvers.games.engines.cfr.engine import Options, search, solution, unfold_game

__all__ = ["Options", "search", "solution", "unfold_game"]
