"""The mask-table path, for models with small domains whose constraints are binary or all-different."""

from solvers.constraint.masks.answers import run
from solvers.constraint.masks.table import MaskTable
from solvers.constraint.masks.tabulate import table_of

__all__ = ["MaskTable", "run", "table_of"]
