"""Local search on a user's own `Problem`. The same algorithms run, uncompiled.

They seek a goal, guided by `fitness(state)`, where more is better, or else by `heuristic(state)`. The genetic algorithm
also needs `encode(state)`, which gives a sequence of genes, and `decode(genes)`. Each gene is one of `alleles`; a
class without `alleles` has the genes of its initial state rearranged.
"""

from __future__ import annotations

import math
import random
from collections.abc import Callable
from typing import Any, TypeAlias

from modeling.arrays import Ints
from modeling.errors import SpecError
from modeling.rules.protocols import Problem
from modeling.spelling import option
from solvers.core.budget import Budget
from solvers.core.primitives import Random
from solvers.core.request import ANYTIME_SECONDS, Request
from solvers.core.result import Result
from solvers.local.landscape import batches
from solvers.search.problem import FullProblem, Step, total_cost

Path: TypeAlias = "tuple[Step[Any], Path | None]"
"""The last step, and the path before it."""

_SHORTEST_SCRAMBLE = 20


def answer(problem: Problem[Any], request: Request) -> Result:
    """`solution["state"]` is the goal that was reached or, with the status `unknown`, the best state seen."""
    backend, options, budget, seed = request.backend, request.options, request.budget, request.question.seed
    budget.allow_at_most(ANYTIME_SECONDS)
    if request.question.heuristic is not None:
        raise SpecError(
            f"local search goes by the class's `fitness` or `heuristic`, and takes no {option('heuristic')}"
        )
    space = (_Encoded if backend.breeds else _Walk)(problem, budget, seed)
    for _ in batches(backend.load().algorithm(space, options, Random(seed)), options, budget):
        pass
    result = Result(status="solved" if space.is_solved else "unknown", backend=backend.name)
    result.stats["restarts"] = max(space.restarts, 0)
    if space.best is not None:
        space.describe(space.best, result)
    return result


class _Space:
    def __init__(self, problem: Any, budget: Budget, seed: int) -> None:
        if not hasattr(problem, "fitness") and not hasattr(problem, "heuristic"):
            raise SpecError(f"for local search, {type(problem).__name__} needs `fitness` or `heuristic`")
        self.problem, self.budget, self.random = problem, budget, random.Random(seed)
        self.estimate: Callable[[Any], float] = (
            (lambda state: -problem.fitness(state)) if hasattr(problem, "fitness") else problem.heuristic
        )
        self.best: Path | None = None
        self.least_cost = math.inf
        self.is_solved = False
        self.restarts = -1

    def here(self) -> Path:
        raise NotImplementedError

    def cost(self) -> float:
        self.budget.pulse.add(1)
        path = self.here()
        cost = float(self.estimate(path[0].state))
        if not self.is_solved:
            self.is_solved = bool(self.problem.is_goal(path[0].state))
            if self.is_solved or self.best is None or cost < self.least_cost:
                self.best, self.least_cost = path, cost
        return cost

    def is_done(self) -> bool:
        return self.is_solved or self.budget.exhausted()

    def describe(self, best: Path, result: Result) -> None:
        result.solution = {"state": best[0].state}
        if hasattr(self.problem, "fitness"):
            result.objective = self.problem.fitness(best[0].state)
        if not self.is_solved:
            result.note = "no goal was reached; the solution is the best state seen"


class _Walk(_Space):
    """A `Landscape` of one part, whose moves are the state's successors. A restart is a random walk from the start."""

    def __init__(self, problem: Any, budget: Budget, seed: int) -> None:
        super().__init__(problem, budget, seed)
        self.full = FullProblem(problem)
        self.start: Path = (Step(None, problem.initial, 0), None)
        self.path: Path = self.start
        self.steps: list[Step[Any]] = []

    def here(self) -> Path:
        return self.path

    def restart(self) -> None:
        self.restarts += 1
        self.path = self.start
        for _ in range(self.random.randrange(_SHORTEST_SCRAMBLE + self.restarts) if self.restarts else 0):
            if self.is_done() or not self.wander():
                return

    def parts(self) -> int:
        return 1

    def wander(self) -> bool:
        if step := self.full.random_step(self.path[0].state, self.random):
            self.path = step, self.path
        return step is not None

    def choices(self, part: int) -> int:
        self.steps = self.full.steps(self.path[0].state)
        return len(self.steps)

    def move(self, part: int, choice: int) -> int:
        return choice

    def make(self, part: int, move: int) -> None:
        self.path = self.steps[move], self.path

    def undo(self) -> None:
        self.path = self.path[1] or self.start

    def describe(self, best: Path, result: Result) -> None:
        super().describe(best, result)
        if self.is_solved:
            steps = self._without_loops(best)
            result.plan = [step.action for step in steps]
            result.cost = total_cost(steps)

    def _without_loops(self, path: Path) -> list[Step[Any]]:
        """Going backwards, leave each state by the way that it was first reached."""
        first_visits = {}
        visit: Path | None = path
        while visit:
            first_visits[self.full.key(visit[0].state)] = visit
            visit = visit[1]
        steps = []
        step, before = first_visits[self.full.key(path[0].state)]
        while before:
            steps.append(step)
            step, before = first_visits[self.full.key(before[0].state)]
        return steps[::-1]


class _Encoded(_Space):
    """`Genomes` whose genes are positions in a pool: the alleles, or the initial genes, each to be used once."""

    def __init__(self, problem: Any, budget: Budget, seed: int) -> None:
        if not hasattr(problem, "encode") or not hasattr(problem, "decode"):
            raise SpecError(f"for the genetic algorithm, {type(problem).__name__} needs `encode` and `decode`")
        super().__init__(problem, budget, seed)
        initial = list(problem.encode(problem.initial))
        self.is_permutation = not hasattr(problem, "alleles")
        self.pool = initial if self.is_permutation else list(problem.alleles)
        if strays := [gene for gene in initial if gene not in self.pool]:
            raise SpecError(f"the initial state has the gene {strays[0]!r}, which is not among the `alleles`")
        self.genes = list(range(len(initial))) if self.is_permutation else list(map(self.pool.index, initial))

    def here(self) -> Path:
        return Step(None, self.problem.decode(tuple(self.pool[gene] for gene in self.genes)), 0), None

    def restart(self) -> None:
        self.restarts += 1
        if self.restarts:
            self.scatter()

    def scatter(self) -> None:
        draw = self.random.sample if self.is_permutation else self.random.choices
        self.genes = draw(range(len(self.pool)), k=self.parts())

    def parts(self) -> int:
        return len(self.genes)

    def wander(self) -> bool:
        if self.genes:
            self.inherit(self.random.randrange(self.parts()), self.random.randrange(len(self.pool)))
        return bool(self.genes)

    def load(self, genome: Ints) -> None:
        self.genes = genome.tolist()

    def save(self, genome: Ints) -> None:
        genome[:] = self.genes

    def inherit(self, part: int, gene: int) -> None:
        if self.is_permutation:
            self.genes[self.genes.index(gene)] = self.genes[part]
        self.genes[part] = gene
