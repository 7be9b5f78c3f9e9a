"""Turns a search's log into a trace: the windows as they change, and the branches that were never visited."""

# ruff: noqa: RUF001 (the textbook's symbols)

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from modeling.errors import SpecError
from modeling.limits import SEARCH_DEPTH
from modeling.rules.model import Position
from solvers.core.figures import plain_number
from solvers.core.machine import unbounded
from solvers.core.trace import MOST_NODES, Trace, TraceNode, written
from solvers.games.base.line import Line
from solvers.games.base.tree import Tree

_MOST_DRAWN = 64  # nodes below the pruned moves


@dataclass
class Visit:
    score: float
    alpha: float = -math.inf
    beta: float = math.inf
    children: dict[int, Visit] = field(default_factory=dict)
    """By move number, in the order searched."""

    def height(self) -> int:
        level, height = list(self.children.values()), 0
        while level:
            level, height = [child for visit in level for child in visit.children.values()], height + 1
        return height


@dataclass
class Visits:
    root: Visit
    plies: int
    """How deep they are complete."""
    value_of: Callable[[float], float]
    with_windows: bool
    by_turn: bool
    horizon: int | None
    """The depth of a search that had no other reason to stop short of the end."""

    @staticmethod
    def of(tree: Tree, score: float, with_windows: bool = True, horizon: int | None = None) -> Visits | None:
        """What the tree's log holds now; None if it is switched off."""
        if not len(tree.log.rows):
            return None
        waiting: dict[int, dict[int, Visit]] = defaultdict(dict)
        for ply, move, *scores in tree.log.rows[: tree.log.count].tolist():
            value, alpha, beta = map(unbounded, scores)
            waiting[int(ply)][int(move)] = Visit(value, alpha, beta, waiting.pop(int(ply) + 1, {}))
        root = Visit(unbounded(score), children=waiting[1])
        return Visits(root, tree.log.plies, tree.value_of, with_windows, tree.by_turn, horizon)

    def trace(self, line: Line, best: list[int]) -> Trace:
        """As many whole levels as fit."""
        height = self.root.height()
        plies = min(self.plies, height)
        while (teller := _Teller(self, line.copy(), best, plies)).trace.truncated and plies > 1:
            plies -= 1
        if self.with_windows and self.horizon is None:
            teller.trace.summary["note"] = "this is the last iteration of a search with refinements"
        if self.plies < SEARCH_DEPTH or plies < height:
            teller.trace.cut_short = f"the search went deeper than these {plies} moves"
        elif self.with_windows and self.horizon is not None:
            teller.list_pruned_leaves(self.horizon)
        return teller.trace


