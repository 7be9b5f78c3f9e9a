from typing import Annotated

from typer import Option

from solvers.api.games import bench
from solvers.cli.common import Common
from solvers.cli.games import load_game, working
from solvers.cli.options import Moves, Spec
from solvers.cli.printing import Status
from solvers.core.figures import counted

EXAMPLES = """
solve bench connect4 --playouts 1000000
solve bench chess --playouts 10000 --workers 2
"""


def command(
    spec: Spec,
    common: Common,
    playouts: Annotated[int, Option(metavar="N", min=1, max=2**48, help="How many games to play.")] = 10_000,
    moves: Moves = "",
) -> None:
    """Play uniformly random games, and give their rate, length and results."""
    game = load_game(common, spec)
    with working(common):
        result = bench(game, playouts, moves=moves, **common.resources)
    if not result.playouts:
        common.give_up()
    lines = [
        f"{counted(result.playouts, 'playout')}{'' if result.complete else ' before it was stopped'}: "
        f"{result.playouts_per_second:,.0f} a second, {result.mean_length:,.1f} moves long on average",
        ", ".join(f"{name} {count / result.playouts:.1%}" for name, count in result.outcomes.items() if count),
    ]
    common.finish(result.to_json(), lines, Status.ANSWERED)
