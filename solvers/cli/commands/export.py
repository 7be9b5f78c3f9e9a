from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Option

from solvers.api.exporting import export
from solvers.cli.common import Common
from solvers.cli.options import Spec
from solvers.core.figures import counted

EXAMPLES = """
solve export jobshop -o jobshop.fzn
solve export queens8 -p n=20 -o queens.mps
"""


def command(
    spec: Spec,
    common: Common,
    output: Annotated[
        Path,
        Option("--output", "-o", metavar="FILE", help="Its name gives the format: .fzn, .mps, .lp, .pb or .pbtxt."),
    ],
) -> None:
    """Write a constraint spec for another solver, as FlatZinc, MPS, LP or CP-SAT's proto."""
    model = common.load(spec)
    try:
        with common.progress():
            result = export(model, output, **common.resources)
    except (TimeoutError, KeyboardInterrupt):
        common.give_up()
    sizes = f"{counted(result.variables, 'variable')}, {counted(result.constraints, 'constraint')}"
    lines = [f"wrote {result.path} ({result.format}: {sizes})", *([f"note: {result.note}"] if result.note else [])]
    common.finish(asdict(result), lines)
