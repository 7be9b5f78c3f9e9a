"""What a constraint backend is given, and what it gives back."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from modeling.constraints.flat import FlatModel, Ints
from solvers.budget import Budget


@dataclass(frozen=True, eq=False)
class Symmetries:
    """A group that the spec declares, not yet verified. Members are numbered, and the identity is left out.

    Member `g` sends `x[v] = low + k` to `x[variable[g, v, k]] = value[g, v, k]`, where `low` is the flat model's
    `low[v]`; `variable` is -1 where `low + k` is not in the domain. The first `generators` members generate the rest.
    A class's leader is its member whose decisions come first in lexicographic order.
    """

    variable: Ints
    value: Ints
    generators: int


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
    formulation: str | None = None
    depth: int | None = None
    symmetries: Callable[[], Symmetries | None] = lambda: None
    """Builds the declared group, when there is one of a workable size."""
    report_leaders: Callable[[Ints], bool] | None = None
    """Given when only the leaders are wanted, which `report` sifts out by itself, checking the symmetries as it goes.

    A backend that has proved the symmetries may instead pass the leaders alone here, or give their `Outcome.count`.
    """


@dataclass(frozen=True)
class Outcome:
    complete: bool
    """The search is proved to have left nothing out: no other solution, or for `optimum` no better one."""
    count: int | None = None
    stats: dict[str, int | float | str] = field(default_factory=dict)
