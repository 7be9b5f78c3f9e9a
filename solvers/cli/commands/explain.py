from collections.abc import Iterator
from typing import Any

from solvers.api.explaining import explain
from solvers.cli.common import Common
from solvers.cli.options import Spec
from solvers.cli.printing import Status, terminal
from solvers.constraint.explain import Explanation
from solvers.core.figures import counted
from solvers.report.summary import constraint_name

EXAMPLES = """
solve explain queens_pairwise -p n=3
solve explain roster.yaml --time-limit 60
"""


def command(spec: Spec, common: Common) -> None:
    """Show which constraints conflict, and the fewest whose removal leaves a solution.

    Once a minimal conflict is in hand, twenty seconds, or the rest of --time-limit, go to making both sets smallest.
    """
    model = common.load(spec)
    with common.progress():
        result = explain(model, **common.resources)
    if result.status == "unknown":
        common.give_up()
    common.finish(result.to_json(), _lines(result), Status.ANSWERED)


def _lines(result: Explanation) -> Iterator[str]:
    if result.status == "solved":
        yield terminal().styled("no conflict: the spec has a solution", "bold green")
    elif not result.conflict:
        yield f"unsatisfiable: {result.note}"
    else:
        heading = f"{counted(len(result.conflict), 'constraint')} cannot hold ({_quality_of_conflict(result)}):"
        yield from _listed(heading, result.conflict, result, is_grouped=not result.minimal)
    if result.removal:
        quality = "no fewer will do" if result.removal_smallest else "fewer may do"
        heading = f"there is a solution without {counted(len(result.removal), 'constraint')} ({quality}):"
        yield from _listed(heading, result.removal, result, is_grouped=False)


def _quality_of_conflict(result: Explanation) -> str:
    if result.smallest:
        return "no conflict is smaller"
    return "each is needed" if result.minimal else "cut short, so some may not be needed"


def _listed(heading: str, constraints: list[dict[str, Any]], result: Explanation, is_grouped: bool) -> Iterator[str]:
    """The file is named when the spec extends another."""
    model = result.model
    has_files = any(entry.place.source != model.spec.place.source for entry in model.entries)
    yield terminal().styled(heading, "bold")
    for each in (result.conflict_by_rule or []) if is_grouped else constraints:
        what = f"{each['name']}, {counted(each['count'], 'constraint')}" if is_grouped else constraint_name(each)
        yield f"  {each['file'] + ', ' if has_files else ''}line {each['line']}: {what}"
