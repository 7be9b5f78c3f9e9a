from collections.abc import Iterator
from typing import Annotated

from typer import Argument, Option

from modeling.errors import SpecError
from solvers.cli.common import Common
from solvers.cli.games import save_games, starting_job, status_of, timed
from solvers.cli.human import at_terminal, is_human
from solvers.cli.options import Moves, Spec
from solvers.cli.saving import Saving
from solvers.core.figures import counted
from solvers.games.analysis.match import Match, match
from solvers.learning.naming import agent_named

EXAMPLES = """
solve match tictactoe alphabeta random --games 200
solve match othello alphabeta:depth=4 mcts:simulations=2000 --games 50 --openings 4 --output games.json
"""
_AGENT = "random, human, or a game backend with options, as in alphabeta:depth=4."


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
) -> None:
    """Play two agents against each other. --output saves every game's moves, and --html shows the first game."""
    job = starting_job(common, spec, moves)
    if not (is_human(a) or is_human(b)):
        result = timed(
            common,
            lambda: match(job, lambda: [agent_named(x, job.rules) for x in (a, b)], games, openings, common.workers),
        )
    elif common.as_json:
        raise SpecError("--json leaves no room to show a person the board", None, "save the result with --output")
    else:
        result = match(job, lambda: [at_terminal(text, job, common) for text in (a, b)], games, openings)
    played = ((job.line.extended(game.moves), (b, a) if game.side else (a, b)) for game in result.games)
    save_games(saving, result.to_json(), played)
    common.finish(result.to_json(), _lines(result, job.rules.names_winners), status_of(result))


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
