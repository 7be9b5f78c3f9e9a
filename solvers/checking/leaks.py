"""Looks for legal moves that give away what is hidden: two histories of one information set that differ in them.

What may follow a player's knowledge depends only on the positions that agree with it. So the search is over such sets
of positions, *beliefs*, which are far fewer than histories, and finite even in a game with cycles.
"""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Hashable, Iterator
from random import Random
from typing import NamedTuple, TypeAlias

import numpy as np

from modeling.errors import SpecError
from modeling.expressions.nodes import reads
from modeling.meter import METER
from modeling.rules.claims import Claim
from modeling.rules.game import GameModel
from modeling.rules.lines import spelled_line
from modeling.rules.rules import Rule
from solvers.games.base.job import GameJob
from solvers.games.base.line import Line

CLAIM = "the legal moves give away nothing that is hidden"
_PARTICLES = 12
_BRANCHING = (1.0, 0.3, 0.1)
_LONGEST_DESCENT = 2_000
_MOST_KEPT = 2_000_000  # positions in all beliefs together, which bounds the memory
_HERE, _NEXT = range(2)


class History(NamedTuple):
    earlier: History | None
    move: int


Belief: TypeAlias = dict[bytes, History | None]
"""Packed positions that a player cannot tell apart, and a way to each."""


class _Leak(Exception):
    def __init__(self, player: int, *histories: History | None) -> None:
        self.player, self.histories = player, histories


class _OutOfTime(Exception):
    pass


def find_leak(job: GameJob, model: GameModel, seconds: float) -> Claim:
    """Every belief is tried if that takes less than half the time. The other half goes to random ones."""
    if not any(_deciding_state(rule) & model.visibility.keys() for rule in model.rules):
        return Claim(CLAIM, holds=True)
    search = _Search(job, model)
    try:
        with job.machines.explaining(search.game, search.path):
            is_exhaustive = search.try_all(seconds / 2)
            if not is_exhaustive:
                search.try_some(seconds / 2, Random(job.seed))
    except _Leak as leak:
        return Claim(CLAIM, search.tested, False, _counterexample(model, leak, job.line))
    return Claim(CLAIM, search.tested, is_exhaustive or None)


def _deciding_state(rule: Rule) -> frozenset[str]:
    afterwards = (*rule.do, rule.ensure, rule.priority) if rule.ensure or rule.priority else ()
    return reads(*filter(None, (*rule.clauses, rule.when, rule.label, *afterwards)))


class _Search:
    def __init__(self, job: GameJob, model: GameModel) -> None:
        self.game, self._line, self.tested = job.machines.new(2), job.line, 0
        self._words, self._seen = (np.zeros(n, np.int64) for n in (self.game.state_words, self.game.observation_words))
        self.game.load(model.initial, _HERE)
        self._start: Belief = {self._packed(_HERE): None}
        self._history: History | None = None
        self._deadline = 0.0

    def try_all(self, seconds: float) -> bool:
        """Breadth first, so that a counterexample is short."""
        self._deadline, kept = time.thread_time() + seconds, 0
        frontier = deque((player, self._start) for player in range(self.game.players))
        known: set[Hashable] = set()
        try:
            while frontier and kept < _MOST_KEPT:
                player, belief = frontier.popleft()
                for after in self._successors(player, belief):
                    if (key := (player, frozenset(after))) not in known:
                        known.add(key)
                        frontier.append((player, after))
                        kept += len(after)
        except _OutOfTime:
            return False
        return not frontier

    def try_some(self, seconds: float, random: Random) -> None:
        """Follow a few positions of a belief. Play is steered to keep several alive, since one alone shows nothing."""
        self._deadline = time.thread_time() + seconds
        try:
            while True:
                player, belief = random.randrange(self.game.players), self._start
                branching = random.choice(_BRANCHING)
                for _ in range(_LONGEST_DESCENT):
                    if not (beliefs := self._successors(player, belief)):
                        break
                    [after] = random.choices(beliefs, [len(_families(each)) ** 3 for each in beliefs])
                    belief = _thinned(after, branching, random)
        except _OutOfTime:
            return

    def path(self) -> list[object]:
        """The positions on the way to the one in hand."""
        return self._line.extended(_moves(self._history)).states[1:]

    def _successors(self, player: int, belief: Belief) -> list[Belief]:
        """One for each thing that the player may do and then see. It raises `_Leak` if its choices here differ."""
        game, beliefs = self.game, dict[Hashable, Belief]()
        choices: dict[frozenset[int | None], History | None] = {}
        for position, history in belief.items():
            METER.poll()
            if game.faulted() or time.thread_time() > self._deadline:
                raise _OutOfTime
            self._history, self.tested = history, self.tested + 1
            game.unpack(np.frombuffer(position, np.int64), _HERE)
            moves = range(game.moves(_HERE))
            decides = moves and game.mover(_HERE) == player and not game.is_chance(_HERE)
            own = [game.move_key(_HERE, move) if decides else None for move in moves]
            if decides and not game.faulted():
                choices.setdefault(frozenset(own), history)
                if len(choices) > 1:
                    raise _Leak(player, *choices.values())
            for move in moves:
                game.play(_HERE, move, _NEXT)
                game.observe(_NEXT, player, self._seen)
                after = beliefs.setdefault((own[move], self._seen.tobytes()), {})
                after.setdefault(self._packed(_NEXT), History(history, move))
        return list(beliefs.values())

    def _packed(self, at: int) -> bytes:
        self.game.pack(at, self._words)
        return self._words.tobytes()


def _families(belief: Belief) -> list[dict[int, bytes]]:
    """The positions that came from each earlier one, by move."""
    families: dict[int, dict[int, bytes]] = {}
    for position, history in belief.items():
        assert history
        families.setdefault(id(history.earlier), {})[history.move] = position
    return list(families.values())


def _thinned(belief: Belief, branching: float, random: Random) -> Belief:
    """Each history goes on, with the same move where it can: the less two differ, the longer they look alike.

    With the probability `branching`, one more joins them.
    """
    families = _families(belief)
    move = random.choice(list(random.choice(families)))
    kept = [family.get(move) or random.choice(list(family.values())) for family in families]
    kept += random.sample(list(belief), random.random() < branching)
    return {position: belief[position] for position in random.sample(kept, min(len(kept), _PARTICLES))}


def _moves(history: History | None) -> list[int]:
    def backward(history: History | None) -> Iterator[int]:
        while history:
            yield history.move
            history = history.earlier

    return list(backward(history))[::-1]


def _counterexample(model: GameModel, leak: _Leak, start: Line) -> SpecError:
    lines = [start.extended(_moves(history)) for history in leak.histories]
    first, second = ({str(move): move for move in line.legal()} for line in lines)
    label = min(first.keys() ^ second.keys())
    having, lacking = lines if label in first else lines[::-1]
    rule, player = (first | second)[label].rule, model.players[leak.player]
    hidden = sorted(_deciding_state(rule) & model.visibility.keys())
    return SpecError(
        f"the legal moves give away what is hidden: {player} cannot tell two histories apart, but has '{label}' in one",
        rule.name.start,
        f"it is legal after: {spelled_line(having.actions())}",
        f"and not after: {spelled_line(lacking.actions())}",
        f"the rule reads {', '.join(hidden)}; show the player what it needs, or test that in `do`" * bool(hidden),
    )
