from collections.abc import Iterator

from solvers.api.explaining import explain
from solvers.cli.common import Common
from solvers.cli.options import Spec
from solvers.cli.printing import Status, terminal
from solvers.constraint.explain import Explanation
from solvers.report.findings import NO_CONFLICT, constraint_sets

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
    """The file is named when the spec extends another."""
    if result.status == "solved":
        yield terminal().styled(NO_CONFLICT, "bold green")
    elif not result.conflict:
        yield f"unsatisfiable: {result.note}"
    has_files = any(entry.place.source != result.model.spec.place.source for entry in result.model.entries)
    for heading, constraints in constraint_sets(result):
        yield terminal().styled(f"{heading}:", "bold")
        for each in constraints:
            yield f"  {each['file'] + ', ' if has_files else ''}line {each['line']}: {each['text']}"
