"""Retrograde analysis: every position that can be reached is listed, and then solved backwards from the ends."""

from solvers.games.engines.retrograde.engine import search

__all__ = ["search"]
