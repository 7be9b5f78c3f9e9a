"""Monte Carlo tree search: `uct` and `bandit` are the algorithm, `choice` picks the move, and `engine` runs them."""

from solvers.games.engines.mcts.engine import Options, search

__all__ = ["Options", "search"]
