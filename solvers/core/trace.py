"""The start of a search tree, recorded to be drawn."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, Literal

MOST_NODES = 2000


@dataclass
class TraceNode:
    parent: int | None
    """Its number in `Trace.nodes`, which are in the order that the search met them. The root has none."""
    label: str
    """The move or the assignment that leads here."""
    facts: dict[str, float | str] = field(default_factory=dict)
    """Such as `value`, `alpha` and `beta`; `g`, `h` and `expanded` (its turn); or `mover`."""
    mark: Literal["", "pruned", "failed", "solution", "best"] = ""
    """`pruned` was never visited. `best` lies on the plan or the principal variation."""
    state: Any = None
    """The model's own state, where there is one to draw."""


@dataclass
class Trace:
    nodes: list[TraceNode] = field(default_factory=list)
    truncated: bool = False

    def add(self, node: TraceNode) -> int | None:
        """The node's number, or None once the trace is full."""
        if len(self.nodes) >= MOST_NODES:
            self.truncated = True
            return None
        self.nodes.append(node)
        return len(self.nodes) - 1
