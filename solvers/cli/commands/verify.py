from collections.abc import Iterator
from typing import Annotated

from typer import Option

from modeling.rules.lines import spelled_line
from solvers.api.games import verify
from solvers.cli.common import Common
from solvers.cli.games import MoveTime, load_game, status_of, working
from solvers.cli.options import Moves, Spec, Start
from solvers.cli.printing import Status, terminal
from solvers.core.figures import counted
from solvers.games.analysis.verification import Verification
from solvers.report.scenes import position_lines

EXAMPLES = """
solve verify ajedrecista --agent torres
solve verify tictactoe --agent alphabeta:depth=2 --as o
"""


def command(
    spec: Spec,
    common: Common,
    agent: Annotated[
        str,
        Option(metavar="A", help="One of the spec's agents, a backend with options, FILE.py:NAME or OTHER.yaml:NAME."),
    ],
    side: Annotated[
        str | None, Option("--as", metavar="PLAYER", help="Its side; by default, its own or the one that moves next.")
    ] = None,
    moves: Moves = "",
    start: Start = None,
    move_time: MoveTime = None,
) -> None:
    """Play an agent against every defence, from each of the spec's starts, and show the best defence."""
    game = load_game(common, spec)
    with working(common):
        result = verify(game, agent, side=side, moves=moves, start=start, move_time=move_time, **common.resources)
    common.finish(result.to_json(), _lines(result), Status.FAILED if result.lost else status_of(result))


def _lines(result: Verification) -> Iterator[str]:
    tally = f"won {result.won:,}, drew {result.drawn:,}, lost {result.lost:,}"
    yield f"{result.agent} as {result.side}, against every defence from {counted(result.starts, 'start')}: {tally}"
    if result.longest is not None:
        yield f"its longest win takes {counted(result.longest, 'move')} of its own"
    if (line := result.defence) and line.rules.model:
        kind = "beats it" if result.lost else "it cannot beat" if result.drawn else "holds out longest"
        yield f"a defence that {kind}, from --start {result.start}:" if result.start else f"a defence that {kind}:"
        yield from ("", *position_lines(line.rules.model, line.states[0], terminal()), "")
        ending = line.outcome() if line.value() is not None else "it forfeits" if result.lost else "and so on for ever"
        yield f"{spelled_line(result.line or ())} ({ending})".lstrip()
    if result.note:
        yield result.note
