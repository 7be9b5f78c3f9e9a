"""Which backends there are, and which of them can run a model."""

from __future__ import annotations

import ast
import inspect
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from solvers.api.user_code import backend_of
from solvers.core.backends import Backend
from solvers.core.inputs import kind_of
from solvers.core.options import BackendOptions
from solvers.core.question import Question
from solvers.core.refusals import refusal
from solvers.core.registry import known_backends


@dataclass(frozen=True)
class BackendInfo:
    name: str
    family: str
    summary: str
    complete: bool
    optimal: bool
    applies: bool | None = None
    """None when no model was given."""
    reason: str | None = None
    """Why it does not apply."""
    options: dict[str, dict[str, Any]] | None = None
    """The `default`, `choices` and `help` of each, for a backend that was asked for by itself."""

    def to_json(self) -> dict[str, Any]:
        left_out = ["applies", "reason"] * (self.applies is None) + ["options"] * (self.options is None)
        return {key: value for key, value in vars(self).items() if key not in left_out}


def heuristic_names(model: Any) -> list[str]:
    """Those that a question about this model can name."""
    from solvers.search.heuristics import DERIVED

    return list(dict.fromkeys([*model.heuristics, *model.patterns, DERIVED])) if model.kind == "search" else []


def backends(model: Any = None, *, backend: Any = None, **options: Any) -> list[BackendInfo]:
    """Every backend, or one with its options. With a model, each says whether it can answer `solve` of the keywords."""
    question = Question.of("backends", options)
    if model is not None:
        question.check_suits(kind_of(model))

    def described(row: Backend) -> BackendInfo:
        reason = None if model is None else refusal(row, model, question)
        applies, settings = None if model is None else not reason, None if backend is None else _options(row)
        return BackendInfo(
            row.name, row.family, row.summary, row.complete, row.optimal != "no", applies, reason, settings
        )

    return list(map(described, known_backends().values() if backend is None else [backend_of(backend)[0]]))


def _options(backend: Backend) -> dict[str, dict[str, Any]]:
    options = type(backend.options(""))
    helps = {
        name: text
        for base in options.__mro__[::-1]
        if issubclass(base, BackendOptions)
        for name, text in _docstrings(base)
    }
    return {
        name: {"default": option.get("default"), "choices": _choices(option), "help": helps.get(name, "")}
        for name, option in options.model_json_schema()["properties"].items()
    }


def _docstrings(options: type) -> Iterator[tuple[str, str]]:
    """The text beneath each field. pydantic can read it too, but at every start-up."""
    [definition] = ast.parse(textwrap.dedent(inspect.getsource(options))).body
    for pair in pairwise(ast.iter_child_nodes(definition)):
        match pair:
            case ast.AnnAssign(ast.Name(name)), ast.Expr(ast.Constant(str(text))):
                yield name, " ".join(text.split())


def _choices(option: dict[str, Any]) -> list[str]:
    """A switch has them only if it may also be left unset."""
    parts = option.get("anyOf", ())
    listed = [choice for part in (option, *parts) for choice in part.get("enum", ())]
    return ["true", "false"] if {"type": "boolean"} in parts else listed
