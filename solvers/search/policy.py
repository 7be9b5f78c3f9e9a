"""The points on which textbooks differ: how ties are broken, and what becomes of a state that is met again."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from solvers.core.options import BackendOptions


class TieOptions(BackendOptions):
    ties: Literal["first", "last", "alphabetical", "path"] | None = None
    """Of equal nodes, expand the first in, the last in, or the first by the name of its state or by its whole path."""


class TreeOptions(TieOptions):
    tree: bool = False
    """Tree search: never check whether a state has been met before."""


class LateOptions(TreeOptions):
    late: bool = False
    """Test a node for the goal, and close its state, only when it leaves the frontier."""


class ReopenOptions(TreeOptions):
    reopen: bool = True
    """Expand a state again when a cheaper way to it turns up."""


@dataclass(frozen=True)
class Policy:
    """The options, as a kernel reads them."""

    prefers_least_h: bool = True
    prefers_last: bool = False
    is_tree: bool = False
    is_late: bool = False
    reopens: bool = True

    def nth(self, tried: int, moves: int) -> int:
        """The move to take after so many, where nothing but their order decides."""
        return moves - 1 - tried if self.prefers_last else tried

    def tie(self, h: float, node: int) -> float:
        """What orders nodes of equal f. If this is equal too, the older goes first."""
        return h if self.prefers_least_h else -float(node) if self.prefers_last else 0.0


def ties_of(options: object) -> str | None:
    return options.ties if isinstance(options, TieOptions) else None


def goes_by_name(options: object) -> bool:
    return ties_of(options) in ("alphabetical", "path")


def policy_of(options: object) -> Policy:
    return Policy(
        prefers_least_h=ties_of(options) is None,
        prefers_last=ties_of(options) == "last",
        is_tree=isinstance(options, TreeOptions) and options.tree,
        is_late=isinstance(options, LateOptions) and options.late,
        reopens=not isinstance(options, ReopenOptions) or options.reopen,
    )


def added(g: float, more: float) -> float:
    """A sum in which 0.1 + 0.2 ties with 0.3, as it does by hand."""
    total = g + more
    if total >= 1e6 or total == float(int(total)):
        return total
    near = float(int(total * 1e6 + 0.5)) / 1e6
    return near if abs(near - total) <= total * 1e-15 else total
