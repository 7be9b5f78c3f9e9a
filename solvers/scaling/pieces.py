"""The parts of a count, and where they are to run."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from solvers.core.budget import Budget


@dataclass
class Tally:
    count: int = 0
    nodes: int = 0
    failures: int = 0
    parts: dict[str, int] = field(default_factory=dict)
    """The count by headings, where it has any."""

    def add(self, other: Tally, weight: int = 1) -> None:
        self.count += weight * other.count
        self.nodes += other.nodes
        self.failures += other.failures
        for heading, count in other.parts.items():
            self.parts[heading] = self.parts.get(heading, 0) + weight * count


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


ONE_CORE = Scale()
