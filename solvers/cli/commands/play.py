import sys
from contextlib import nullcontext, redirect_stdout, suppress
from typing import Annotated

from typer import Option

from modeling.meter import Stopped
from solvers.api.playing import Play, play
from solvers.cli.common import Common
from solvers.cli.games import load_game
from solvers.cli.human import Human, show_board
from solvers.cli.options import Moves, Spec, Start
from solvers.cli.printing import say
from solvers.cli.saving import Saving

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
        Option(metavar="A", help="The opponent: an agent of the spec, random, human, a backend or FILE.py:NAME."),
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
    common.budget.seconds = None
    model = load_game(common, spec)
    with redirect_stdout(sys.stderr) if common.as_json else nullcontext():
        with common.progress():
            game = play(model, agent, side=side, moves=moves, start=start, **common.resources)
        you = Human(common, game.most_illegal_moves)
        with suppress(Stopped):
            _play_out(game, you, common)
    saving.save(game.record())
    labels, forfeit = game.moves, {"forfeit": game.forfeit._asdict()} if game.forfeit else {}
    fields = {"moves": labels, "value": game.value, "illegal_moves": you.illegal_moves, **forfeit}
    common.finish(fields, [f"moves: {', '.join(labels)}", game.outcome] if labels else [game.outcome])


def _play_out(game: Play, you: Human, common: Common) -> None:
    other = Human(common)
    while not game.is_over:
        if game.is_your_turn:
            game.play((you if game.mover == game.side else other).ask(game))
            continue
        with common.progress():
            step = game.step()
        if common.budget.exhausted():
            raise Stopped
        if step:
            say(f"{step.player} plays {step.move}")
    show_board(game)
