"""A person at the terminal, who is asked for moves."""

from __future__ import annotations

import sys
import textwrap
from dataclasses import dataclass
from typing import Any

from modeling.errors import printable
from modeling.meter import Stopped
from modeling.rules.illegal import IllegalMove, tidy
from solvers.api.playing import Play
from solvers.cli.common import Common
from solvers.cli.interrupts import CTRL_C
from solvers.cli.printing import say, terminal
from solvers.core.figures import figure
from solvers.report.scenes import position_lines

_HELP = "type a move, or: hint, undo, board, quit"


@dataclass
class Human:
    common: Common
    most_illegal_moves: int | None = None
    """At so many, the opponent stops playing."""
    illegal_moves: int = 0

    def ask(self, game: Play) -> str:
        """A legal move. Moves may be taken back first, so it is for wherever the game then stands."""
        self._show(game)
        while True:
            typed = tidy(self._read(f"{game.mover}> "))
            labels = [tidy(label) for label in game.legal]
            folded = [label for label in labels if label.casefold() == typed.casefold()]
            if typed in labels or len(folded) == 1:
                return typed if typed in labels else folded[0]
            match typed.lower():
                case "quit" | "exit":
                    raise Stopped
                case "undo":
                    self._show(game) if game.undo(game.mover) else say("there is nothing to take back")
                case "hint":
                    self._hint(game)
                case "board" | "moves":
                    self._show(game)
                case "" | "help" | "?":
                    say(_HELP)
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

    def _read(self, prompt: str) -> str:
        try:
            with CTRL_C.raised():
                typed = input(printable(prompt))
        except (EOFError, KeyboardInterrupt):
            say("")
            raise Stopped from None
        if not sys.stdin.isatty():
            say(typed)
        return typed

    def _show(self, game: Play) -> None:
        show_board(game)
        say(*textwrap.wrap("moves: " + ", ".join(game.legal), 100, break_on_hyphens=False), _HELP)

    def _hint(self, game: Play) -> None:
        with self.common.progress():
            hint = game.hint()
        if self.common.budget.exhausted():
            raise Stopped
        kind, worth = ("estimate", hint.estimate) if hint.value is None else ("value", hint.value)
        say(f"hint: {hint.move} ({kind} {figure(round(float(worth or 0), 3))} for {game.players[0]})")


def show_board(game: Play) -> None:
    model: Any = game.game
    say("", *position_lines(model, game.state, terminal()), "")
