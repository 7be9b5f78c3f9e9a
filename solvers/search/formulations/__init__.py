"""A constraint model as a search problem, in the formulation `incremental`, `complete` or `swap`."""

from solvers.local.network.wiring import NATIVE
from solvers.search.formulations.backend import run

__all__ = ["NATIVE", "run"]
