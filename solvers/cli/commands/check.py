from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from typer import Option

from solvers.api.auditing import Check
from solvers.api.checks import check
from solvers.cli.common import Common
from solvers.cli.options import Moves, Spec, declared
from solvers.cli.printing import Status, terminal
from solvers.report.findings import check_lines, check_verdict

EXAMPLES = """
solve check roster.yaml
solve check sliding --heuristic misplaced
solve queens8 --json > answer.json && solve check queens8 --solution answer.json
"""


def command(
    spec: Spec,
    common: Common,
    solution: Annotated[Path | None, Option(metavar="FILE", help="Verify this saved --json result.")] = None,
    moves: Moves = "",
    heuristic: Annotated[str | None, declared("heuristic")] = None,
) -> None:
    """Look for mistakes in a spec, or verify a saved result.

    Rules are tried in every position, if a few seconds or --time-limit allow, and so are a puzzle's heuristics.
    """
    model = common.load(spec)
    with common.progress():
        found = check(model, solution, moves=moves, heuristic=heuristic, **common.resources)
    if found.valid is None:
        common.give_up()
    common.finish(found.to_json(), _lines(found), Status.ANSWERED if found.valid else Status.FAILED)


def _lines(found: Check) -> Iterator[str]:
    yield from check_lines(found)
    yield terminal().styled(": ".join(check_verdict(found)), "bold green" if found.valid else "bold red")
