"""What users may choose, and what is chosen for them."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from modeling.constraints.grounding.written_pairs import WrittenPairs
from solvers.core.options import BackendOptions

Strength: TypeAlias = Literal["none", "forward", "arc", "global"]
VariableOrder: TypeAlias = Literal["input", "smallest", "degree", "wdeg"]
ValueOrder: TypeAlias = Literal["min", "max", "random", "split", "lcv"]
Ties: TypeAlias = Literal["first", "last", "alphabetical"]


class Options(BackendOptions):
    inference: Literal["none", "forward", "ac3", "arc", "global"] | None = None
    """What follows each assignment: nothing, forward checking, AC-3, arc consistency, or that and more."""
    variable: VariableOrder | None = None
    """The next variable: the first; by smallest domain; by that and then degree; or by domain over weighted degree."""
    value: ValueOrder | None = None
    """The first value: the least, the greatest, any, the lower half of the domain, or the least constraining."""
    ties: Ties | None = None
    """Of equal variables, and of equal values under `lcv`, take the first declared, the last, or the first by name."""
    restarts: bool | None = None
    """Start again after more and more failures, when looking for one solution or the best."""

    @property
    def is_by_hand(self) -> bool:
        return self.inference == "ac3" or self.variable == "degree" or self.value == "lcv"

    @property
    def also_native(self) -> frozenset[type]:
        """For the driver, which grounds the model."""
        return frozenset([WrittenPairs] * (self.is_by_hand or self.inference in ("none", "forward")))


@dataclass(frozen=True)
class Strategy:
    inference: Strength
    variable: VariableOrder
    value: ValueOrder | None
    """None leaves it to change between restarts."""
    restarts: bool
    revises_arcs: bool = False
    """AC-3 follows each assignment, in a search that goes as under forward checking."""
    ties: Ties | None = None

    @property
    def is_textbook(self) -> bool:
        return self.revises_arcs or self.variable == "degree" or self.value == "lcv"


def strategy_for(options: Options, goal: str) -> Strategy:
    is_by_hand = options.is_by_hand
    variable = options.variable or ("input" if is_by_hand else "wdeg")
    # In input order a restart would only retrace its steps, and otherwise it would break ties at random.
    restarts = not (variable == "input" or is_by_hand or options.ties) if options.restarts is None else options.restarts
    strength = "forward" if options.inference == "ac3" else options.inference or "global"
    restarts &= goal in ("first", "optimum")
    return Strategy(strength, variable, options.value, restarts, options.inference == "ac3", options.ties)
