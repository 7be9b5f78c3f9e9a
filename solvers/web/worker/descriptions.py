"""What the editor, the forms and the gallery need to know of a spec."""

from __future__ import annotations

import json
import random
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import Any

import solvers
from modeling.errors import SpecError
from modeling.loading.reading import parse_spec
from modeling.views.drawings import Lines
from solvers.api.catalogue import heuristic_names
from solvers.api.pictures import board_pictures, pictures
from solvers.web.messages import Draft, Message, Problem
from solvers.web.worker.drafts import Request, figures, load, problem_of

_LONGEST_FIELD = 3000
_MINIATURE_SECONDS = 1.5
_MINIATURE_MOVES = 6
_LARGEST_MINIATURE = 300_000


def describe(request: Request, draft: Draft) -> Message:
    """Each part is there if the spec could be read that far. So a param's field stays while its value is wrong."""
    found: Message = {}
    problems: list[Problem] = []
    try:
        data_format = draft["data_format"] if draft["data"] else None
        spec = parse_spec(draft["text"], Path(draft["path"]), None, draft["data"], data_format)
        found = _heading(spec, draft) | {"params": [_field(*param) for param in spec.params.items()]}
        draft["params"] = {name: text for name, text in draft["params"].items() if name in spec.params}
        model = load(draft)
        problems += (problem_of(warning, draft, "warning") for warning in model.scope.warnings)
        found["choices"] = _choices(model)
        if model.kind != "constraints":
            model.actions(model.initial)
    except SpecError as error:
        problems.insert(0, problem_of(error, draft))
    return found | {"problems": problems}


def _heading(spec: Any, draft: Draft) -> Message:
    return {"kind": spec.kind, "title": spec.name or Path(draft["path"]).stem, "about": spec.about or ""}


def _field(name: str, default: Any) -> Message:
    text = default if isinstance(default, str) else _written(default)
    sort = {bool: "switch", int: "number", Fraction: "number", str: "text"}.get(type(default), "data")
    return {"name": name, "sort": sort, "default": text if len(text) <= _LONGEST_FIELD else None}


def _written(value: Any) -> str:
    """As `-p` would take it."""
    match value:
        case tuple():
            return f"[{', '.join(map(_written, value[:_LONGEST_FIELD]))}]"
        case dict():
            return "{" + ", ".join(f"{_written(key)}: {_written(item)}" for key, item in value.items()) + "}"
        case Fraction():
            return f"{Decimal(value.numerator) / value.denominator:f}"
        case str() if value.isidentifier() and value.lower() not in ("true", "false", "null"):
            return value
    return json.dumps(value, ensure_ascii=False)


def _choices(model: Any) -> dict[str, list[str]]:
    """For the fields that take a name."""
    backends = [backend.name for backend in solvers.backends(model) if backend.applies]
    return {
        "backend": backends,
        "players": list(getattr(model, "players", ())),
        "heuristic": heuristic_names(model),
        "evaluation": list(getattr(model, "evaluations", ())),
        "agent": [*getattr(model, "agents", ()), "random", *backends],
    }


def miniature(request: Request, draft: Draft) -> Message:
    """A heading, and a picture: of a solution, or of the position after a few moves."""
    model = load(draft)
    drawn = []
    with suppress(SpecError):
        if (state := _telling_state(model)) is not None:
            draw = pictures if model.kind == "constraints" else board_pictures
            drawn = [picture for picture in draw(model, state) if picture.drawing]
    svgs = [figure["svg"] for figure in figures(sorted(drawn, key=lambda it: isinstance(it.drawing, Lines))[:1])]
    return _heading(model.spec, draft) | {"svg": next((svg for svg in svgs if len(svg) <= _LARGEST_MINIATURE), "")}


def _telling_state(model: Any) -> Any:
    if model.kind == "constraints":
        solution = solvers.solve(model, "cpsat", time_limit=_MINIATURE_SECONDS, workers=1, **_roughly(model)).solution
        return model.from_json(solution) if solution else None
    line, choose = [model.initial], random.Random(1).choice
    while len(line) < 2 * _MINIATURE_MOVES and (moves := model.actions(line[-1])):
        line.append(choose(moves).after)
    position = line[len(line) // 2]  # a short game is shown half played
    return model.seen_by(position, 0) if model.kind == "game" and model.traits.hidden else model.values(position)


def _roughly(model: Any) -> Message:
    return {"gap": 0.5} if model.spec.minimize or model.spec.maximize else {}
