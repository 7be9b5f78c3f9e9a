from typing import Annotated

from typer import Argument, Option

from modeling import limits
from solvers.api.designing import tournament
from solvers.cli.common import Common
from solvers.cli.games import MoveTime, Openings, load_game, status_of, working
from solvers.cli.options import Moves, Spec
from solvers.cli.printing import terminal
from solvers.cli.saving import Saving
from solvers.report.design.tournaments import tournament_lines

EXAMPLES = """
solve tournament connect4 random mcts:simulations=100 mcts:simulations=1000 alphabeta:depth=4
solve tournament othello mine.py:agent alphabeta:depth=2 alphabeta:depth=4 --games 200 --html table.html
solve tournament ludo random mcts:simulations=20 mcts:simulations=100 --time-limit 60
"""
_AGENTS = "Two or more: random, a game backend as in alphabeta:depth=4, FILE.py:NAME or OTHER.yaml:NAME."


def command(
    spec: Spec,
    agents: Annotated[list[str], Argument(metavar="AGENT...", help=_AGENTS)],
    common: Common,
    saving: Saving,
    games: Annotated[
        int,
        Option(metavar="N", min=1, max=limits.KEPT_GAMES, help="For each pair of agents, or each table of more."),
    ] = 40,
    openings: Openings = None,
    moves: Moves = "",
    move_time: MoveTime = None,
) -> None:
    """Play every agent against every other, and give a cross table and ratings. --output saves every game's moves."""
    game = load_game(common, spec)
    with working(common):
        result = tournament(
            game, *agents, games=games, openings=openings, moves=moves, move_time=move_time, **common.resources
        )
    saving.save(result)
    common.finish(result.to_json(), tournament_lines(result, terminal()), status_of(result))
