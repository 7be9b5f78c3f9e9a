import sys
from contextlib import nullcontext, redirect_stdout, suppress
from typing import Annotated

from typer import Option

from modeling.meter import Stopped
from solvers.cli.common import Common
from solvers.cli.games import outcome, save_games, starting_job
from solvers.cli.human import SECONDS_A_MOVE, Human, at_terminal, show_board
from solvers.cli.options import Moves, Spec, Start
from solvers.cli.printing import say
from solvers.cli.saving import Saving
from solvers.core.result import RESULT_VERSION
from solvers.games.analysis.match import referee

EXAMPLES = """
solve play connect4
solve play chess --as black --agent alphabeta:depth=4
solve play ajedrecista --start 20
solve play checkers --agent human --output game.json
"""


def command(
    spec: Spec,
    common: Common,
    saving: Saving,
    agent: Annotated[
        str | None,
        Option(metavar="A", help="The opponent: an agent of the spec, random, human, or a backend, as in mcts."),
    ] = None,
    side: Annotated[
        str | None,
        Option("--as", metavar="PLAYER", help="Your side; by default, the next to move, unless it is the agent's."),
    ] = None,
    moves: Moves = "",
    start: Start = None,
) -> None:
    """Play a game in the terminal, by default against the spec's first agent, or else an engine.

    --time-limit is for each move of that engine, and for each hint.
    """
    seconds, common.budget.seconds = common.time_limit or SECONDS_A_MOVE, None
    job = starting_job(common, spec, moves, start)
    line, players = job.line, job.rules.players
    agent = agent or next(iter(job.rules.agents), None)
    declared = job.rules.agents.get((agent or "").partition(":")[0].strip())
    yours = 1 - declared.plays if declared and declared.plays is not None else line.mover()
    yours = job.rules.player_named(side) if side else yours
    you = Human(common, at_terminal(None, job, common, seconds))
    you.most_illegal_moves = declared.illegal_moves if declared else None
    agents = [you if player == yours else at_terminal(agent, job, common, seconds) for player in (0, 1)]
    with redirect_stdout(sys.stderr) if common.as_json else nullcontext(), suppress(Stopped):
        for mover in referee(job, agents):
            if not isinstance(mover, Human):
                who = players[job.rules.game.mover(line.states[-2])] if mover else "chance"
                say(f"{who} plays {line.actions(since=-1)[0]}")
        show_board(line)
    labels = [str(action) for action in line.actions()]
    fields = {"moves": labels, "value": line.value(), "illegal_moves": you.illegal_moves}
    save_games(saving, {"version": RESULT_VERSION}, [(line, [each.name for each in agents])])
    common.finish(fields, [f"moves: {', '.join(labels)}", outcome(line)] if labels else [outcome(line)])
