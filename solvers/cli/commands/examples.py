import json
from typing import Annotated

from typer import Argument

import modeling
from modeling.spec.bundled import find_spec
from modeling.spec.files import read_source
from solvers.cli.options import Json
from solvers.cli.printing import say, terminal
from solvers.core.saved import RESULT_VERSION
from solvers.report.terminal import aligned

EXAMPLES = """
solve examples
solve examples sudoku > mine.yaml
"""


def command(
    name: Annotated[str | None, Argument(metavar="[NAME]", help="Print this spec, to read or to start from.")] = None,
    as_json: Json = False,
) -> None:
    """List the bundled specs, or print one."""
    if name:
        text = read_source(find_spec(name)).text
        say(json.dumps({"version": RESULT_VERSION, "name": name, "text": text}) if as_json else text.rstrip("\n"))
        return
    specs = modeling.examples()
    if as_json:
        examples = [vars(spec) | {"path": str(spec.path)} for spec in specs]
        say(json.dumps({"version": RESULT_VERSION, "examples": examples}))
    else:
        heading = [terminal().styled(word, "bold") for word in ("name", "kind", "title")]
        say(*aligned([heading, *([spec.name, spec.kind, spec.title] for spec in specs)]))
