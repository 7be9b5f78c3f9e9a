"""What the game commands share: the position to start from, the figures of a run, and saved games."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, TypeVar

from modeling.errors import SpecError
from modeling.rules.game import GameModel
from solvers.cli.common import Common
from solvers.cli.printing import Status, warn
from solvers.cli.saving import Saving
from solvers.core.result import Result
from solvers.games.base.game import FullGame
from solvers.games.base.job import GameJob
from solvers.games.base.line import Line
from solvers.games.base.starts import numbered_start
from solvers.native.twins import compiler_note

R = TypeVar("R", bound=Result)


def starting_job(common: Common, spec: str, moves: str, start: int | None = None) -> GameJob:
    model = common.load(spec)
    if not isinstance(model, GameModel):
        raise SpecError(f"this command is for `kind: game`, and {spec} is `kind: {model.kind}`")
    if start is not None:
        model.begin_at(common.run(lambda: numbered_start(GameJob(Line.after(model), common.budget), start)))
    with common.budget.compiling("loading"):
        return GameJob(Line.after(model, moves), common.budget, seed=common.seed)


def timed(common: Common, work: Callable[[], R]) -> R:
    budget, began = common.budget, common.budget.search_seconds()
    result = common.run(work)
    seconds = budget.search_seconds() - began
    result.stats = {"seconds": seconds, "compile_seconds": budget.compile_seconds, "nodes": budget.pulse.nodes()}
    if note := compiler_note(budget):
        warn(f"note: {note}")
    return result


def status_of(result: Result) -> Status:
    return Status.ANSWERED if result.complete else Status.UNKNOWN


def save_games(saving: Saving, summary: Mapping[str, Any], games: Iterable[tuple[Line, Sequence[str]]]) -> None:
    """Save each game with its agents, in the order of the players. Labels are worked out only if they are wanted."""
    records: list[dict[str, Any]] = []
    for line, agents in games if saving.output or saving.html else ():
        actions = line.actions()
        if saving.html and not records and line.rules.model:
            from solvers.report.pages import game_page

            saving.save_page(game_page(line.rules.model, actions, outcome(line)))
        if not saving.output:
            return
        records.append({"agents": list(agents), "value": line.value(), "moves": [str(move) for move in actions]})
    rows = [
        {
            "first": game["agents"][0],
            "second": game["agents"][1],
            "value": game["value"],
            "moves": ", ".join(game["moves"]),
        }
        for game in records
    ]
    saving.save_table({**summary, "games": records}, rows)


def outcome(line: Line) -> str:
    if (value := line.value()) is None:
        return "unfinished"
    return "a draw by repetition" if value == 0 and line.is_repeated() else in_words(value, line.rules)


def in_words(value: float, rules: FullGame) -> str:
    if value == 0:
        return "a draw"
    winner = rules.players[0 if value > 0 else 1]
    return f"{winner} wins" if rules.names_winners else f"{winner} wins by {abs(value):g}"
