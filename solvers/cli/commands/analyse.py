from typing import Annotated

from typer import Option

from modeling import limits
from solvers.api.designing import analyse
from solvers.api.sweep_text import parse_sweep
from solvers.cli.common import Common
from solvers.cli.games import Openings, status_of, working
from solvers.cli.options import Moves, Spec, Sweep
from solvers.cli.printing import terminal
from solvers.cli.saving import Saving
from solvers.report.design.analyses import analysis_lines

EXAMPLES = """
solve analyse connect4
solve analyse ludo --time-limit 120 --workers 4 --html ludo.html
solve analyse hex --sweep size=3..7 --html sizes.html
solve analyse othello --agent alphabeta:depth=3 --games 500 --seed 1 --json
"""


def command(
    spec: Spec,
    common: Common,
    saving: Saving,
    games: Annotated[
        int | None,
        Option(
            metavar="N", min=1, max=limits.KEPT_GAMES, help="Play so many games, and not as many as there is time for."
        ),
    ] = None,
    agent: Annotated[
        str | None, Option(metavar="A", help="Who plays every seat. By default, an engine that suits the game.")
    ] = None,
    openings: Openings = None,
    sweep: Sweep = None,
    moves: Moves = "",
) -> None:
    """Say whether a game is fair, how its games go, and which rules and moves are never used.

    It takes about half a minute. --time-limit is for the whole of a sweep.
    """
    with working(common):
        result = analyse(
            spec,
            sweep=parse_sweep(sweep) or None,
            games=games,
            agent=agent,
            openings=openings,
            moves=moves,
            loader=common.read,
            **common.resources,
        )
    saving.save(result)
    common.finish(result.to_json(), analysis_lines(result, terminal()), status_of(result))
