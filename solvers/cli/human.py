"""A person at the terminal, who is asked for moves."""

from __future__ import annotations

import sys
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from typing import Any

from modeling.errors import printable
from modeling.meter import Stopped
from modeling.rules.illegal import IllegalMove, tidy
from solvers.api.playing import Play
from solvers.cli.common import Common
from solvers.cli.interrupts import CTRL_C
from solvers.cli.printing import say, terminal
from solvers.core.figures import figure
from solvers.report.scenes import move_lines
from solvers.report.states import state_lines

_CLEAR = "\x1b[H\x1b[2J\x1b[3J"  # the screen, and what has scrolled off it


@dataclass
class Screen:
    """Where people share a terminal in a game with hidden state, it shows what one of them knows at a time."""

    is_shared: bool
    owner: object = None

    def hand_to(self, person: object, player: str) -> None:
        if self.is_shared and person is not self.owner:
            self.owner, is_live = person, sys.stdin.isatty()
            if is_live and sys.stdout.isatty():
                sys.stdout.write(_CLEAR)
            say(f"pass the keyboard to {player}; the others should look away")
            if is_live:
                _read("press Enter when ready ")


@dataclass
class Human:
    common: Common
    screen: Screen
    most_illegal_moves: int | None = None
    """At so many, the opponent stops playing."""
    illegal_moves: int = 0

    def ask(self, game: Play) -> str:
        """A legal move. Moves may be taken back first, so it is for wherever the game then stands."""
        if game.viewer:
            self.screen.hand_to(self, game.mover)
            say(*news_lines(game))
        self._show(game)
        while True:
            typed = tidy(_read(f"{game.mover}> "))
            labels = [tidy(label) for label in game.legal]
            folded = [label for label in labels if label.casefold() == typed.casefold()]
            if typed in labels or len(folded) == 1:
                return typed if typed in labels else folded[0]
            match typed.lower():
                case "quit" | "exit":
                    raise Stopped
                case "undo" if not game.allows_undo:
                    say("no move can be taken back in a game with hidden state")
                case "undo":
                    self._show(game) if game.undo(game.mover) else say("you have no move to take back")
                case "hint":
                    self._hint(game)
                case "board" | "moves":
                    self._show(game)
                case "" | "help" | "?":
                    say(_help(game))
                case _:
                    try:
                        return labels[game.number_of(typed)]
                    except IllegalMove as error:
                        say(*str(error).splitlines())
                        self._count_illegal_move()

    def _count_illegal_move(self) -> None:
        self.illegal_moves += 1
        if self.most_illegal_moves:
            say(f"illegal move {self.illegal_moves} of {self.most_illegal_moves}")
        if self.illegal_moves == self.most_illegal_moves:
            say("your opponent refuses to play on")
            raise Stopped

    def _show(self, game: Play) -> None:
        show_board(game)
        say(*textwrap.wrap("moves: " + ", ".join(game.legal), 100, break_on_hyphens=False), _help(game))

    def _hint(self, game: Play) -> None:
        with self.common.progress():
            hint = game.hint()
        if self.common.budget.exhausted():
            raise Stopped
        kind, worths = "value" if hint.status == "optimal" else "estimate", hint.values or hint.estimates
        player = game.mover if worths else game.players[0]
        worth = worths[game.players.index(player)] if worths else hint.value if kind == "value" else hint.estimate
        note = "" if worth is None else f" ({kind} {figure(round(float(worth), 3))} for {player})"
        say(f"hint: {hint.move}{note}")


def _help(game: Play) -> str:
    return f"type a move, or: hint, {'undo, ' * game.allows_undo}board, quit"


def _read(prompt: str) -> str:
    try:
        with CTRL_C.raised():
            typed = input(printable(prompt))
    except (EOFError, KeyboardInterrupt):
        say("")
        raise Stopped from None
    if not sys.stdin.isatty():
        say(typed)
    return typed


def news_lines(game: Play) -> Iterator[str]:
    """What the viewer has seen happen since their last move."""
    for (player, move), steps in groupby(game.news(), key=itemgetter(0)):
        head = f"you played {move}" if move else player if player == "chance" else f"{player}'s turn"
        changes = ", ".join(change for _, changes in steps for change in changes)
        if changes or (move is None and player != "chance"):
            yield from textwrap.wrap(f"{head}: {changes or 'nothing to see'}", 100, subsequent_indent="  ")


def show_end(game: Play, outcome: str) -> None:
    show_board(game)
    say(outcome, "")


def show_board(game: Play) -> None:
    model: Any = game.game
    last = [] if game.viewer else game.true_line.actions(-1)  # the move itself would show what is hidden
    say("", *(move_lines(model, last[0], terminal()) if last else state_lines(model, game.seen, terminal())), "")
