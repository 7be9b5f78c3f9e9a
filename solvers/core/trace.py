"""A search as it went: the steps that it took, and the tree that they grew."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

from solvers.core.figures import figure, without_infinities

MOST_NODES = 2_000
MOST_STEPS = 10_000

Mark: TypeAlias = Literal["", "pruned", "failed", "solution", "best"]
Choice: TypeAlias = tuple[int, int]
"""The number of a decision variable, and the code of a value."""
Step: TypeAlias = dict[str, Any]
"""Its `event`, the number of its `node`, a sentence in `text`, and the fields that the manual lists for the event."""


@dataclass
class TraceNode:
    parent: int | None
    """Its number in `Trace.nodes`, which are in the order that the search met them. A root has none."""
    label: str
    """The move or the assignment that leads here."""
    facts: dict[str, float | str] = field(default_factory=dict)
    """Such as `value`, `alpha` and `beta`; `g`, `h`, `f` and `expanded` (its turn); or `mover`."""
    mark: Mark = ""
    """`pruned` was never searched. `best` lies on the plan or the principal variation."""
    state: Any = None
    """The model's own state, where there is one to draw."""
    name: str = ""
    """What the steps call it, if not by its label."""
    ruled_out: list[Choice] = field(default_factory=list)
    clashing: list[Choice] = field(default_factory=list)
    attacks: list[tuple[Choice, Choice]] = field(default_factory=list)
    """These three let a board show what an assignment removed, what a dead end is about, and what rules that out."""
    made_at: int = 0
    marked_at: int = 0
    """These two are numbers of steps."""


@dataclass
class Trace:
    """It reads as the list of its steps."""

    steps: list[Step] = field(default_factory=list)
    summary: dict[str, Any] = field(default_factory=dict)
    """What an exercise asks for, such as the order of expansion or the pruned leaves."""
    nodes: list[TraceNode] = field(default_factory=list)
    cut_short: str | None = None
    """What is missing, if the trace is not that of the whole search."""

    @property
    def truncated(self) -> bool:
        return self.cut_short is not None

    def __len__(self) -> int:
        return len(self.steps)

    def __iter__(self) -> Iterator[Step]:
        return iter(self.steps)

    def __getitem__(self, number: int) -> Step:
        return self.steps[number]

    def step(self, event: str, node: int | None, text: str, **fields: Any) -> Step:
        """Nodes that are added or marked from now on belong to this step."""
        self.steps.append({"event": event, "node": node, "text": text, **fields})
        return self.steps[-1]

    def add(self, node: TraceNode) -> int:
        node.made_at = node.marked_at = max(len(self.steps) - 1, 0)
        self.nodes.append(node)
        return len(self.nodes) - 1

    def mark(self, number: int, mark: Mark) -> None:
        self.nodes[number].mark, self.nodes[number].marked_at = mark, len(self.steps) - 1

    def has_room(self, nodes: int = 0) -> bool:
        """For a step with so many new nodes. If not, the trace ends here, and says so."""
        if len(self.nodes) + nodes > MOST_NODES or len(self.steps) >= MOST_STEPS:
            self.stop()
        return not self.truncated

    def stop(self, reason: str | None = None) -> None:
        self.cut_short = self.cut_short or reason or "the search went on after these steps"

    def path_to(self, number: int | None) -> list[int]:
        """The numbers of the nodes from a root down to this one."""
        path = []
        while number is not None:
            path.append(number)
            number = self.nodes[number].parent
        return path[::-1]

    def to_json(self) -> dict[str, Any]:
        """The fields that a result gains."""
        cut = {"cut_short": self.cut_short} if self.cut_short else {}
        steps = [step if "domains" in step else without_infinities(step) for step in self.steps]
        return {"trace": steps, "trace_summary": without_infinities({"complete": not cut, **cut, **self.summary})}


def written(number: float) -> str:
    """A cost or a value in a step's text, to two decimals or else four digits."""
    return figure(round(number, 2) if abs(number) >= 100 else float(f"{number:.4g}")).replace(",", "")


def cited(entry: dict[str, Any]) -> str:
    """A node of a frontier with its costs, as in `B (g=1 h=3 f=4)`."""
    return f"{entry['name']} ({' '.join(f'{key}={written(entry[key])}' for key in 'ghf' if key in entry)})"


def alphabetical(name: str) -> list[Any]:
    """A key that sorts names whatever their case, and with n2 before n10."""
    return [int(part) if at % 2 else part for at, part in enumerate(re.split(r"([0-9]{1,99})", name.casefold()))]
