"""One run of a search: what it has spent, and the ways in which it can end."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias, TypeVarTuple

from modeling.arrays import Ints
from modeling.errors import SpecError
from modeling.expressions.nodes import Node
from modeling.meter import METER, Stopped
from modeling.rules.lines import raise_fault
from modeling.rules.model import RulesModel
from modeling.spelling import option
from solvers.core.budget import NO_LIMIT, Budget, Pulse
from solvers.core.foreign import UserCodeError
from solvers.native.twins import Twin
from solvers.search.space import Space, World

if TYPE_CHECKING:
    from solvers.search.tracing import Recorder

Arguments = TypeVarTuple("Arguments")
Path: TypeAlias = list[Ints]
Paths: TypeAlias = Iterator[Path]
"""What a search gives: the way to each goal that it meets. If they run out, it has left nothing unexplored."""

# Why a kernel returns. After FOUND or FULL it can be called again, and goes on from where it was.
FOUND, EXHAUSTED, FULL, HALTED = range(4)


class GaveUp(Exception):
    """The search ended with states left unexplored. The message says why."""

    path: Sequence[Any] = ()
    """A way to a goal that it had found, but not yet shown to be cheapest."""


class Spent(GaveUp):
    """It has generated as many nodes as it may."""


class NoRoom(GaveUp):
    """It needs more memory than it may have."""


class Faulted(Exception):
    """A rule failed in the last of these states, or one move on."""

    def __init__(self, states: list[Any]) -> None:
        self.states = states


@contextmanager
def explaining_faults(spec: RulesModel | None, formula: Node | None = None) -> Iterator[None]:
    """Inside, `Faulted` becomes the interpreter's error, with the moves that led to it, or a class's own."""
    try:
        yield
    except Faulted as fault:
        if spec is None:
            raise fault.__cause__ or fault from None
        with METER.stopping_when(None):
            raise_fault(spec, fault.states, *filter(None, [formula]))


@dataclass
class Effort:
    """The pulse counts the nodes expanded."""

    pulse: Pulse
    allowance: int = NO_LIMIT
    """The search halts when it has generated more nodes than this."""
    generated: int = 0
    peak_frontier: int = 0

    def halted(self, space: Space) -> bool:
        return self.generated > self.allowance or self.pulse.stopped() or space.faulted()

    def expanding(self, frontier: int) -> None:
        self.pulse.add(1)
        self.peak_frontier = max(self.peak_frontier, frontier)


@dataclass(frozen=True)
class SearchRun:
    world: World
    budget: Budget
    effort: Effort
    depth: int | None
    native: bool
    options: Any = None
    """The backend's."""
    recorder: Recorder | None = None

    def call(
        self, kernel: Callable[[*Arguments], int], *arguments: *Arguments, space: Space, where: Callable[[], Path]
    ) -> int:
        """Call a kernel, and give FOUND, EXHAUSTED or FULL. `where` gives the path to the state that it is at."""
        try:
            outcome = Twin(kernel, self.budget).native(*arguments) if self.native else kernel(*arguments)
        except UserCodeError:
            raise
        except SpecError as error:
            raise Faulted(self.world.line_to_fault(space, where)) from error
        except Stopped:
            outcome = HALTED
        if space.faulted():
            raise Faulted(self.world.line_to_fault(space, where))
        if outcome == HALTED:
            if self.effort.generated > self.effort.allowance and not self.budget.exhausted():
                raise Spent(f"it takes over {self.effort.allowance:,} nodes")
            raise GaveUp(self.budget.why_stopped())
        return outcome

    @property
    def memory_bytes(self) -> int:
        return self.budget.memory_bytes - self.world.reserved_bytes

    def out_of_memory(self) -> NoRoom:
        limit = self.budget.memory_bytes // 2**20
        return NoRoom(f"the search needs more than its {limit:,} MB of memory: raise {option('memory')}")


class SearchEngine(Protocol):
    """What a backend's module has, to take puzzles. It may also have `Options`."""

    def search(self, run: SearchRun, /) -> Paths: ...
