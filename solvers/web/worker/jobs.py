"""Solving, counting, comparing, explaining and checking, with progress as they go."""

from __future__ import annotations

import time
from collections.abc import Callable
from functools import cached_property
from typing import Any

import solvers
from modeling.errors import SpecError, printable
from solvers.api.pictures import pictures
from solvers.api.sweep_text import parse_sweep
from solvers.core.budget import Budget
from solvers.core.question import RESOURCES, Question
from solvers.report.saving import page_for
from solvers.report.streams import as_json
from solvers.web.messages import Draft, Message, caption, options_for
from solvers.web.worker.drafts import Request, figures, load
from solvers.web.worker.findings import findings_of

_PROGRESS_SECONDS = 0.25
_DRAWING_SHARE = 0.1  # of the time, at most, since the search needs the same cores


class _Watch:
    """Reports how a job goes, and draws its best solution when that has changed."""

    def __init__(self, request: Request, draft: Draft) -> None:
        self._request, self._draft = request, draft
        self._due = self._picture_due = 0.0
        self._fresh: list[dict[str, Any]] = []

    @cached_property
    def _model(self) -> Any:
        """Its own, since the search is using the other in another thread."""
        return load(self._draft)

    def take(self, solution: dict[str, Any]) -> None:
        self._fresh[:] = [solution]

    def show(self, budget: Budget) -> None:
        if (now := time.monotonic()) < self._due:
            return
        self._due = now + _PROGRESS_SECONDS
        progress: Message = dict(zip(("activity", "facts", "share"), budget.how_it_goes(), strict=True))
        if self._fresh and now >= self._picture_due:
            model, began = self._model, time.monotonic()
            progress["figures"] = figures(pictures(model, model.from_json(self._fresh.pop())))
            self._picture_due = now + (time.monotonic() - began) / _DRAWING_SHARE
        self._request.report(progress | {"facts": printable(progress["facts"])})


def run(request: Request, draft: Draft, action: str, form: Message) -> Message:
    budget, watch = request.budget, _Watch(request, draft)
    budget.on_progress = watch.show
    with budget.compiling("loading"):
        model = budget.supervise(lambda: budget.abandoning(lambda: load(draft)))
    options = _options(model.kind, form)
    question = Question(**options)
    budget.memory_bytes = question.memory * 2**20
    if question.time_limit is not None:
        budget.allow_at_most(question.time_limit)
    options["budget"] = budget
    resources = {name: value for name, value in options.items() if name in RESOURCES}
    backend = form.get("backend") or None

    def swept() -> Message:
        sweep = parse_sweep(filter(str.strip, (form.get("sweep") or "").split(";")))
        return {"sweep": sweep or None, "loader": lambda _, point: load(draft, point)}

    def compare() -> Any:
        asked: Message = options | {"count": bool(form.get("counts")), "trace": False}
        return solvers.compare(model, form.get("backends") or (), **swept(), **asked)

    def analyse() -> Any:
        games = _read("games", int, form["games"]) if form.get("games") else None
        return solvers.analyse(model, games=games, agent=question.agent, moves=question.moves, **swept(), **resources)

    actions: dict[str, Callable[[], Any]] = {
        "solve": lambda: solvers.solve(model, backend, **options, on_solution=None if question.lists else watch.take),
        "count": lambda: solvers.solve(model, backend, **options, count=True),
        "compare": compare,
        "analyse": analyse,
        "explain": lambda: solvers.explain(model, **resources),
        "check": lambda: solvers.check(model, **resources),
    }
    result = actions[action]()
    findings = findings_of(result, draft["path"])
    return {"html": page_for(result).html(), "json": as_json(result.to_json()), "findings": findings}


def _options(kind: str, form: Message) -> Message:
    """The keywords of a question, from the fields that are filled in."""
    filled = [(name, declared.written_as) for name, declared in options_for(kind).items() if form.get(name)]
    return {name: _read(name, written_as, form[name]) for name, written_as in filled}


def _read(name: str, written_as: type, given: object) -> Any:
    try:
        return written_as(given)
    except ValueError:
        expected = "a whole number" if written_as is int else "a number"
        raise SpecError(f"“{caption(name)}” takes {expected}, not '{given}'") from None
