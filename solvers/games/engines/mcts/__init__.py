"""Monte Carlo tree search: `uct` is the algorithm, and `engine` runs it and picks the move."""

from solvers.games.engines.mcts.engine import Options, search

__all__ = ["Options", "search"]
