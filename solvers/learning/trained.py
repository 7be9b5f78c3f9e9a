"""The file that training leaves: plain JSON, with all that is needed to play or to train on."""

from __future__ import annotations

import base64
import json
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from modeling.errors import SpecError
from modeling.spec.files import read_source
from modeling.versions import check_version
from solvers.core.files import replacing
from solvers.core.machine import LoadableGame
from solvers.core.refusals import check_takes
from solvers.games.base.game import FullGame
from solvers.learning.base import Arrays, Learner, Options
from solvers.learning.features import PLAYERS, difference
from solvers.learning.learners import LEARNERS, find_learner

_FORMAT, _VERSION = "queenside agent", 2
Count = Annotated[int, Field(ge=0, lt=2**63)]


class Trained(BaseModel):
    model_config = ConfigDict(strict=True, allow_inf_nan=False)

    format: Literal["queenside agent"] = "queenside agent"
    version: int = 1
    """The lowest that can hold it. Version 2 brought arrays as text."""
    game: str
    command: str | None
    """The one that makes this file from nothing."""
    learner: str
    """With every option spelled out."""
    seed: Count
    games: Count
    features: dict[str, str]
    """A digest of the definition of each."""
    examples: str | None
    """A digest of those that it learned from."""
    opponent: str
    curve: list[dict[str, int | float]]
    arrays: dict[str, list[Any] | str]
    """Nested lists or, for 32-bit floats, their little-endian bytes in Base64."""

    @field_validator("curve")
    @classmethod
    def _has_games(cls, curve: list[dict[str, float]]) -> list[dict[str, float]]:
        if not all("games" in point for point in curve):
            raise ValueError("a point lacks its number of games")
        return curve

    def keep(self, arrays: Arrays) -> None:
        self.arrays = {name: _written(array) for name, array in arrays.items()}
        self.version = 2 if any(isinstance(array, str) for array in self.arrays.values()) else 1

    def save(self, path: Path) -> None:
        fields = (f" {json.dumps(name)}: {json.dumps(value, separators=(',', ':'))}" for name, value in self)
        with replacing(path) as file:
            file.write("{\n" + ",\n".join(fields) + "\n}\n")

    @staticmethod
    def load(path: Path) -> Trained:
        try:
            fields = json.loads(read_source(path).text)
        except (ValueError, RecursionError) as error:
            raise SpecError(f"{path} is damaged, or is not a trained agent: {error}") from None
        if not isinstance(fields, dict) or fields.get("format") != _FORMAT:
            raise SpecError(f"{path} is not a trained agent", None, "`solve train` makes one")
        check_version(str(path), fields.get("version"), _VERSION)
        try:
            return Trained.model_validate(fields)
        except ValidationError as error:
            problem = error.errors()[0]
            raise SpecError(f"{path} is damaged: {problem['loc'][0]}: {problem['msg']}") from None

    def recipe(self, path: Path, rules: FullGame) -> tuple[type[Learner], Options]:
        try:
            name, options = find_learner(self.learner, rules)
        except SpecError as error:
            raise SpecError(f"{path} is damaged: learner: {error.message}") from None
        check_takes(str(path), rules.game, any_players=LEARNERS[name].takes_any_players)
        return LEARNERS[name], options

    def restored(self, path: Path, rules: FullGame, game: LoadableGame) -> Learner:
        """The learner as it was when the file was saved."""
        assert rules.model
        kind, options = self.recipe(path, rules)
        if reason := difference(self.features, kind.fingerprints(rules.model, game)):
            other = "another state" if PLAYERS in self.features else "other features"
            raise SpecError(f"{path} was trained for {other}: {reason}", None, f"its game was {self.game}")
        learner = kind(rules, rules.model, game, options, self.seed)
        learner.make_room({name: len(numbers) for name, numbers in self.arrays.items()})
        for name, array in learner.stored().items():
            try:
                array[:] = _read(self.arrays[name], array.dtype).reshape(array.shape)
                if not np.isfinite(array).all():
                    raise ValueError
            except (KeyError, ValueError, TypeError, OverflowError):
                shape = " by ".join(map(str, array.shape))
                raise SpecError(f"{path} does not fit this game: its {name} should be {shape} numbers") from None
        return learner


def _written(array: NDArray[Any]) -> list[Any] | str:
    return base64.b64encode(array.astype("<f4").tobytes()).decode() if array.dtype == np.float32 else array.tolist()


def _read(written: list[Any] | str, kind: np.dtype[Any]) -> NDArray[Any]:
    if isinstance(written, str) and kind == np.float32:
        return np.frombuffer(base64.b64decode(written, validate=True), "<f4")
    return np.array(written, kind)
