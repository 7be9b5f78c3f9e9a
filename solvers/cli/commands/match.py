from collections.abc import Iterator
from typing import Annotated

from typer import Argument, Option

from modeling.errors import SpecError
from solvers.api.games import match
from solvers.api.playing import Person, is_human
from solvers.cli.common import Common
from solvers.cli.games import MoveTime, load_game, status_of, working
from solvers.cli.human import Human, Screen, show_end
from solvers.cli.options import Moves, Spec
from solvers.cli.printing import terminal
from solvers.cli.saving import Saving
from solvers.games.analysis.match import Match
from solvers.games.base.game import FullGame
from solvers.report import standings

EXAMPLES = """
solve match tictactoe alphabeta random --games 200
solve match othello alphabeta:depth=4 mcts:simulations=2000 --games 50 --openings 4 --output games.json
solve match ludo mcts:simulations=100 random random random -p seats=4
solve match connect4 mine.py:agent alphabeta:depth=2 --move-time 1
"""
_AGENT = "random, human, a game backend as in alphabeta:depth=4, FILE.py:NAME or OTHER.yaml:NAME."


def command(
    spec: Spec,
    agents: Annotated[list[str], Argument(metavar="AGENT...", help=f"One for each seat: {_AGENT}")],
    common: Common,
    saving: Saving,
    games: Annotated[int, Option(metavar="N", min=1, max=2**31, help="How many games; the seats rotate.")] = 100,
    openings: Annotated[
        int, Option(metavar="MOVES", min=0, help="Start each round of the seats after so many random moves.")
    ] = 0,
    moves: Moves = "",
    move_time: MoveTime = None,
) -> None:
    """Play agents against each other. --output saves every game's moves, and --html shows the first game."""
    game, people = load_game(common, spec), sum(map(is_human, agents))
    if people and common.as_json:
        raise SpecError("--json leaves no room to show a person the board", None, "save the result with --output")
    screen = Screen(is_shared=people > 1)
    seated = [Person(Human(common, screen).ask, show_end) if is_human(text) else text for text in agents]
    with working(common, shows_progress=not people):
        result = match(
            game, seated, games=games, openings=openings, moves=moves, move_time=move_time, **common.resources
        )
    saving.save(result)
    common.finish(result.to_json(), _lines(result, not FullGame(game).names_winners), status_of(result))


def _lines(result: Match, shows_values: bool) -> Iterator[str]:
    yield standings.headline(result)
    yield from standings.scores(result, shows_values)
    yield from standings.remarks(result)
    for sheet in standings.sheets(result, shows_values):
        yield from ["", *sheet.lines(terminal())]
