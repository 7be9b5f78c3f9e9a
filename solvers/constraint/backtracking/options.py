"""What users may choose, and what is chosen for them."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from modeling.constraints.grounding.written_pairs import WrittenPairs
from modeling.errors import SpecError
from modeling.spelling import option
from solvers.core.options import BackendOptions

Strength: TypeAlias = Literal["none", "forward", "arc", "global"]
VariableOrder: TypeAlias = Literal["input", "smallest", "degree", "wdeg"]
ValueOrder: TypeAlias = Literal["min", "max", "random", "split", "lcv"]
Ties: TypeAlias = Literal["first", "last", "alphabetical"]
LookBack: TypeAlias = Literal["none", "backjumping", "learning", "in turns"]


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
    backjumping: bool | None = None
    """After a failure, go back to a decision that had a part in it, when looking for one solution or the best."""
    learning: bool | None = None
    """Backjump, and keep a clause from each failure. With no option given, this takes turns with plain search."""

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
    look_back: LookBack = "none"

    @property
    def is_textbook(self) -> bool:
        return self.revises_arcs or self.variable == "degree" or self.value == "lcv"


def strategy_for(options: Options, goal: str, is_traced: bool = False) -> Strategy:
    is_by_hand = options.is_by_hand
    variable = options.variable or ("input" if is_by_hand else "wdeg")
    # In input order a restart would only retrace its steps, and otherwise it would break ties at random.
    restarts = not (variable == "input" or is_by_hand or options.ties) if options.restarts is None else options.restarts
    strength = "forward" if options.inference == "ac3" else options.inference or "global"
    restarts &= goal in ("first", "optimum")
    look_back = _look_back(options, is_traced) if goal in ("first", "optimum") else "none"
    return Strategy(strength, variable, options.value, restarts, options.inference == "ac3", options.ties, look_back)


def _look_back(options: Options, is_traced: bool) -> LookBack:
    if not (options.learning or options.backjumping):
        return "none" if is_traced or options.model_dump(exclude_none=True) else "in turns"
    name: LookBack = "learning" if options.learning else "backjumping"
    if options.backjumping is False:
        raise SpecError("learning always backjumps, so it does not go with backjumping=false")
    if is_traced:
        raise SpecError(f"{name} has no {option('trace')}", None, f"trace the search without {name}")
    if options.is_by_hand or options.ties or options.inference in ("none", "forward"):
        raise SpecError(f"{name} needs inference=arc or global, and takes no ties, degree or lcv")
    return name
