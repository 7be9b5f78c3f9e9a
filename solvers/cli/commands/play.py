import sys
from contextlib import nullcontext, redirect_stdout, suppress
from typing import Annotated

from typer import Option

from modeling.errors import SpecError, did_you_mean
from modeling.expressions.meter import Stopped
from solvers.cli.common import Common
from solvers.cli.games import outcome, save_games, starting_job
from solvers.cli.human import SECONDS_A_MOVE, Human, at_terminal, show_board
from solvers.cli.options import Moves, Spec
from solvers.cli.printing import say
from solvers.cli.saving import Saving
from solvers.games.match import referee
from solvers.result import RESULT_VERSION

EXAMPLES = """
solve play connect4
solve play chess --as black --agent alphabeta:depth=4
solve play checkers --agent human --output game.json
"""


def command(
    spec: Spec,
    common: Common,
    saving: Saving,
    agent: Annotated[
        str | None, Option(metavar="A", help="The opponent: random, human, or a backend, as in alphabeta:depth=4.")
    ] = None,
    side: Annotated[
        str | None, Option("--as", metavar="PLAYER", help="Your side; by default, the one that moves next.")
    ] = None,
    moves: Moves = "",
) -> None:
    """Play a game in the terminal. --time-limit is for each move of the default opponent, and for each hint."""
    seconds, common.budget.seconds = common.time_limit or SECONDS_A_MOVE, None
    job = starting_job(common, spec, moves)
    line, players = job.line, job.rules.players
    if side is not None and side not in players:
        raise SpecError(f"--as is {' or '.join(players)}, not '{side}'", None, did_you_mean(side, players))
    yours = side or players[line.mover()]
    agents = [at_terminal("human" if player == yours else agent, job, common, seconds) for player in players]
    with redirect_stdout(sys.stderr) if common.as_json else nullcontext(), suppress(Stopped):
        for mover in referee(job, agents):
            if not isinstance(mover, Human):
                who = players[job.rules.game.mover(line.states[-2])] if mover else "chance"
                say(f"{who} plays {line.actions(since=-1)[0]}")
        show_board(line)
    labels = [str(action) for action in line.actions()]
    fields = {"version": RESULT_VERSION, "moves": labels, "value": line.value()}
    save_games(saving, {"version": RESULT_VERSION}, [(line, [each.name for each in agents])])
    common.finish(fields, [f"moves: {', '.join(labels)}"] * bool(labels) + [outcome(line)])
