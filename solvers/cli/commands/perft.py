from collections.abc import Iterator
from typing import Annotated, Literal, cast

from typer import Option

from solvers.api.games import perft
from solvers.cli.common import Common
from solvers.cli.games import load_game, status_of, working
from solvers.cli.options import By, Checkpoint, Cluster, Moves, Spec
from solvers.core.figures import counted, duration
from solvers.games.analysis.perft import Perft
from solvers.report.terminal import aligned

EXAMPLES = """
solve perft chess --depth 5 --workers 2
solve perft chess --depth 3 --moves "e2e4 e7e5" --split
solve perft checkers --depth 9 --by turn
solve perft chess --depth 8 --workers 8 --checkpoint perft8.json
"""


def command(
    spec: Spec,
    common: Common,
    depth: Annotated[int, Option(metavar="D", min=0, max=2**31, help="The length of the sequences.")],
    by: By = "move",
    moves: Moves = "",
    split: Annotated[bool, Option("--split", help="Also give the count after each first move.")] = False,
    cluster: Cluster = None,
    checkpoint: Checkpoint = None,
) -> None:
    """Count a game's sequences of exactly D moves, to test its rules."""
    game, unit = load_game(common, spec), cast(Literal["move", "turn"], by)
    with working(common):
        result = perft(
            game, depth, by=unit, moves=moves, split=split, cluster=cluster, checkpoint=checkpoint, **common.resources
        )
    common.finish(result.to_json(), _lines(result, counted(depth, by)), status_of(result))


def _lines(result: Perft, length: str) -> Iterator[str]:
    if result.split:
        yield from aligned([(label, f"{count:,}") for label, count in result.split.items()], "<>")
    total = f"{counted(result.count or 0, 'sequence')} of {length}"
    yield f"{total if result.complete else f'stopped: at least {total}'} ({duration(float(result.stats['seconds']))})"
