"""A part of a puzzle's state space, or all of a small one, explored by the interpreter."""

from __future__ import annotations

import heapq
import itertools
import math
import time
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from random import Random

from modeling.errors import SpecError
from modeling.meter import METER
from modeling.rules.lines import examine, positions, reached_by, whereabouts
from modeling.rules.model import Move, Position
from modeling.rules.search import SearchModel

Ways = dict[Hashable, tuple[float, Move | None]]


class Sample:
    def __init__(self, model: SearchModel, random: Random) -> None:
        self.model, self._random = model, random
        self.positions = {model.key(model.initial): model.initial}
        self.moves: dict[Hashable, Sequence[Move]] = {}
        """Of each position that was expanded."""
        self.estimates: dict[Hashable, list[float]] = {}
        """What the heuristics give there."""
        self.goals: list[Hashable] = []
        self.exhaustive = False
        self.faults_past_goals: list[SpecError] = []
        """A search stops at a goal, so it may never meet these."""
        self._arrivals: dict[Hashable, Move] = {}

    def explore(self, most: int, seconds: float, backward: bool = False) -> None:
        """Go breadth first, on random walks, where the heuristic leads, and perhaps backward from the goals."""
        model, parts = self.model, 3 + backward

        def allowance() -> Callable[[], bool]:
            deadline, enough = time.monotonic() + seconds / parts, len(self.moves) + most // parts
            return lambda: len(self.moves) < enough and time.monotonic() < deadline

        # Goals come last, so that a fault is put past a goal only if no other way leads to it.
        self._explore(lambda position, depth: math.inf if model.is_goal(position) else depth, allowance())
        self._explore(lambda position, depth: self._random.random() - depth, allowance())
        self._explore(lambda position, depth: model.heuristic(position), allowance())
        if backward and not self.exhaustive:
            self._explore_backward(allowance())

    def follow(self, path: Sequence[Position]) -> None:
        """Take in the positions of a line from the start."""
        for position in path:
            try:
                self._onward(position)
            except SpecError as error:
                self._report(error, position)

    def line_to(self, position: Position) -> list[Move] | None:
        """Moves that lead there from the start, if any are known."""
        line: list[Move] = []
        while move := self._arrivals.get(self.model.key(position)):
            line.append(move)
            position = move.before
        return line[::-1] if position == self.model.initial else None

    def ways_home(self) -> Ways:
        """By Dijkstra's algorithm, the cost of each position's cheapest known plan, and that plan's first move."""
        key, order = self.model.key, itertools.count()
        into = defaultdict(list)
        for move in itertools.chain.from_iterable(self.moves.values()):
            into[key(move.after)].append(move)
        frontier: list[tuple[float, int, Hashable, Move | None]] = [(0, next(order), at, None) for at in self.goals]
        ways: Ways = {}
        while frontier:
            cost, _, at, first = heapq.heappop(frontier)
            if at not in ways:
                ways[at] = cost, first
                for move in into[at]:
                    heapq.heappush(frontier, (cost + move.amount, next(order), key(move.before), move))
        return ways

    def _explore(self, priority: Callable[[Position, int], float], has_room: Callable[[], bool]) -> None:
        model, order = self.model, itertools.count()
        frontier = [(0.0, next(order), 0, model.initial)]
        seen = {model.key(model.initial)}
        while frontier and not self.exhaustive and has_room():
            METER.poll()
            _, _, depth, position = heapq.heappop(frontier)
            try:
                for move in self._onward(position):
                    if (at := model.key(position := move.after)) not in seen:
                        seen.add(at)
                        heapq.heappush(frontier, (priority(position, depth + 1), next(order), depth + 1, position))
            except SpecError as error:
                self._report(error, position)
        self.exhaustive = self.exhaustive or not frontier

    def _onward(self, position: Position) -> Sequence[Move]:
        """The moves of a position that the start leads to."""
        for move in (moves := self._expand(position)):
            if (at := self.model.key(move.after)) not in self._arrivals and at != self.model.key(self.model.initial):
                self._arrivals[at] = move
                self.positions.setdefault(at, move.after)
        return moves

    def _report(self, fault: SpecError, position: Position) -> None:
        line = self.line_to(position) or []
        fault.notes += whereabouts(self.model, line, position)
        with METER.stopping_when(None), reached_by(self.model, line, position):
            is_past_a_goal = any(map(self.model.is_goal, positions(self.model, line)))
            if is_past_a_goal and self.model.key(position) not in self.moves:
                self._record(position, ())  # a search does estimate a goal
        if not is_past_a_goal:
            raise fault
        self.faults_past_goals.append(fault)

    def _explore_backward(self, has_room: Callable[[], bool]) -> None:
        """The start may not lead to these positions, so a rule that fails in one is not at fault."""
        frontier = self.model.goals
        seen = set(map(self.model.key, frontier))
        for position in itertools.takewhile(lambda _: has_room(), frontier):
            with suppress(SpecError):
                self._expand(position)
                for move in self.model.backward_moves(position):
                    if (at := self.model.key(move.after)) not in seen:
                        seen.add(at)
                        frontier.append(move.after)

    def _expand(self, position: Position) -> Sequence[Move]:
        if (at := self.model.key(position)) not in self.moves:
            self._record(position, examine(self.model, position))
        return self.moves[at]

    def _record(self, position: Position, moves: Sequence[Move]) -> None:
        model, at = self.model, self.model.key(position)
        estimates = [model.number_of(heuristic, position, "a heuristic") for heuristic in model.heuristics.values()]
        self.goals += [at] * model.is_goal(position)
        self.positions[at], self.moves[at], self.estimates[at] = position, moves, estimates