class _Teller:
    """Goes through the visits as the search did, and works out what it knew at each."""

    def __init__(self, visits: Visits, line: Line, best: list[int], plies: int) -> None:
        self.visits, self.line, self.plies, self.trace = visits, line, plies, Trace()
        self._root_moves = len(line.moves)
        self._pruned: dict[int, list[int]] = {}
        """The moves from the root to each pruned node."""
        self._numbers: dict[tuple[int, ...], int] = {}
        self.trace.summary |= {"leaves": [], **({"pruned": []} if visits.with_windows else {})}
        self._visit(visits.root, None, "start")
        for length in range(len(best) + 1):
            if (number := self._numbers.get(tuple(best[:length]))) is not None:
                self.trace.mark(number, "best")

    def _value(self, score: float) -> float:
        return score if math.isinf(score) else plain_number(self.visits.value_of(score))

    def _window(self, alpha: float, beta: float) -> dict[str, float]:
        return {"alpha": self._value(alpha), "beta": self._value(beta)} if self.visits.with_windows else {}

    def _moves(self) -> list[int]:
        return list(self.line.moves[self._root_moves :])

    def _add(self, parent: int | None, label: str) -> int:
        """A node for the line's position. One whose whole state is a symbol goes by that, and another by its moves."""
        state, above = self.line.state, self.trace.path_to(parent)[1:]
        whole = state.values[0] if isinstance(state, Position) and len(state.values) == 1 else state
        name = whole if isinstance(whole, str) else "→".join([*(self.trace.nodes[n].label for n in above), label])
        return self.trace.add(TraceNode(parent, label, state=state, name=str(name)))

    def _tell(self, event: str, number: int, text: str, **fields: Any) -> None:
        depth = len(self.trace.path_to(number)) - 1
        self.trace.step(event, number, text, name=self.trace.nodes[number].name, depth=depth, **fields)

    def _visit(self, visit: Visit, parent: int | None, label: str) -> None:
        if not self.trace.has_room(1):
            return
        line, trace, window = self.line, self.trace, self._window(visit.alpha, visit.beta)
        self._numbers[tuple(self._moves())] = number = self._add(parent, label)
        node, value, has_ended = trace.nodes[number], self._value(visit.score), line.value() is not None
        weights = None if has_ended else line.rules.weights(line.state)
        mover = "chance" if weights else str(line.rules.players[line.mover()])
        node.made_at, node.facts = len(trace.steps), {"mover": mover, "value": value, **window}
        if not visit.children or len(self._moves()) == self.plies:
            source = "result" if has_ended else self._source(visit)
            bound, remark = self._bound(visit) if source in ("table", "search") else ({}, "")
            text = f"{node.name} {_WORTH[source].format(written(value) + remark)}"
            self._tell("leaf", number, text, value=value, by=source, **bound)
            trace.summary["leaves"] += [node.name] * (source != "search")
            return
        opening = "".join(f", {_SYMBOLS[key]} = {written(bound)}" for key, bound in window.items())
        self._tell("enter", number, f"{node.name}: {mover} moves{opening}", mover=mover, **window)
        if weights:
            self._average(visit, number, weights)
        else:
            self._choose(visit, number)
        bound, remark = self._bound(visit)
        self._tell("return", number, f"{node.name} returns {written(value)}{remark}", value=value, **bound)

    def _bound(self, visit: Visit) -> tuple[dict[str, str], str]:
        """A score outside the window is only a bound. As a field, and as words."""
        if visit.alpha < visit.score < visit.beta or math.isinf(visit.score):
            return {}, ""
        return ({"bound": "upper"}, " or less") if visit.score <= visit.alpha else ({"bound": "lower"}, " or more")

    def _source(self, visit: Visit) -> str:
        if visit.children or len(self._moves()) == self.visits.plies:
            return "search"
        return "table" if self.visits.with_windows and self.visits.horizon is None else "estimate"

    def _descend(self, number: int, move: int, child: Visit) -> None:
        label = str(self.line.legal()[move])
        self.line.play(move)
        self._visit(child, number, label)
        self.line.undo()

    def _average(self, visit: Visit, number: int, weights: Any) -> None:
        total, name = 0.0, self.trace.nodes[number].name
        for move, child in visit.children.items():
            self._descend(number, move, child)
            chance, value = weights[move] / sum(weights), self._value(child.score)
            text = f"{name}: v = {written(total)} + {written(chance)} × {written(value)}"
            total += chance * value
            self._tell("update", number, f"{text} = {written(total)}", value=total, probability=float(chance))

    def _choose(self, visit: Visit, number: int) -> None:
        maximises, name = self.line.mover() == 0, self.trace.nodes[number].name
        pick, best, alpha, beta = (
            max if maximises else min,
            -math.inf if maximises else math.inf,
            visit.alpha,
            visit.beta,
        )
        comparison = None
        for move, child in visit.children.items():
            self._descend(number, move, child)
            operands = f"{written(self._value(best))}, {written(self._value(child.score))}"
            best, before = pick(best, child.score), self._window(alpha, beta)
            value, limit = self._value(best), self._value(beta if maximises else alpha)
            if before and (best >= beta if maximises else best <= alpha):
                comparison = f"v = {written(value)} {'≥ β' if maximises else '≤ α'} = {written(limit)}"
            else:
                alpha, beta = (max(alpha, best), beta) if maximises else (alpha, min(beta, best))
            window = self._window(alpha, beta)
            moved = "".join(f", so {_SYMBOLS[k]} = {written(v)}" for k, v in window.items() if v != before[k])
            text = f"{name}: v = {pick.__name__}({operands}) = {written(value)}{moved}"
            self._tell("update", number, text, value=value, **window)
        if left := [move for move in range(len(self.line.legal())) if move not in visit.children]:
            self._prune(number, left, comparison, value=self._value(best), **self._window(alpha, beta))

    def _prune(self, number: int, moves: list[int], comparison: str | None, **fields: float) -> None:
        if not self.trace.has_room(len(moves)):
            return
        labels = [str(self.line.legal()[move]) for move in moves]
        reason = comparison or "the other moves cannot do better, or lie past the depth"
        text = f"{self.trace.nodes[number].name}: {reason}, so prune {', '.join(labels)}"
        self._tell("prune", number, text, comparison=comparison, pruned=(names := list[str]()), **fields)
        for move, label in zip(moves, labels, strict=True):
            self.line.play(move)
            self._pruned[child := self._add(number, label)] = self._moves()
            self.trace.mark(child, "pruned")
            names.append(self.trace.nodes[child].name)
            self.line.undo()
        self.trace.summary["pruned"] += names

    def list_pruned_leaves(self, horizon: int) -> None:
        """If the rules can give them, and they are not too many. A few are also drawn."""
        nodes, leaves, searched = self.trace.nodes, list[str](), len(self.trace.nodes)
        try:
            for number, moves in self._pruned.items():
                depth = horizon - sum(map(self._play, moves))
                self._unfold(number, depth, leaves, searched + MOST_NODES)
                for _ in moves:
                    self.line.undo()
            self.trace.summary["pruned_leaves"] = leaves
        except (SpecError, OverflowError):  # the search never met these positions
            del nodes[searched:]
        if len(nodes) > min(searched + _MOST_DRAWN, MOST_NODES):
            del nodes[searched:]

    def _play(self, move: int) -> int:
        """Gives the depth that it uses up."""
        mover = self.line.mover()
        self.line.play(move)
        return int(not self.visits.by_turn or self.line.mover() != mover)

    def _unfold(self, number: int, depth: int, leaves: list[str], most: int) -> None:
        node = self.trace.nodes[number]
        if len(self.trace.nodes) > most or len(self._moves()) >= SEARCH_DEPTH // 2:
            raise OverflowError
        if (value := self.line.value()) is not None or depth <= 0:
            node.facts |= {} if value is None else {"value": plain_number(value)}
            leaves.append(node.name)
            return
        for move, action in enumerate(self.line.legal()):
            left, child = depth - self._play(move), self._add(number, str(action))
            below = self.trace.nodes[child]
            below.mark, below.made_at, below.marked_at = "pruned", node.made_at, node.made_at
            self._unfold(child, left, leaves, most)
            self.line.undo()


_SYMBOLS = {"alpha": "α", "beta": "β"}
_WORTH = {
    "result": "is worth {}",
    "estimate": "is estimated at {}",
    "table": "scores {}, by the evaluation or from memory",
    "search": "returns {}, by a search that is not shown",
}
