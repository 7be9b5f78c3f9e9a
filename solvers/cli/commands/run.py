from solvers.cli.common import Common
from solvers.cli.options import Spec

EXAMPLES = """
solve queens8
"""


def command(spec: Spec, common: Common) -> None:
    """Find a solution, the optimum, a cheapest plan, or a game's value and best move."""
    common.load(spec)
