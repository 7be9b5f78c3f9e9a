"""Tiny jobs that between them call every kernel. Run as a program, it does those that standard input names."""

from __future__ import annotations

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import redirect_stdout, suppress
from functools import cache, partial
from itertools import starmap
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeAlias

import modeling
from modeling.errors import SpecError
from solvers.api.catalogue import backends
from solvers.api.designing import analyse
from solvers.api.games import bench, perft, tabulate
from solvers.api.solving import solve
from solvers.api.training import train
from solvers.core.backends import BACKENDS, Backend
from solvers.core.budget import Budget
from solvers.core.question import Question
from solvers.core.refusals import refusal
from solvers.native.twins import gist
from solvers.search.heuristics import DERIVED

Job: TypeAlias = Callable[..., object]
"""Takes `budget` and `workers`."""

_SAMPLES: dict[str, dict[str, Any]] = {
    "langford": {"n": 3},
    "knapsack": {},
    "sliding": {"size": 2, "tiles": [1, 2, 0, 3]},
    "hanoi": {"discs": 2},
    "nim": {"heaps": [1, 2]},
    "connect4": {"rows": 2, "columns": 2},
    "pig": {"target": 4},
    "kuhn": {},
}
"""Bundled specs, each the simplest of its sort."""
_STRUCTURED: dict[str, dict[str, Any]] = {
    "tsp": {"distance": [[(a * b) % 11 + abs(a - b) for b in range(12)] for a in range(12)]},
    "jobshop": {
        "jobs": [[[(job + step * (job % 2 * 2 + 1)) % 4, job * step % 5 + 1] for step in range(4)] for job in range(6)]
    },
}
"""Routes and a schedule that are not solved at once, since local search has kernels for each."""
_EVERYTHING = """
kind: game
players: [p, q]
state: {n: {domain: 0..3, start: 3}, clock: {domain: 0..9, start: 0, in_key: false}}
starts: {heap: {for: "k in (2, 3)", do: n = k}}
moves:
  take: {do: "n, clock = n - 1, clock + 1"}
  wait: {do: clock += 1}
end: [{when: n == 0, winner: mover}, {when: clock == 9, winner: draw}]
features: {left: n}
"""
"""A game with what the bundled ones have only at greater cost."""
_FOR_THREE = _EVERYTHING.replace("[p, q]", "[p, q, r]")
_LIMITS = {"nodes": 200, "simulations": 20, "iterations": 4, "rollouts": 2}
"""Options that end an engine which would otherwise go on."""
_NODES = 20_000
"""They end any other job. On a busy machine, a short time limit might come before the kernel is called."""
_SECONDS = 300
"""In place of an engine's own default limit."""


def rehearsals() -> dict[str, Callable[[], Iterator[Job]]]:
    """By the name of a backend or a command."""
    return {
        "train": _training,
        **{name: partial(_solving, backend) for name, backend in BACKENDS.items()},
        "perft": lambda: _on_games(perft, depth=2),
        "bench": lambda: _on_games(bench, playouts=2),
        "tabulate": lambda: _on_games(tabulate),
        "analyse": lambda: _on_games(analyse, games=2),
    }


def rehearse(name: str) -> None:
    """A job may be refused, since not every option suits every sample. If all are, something has been missed."""
    done = 0
    for job in rehearsals()[name]():
        budget = Budget(_SECONDS)
        budget.on_progress = _stop_if_long
        with suppress(SpecError):
            job(budget=budget, workers=1)
            done += 1
    if not done and not (name in BACKENDS and BACKENDS[name].refuses):
        raise LookupError("it takes none of the sample jobs")


def _stop_if_long(budget: Budget) -> None:
    if (part := budget.innermost()).pulse.nodes() > _NODES and part.activity == "searching":
        budget.stop()


@cache
def _models() -> list[Any]:
    return [*starmap(modeling.load, _SAMPLES.items()), modeling.loads(_EVERYTHING), modeling.loads(_FOR_THREE)]


def _on_games(command: Callable[..., object], **options: Any) -> Iterator[Job]:
    return (partial(command, model, **options) for model in _models() if model.kind == "game")


def _training() -> Iterator[Job]:
    from solvers.learning.learners import LEARNERS

    for learner in LEARNERS:
        for job in _on_games(train, learner=learner, games=2, test_games=2):
            with TemporaryDirectory() as folder:
                yield partial(job, out=Path(folder, "agent.json"))


def _solving(backend: Backend) -> Iterator[Job]:
    [about] = backends(backend=backend.name)
    options = about.options or {}
    limits = [f"{name}={limit}" for name, limit in _LIMITS.items() if name in options]

    def job(model: Any, asked: dict[str, Any], *settings: str) -> Job:
        written = f"{backend.name}:{','.join([*limits, *settings])}".removesuffix(":")
        return partial(solve, model, written, **asked)

    for model in (*_models(), *starmap(modeling.load, _STRUCTURED.items() if backend.family == "local" else ())):
        for place, asked in enumerate(_questions(backend, model)):
            if not refusal(backend, model, Question(**asked)):
                yield job(model, asked)
                if place < 2 and model in _firsts():
                    yield from (job(model, asked, setting) for setting in _departures(options))


def _firsts() -> list[Any]:
    return list({model.kind: model for model in reversed(_models())}.values())


def _questions(backend: Backend, model: Any) -> Iterator[dict[str, Any]]:
    """The first two are also put with each option."""
    yield {}
    if backend.uses_depth:
        yield {"depth": 2}
    if backend.uses_heuristic and model.kind == "search":
        yield from ({"heuristic": name} for name in (*model.heuristics, DERIVED))
    if backend.splits:
        yield {"count": True}
    if model.kind == "constraints" and model in _firsts():
        yield from ({"formulation": each} for each in backend.formulations)


def _departures(options: dict[str, dict[str, Any]]) -> Iterator[str]:
    """Each setting of a switch or a choice, other than its default."""
    for name, option in options.items():
        default = option["default"]
        values = [not default] if isinstance(default, bool) else option["choices"]
        yield from (f"{name}={str(value).lower()}" for value in values if value != default)


def main() -> None:
    """Answers each name with a line of JSON: null, or what went wrong."""
    for line in sys.stdin:
        try:
            with redirect_stdout(sys.stderr):
                rehearse(line.strip())
            fault = None
        except Exception as error:
            fault = gist(error)
        print(json.dumps(fault), flush=True)


if __name__ == "__main__":
    main()
