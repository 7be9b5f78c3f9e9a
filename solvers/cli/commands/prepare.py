from typing import Annotated

from solvers.api.preparing import prepare
from solvers.cli.common import Common
from solvers.cli.options import Json, declared
from solvers.cli.printing import Status
from solvers.core.figures import counted

EXAMPLES = """
solve prepare
QUEENSIDE_CACHE=/opt/queenside solve prepare --workers 4
"""


def command(
    time_limit: Annotated[float | None, declared("time_limit")] = None,
    workers: Annotated[int | None, declared("workers")] = None,
    as_json: Json = False,
) -> None:
    """Compile every engine now, on all cores, so that no later job waits for one."""
    common = Common(time_limit=time_limit, workers=workers, as_json=as_json)
    with common.progress():
        result = prepare(**common.resources)
    lines = [f"{counted(len(result.prepared), 'engine')} ready in {result.folder}, after {result.seconds:.1f} s"]
    lines += [f"{name} failed: {cause}" for name, cause in result.failed.items()]
    if not result.complete and common.budget.exhausted():
        lines.append(f"{common.budget.why_stopped()}; run it again for the rest")
    common.finish(result.to_json(), lines, Status.ANSWERED if result.complete else Status.UNKNOWN)
