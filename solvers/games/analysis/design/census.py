"""Which rules and moves the games have used, and which they have passed over."""

from __future__ import annotations

import threading
import time
from collections import Counter
from collections.abc import Sequence
from typing import Any, TypedDict

from modeling.meter import METER
from modeling.rules.rules import Ending, Rule
from solvers.games.analysis.played import Played
from solvers.games.base.line import Line


class EndingCount(TypedDict):
    ending: str
    """An `end` rule's condition, or else `repetition`, `forfeit` or `unfinished`."""
    line: int | None
    games: int
    challenged: int
    """The games with a challenger that it ended. They tell a rule that good play avoids from one that is dead."""


class RuleCount(TypedDict):
    rule: str
    is_chance: bool
    legal: int
    """The positions in which it gave a move."""
    played: int


class Unplayed(TypedDict):
    move: str
    legal: int
    """It was legal at least so often."""


class Census:
    """Goes through games again, move by move. Any thread may add one."""

    def __init__(self, start: Line, openings: int, label_seconds: float) -> None:
        """The first `openings` moves were not chosen. Labels are followed until they have cost `label_seconds`.

        After as long, a game is gone through only if it could still show that some rule or label is ever played.
        """
        self._start, self._openings, self._label_seconds, self._seconds = start, openings, label_seconds, label_seconds
        self._model, self._lock = start.rules.model, threading.Lock()
        self._endings: Counter[Ending | str] = Counter()
        self._challenged: Counter[Ending | str] = Counter()
        self._legal: Counter[Rule | str] = Counter()
        self._played: Counter[Rule | str] = Counter()
        self.counted_games = self.labelled_games = 0
        """Those that `rules` and `unplayed` speak of."""

    def add(self, game: Played, lists_labels: bool) -> None:
        """The label of each move that was played is noted, and with `lists_labels` those of all the legal ones."""
        is_counted = self._seconds > 0 or self._has_unplayed()
        if is_counted:
            began = time.thread_time()
            self._follow(game, lists_labels)
            self._seconds -= time.thread_time() - began
        ending = self._ending_of(game)
        with self._lock:
            self._endings[ending] += 1
            self.counted_games += is_counted
            self.labelled_games += not is_counted and self._label_seconds > 0

    def _has_unplayed(self) -> bool:
        rules = (*self._model.rules, *self._model.chance) if self._model else ()
        with self._lock:
            return not all(self._played[each] for each in (*rules, *(self._legal if self._label_seconds > 0 else ())))

    def _follow(self, game: Played, lists_labels: bool) -> None:
        has_labels, legal, played = self._label_seconds > 0, list[Rule | str](), list[Rule | str]()
        rules, state, unchosen, seconds = self._start.rules, self._start.state, self._openings, 0.0
        with METER.interpreting(False):
            for number, mover in zip(game.numbers, game.movers, strict=True):
                METER.poll()
                moves: Sequence[Any] = tuple(rules.game.actions(state))
                state = rules.game.result(state, moves[number])
                if mover >= 0 and (unchosen := unchosen - 1) >= 0:
                    continue
                if self._model:
                    first = moves[0].rule  # the moves are in the order of their rules
                    legal += [first] if first is moves[-1].rule else {move.rule for move in moves}
                    played.append(moves[number].rule)
                if has_labels and mover >= 0:
                    began = time.thread_time()
                    legal += dict.fromkeys(map(str, moves)) if lists_labels else ()
                    played.append(str(moves[number]))
                    seconds += time.thread_time() - began
                    has_labels = seconds < self._label_seconds
        with self._lock:
            self._legal.update(each for each in legal if has_labels or not isinstance(each, str))
            self._played.update(played)
            self._label_seconds -= seconds
            self.labelled_games += has_labels

    def add_challenged(self, game: Played) -> None:
        ending = self._ending_of(game)
        with self._lock:
            self._challenged[ending] += 1

    def _ending_of(self, game: Played) -> Ending | str:
        if game.forfeit or game.values is None:
            return "forfeit" if game.forfeit else "unfinished"
        if self._model:
            return game.ending() or "repetition"
        return "repetition" if self._start.rules.payoffs(game.end) is None else "the game's own end"

    def endings(self) -> list[EndingCount]:
        """Every way that the rules give, in their order, and any other that was met."""
        ways: list[Ending | str] = [*self._model.endings] if self._model else []
        ways += ["repetition"] if self._start.rules.repetition else []
        ways += sorted(way for way in self._endings + self._challenged if isinstance(way, str) and way not in ways)
        return [
            EndingCount(
                ending=way if isinstance(way, str) else " ".join(way.when.text.split()),
                line=None if isinstance(way, str) else way.when.place.line,
                games=self._endings[way],
                challenged=self._challenged[way],
            )
            for way in ways
        ]

    def rules(self) -> list[RuleCount]:
        return [
            RuleCount(rule=str(rule.name), is_chance=rule.is_chance, legal=self._legal[rule], played=self._played[rule])
            for rule in ((*self._model.rules, *self._model.chance) if self._model else ())
        ]

    def unplayed(self) -> list[Unplayed]:
        """The labels that were legal and never chosen, with the most often passed over first."""
        labels = [each for each in self._legal if isinstance(each, str) and not self._played[each]]
        labels.sort(key=lambda label: (-self._legal[label], label))
        return [Unplayed(move=label, legal=self._legal[label]) for label in labels]
