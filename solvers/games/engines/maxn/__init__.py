"""Max^n, for any number of players: `engine` is the algorithm, and `memo` spares it repeated work."""

from solvers.games.engines.maxn.engine import search

__all__ = ["search"]
