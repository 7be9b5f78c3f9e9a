"""Scored positions, one JSON object a line: `{"state": {...}, "mover": "white", "score": 0.25}`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from modeling.constraints.model import value_from_json
from modeling.errors import SpecError, did_you_mean
from modeling.rules.game import GameModel
from modeling.rules.model import Position
from modeling.source import Place
from modeling.spec.files import read_source
from modeling.versions import check_version

_VERSION = 1


class _Versioned(BaseModel):
    version: Any = 1


class _Scored(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid")

    version: int = 1
    state: dict[str, Any]
    mover: str
    score: Annotated[float, Field(allow_inf_nan=False)]


def read_scored(path: Path, model: GameModel) -> Iterator[tuple[Position, float]]:
    """State that a line leaves out is as at the start."""
    source = read_source(path)
    for line in re.finditer(r"\S.*", source.text):
        try:
            check_version("this line", _Versioned.model_validate_json(line[0]).version, _VERSION)
            scored = _Scored.model_validate_json(line[0])
            yield _position(scored, model), scored.score
        except ValidationError as error:
            problem = error.errors()[0]
            message = ": ".join(map(str, [*problem["loc"], problem["msg"]]))
            raise SpecError(message, Place(source, line.start()), "a line holds state, mover and score") from None
        except SpecError as error:
            raise error.at(Place(source, line.start())) from None


def _position(scored: _Scored, model: GameModel) -> Position:
    if scored.mover not in model.players:
        raise SpecError(f"the mover is {' or '.join(model.players)}, not '{scored.mover}'")
    values = dict(zip(model.state, model.initial.values, strict=True))
    for name, given in scored.state.items():
        if name not in values:
            raise SpecError(f"there is no state '{name}'", None, did_you_mean(name, values))
        values[name] = value_from_json(given, model.state[name].dimensions, name)
        if complaint := model.state[name].complaint(values[name]):
            raise SpecError(complaint)
    return Position(tuple(values.values()), model.players.index(scored.mover))
