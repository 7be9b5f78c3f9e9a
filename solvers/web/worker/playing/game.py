"""A game between people and agents."""

from __future__ import annotations

import secrets
from collections.abc import Sequence
from itertools import groupby
from typing import Any

import solvers
from modeling.errors import printable
from modeling.rules.model import Move, Position
from modeling.views.changes import with_changes
from modeling.views.drawings import Picture
from solvers.api.pictures import board_pictures
from solvers.core.budget import Budget
from solvers.core.figures import figure
from solvers.report.outcomes import outcome_of
from solvers.web.messages import COMPUTER, PERSON, Message
from solvers.web.worker.playing.base import Sitting


class Game(Sitting):
    """With hidden state, all that is given out is what one player knows: the `viewer`."""

    def __init__(self, model: Any, seats: dict[str, str], seconds: float, budget: Budget) -> None:
        super().__init__()
        self._model, self._is_secret = model, model.traits.hidden
        agents = [None if seats.get(player, COMPUTER) == COMPUTER else seats[player] for player in model.players]
        # A seed that the page knew would give away the deal.
        resources: Any = {"time_limit": seconds, "seed": secrets.randbits(62), "budget": budget}
        if seats.keys() & set(model.players):
            self._game = solvers.play(model, agents=agents, **resources)
        else:
            self._game = solvers.play(model, **resources)
        self._seats = {
            player: agent if agent in (PERSON, *model.agents) or agent in seats.values() else COMPUTER
            for player, agent in zip(model.players, self._game.agents, strict=True)
        }
        self._played: list[Move] = []
        self._people = self._game.people
        self._viewer: str | None = None if len(self._people) > 1 else [*self._people, *model.players][0]

    @property
    def _curtain(self) -> str | None:
        """Who must take the screen before anything more is shown."""
        game = self._game
        return game.mover if self._is_secret and game.is_your_turn and game.mover != self._viewer else None

    def _drawn(self, state: Position) -> list[Picture]:
        model = self._model
        seen = model.seen_by(state, model.players.index(self._viewer)) if self._is_secret else model.values(state)
        return board_pictures(model, seen)

    def position(self) -> tuple[Sequence[Move], list[Picture]]:
        game, self._played = self._game, self._game.true_line.actions()
        if self._curtain or (self._is_secret and not self._viewer):
            return [], []
        state = game.true_line.state
        drawn, legal = self._drawn(state), self._model.actions(state) if game.is_your_turn else []
        if turn := self._last_turn():
            # A view may turn round with the mover. But what is visible may too, so a secret position stays as it was.
            before = turn[0].before if self._is_secret else turn[0].before._replace(mover=state.mover)
            drawn = with_changes(self._drawn(before), drawn)
        if self._is_secret and legal:  # the order of the rules' own list may follow what is hidden
            by_label = {move.label: move for move in reversed(legal)}
            legal = [by_label[str(label)] for label in game.legal]
        return legal, drawn

    def _last_turn(self) -> list[Move]:
        """The latest run of moves by one player, such as a multiple jump."""
        turn: list[Move] = []
        for move in reversed(self._played):
            if turn and (self._is_seen_as_chance(move) or move.before.mover != turn[0].before.mover):
                break
            turn[:0] = [] if self._is_seen_as_chance(move) else [move]
        return turn

    def _is_seen_as_chance(self, move: Move) -> bool:
        """With hidden state, a player cannot tell chance's moves in another's turn from that player's own."""
        return move.rule.is_chance and (not self._is_secret or self._model.players[move.before.mover] == self._viewer)

    def log(self) -> Sequence[tuple[str, Move | None]]:
        viewer, players = None if self._curtain else self._viewer, self._model.players
        if not self._is_secret:
            return [("chance" if move.rule.is_chance else players[move.before.mover], move) for move in self._played]
        entries: list[tuple[str, Move | None]] = []
        for who, run in groupby(self._played, lambda move: players[move.before.mover]):
            entries += [(who, move) for move in run if not move.rule.is_chance] if who == viewer else [(who, None)]
        return entries

    def standing(self) -> Message:
        game = self._game
        if game.is_over:
            status, tone = game.outcome if game.forfeit or self._is_secret else outcome_of(game.true_line), self._tone()
        elif game.is_your_turn:
            status, tone = f"Your move, {game.mover}" if len(self._people) == 1 else f"{game.mover} to move", ""
        else:
            status, tone = "Chance moves" if game.is_chance else f"{game.mover} to move", ""
        chosen = (move for move in self._played if not move.rule.is_chance)
        has_begun = any(game.players[move.before.mover] in self._people for move in chosen)
        return {
            "status": printable(status),
            "tone": tone,
            "seats": self._seats,
            "waits": not (game.is_over or game.is_your_turn),
            "has_begun": has_begun,
            "can_undo": has_begun and game.allows_undo,
            "curtain": self._curtain,
        }

    def _tone(self) -> str:
        payoffs = dict(zip(self._game.players, self._game.payoffs or (), strict=False))
        if len(set(payoffs.values())) <= 1:
            return "drawn"
        best = max(payoffs.values())
        return "won" if not self._people or any(payoffs[player] == best for player in self._people) else "lost"

    def change(self, deed: str, move: Move | None, budget: Budget) -> None:
        game = self._game
        game.budget = budget
        if move:
            game.play(move.label if self._is_secret else move)
        elif deed == "reveal":
            self._viewer = self._curtain or self._viewer
        elif deed == "undo":
            game.undo()
        else:
            mover, is_dealing = game.mover, self._is_dealing()
            while game.step() and not budget.exhausted():
                # A whole deal is one step. So is a whole secret turn, or the pauses would tell what was chance.
                if not (game.mover == mover if self._is_secret else is_dealing and self._is_dealing()):
                    break

    def _is_dealing(self) -> bool:
        return not self._game.is_over and bool(self._model.weights(self._game.true_line.state))

    def hint(self, budget: Budget) -> tuple[str | None, str]:
        if not self.offered:
            return None, ""
        self._game.budget = budget
        result = self._game.hint()
        if result.move is None:
            return None, "stopped before it had an answer"
        seat = self._game.players.index(self._game.mover)
        for word, first, each in ("worth", result.value, result.values), ("about", result.estimate, result.estimates):
            if each or first is not None:
                worth = each[seat] if each else (0 - (first or 0) if seat else first or 0)
                return str(result.move), f"try {result.move}: {word} {figure(round(worth, 2))} to {self._game.mover}"
        return str(result.move), f"try {result.move}"
