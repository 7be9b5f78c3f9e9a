"""Alpha-beta: `textbook` is the algorithm alone, and `refined` is what programs play with."""

from solvers.games.engines.alphabeta.refined import Options, search

__all__ = ["Options", "search"]
