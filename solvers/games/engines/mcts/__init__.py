"""Monte Carlo tree search: `uct` is the algorithm, `choice` picks the move, and `engine` runs them."""

from solvers.games.engines.mcts.engine import Options, search

__all__ = ["Options", "search"]
