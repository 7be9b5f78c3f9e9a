"""The table of backends. A row says what a backend takes, what it can answer and what it proves.

Nothing else tests a backend's name: refusals, comparisons, the conformance tests and the manual's table read the rows.
A backend's module is imported only when it runs.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from functools import partial
from importlib import import_module
from typing import Any, Literal, TypeAlias

from solvers.core.inputs import Input, Kind
from solvers.core.options import BackendOptions, read_options

Family: TypeAlias = Literal["constraint", "local", "search", "game", "own"]
Optimality: TypeAlias = Literal["yes", "with equal costs", "where it proves a result", "no"]


@dataclass(frozen=True, eq=False)
class Backend:
    """A row. For a backend of your own, give a name, your function, its `kind`, and what it proves."""

    name: str
    engine: Any
    """The name of a module that follows its kind's protocol, or such an object itself; or the user's function."""
    summary: str = ""
    _: KW_ONLY
    kind: Kind | None = None
    """The kind of model that the user's backend is for. Without one it is tried on any."""
    low_level: bool = False
    """The user's engine follows the protocol of our own engines, and is not a plain function of the model."""
    family: Family = "own"
    """Those that `compare` sets side by side by default."""
    takes: Mapping[Input, str] = field(default_factory=dict)
    """For each sort of model, the module of the driver that puts it to the engine and checks the answer."""
    memory: str = ""
    """What it stores, for the manual: b is the number of moves in a position, and d the depth."""

    complete: bool = False
    """It can prove that there is no answer."""
    optimal: Optimality | bool = "no"
    """Whether it can prove an answer best."""
    anytime: bool = False
    """It goes on until it is stopped, so it is given a limit when the question has none."""

    grounds: bool = False
    """It is given the flat model, so it also meets the constraints that a question adds to the spec's."""
    counts: bool = False
    """It can count and list solutions."""
    counts_slowly: bool = False
    """So `compare` leaves it out of a count unless it is named."""
    splits: bool = False
    """It can share a count among machines, and resume one."""
    traces: bool = False
    formulations: tuple[str, ...] = ()
    uses_heuristic: bool = False
    uses_depth: bool = False
    uses_evaluation: bool = False
    searches_backward: bool = False
    takes_chance: bool = True
    takes_hidden: bool = False
    """It uses only what a player knows, so it can take a game with hidden state."""
    takes_any_players: bool = False
    """It keeps a value for each player, so it can take more than two, and values that do not add up to 0."""
    extends: bool = False
    """It can follow an agent's `extend` and `prefer`."""
    prunes_by_heuristic: bool = False
    """It never passes an infinite estimate, so even its "no plan" rests on the heuristic."""
    breeds: bool = False
    """It needs a state's genes, and not its moves."""
    refuses: bool = False
    """Its engine has a function `refusal(model, question)`, for reasons that only it can tell."""

    def load(self) -> Any:
        return import_module(self.engine) if isinstance(self.engine, str) else self.engine

    def options(self, settings: str = "", besides: Iterable[str] = ()) -> Any:
        """The engine's `Options`, from text such as `inference=forward,restarts=false`."""
        return read_options(getattr(self.load(), "Options", BackendOptions), self.name, settings, besides)


_CONSTRAINTS: Mapping[Input, str] = {"constraints": "solvers.constraint.driver"}
_WALKS: Mapping[Input, str] = {**_CONSTRAINTS, "problem": "solvers.bridges.problems"}
_PUZZLES: Mapping[Input, str] = {
    "puzzle": "solvers.search.driver",
    "problem": "solvers.search.driver",
    "constraints": "solvers.bridges.formulations.driver",
}

_exact = partial(Backend, complete=True, optimal="yes")
_constraint = partial(_exact, family="constraint", takes=_CONSTRAINTS, grounds=True, counts=True)
_local = partial(
    Backend,
    family="local",
    takes=_WALKS,
    grounds=True,
    memory="the model",
    complete=False,
    optimal="no",
    anytime=True,
    formulations=("complete", "swap"),
)
_search = partial(
    _exact,
    family="search",
    takes=_PUZZLES,
    grounds=True,
    memory="every state",
    traces=True,
    formulations=("incremental", "complete", "swap"),
)
_game = partial(_exact, family="game", takes={"game": "solvers.games.driver"})
_look_ahead = partial(_game, memory="b·d", traces=True, uses_depth=True, uses_evaluation=True)
_unseeing = partial(_game, complete=False, optimal="no", takes_hidden=True, takes_any_players=True)

