"""What the game commands share: loading, calling the API, and saving games."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Annotated, Any

from typer import Option

from modeling.errors import SpecError
from modeling.rules.game import GameModel
from solvers.cli.common import Common
from solvers.cli.printing import Status, warn
from solvers.cli.saving import Saving
from solvers.core.result import Result
from solvers.games.analysis.played import Played
from solvers.native.twins import compiler_note

MoveTime = Annotated[
    float | None,
    Option(
        metavar="SECONDS", help="The most that a move may take. By default 10 for an agent in Python, and else none."
    ),
]


def load_game(common: Common, spec: str) -> GameModel:
    model = common.load(spec)
    if not isinstance(model, GameModel):
        raise SpecError(f"this command is for `kind: game`, and {spec} is `kind: {model.kind}`")
    return model


@contextmanager
def working(common: Common, shows_progress: bool = True) -> Iterator[None]:
    """Around a call of the API."""
    with common.progress(shows_progress):
        yield
    if note := compiler_note(common.budget):
        warn(f"note: {note}")


def status_of(result: Result) -> Status:
    return Status.ANSWERED if result.complete else Status.UNKNOWN


def save_games(saving: Saving, summary: Mapping[str, Any], games: Sequence[Played]) -> None:
    if saving.html and games and (model := games[0].opening.rules.model):
        from solvers.report.pages import game_page

        saving.save_page(game_page(model, games[0].line().actions(), games[0].outcome()))
    if saving.output:
        has_forfeits = any(game.forfeit for game in games)
        rows = [
            {"first": game.agents[0], "second": game.agents[1], "value": game.value, "moves": ", ".join(game.moves)}
            | ({"forfeit": game.outcome() if game.forfeit else ""} if has_forfeits else {})
            for game in games
        ]
        saving.save_table({**summary, "games": [game.to_json() for game in games]}, rows)
