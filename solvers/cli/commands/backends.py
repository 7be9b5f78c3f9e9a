from collections.abc import Iterator
from typing import Annotated, Any

from typer import Option

from solvers.api.catalogue import backends
from solvers.cli.common import Common
from solvers.cli.options import Count, OptionalSpec
from solvers.cli.printing import terminal
from solvers.report.console import headed
from solvers.report.sheets import Sheet

EXAMPLES = """
solve backends
solve backends queens8 --count
solve backends --backend backtracking
"""


def command(
    common: Common,
    spec: OptionalSpec = None,
    backend: Annotated[
        str | None, Option("--backend", "-b", metavar="NAME", help="Describe this one, with its options.")
    ] = None,
    count: Count = False,
) -> None:
    """List the backends, or say which of them can run a spec."""
    model = common.load(spec) if spec else None
    with common.progress():
        rows = [each.to_json() for each in backends(model, backend=backend, count=count)]
    common.finish({"backends": rows}, _lines(rows))


def _lines(rows: list[dict[str, Any]]) -> Iterator[str]:
    rows = sorted(rows, key=lambda row: not row.get("applies"))
    columns = {
        "backend": [row["name"] for row in rows],
        **{key: [("no", "yes")[row[key]] for row in rows if key in row] for key in ("applies", "complete", "optimal")},
        "about": [row.get("reason") or row["summary"] for row in rows],
    }
    yield from Sheet.of(columns, columns).lines(terminal())
    for name, option in rows[0].get("options", {}).items():
        default = "" if option["default"] is None else f" Default: {str(option['default']).lower()}."
        choices = f" One of {', '.join(map(str, option['choices']))}." if option["choices"] else ""
        yield from headed([(f"  {name}", option["help"] + choices + default)], terminal())
