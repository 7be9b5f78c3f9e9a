"""Takes what a backend reports: checks it, sifts it by symmetry, and keeps or streams it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from modeling.arrays import Ints
from modeling.constraints.checker import Checker, Verdict
from modeling.constraints.model import Assignment, ConstraintModel
from modeling.constraints.symmetry import Generator, orbit
from modeling.expressions.values import spelled, to_json
from modeling.meter import METER, Stopped
from solvers.core.request import Request
from solvers.core.result import Solution


class WrongSolution(Exception):
    """A backend gave an answer that the spec rejects. This is a fault of the backend, not of the spec."""


class Collector:
    def __init__(self, model: ConstraintModel, request: Request, generators: Sequence[Generator]) -> None:
        self.model, self.question, self.budget, self.generators = model, request.question, request.budget, generators
        self.count = 0
        self.solutions: list[Solution] = []
        self.best: tuple[int, ...] | None = None
        self.cut_short = False
        self._deliver: Callable[[Solution], object] = request.question.on_solution or self.solutions.append
        self._checker = Checker(model)

    def checked(self, codes: Sequence[int]) -> tuple[Assignment, Verdict]:
        assignment = self.model.assignment(codes)
        with METER.stopping_when(None):
            verdict = self._checker.verdict(assignment)
        if verdict.complaints:
            raise WrongSolution(f"the backend's solution fails its check: {verdict.complaints[0]}")
        return assignment, verdict

    def keep_first(self, rows: Ints) -> bool:
        if len(rows):
            self.best = tuple(rows[0].tolist())
        return False

    def announce(self, codes: Sequence[int]) -> None:
        """Of a solution that is better than all before it."""
        if self.question.on_solution:
            self.question.on_solution(as_json(self.model.assignment(codes)))

    def take(self, rows: Ints) -> bool:
        if self.question.unique and self.generators:
            return self._take_each(rows, self._leads)
        return self.take_leaders(rows)

    def take_leaders(self, rows: Ints) -> bool:
        if self.question.lists or self.question.limit:
            return self._take_each(rows, lambda codes: True)
        self.count += len(rows)
        return True

    def _take_each(self, rows: Ints, is_wanted: Callable[[tuple[int, ...]], bool]) -> bool:
        for codes in map(tuple, rows.tolist()):
            if self.count == self.question.limit or self.budget.exhausted():
                self.cut_short = True
                return False
            if is_wanted(codes):
                self.count += 1
                if self.question.lists:
                    assignment = self.checked(codes)[0]
                    self._deliver(as_json({name: assignment[name] for name in self.question.over or assignment}))
        self.budget.note = f"{self.count:,} found"
        return self.count != self.question.limit

    def _leads(self, codes: tuple[int, ...]) -> bool:
        """Every solution passes through here, so the symmetries are verified on all of them."""
        with METER.stopping_when(None):
            for generator in self.generators:
                image = self._checker.verdict(self.model.assignment(generator.image(codes)))
                if (
                    self.question.optimal
                    and not image.complaints
                    and image.objective != self.checked(codes)[1].objective
                ):
                    raise generator.refuted("it changes the objective")
                if complaints := image.complaints:
                    shown = spelled(self.model.assignment(codes), 12)
                    raise generator.refuted(f"the image of the solution {shown} is none: {complaints[0]}")
        try:
            return all(codes < other for other in orbit(self.generators, codes))
        except Stopped:
            self.cut_short = True
            return False


def as_json(assignment: Assignment) -> Solution:
    return {str(name): to_json(value) for name, value in assignment.items()}


def broken_as_json(verdict: Verdict) -> list[dict[str, Any]]:
    return [{**instance.to_json(), "penalty": to_json(penalty)} for instance, penalty in verdict.broken]
