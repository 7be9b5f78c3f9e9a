import sys
from contextlib import nullcontext, redirect_stdout, suppress
from typing import Annotated

from typer import Option

from modeling.meter import Stopped
from solvers.api.playing import Play, play
from solvers.cli.common import Common
from solvers.cli.games import load_game
from solvers.cli.human import Human, Screen, show_board
from solvers.cli.options import Moves, Spec, Start
from solvers.cli.printing import say
from solvers.cli.saving import Saving
from solvers.report.outcomes import outcome_of

EXAMPLES = """
solve play connect4
solve play chess --as black --agent alphabeta:depth=4
solve play ludo -p seats=3 --agent human --agent mcts
solve play ajedrecista --start 20
solve play checkers --agent human --output game.json
"""


def command(
    spec: Spec,
    common: Common,
    saving: Saving,
    agent: Annotated[
        list[str] | None,
        Option(
            metavar="A",
            help="The opponent: an agent of the spec, random, human, a backend or FILE.py:NAME. "
            "Give one for all the other seats, or one for each.",
        ),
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
            opponents = agent[0] if agent and len(agent) == 1 else agent or None
            game = play(model, opponents, side=side, moves=moves, start=start, **common.resources)
        screen = Screen(is_shared=len(game.people) > 1)
        people = {player: Human(common, screen) for player in game.people}
        you = people[game.side or ""] = Human(common, screen, game.most_illegal_moves)
        with suppress(Stopped):
            _play_out(game, people, common)
    record = game.record()
    if game.viewer and screen.is_shared:  # all of them will see this
        record = record.with_only(["?"] * len(record.moves))
    saving.save(record)
    labels, played = record.moves, record.to_json()
    results: dict[str, object] = {name: played[name] for name in ("value", "values", "forfeit") if name in played}
    fields: dict[str, object] = {"moves": labels, **results, "illegal_moves": you.illegal_moves}
    outcome = outcome_of(record) if record.opening else game.outcome
    common.finish(fields, [f"moves: {', '.join(labels)}", outcome] if labels else [outcome])


def _play_out(game: Play, people: dict[str, Human], common: Common) -> None:
    while not game.is_over:
        if game.is_your_turn:
            game.play(people[game.mover].ask(game))
            continue
        is_open = not game.viewer  # or else each person is told what they saw, when their turn comes
        with common.progress():
            step = game.step()
        if common.budget.exhausted():
            raise Stopped
        if step and is_open:
            say(f"{step.player} plays {step.move}")
    show_board(game)
