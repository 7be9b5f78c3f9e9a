"""The parts of a count, and where they are to run."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from solvers.budget import Budget


@dataclass
class Tally:
    count: int = 0
    nodes: int = 0
    failures: int = 0

    def add(self, other: Tally, weight: int = 1) -> None:
        self.count += weight * other.count
        self.nodes += other.nodes
        self.failures += other.failures


class Piece(NamedTuple):
    weight: int
    """How many subproblems with equal counts this one stands for."""
    subproblem: Any
    """A value that JSON can hold."""


Task: TypeAlias = Callable[[Any, Any, Budget], Tally]
"""Counts a subproblem, given what all of them share. If the budget stops, it gives what it has met so far."""


@dataclass(frozen=True)
class Scale:
    workers: int = 1
    cluster: str | None = None
    checkpoint: Path | None = None

    @property
    def needs_pieces(self) -> bool:
        return bool(self.cluster or self.checkpoint)
