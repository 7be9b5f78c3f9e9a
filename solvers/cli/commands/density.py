from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Any

from typer import Option

from modeling.errors import SpecError
from modeling.expressions.meter import Stopped
from solvers.cli.common import Common
from solvers.cli.options import Spec, Sweep
from solvers.cli.printing import Status, terminal
from solvers.cli.saving import Saving
from solvers.cli.sweeps import parse_sweep
from solvers.comparison import point_in, sweep_points
from solvers.constraint.density.measuring import Density, measure
from solvers.question import Question
from solvers.report.densities import density_page, density_sheet
from solvers.report.sheets import result_record
from solvers.result import RESULT_VERSION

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
    question, points = Question(count=True, seed=common.seed, workers=common.workers), sweep_points(swept)
    common.budget.seconds = None

    def measure_at(point: dict[str, Any]) -> Density:
        with common.budget.portion(common.time_limit) as budget:
            try:
                with budget.compiling("loading"):
                    model = budget.abandoning(lambda: common.read(spec, point))
            except Stopped:
                note = "stopped while loading"
                return Density(status="unknown", backend="none", count=0, complete=False, note=note, params=point)
            point = point_in(model, point)
            return replace(measure(model, _is_above(point, estimate_above) or estimate, question, budget), params=point)

    runs = common.run(lambda: [measure_at(point) for point in points if not common.budget.exhausted()])
    if not runs:
        common.give_up(count=0, complete=False)
    fields = {"version": RESULT_VERSION, "runs": [run.to_json() for run in runs]} if swept else runs[0].to_json()
    saving.save_table(fields, list(map(result_record, runs)))
    if saving.html:
        saving.save_page(density_page(runs))
    common.finish(fields, density_sheet(runs).lines(terminal()), _status(runs))


def _is_above(point: dict[str, Any], threshold: int | None) -> bool:
    if threshold is None:
        return False
    if [type(value) for value in point.values()] != [int]:
        raise SpecError("--estimate-above needs a --sweep of one param over whole numbers, as in --sweep n=1..25")
    return bool(max(point.values()) > threshold)


def _status(runs: Sequence[Density]) -> Status:
    return Status.ANSWERED if all(run.complete for run in runs) else Status.UNKNOWN
