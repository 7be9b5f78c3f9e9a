"""What every backend answers with."""

from __future__ import annotations

from dataclasses import dataclass, field, fields
from typing import Any, Literal, Required, TypeAlias, TypedDict

from solvers.core.display import Displayable
from solvers.core.figures import without_infinities
from solvers.core.inputs import is_spec
from solvers.core.question import Question
from solvers.core.saved import RESULT_VERSION
from solvers.core.tallies import by_rule
from solvers.core.trace import Trace

Status: TypeAlias = Literal["solved", "optimal", "unsatisfiable", "unknown"]
Solution: TypeAlias = dict[str, Any]
Stats: TypeAlias = dict[str, int | float | str]

NOT_IN_JSON = {"json": False}
_MAY_BE_INFINITE = ("value", "estimate", "values", "estimates", "each_move")


class Progress(TypedDict):
    seconds: float
    objective: float | None
    """None before the first solution."""
    bound: float


class MoveValue(TypedDict, total=False):
    """A legal move. `value`, `estimate`, `values` and `estimates` are those of the position after it."""

    move: Required[Any]
    proved: Required[bool]
    payoff: float
    """What the mover can expect from it."""
    value: float
    estimate: float
    values: list[float]
    estimates: list[float]
    probability: float
    """With which chance or a policy plays it."""


class PatternUsed(TypedDict):
    """A table of a derived heuristic. Those with the same `sum` are added, and the greatest sum counts."""

    sum: int
    kept: str
    forgotten: str
    entries: int


@dataclass(kw_only=True, repr=False)
class Result(Displayable):
    """A field that does not apply is None, and is left out of the JSON."""

    status: Status
    """`solved` is an answer that is not proved best. `optimal` and `unsatisfiable` are proved."""
    backend: str
    solution: Solution | None = None
    solutions: list[Solution] | None = None
    objective: Any = None
    """A number, or a list of them where the spec lists its objectives."""
    bound: float | None = None
    """No solution's objective is better than this. Of a list, it speaks of the first that is not proved."""
    gap: float | None = None
    """`abs(objective - bound) / max(abs(objective), abs(bound))`."""
    changed: int | None = None
    """How many elements differ from those of `near`."""
    broken: list[dict[str, Any]] | None = None
    """The soft constraints that the solution breaks: each has a `name`, `bindings`, `line` and `penalty`."""
    count: int | None = None
    complete: bool | None = None
    optimal: bool | None = None
    over: list[str] | None = None
    near: Solution | None = None
    """These three repeat the options of those names, which say what was counted or proved."""
    plan: list[Any] | None = None
    cost: float | None = None
    patterns: list[PatternUsed] | None = None
    value: float | None = None
    """A game's proved value for its first player."""
    estimate: float | None = None
    values: list[float] | None = None
    estimates: list[float] | None = None
    """As `value` and `estimate`, with a number for each player."""
    information_sets: int | None = None
    """How many there are, over all players."""
    exploitability: float | None = None
    """The mean over the players of what each would gain by its exact best response."""
    policy: dict[str, float] | None = None
    """Each move's probability in the position asked about, by label."""
    move: Any = None
    line: list[Any] | None = None
    """The moves that a game's search expects, starting with `move`."""
    each_move: list[MoveValue] | None = None
    """With the mover's best first; or chance's outcomes, in the order of the rules."""
    mover: str | None = None
    """The player whose `payoff` those give."""
    note: str | None = None
    """Why the backend was chosen, or why it stopped short."""
    stats: Stats = field(default_factory=dict)
    progress: list[Progress] | None = field(default=None, repr=False, compare=False, metadata=NOT_IN_JSON)
    """How the objective and the bound moved during an optimisation."""
    interrupted: bool = field(default=False, repr=False, metadata=NOT_IN_JSON)
    trace: Trace | None = field(default=None, repr=False, compare=False, metadata=NOT_IN_JSON)
    question: Question = field(default_factory=Question, repr=False, compare=False, metadata=NOT_IN_JSON)
    model: Any = field(default=None, repr=False, compare=False, metadata=NOT_IN_JSON)

    @property
    def broken_by_rule(self) -> list[dict[str, Any]] | None:
        """Each rule of `broken`, dearest first, with its `name`, `line`, `count` and total `penalty`."""
        return None if self.broken is None else sorted(by_rule(self.broken), key=lambda rule: -rule["penalty"])

    def to_json(self) -> dict[str, Any]:
        given = self._fields()
        given |= {name: without_infinities(given[name]) for name in _MAY_BE_INFINITE if name in given}
        return given if self.trace is None else given | self.trace.to_json()

    def _fields(self) -> dict[str, Any]:
        values = {f.name: getattr(self, f.name) for f in fields(self) if f.metadata.get("json", True)}
        values["broken_by_rule"] = self.broken_by_rule
        return {"version": RESULT_VERSION, **{name: value for name, value in values.items() if value is not None}}

    def __repr__(self) -> str:
        shown = ", ".join(f"{name}={value!r}" for name, value in self._fields().items() if name != "version")
        return f"{type(self).__name__}({shown})"

    def __getstate__(self) -> dict[str, Any]:
        """For pickling, as process pools need. A user's own class may not pickle, so it stays behind."""
        return vars(self) | ({} if is_spec(self.model) else {"model": None, "trace": None})
