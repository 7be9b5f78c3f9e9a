from collections import Counter
from collections.abc import Iterator
from typing import Annotated

from typer import Argument, Option

from modeling.errors import SpecError
from solvers.api.games import match
from solvers.api.playing import Person, is_human
from solvers.cli.common import Common
from solvers.cli.games import MoveTime, load_game, status_of, working
from solvers.cli.human import Human
from solvers.cli.options import Moves, Spec
from solvers.cli.saving import Saving
from solvers.core.figures import counted
from solvers.games.analysis.match import Match
from solvers.games.base.game import FullGame

EXAMPLES = """
solve match tictactoe alphabeta random --games 200
solve match othello alphabeta:depth=4 mcts:simulations=2000 --games 50 --openings 4 --output games.json
solve match connect4 mine.py:agent alphabeta:depth=2 --move-time 1
"""
_AGENT = "random, human, a game backend as in alphabeta:depth=4, FILE.py:NAME or OTHER.yaml:NAME."
_REASONS = 10


def command(
    spec: Spec,
    a: Annotated[str, Argument(metavar="A", help=f"The agent whose results are given: {_AGENT}")],
    b: Annotated[str, Argument(metavar="B", help="Its opponent.")],
    common: Common,
    saving: Saving,
    games: Annotated[int, Option(metavar="N", min=1, max=2**31, help="How many games; the sides alternate.")] = 100,
    openings: Annotated[
        int, Option(metavar="MOVES", min=0, help="Start each pair of games after so many random moves.")
    ] = 0,
    moves: Moves = "",
    move_time: MoveTime = None,
) -> None:
    """Play two agents against each other. --output saves every game's moves, and --html shows the first game."""
    game, has_person = load_game(common, spec), is_human(a) or is_human(b)
    if has_person and common.as_json:
        raise SpecError("--json leaves no room to show a person the board", None, "save the result with --output")
    pair = [Person(Human(common).ask) if is_human(text) else text for text in (a, b)]
    with working(common, shows_progress=not has_person):
        result = match(
            game, pair[0], pair[1], games=games, openings=openings, moves=moves, move_time=move_time, **common.resources
        )
    saving.save(result)
    common.finish(result.to_json(), _lines(result, FullGame(game).names_winners), status_of(result))


def _lines(result: Match, is_winner_only: bool) -> Iterator[str]:
    games = counted(len(result.games), "game") + ("" if result.complete else " before it was stopped")
    yield f"{' against '.join(result.agents)}, {games}: won {result.wins}, drew {result.draws}, lost {result.losses}"
    if result.interval:
        low, high = result.interval
        yield f"score {result.score:.1%}, between {low:.1%} and {high:.1%} with 95% confidence"
        if not is_winner_only:
            yield f"mean value {result.mean_value:+.3f}"
    if result.unfinished:
        yield f"{counted(result.unfinished, 'game')} reached the limit of length, and counted as drawn"
    reasons = Counter((forfeit["agent"], forfeit["reason"]) for forfeit in result.forfeits).most_common()
    for (agent, reason), count in reasons[:_REASONS]:
        yield f"{agent} forfeited {counted(count, 'game')}: {reason}"
    if others := sum(count for _, count in reasons[_REASONS:]):
        yield f"{counted(others, 'more game')} ended by forfeit; --output saves every reason"