_ROWS = (
    _constraint(
        "portfolio",
        "solvers.portfolio",
        "CP-SAT and our own engines together; the default",
        memory="the model and learned clauses",
        counts=False,
    ),
    _constraint(
        "cpsat",
        "solvers.constraint.cpsat",
        "OR-Tools' CP-SAT: learns clauses; best at optimising",
        takes={**_CONSTRAINTS, "puzzle": "solvers.bridges.planning.driver"},
        memory="the model and learned clauses",
    ),
    _constraint(
        "python-constraint",
        "solvers.constraint.python_constraint",
        "backtracking in pure Python: a second opinion",
        memory="every value of every domain",
    ),
    _constraint(
        "backtracking",
        "solvers.constraint.backtracking",
        "compiled propagation; best at counting",
        memory="the model",
        splits=True,
        traces=True,
    ),
    _constraint(
        "highs",
        "solvers.constraint.highs",
        "HiGHS: branch and cut; best where the model is linear",
        memory="the linear rows and open nodes",
        counts_slowly=True,
    ),
    _constraint(
        "minizinc",
        "solvers.constraint.minizinc",
        "any solver of an installed MiniZinc, such as Gecode",
        memory="as its solver",
        counts_slowly=True,
        refuses=True,
    ),
    _local(
        "lns",
        "solvers.local.lns",
        "large-neighbourhood search: solves parts of the best solution again",
        takes=_CONSTRAINTS,
        complete=True,
        optimal="yes",
        formulations=(),
    ),
    _local("min-conflicts", "solvers.local.min_conflicts", "repairs a conflicted variable", takes=_CONSTRAINTS),
    _local("hill-climbing", "solvers.local.hill_climbing", "takes the best neighbour"),
    _local("annealing", "solvers.local.annealing", "accepts worse neighbours, ever more rarely"),
    _local(
        "genetic", "solvers.local.genetic", "breeds a population of assignments", memory="the population", breeds=True
    ),
    _search("bfs", "solvers.search.engines.bfs", "breadth first: the fewest moves", optimal="with equal costs"),
    _search("dfs", "solvers.search.engines.dfs", "depth first: any plan", optimal="no"),
    _search("ucs", "solvers.search.engines.ucs", "uniform cost: the cheapest plan"),
    _search(
        "dls",
        "solvers.search.engines.dls",
        "depth first, down to a given depth",
        memory="b·d",
        complete=False,
        optimal="no",
        uses_depth=True,
        refuses=True,
    ),
    _search(
        "iddfs",
        "solvers.search.engines.iddfs",
        "iterative deepening: the fewest moves, in little memory",
        memory="b·d",
        optimal="with equal costs",
        uses_depth=True,
    ),
    _search(
        "bidirectional",
        "solvers.search.engines.bidirectional",
        "from the start and the goal at once",
        memory="every state, to half the depth",
        searches_backward=True,
        refuses=True,
    ),
    _search(
        "greedy", "solvers.search.engines.greedy", "follows the heuristic alone", optimal="no", uses_heuristic=True
    ),
    _search(
        "astar", "solvers.search.engines.astar", "A*: the cheapest plan, guided by the heuristic", uses_heuristic=True
    ),
    _search(
        "idastar",
        "solvers.search.engines.idastar",
        "IDA*: the same, in little memory",
        memory="b·d",
        uses_heuristic=True,
        prunes_by_heuristic=True,
    ),
    _look_ahead("minimax", "solvers.games.engines.minimax", "visits every node", takes_chance=False),
    _look_ahead(
        "alphabeta",
        "solvers.games.engines.alphabeta",
        "prunes, deepens and remembers positions",
        memory="a bounded table",
        anytime=True,
        takes_chance=False,
        extends=True,
    ),
    _look_ahead(
        "expectiminimax", "solvers.games.engines.expectiminimax", "minimax that averages over chance", anytime=True
    ),
    _look_ahead(
        "maxn",
        "solvers.games.engines.maxn",
        "max^n: each of any number of players makes its own value highest",
        memory="a bounded table",
        anytime=True,
        traces=False,
        takes_any_players=True,
    ),
    _game(
        "mcts",
        "solvers.games.engines.mcts",
        "Monte Carlo tree search: needs no evaluation",
        memory="a bounded tree",
        complete=False,
        optimal="where it proves a result",
        takes_any_players=True,
    ),
    _unseeing(
        "cfr",
        "solvers.games.engines.cfr",
        "counterfactual regret minimisation: an equilibrium of a game with hidden state",
        memory="the whole tree",
    ),
    _unseeing(
        "ismcts",
        "solvers.games.engines.ismcts",
        "Monte Carlo tree search over information sets, for larger such games",
        memory="a bounded tree",
    ),
    _game(
        "rollout",
        "solvers.learning.rollouts",
        "plays the likeliest moves on, by the evaluation",
        memory="one game",
        complete=False,
        optimal="no",
        uses_depth=True,
        uses_evaluation=True,
        takes_any_players=True,
    ),
    _game(
        "retrograde",
        "solvers.games.engines.retrograde",
        "solves every reachable position",
        memory="every position and move",
    ),
)
BACKENDS = {backend.name: backend for backend in _ROWS}
