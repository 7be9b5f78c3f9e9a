"""The information sets that a walk of the game has met, each with a history that shows it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NoReturn, cast

import numpy as np

from modeling.arrays import Floats, Ints
from modeling.limits import SEARCH_DEPTH
from modeling.meter import Stopped
from solvers.core.budget import Budget
from solvers.core.machine import LoadableGame
from solvers.games.base.belief import refuse_leak
from solvers.games.base.information_sets import CHANCE, InformationSets, Path
from solvers.games.base.knowledge import Knowledge, in_order
from solvers.games.base.line import Line
from solvers.games.base.lots import in_proportion
from solvers.games.base.positions import ABSENT
from solvers.games.base.tree import Tree


@dataclass
class Survey:
    """The examples share their beginnings: a *mark* is one move after an earlier mark, and mark 0 is the start."""

    tree: Tree
    path: Path
    sets: InformationSets
    """The first actions are each player's empty one, which comes before its first move."""
    players: Ints
    examples: Ints
    """For each set, whose it is and the mark of one history."""
    earlier: Ints
    numbers: Ints
    marks: Ints
    """For each slot, the mark of its history if it has one."""
    mark_count: int = 1
    leak_at: int = 0
    leaking_set: int = 0

    @staticmethod
    def empty(tree: Tree, capacity: int) -> Survey:
        sets, slots = InformationSets.empty(capacity, tree.game.players), SEARCH_DEPTH + 2
        players, examples = (np.zeros(len(sets.first), np.int64) for _ in range(2))
        earlier, numbers = (np.zeros(2 * len(sets.first) + slots, np.int64) for _ in range(2))
        path, marks = Path.empty(tree.game, slots), np.zeros(slots, np.int64)
        return Survey(tree, path, sets, players, examples, earlier, numbers, marks)

    def size(self) -> int:
        return self.sets.size() + 2 * self.examples.nbytes + 2 * self.earlier.nbytes

    def grow(self) -> None:
        if self.mark_count + SEARCH_DEPTH > len(self.earlier):
            self.sets.is_short, arrays, length = False, (self.earlier, self.numbers), 2 * len(self.earlier)
        else:
            self.sets.grow()
            arrays, length = (self.players, self.examples), len(self.sets.first)
        for array in arrays:
            array.resize(length, refcheck=False)

    def halted(self) -> bool:
        return self.tree.halted() or self.sets.has_leak

    def play(self, at: int, actor: int, move: int) -> None:
        self.path.play(self.tree.game, at, actor, move)
        self.marks[at + 1] = ABSENT

    def enter(self, at: int, actor: int, moves: int) -> int:
        """The number of the mover's set, or `ABSENT`. Where chance is to move, that is one without actions."""
        game, mover = self.tree.game, self.tree.game.mover(at)
        digest = tagged(int(self.path.digests[at, mover]), actor != CHANCE)
        number = self.sets.find(digest)
        if number != ABSENT:
            self.leak_at, self.leaking_set = at, number
            return number if actor == CHANCE or self.sets.covers(number, game, at, moves) else ABSENT
        if self.mark_count + at > len(self.earlier):
            self.sets.is_short = True
            return ABSENT
        number = self.sets.add(digest, game, at, 0 if actor == CHANCE else moves)
        if number != ABSENT:
            self.players[number], self.examples[number] = mover, self.mark(at)
        return number

    def take(self, at: int, actor: int, moves: int, number: int, action: int) -> bool:
        """Play an action into the next slot, unless this history lacks it."""
        move = self.sets.move_for(number, action, self.tree.game, at, moves)
        if move == ABSENT:
            self.leak_at, self.leaking_set = at, number
            return False
        self.play(at, actor, move)
        return True

    def mark(self, at: int) -> int:
        if self.marks[at] == ABSENT:
            earlier = self.mark(at - 1)
            self.earlier[self.mark_count], self.numbers[self.mark_count] = earlier, self.path.numbers[at - 1]
            self.marks[at] = self.mark_count
            self.mark_count += 1
        return int(self.marks[at])

    def decisions(self) -> Ints:
        """The sets in which a player chooses."""
        return np.flatnonzero(np.diff(self.sets.first[: self.sets.count + 1]))

    def actions(self, number: int, known: Knowledge) -> list[int]:
        """A set's, in the order of the player's own list of its moves."""
        return [self.sets.action_with(number, key, at) for at, key in enumerate(known.legal_keys)]

    def shares(self, number: int, known: Knowledge, weights: Floats) -> list[float]:
        """In proportion to the weights of those actions. In a set that was never met, they are equal."""
        shares = np.zeros(len(known.legal)) if number == ABSENT else weights[self.actions(number, known)]
        in_proportion(shares, shares)
        return list(map(float, shares))

    def refuse_leak(self, start: Line) -> NoReturn:
        moves, mark = [], self.examples[self.leaking_set]
        while mark:
            moves.append(int(self.numbers[mark]))
            mark = self.earlier[mark]
        others = in_order(map(str, start.extended(moves[::-1]).legal()))
        refuse_leak(start.extended(self.path.numbers[: self.leak_at].tolist()), others)

    def situations(
        self, start: Line, budget: Budget | None = None, is_wanted: Callable[[int], bool] = lambda number: True
    ) -> Iterator[tuple[int, Line, Knowledge]]:
        """Each set in which a player chooses, with its example, which lasts until the next. Depth first."""
        game, line, later = cast(LoadableGame, self.tree.game), start.copy(), defaultdict(list)
        for mark, earlier in enumerate(self.earlier[1 : self.mark_count].tolist(), 1):
            later[earlier].append(mark)
        decisions = self.decisions()
        shown = dict(zip(self.examples[decisions].tolist(), decisions.tolist(), strict=True))
        blank = [Knowledge(line.rules, player, line.state) for player in range(game.players)]
        pending = [(0, 0, blank)]
        while pending:
            if budget and budget.exhausted():
                raise Stopped
            mark, depth, known = pending.pop()
            while len(line.moves) >= max(depth, 1):
                line.undo()
            if mark:
                game.moves(depth - 1)
                game.play(depth - 1, move := int(self.numbers[mark]), depth)
                line.record(move, game.read(depth))
            if mark in shown and is_wanted(shown[mark]):
                known, player = known[:], line.mover()
                known[player] = known[player].following(line)
                yield shown[mark], line, known[player]
            pending += [(each, depth + 1, known) for each in reversed(later[mark])]


def tagged(digest: int, decides: bool) -> int:
    """A player also knows whether it is asked to move."""
    return digest if decides else ~digest
