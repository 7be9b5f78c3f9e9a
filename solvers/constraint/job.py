"""What a constraint backend is given, and what it gives back."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, Protocol

from modeling.arrays import Ints
from modeling.constraints.flat import FlatModel
from modeling.constraints.model import ConstraintModel
from modeling.constraints.symmetry import Symmetries
from modeling.errors import SpecError
from modeling.spelling import option
from solvers.core.budget import Budget
from solvers.core.trace import Trace
from solvers.scaling.pieces import Scale


@dataclass(frozen=True)
class Job:
    flat: FlatModel
    goal: Literal["first", "optimum", "all", "count"]
    """With `all` and `count` the flat model has no objective."""
    report: Callable[[Ints], bool]
    """Takes solutions, each a row of the decisions' values, and says whether more are wanted.

    For `optimum`, report each better solution. For `count`, either report every solution or give `Outcome.count`.
    """
    budget: Budget
    seed: int = 0
    workers: int = 1
    cluster: str | None = None
    checkpoint: Path | None = None
    fingerprint: str = ""
    """Of the spec, for the checkpoint."""
    formulation: str | None = None
    depth: int | None = None
    symmetries: Callable[[], Symmetries | None] = lambda: None
    """Builds the declared group, when there is one of a workable size."""
    report_leaders: Callable[[Ints], bool] | None = None
    """Given when only the leaders are wanted, which `report` sifts out by itself, checking the symmetries as it goes.

    A backend that has proved the symmetries may instead pass the leaders alone here, or give their `Outcome.count`.
    """
    report_bound: Callable[[int], bool] = lambda bound: True
    """Takes a proof that the objective's variable is at least this in every solution, and says whether to go on."""
    trace: Trace | None = None
    """Given when the search is to be recorded in it."""
    log: Callable[[str], object] | None = None
    """Takes the lines of a library's own log."""
    arrays: Sequence[Ints] = ()
    """The numbers of the decisions of each of the spec's variables, in its shape."""
    describe: Callable[[int, int], str] = "x{} = {}".format
    """A decision and a value for it, in the spec's own words."""
    spec: ConstraintModel | None = None
    """Only for its words: the names of variables and constraints."""

    @property
    def scale(self) -> Scale:
        return Scale(self.workers, self.cluster, self.checkpoint)

    def refuse_pieces(self) -> None:
        """For a count of leaders that has to pass every solution to `report`."""
        if self.scale.needs_pieces:
            reason = "it has to check this model's symmetries on each solution"
            raise SpecError(f"{option('unique')} takes no {option('cluster')} or {option('checkpoint')} here: {reason}")


@dataclass(frozen=True)
class Outcome:
    complete: bool
    """The search is proved to have left nothing out: no other solution, or for `optimum` no better one."""
    count: int | None = None
    stats: dict[str, int | float | str] = field(default_factory=dict)
    note: str | None = None
    """Why the search gave up, where the budget is not the reason."""


class ConstraintEngine(Protocol):
    """What a backend's module has, to take constraint models. It may also have `Options`."""

    @property
    def NATIVE(self) -> frozenset[type]:
        """The global constraints that it takes whole. Grounding decomposes the others."""

    def run(self, job: Job, options: Any, /) -> Outcome: ...
