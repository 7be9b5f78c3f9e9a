from collections.abc import Iterator

from solvers.api.games import tabulate
from solvers.cli.common import Common
from solvers.cli.games import load_game, status_of, working
from solvers.cli.options import Moves, Spec
from solvers.core.figures import counted, duration
from solvers.games.analysis.tabulate import Tabulation
from solvers.games.base.game import FullGame
from solvers.report.terminal import aligned

EXAMPLES = """
solve tabulate krk
solve tabulate tictactoe --json
"""


def command(spec: Spec, common: Common, moves: Moves = "") -> None:
    """Solve a game from all its starts by retrograde analysis, and count them by result and length.

    Without `starts`, it counts every position that can be reached.
    """
    game = load_game(common, spec)
    with working(common):
        result = tabulate(game, moves=moves, **common.resources)
    common.finish(result.to_json(), _lines(result, FullGame(game)), status_of(result))


def _lines(result: Tabulation, rules: FullGame) -> Iterator[str]:
    if result.positions:
        rows = [("to move", "result", "moves to the end", "starts" if result.starts else "positions")]
        for row in result.outcomes:
            distance = str(row["distance"]) if row["value"] else ""
            rows.append((row["mover"], rules.in_words(row["value"]), distance, f"{row['count']:,}"))
        yield from aligned(rows, "<<>>")
        starts = f" from {counted(result.starts, 'start')}" if result.starts else ""
        yield f"solved {counted(result.positions, 'position')}{starts} ({duration(float(result.stats['seconds']))})"
    if result.note:
        yield result.note
