"""Backtracking search with constraint propagation."""

from solvers.constraint.backtracking.backend import run
from solvers.constraint.backtracking.options import Options
from solvers.constraint.backtracking.posting import NATIVE

__all__ = ["NATIVE", "Options", "run"]
