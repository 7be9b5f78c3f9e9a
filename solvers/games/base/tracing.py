"""Turns a search's log into a trace, with labels, positions and the branches that were never visited."""

from __future__ import annotations

import math
from collections import defaultdict
from dataclasses import dataclass, field

from modeling.limits import SEARCH_DEPTH
from solvers.core.trace import Trace, TraceNode
from solvers.games.base.line import Line
from solvers.games.base.tree import Tree


@dataclass
class Visit:
    facts: dict[str, float | str]
    children: dict[int, Visit] = field(default_factory=dict)
    """By move number, in the order searched."""


@dataclass
class Visits:
    root: Visit
    plies: int
    """How deep they are complete."""

    @staticmethod
    def of(tree: Tree, score: float, with_windows: bool = True) -> Visits | None:
        """What the tree's log holds now; None if it is switched off."""
        if not len(tree.log.rows):
            return None

        def facts(*scores: float) -> dict[str, float | str]:
            values = [each if math.isinf(each) else tree.value_of(each) for each in scores]
            return dict(zip(("value", "alpha", "beta") if with_windows else ("value",), values, strict=False))

        waiting: dict[int, dict[int, Visit]] = defaultdict(dict)
        for ply, move, *scores in tree.log.rows[: tree.log.count].tolist():
            waiting[int(ply)][int(move)] = Visit(facts(*scores), waiting.pop(int(ply) + 1, {}))
        return Visits(Visit(facts(score, -math.inf, math.inf), waiting[1]), tree.log.plies)

    def trace(self, line: Line, best: list[int]) -> Trace:
        """As many whole levels as fit."""
        plies = min(self.plies, _height(self.root))
        while True:
            trace = Trace()
            _add(trace, line.copy(), self.root, None, "", best, plies)
            if not trace.truncated or plies <= 1:
                trace.truncated |= self.plies < SEARCH_DEPTH or plies < _height(self.root)
                return trace
            plies -= 1


def _height(visit: Visit) -> int:
    return max((1 + _height(child) for child in visit.children.values()), default=0)


def _add(
    trace: Trace, line: Line, visit: Visit, parent: int | None, label: str, best: list[int] | None, plies: int
) -> None:
    facts = {"mover": line.rules.players[line.mover()], **visit.facts}
    number = trace.add(TraceNode(parent, label, facts, "" if best is None else "best", line.state))
    if number is None or plies == 0 or not visit.children:
        return
    actions = line.legal()
    for move in [*visit.children, *(move for move in range(len(actions)) if move not in visit.children)]:
        line.play(move)
        if move in visit.children:
            rest = best[1:] if best and best[0] == move else None
            _add(trace, line, visit.children[move], number, str(actions[move]), rest, plies - 1)
        else:
            trace.add(TraceNode(number, str(actions[move]), mark="pruned", state=line.state))
        line.undo()
