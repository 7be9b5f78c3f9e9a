"""What users may choose, and what is chosen for them."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from solvers.core.options import BackendOptions

Strength: TypeAlias = Literal["none", "forward", "arc", "global"]
VariableOrder: TypeAlias = Literal["input", "smallest", "wdeg"]
ValueOrder: TypeAlias = Literal["min", "max", "random", "split"]


class Options(BackendOptions):
    inference: Strength | None = None
    """What follows each assignment: nothing, forward checking, arc consistency, or that and global reasoning."""
    variable: VariableOrder | None = None
    """The next variable: the first, the one with the smallest domain, or by domain over weighted degree."""
    value: ValueOrder | None = None
    """The first value: the least, the greatest, any, or the lower half of the domain."""
    restarts: bool | None = None
    """Start again after more and more failures, when looking for one solution or the best."""


@dataclass(frozen=True)
class Strategy:
    inference: Strength
    variable: VariableOrder
    value: ValueOrder | None
    """None leaves it to change between restarts."""
    restarts: bool


def strategy_for(options: Options, goal: str) -> Strategy:
    variable = options.variable or "wdeg"
    # In input order a restart would only retrace its steps.
    restarts = variable != "input" if options.restarts is None else options.restarts
    return Strategy(options.inference or "global", variable, options.value, restarts and goal in ("first", "optimum"))
