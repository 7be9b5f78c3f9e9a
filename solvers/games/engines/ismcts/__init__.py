"""Information set Monte Carlo tree search: `uct` is the algorithm, and `engine` runs it and picks the move."""

from solvers.games.engines.ismcts.engine import search
from solvers.games.engines.mcts import Options

__all__ = ["Options", "search"]
