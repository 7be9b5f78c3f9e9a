from collections.abc import Sequence
from typing import Annotated

from typer import Option

from solvers.api.density import Density, densities
from solvers.api.sweep_text import parse_sweep
from solvers.cli.common import Common
from solvers.cli.options import Spec, Sweep
from solvers.cli.printing import Status, terminal
from solvers.cli.saving import Saving
from solvers.core.saved import RESULT_VERSION
from solvers.report.densities import density_sheet

EXAMPLES = """
solve density queens8
solve density queens8 -p n=30 --estimate
solve density queens8 --sweep n=1..25 --estimate-above 17 --html density.html
"""


def command(
    spec: Spec,
    common: Common,
    saving: Saving,
    estimate: Annotated[bool, Option("--estimate", help="Sample to within 1%, in place of counting.")] = False,
    estimate_above: Annotated[
        int | None, Option(metavar="N", help="Estimate only where the swept param is greater than this.")
    ] = None,
    sweep: Sweep = None,
) -> None:
    """Count or estimate the solutions, and give their share of all candidates.

    --time-limit is for each point of a sweep. Without it, an estimate stops after 30 seconds.
    """
    swept = parse_sweep(sweep)
    with common.progress():
        runs = densities(
            spec, swept, estimate=estimate, estimate_above=estimate_above, loader=common.read, **common.resources
        )
    if not runs:
        common.give_up(count=0, complete=False)
    fields = {"version": RESULT_VERSION, "runs": [run.to_json() for run in runs]} if swept else runs[0].to_json()
    saving.save(runs if swept else runs[0])
    common.finish(fields, density_sheet(runs).lines(terminal()), _status(runs))


def _status(runs: Sequence[Density]) -> Status:
    return Status.ANSWERED if all(run.complete for run in runs) else Status.UNKNOWN
