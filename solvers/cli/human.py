"""A person at the terminal, as an agent."""

from __future__ import annotations

import sys
import textwrap
from dataclasses import dataclass

from modeling.errors import printable
from modeling.meter import Stopped
from modeling.rules.illegal import IllegalMove, tidy
from solvers.cli.common import Common
from solvers.cli.interrupts import CTRL_C
from solvers.cli.printing import say, terminal
from solvers.core.figures import figure
from solvers.games.agents.base import Agent
from solvers.games.agents.engine_agent import default_backend
from solvers.games.base.job import Answer, GameJob
from solvers.games.base.line import Line
from solvers.learning.naming import agent_named
from solvers.report.scenes import position_lines

SECONDS_A_MOVE = 1.0
_HELP = "type a move, or: hint, undo, board, quit"


@dataclass
class Supervised:
    """Thinks in a thread, while the main one, which also reads the person's moves, listens for Ctrl-C."""

    agent: Agent
    common: Common

    @property
    def name(self) -> str:
        return self.agent.name

    def choose(self, job: GameJob) -> Answer:
        return self.common.run(lambda: self.agent.choose(job))


@dataclass
class Human:
    common: Common
    adviser: Agent
    name: str = "human"
    illegal_moves: int = 0
    most_illegal_moves: int | None = None
    """At so many, the opponent stops playing."""

    def choose(self, job: GameJob) -> Answer:
        """Taking moves back shortens the job's line, so the answer is for wherever that then ends."""
        line = job.line
        self._show(line)
        while True:
            typed = tidy(self._read(f"{line.rules.players[line.mover()]}> "))
            labels = [tidy(str(action)) for action in line.legal()]
            folded = [label for label in labels if label.casefold() == typed.casefold()]
            if typed in labels or len(folded) == 1:
                return Answer(None, False, [labels.index(typed if typed in labels else folded[0])])
            match typed.lower():
                case "quit" | "exit":
                    raise Stopped
                case "undo":
                    self._undo(line)
                case "hint":
                    self._hint(job)
                case "board" | "moves":
                    self._show(line)
                case "" | "help" | "?":
                    say(_HELP)
                case _:
                    try:
                        line.find(typed)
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

    def _show(self, line: Line) -> None:
        show_board(line)
        say(*textwrap.wrap("moves: " + ", ".join(map(str, line.legal())), 100, break_on_hyphens=False), _HELP)

    def _undo(self, line: Line) -> None:
        """Back to this player's last choice."""
        rules, player = line.rules, line.mover()
        for length in reversed(range(len(line.moves))):
            if rules.game.mover(line.states[length]) == player and not rules.weights(line.states[length]):
                while len(line.moves) > length:
                    line.undo()
                return self._show(line)
        return say("there is nothing to take back")

    def _hint(self, job: GameJob) -> None:
        answer = self.adviser.choose(job)
        if job.budget.exhausted():
            raise Stopped
        worth = f"{'value' if answer.is_proved else 'estimate'} {figure(round(answer.value or 0.0, 3))}"
        say(f"hint: {job.line.legal()[answer.moves[0]]} ({worth} for {job.rules.players[0]})")


def show_board(line: Line) -> None:
    assert line.rules.model
    say("", *position_lines(line.rules.model, line.state, terminal()), "")


def at_terminal(text: str | None, job: GameJob, common: Common, seconds: float = SECONDS_A_MOVE) -> Agent:
    """The agent that a text names, for a game in which a person takes part. By default, an engine that suits it."""
    if is_human(text):
        return Human(common, at_terminal(None, job, common, seconds))
    return Supervised(agent_named(text or f"{default_backend(job).name}:seconds={seconds:g}", job.rules), common)


def is_human(text: str | None) -> bool:
    return text is not None and text.strip().lower() == "human"
