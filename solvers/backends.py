"""The table of backends, and what each can answer. A backend's module is imported only when it runs."""

from __future__ import annotations

from dataclasses import dataclass
from importlib import import_module
from types import MethodType
from typing import Any, Literal

from modeling.errors import SpecError, did_you_mean
from solvers.options import BackendOptions, read_options
from solvers.question import Question

Family = Literal["constraint", "local", "search", "game"]


@dataclass(frozen=True)
class Backend:
    name: str
    family: Family
    module: str
    summary: str
    complete: bool = True
    """It can prove that there is no answer."""
    optimal: bool = True
    """It can prove an answer best."""

    def load(self) -> Any:
        return import_module(f"solvers.{self.module}")

    def options(self, settings: str) -> Any:
        """The module's `Options`, from text such as `inference=forward,restarts=false`."""
        return read_options(getattr(self.load(), "Options", BackendOptions), self.name, settings)


BACKENDS = {
    backend.name: backend
    for backend in (
        Backend("cpsat", "constraint", "constraint.cpsat", "OR-Tools' CP-SAT: learns clauses; best at optimising"),
        Backend("python-constraint", "constraint", "constraint.python_constraint", "backtracking in pure Python"),
        Backend("backtracking", "constraint", "constraint.backtracking", "compiled propagation; best at counting"),
        Backend("min-conflicts", "local", "local.min_conflicts", "repairs a conflicted variable", False, False),
        Backend("hill-climbing", "local", "local.hill_climbing", "takes the best neighbour", False, False),
        Backend("annealing", "local", "local.annealing", "accepts worse neighbours, ever more rarely", False, False),
        Backend("genetic", "local", "local.genetic", "breeds a population of assignments", False, False),
        Backend("bfs", "search", "search.bfs", "breadth first: the fewest moves"),
        Backend("dfs", "search", "search.dfs", "depth first: any plan", optimal=False),
        Backend("ucs", "search", "search.ucs", "uniform cost: the cheapest plan"),
        Backend("dls", "search", "search.dls", "depth first, down to --depth", False, False),
        Backend("iddfs", "search", "search.iddfs", "iterative deepening: the fewest moves, in little memory"),
        Backend("bidirectional", "search", "search.bidirectional", "from the start and the goal at once"),
        Backend("greedy", "search", "search.greedy", "follows the heuristic alone", optimal=False),
        Backend("astar", "search", "search.astar", "A*: the cheapest plan, guided by the heuristic"),
        Backend("idastar", "search", "search.idastar", "IDA*: the same, in little memory"),
        Backend("minimax", "game", "games.minimax", "visits every node"),
        Backend("alphabeta", "game", "games.alphabeta", "prunes, deepens and remembers positions"),
        Backend("expectiminimax", "game", "games.expectiminimax", "minimax that averages over chance"),
        Backend("mcts", "game", "games.mcts", "Monte Carlo tree search: needs no evaluation", False),
        Backend(
            "rollout", "game", "learning.rollouts", "plays the likeliest moves on, by the evaluation", False, False
        ),
        Backend("retrograde", "game", "games.retrograde", "solves every reachable position"),
    )
}
INFORMED = ("greedy", "astar", "idastar")
"""The searches that use a heuristic."""


def is_spec(model: object) -> bool:
    """Whether it was loaded from a spec, and is not a user's own class."""
    return hasattr(model, "scope")


def kind_of(model: object) -> str:
    """A loaded spec's kind. A user's own class is a game if it has a `mover`, and else a search problem."""
    if is_spec(model):
        return str(model.kind)  # type: ignore[attr-defined]
    if not hasattr(model, "initial"):
        raise TypeError(f"expected a model from modeling.load, a Problem or a Game, not {type(model).__name__}")
    if isinstance(model, type):
        raise TypeError(f"expected an instance, as in {model.__name__}(), not the class")
    if isinstance(model.initial, MethodType):
        raise TypeError(f"{type(model).__name__}.initial must be the state itself, not a method")
    is_game = hasattr(model, "mover")
    needed = ("actions", "result", "value") if is_game else ("is_goal",)
    if missing := [f"`{name}`" for name in needed if not hasattr(model, name)]:
        protocol = "a Game" if is_game else "a Problem, or `mover` to be a Game"
        raise TypeError(f"{type(model).__name__} needs {' and '.join(missing)} to be {protocol}")
    return "game" if is_game else "search"


def find_backend(text: str) -> tuple[Backend, str]:
    """The backend that `name` or `name:settings` names, and the settings."""
    if not isinstance(text, str):
        raise TypeError(f"expected one backend's name, not {type(text).__name__}; `compare` takes several")
    name, _, settings = text.partition(":")
    if (key := name.strip().lower().replace("_", "-")) not in BACKENDS:
        raise SpecError(f"there is no backend '{name}'", None, did_you_mean(name, BACKENDS) or "see `solve backends`")
    return BACKENDS[key], settings


def refusal(backend: Backend, model: Any, question: Question) -> str | None:
    """Why the backend cannot answer this, as far as can be told without running it.

    A backend's module adds reasons of its own with a function `refusal(model, question)`.
    """
    kind = kind_of(model)
    if (kind == "game") != (backend.family == "game"):
        return "it is for games" if backend.family == "game" else "it is not for games"
    if kind == "search" and backend.family == "constraint" and not (backend.name == "cpsat" and is_spec(model)):
        return "it is for constraint specs"
    if kind == "search" and backend.family == "local" and (is_spec(model) or backend.name == "min-conflicts"):
        return "it is for constraint specs"
    if kind == "constraints":
        if question.enumerates and backend.family != "constraint":
            return "it looks for one solution, so it cannot count or list them"
        if (question.cluster or question.checkpoint) and backend.name != "backtracking":
            return "it cannot split a count for --cluster or --checkpoint"
        if question.formulation and backend.family == "constraint":
            return "it has its own way of searching, so it takes no formulation"
        if question.formulation == "incremental" and backend.family == "local":
            return "local search changes whole assignments: use the formulation `complete` or `swap`"
        if question.depth is not None and backend.family != "search":
            return "it takes no --depth"
    if question.trace and backend.family in ("constraint", "local") and backend.name != "backtracking":
        return "it has no search tree to trace"
    if backend.family in ("search", "game") and hasattr(backend.load(), "refusal"):
        reason: str | None = backend.load().refusal(model, question)
        return reason
    return None


def check_applies(backend: Backend, model: Any, question: Question) -> None:
    if reason := refusal(backend, model, question):
        able = [other.name for other in BACKENDS.values() if not refusal(other, model, question)]
        raise SpecError(
            f"{backend.name} cannot answer this: {reason}", None, f"these can: {', '.join(able)}" * bool(able)
        )
