from collections.abc import Iterator
from typing import Annotated

from typer import Argument

from solvers.api.policies import policy
from solvers.cli.common import Common
from solvers.cli.games import MoveTime, Samples, load_game, status_of, working
from solvers.cli.options import Spec
from solvers.cli.saving import Saving
from solvers.games.analysis.exploitability import PolicyTable
from solvers.report.policies import exploitability_lines, policy_lines

EXAMPLES = """
solve policy kuhn
solve policy leduc cfr:exploitability=0.0001 --output leduc.json
solve policy leduc leduc.json --output leduc.csv
"""


def command(
    spec: Spec,
    common: Common,
    saving: Saving,
    agent: Annotated[
        str, Argument(metavar="[AGENT]", help="Whose policy: cfr with options, a file, any agent.")
    ] = "cfr",
    samples: Samples = None,
    move_time: MoveTime = None,
) -> None:
    """Show each move's probability in every information set. With --output FILE.json, that file plays as an agent."""
    game = load_game(common, spec)
    with working(common):
        result = policy(game, agent, samples=samples, move_time=move_time, **common.resources)
    if result.complete:
        saving.save(result)
    common.finish(result.to_json(), _lines(result, saving), status_of(result))


def _lines(result: PolicyTable, saving: Saving) -> Iterator[str]:
    if result.complete and not (saving.output or saving.html):
        yield from (*policy_lines(result), "")
    yield from exploitability_lines(result)
    if result.complete:
        yield from (f"saved in {path}" for path in (saving.output, saving.html) if path)
