"""A part of a puzzle's state space, or all of a small one, explored by the interpreter."""

from __future__ import annotations

import heapq
import itertools
import time
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from random import Random

from modeling.errors import SpecError
from modeling.rules.lines import examine, positions, reached_by, whereabouts
from modeling.rules.model import Move, Position
from modeling.rules.search import SearchModel

_POSITIONS_EACH_WAY = 5000


class Sample:
    """Goes breadth first, then on random walks, then where the heuristic leads, and last backward from the goals."""

    def __init__(self, model: SearchModel, random: Random, seconds: float) -> None:
        self.model = model
        self.positions = {model.key(model.initial): model.initial}
        self.moves: dict[Hashable, Sequence[Move]] = {}
        """Of each position that was expanded."""
        self.exhaustive = False
        self.faults_past_goals: list[SpecError] = []
        """A search stops at a goal, so it may never meet these."""
        self._arrivals: dict[Hashable, Move] = {}
        self._seconds = seconds / 4
        self._explore(lambda position, depth: depth)
        self._explore(lambda position, depth: random.random() - depth)
        self._explore(lambda position, depth: model.heuristic(position))
        if not self.exhaustive:
            self._explore_backward()

    def line_to(self, position: Position) -> list[Move] | None:
        """Moves that lead there from the start, if any are known."""
        line: list[Move] = []
        while move := self._arrivals.get(self.model.key(position)):
            line.append(move)
            position = move.before
        return line[::-1] if position == self.model.initial else None

    def ways_home(self) -> dict[Hashable, tuple[float, Move | None]]:
        """By Dijkstra's algorithm, the cost of each position's cheapest known plan, and that plan's first move."""
        key, order = self.model.key, itertools.count()
        into = defaultdict(list)
        for move in itertools.chain.from_iterable(self.moves.values()):
            into[key(move.after)].append(move)
        frontier: list[tuple[float, int, Hashable, Move | None]] = [
            (0, next(order), at, None) for at in self.moves if self.model.is_goal(self.positions[at])
        ]
        ways: dict[Hashable, tuple[float, Move | None]] = {}
        while frontier:
            cost, _, at, first = heapq.heappop(frontier)
            if at not in ways:
                ways[at] = cost, first
                for move in into[at]:
                    heapq.heappush(frontier, (cost + move.amount, next(order), key(move.before), move))
        return ways

    def _explore(self, priority: Callable[[Position, int], float]) -> None:
        model, order = self.model, itertools.count()
        frontier = [(0.0, next(order), 0, model.initial)]
        seen = {model.key(model.initial)}
        has_room = self._allowance()
        while frontier and not self.exhaustive and has_room():
            _, _, depth, position = heapq.heappop(frontier)
            try:
                for move in self._expand(position):
                    if (at := model.key(position := move.after)) not in seen:
                        seen.add(at)
                        if at not in self.positions:
                            self.positions[at], self._arrivals[at] = position, move
                        heapq.heappush(frontier, (priority(position, depth + 1), next(order), depth + 1, position))
            except SpecError as error:
                self._report(error, position)
        self.exhaustive = self.exhaustive or not frontier

    def _report(self, fault: SpecError, position: Position) -> None:
        line = self.line_to(position) or []
        fault.notes += whereabouts(self.model, line, position)
        with reached_by(self.model, line, position):
            is_past_a_goal = any(map(self.model.is_goal, positions(self.model, line)))
            for heuristic in self.model.heuristics.values():  # a search does estimate a goal
                self.model.number_of(heuristic, position, "a heuristic")
        if not is_past_a_goal:
            raise fault
        self.faults_past_goals.append(fault)
        self.moves.setdefault(self.model.key(position), ())

    def _explore_backward(self) -> None:
        """The start may not lead to these positions, so a rule that fails in one is not at fault."""
        frontier, has_room = self.model.goals, self._allowance()
        seen = set(map(self.model.key, frontier))
        for position in itertools.takewhile(lambda _: has_room(), frontier):
            with suppress(SpecError):
                self._expand(self.positions.setdefault(self.model.key(position), position))
                for move in self.model.backward_moves(position):
                    if (at := self.model.key(move.after)) not in seen:
                        seen.add(at)
                        frontier.append(move.after)

    def _expand(self, position: Position) -> Sequence[Move]:
        if (at := self.model.key(position)) not in self.moves:
            self.moves[at] = examine(self.model, position, *self.model.heuristics.values())
        return self.moves[at]

    def _allowance(self) -> Callable[[], bool]:
        deadline, most = time.monotonic() + self._seconds, len(self.moves) + _POSITIONS_EACH_WAY
        return lambda: len(self.moves) < most and time.monotonic() < deadline
