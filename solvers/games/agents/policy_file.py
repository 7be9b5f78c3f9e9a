"""The file that keeps a policy: plain JSON, in which each step and each beginning of a history is written once."""

from __future__ import annotations

import json
import math
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from modeling.errors import SpecError
from modeling.limits import FILE_BYTES, GAME_LENGTH, PLAYERS
from modeling.spec.files import read_source
from modeling.versions import check_version
from solvers.core.files import replacing
from solvers.games.agents.policy import Policy, Situation, Step

_FORMAT, _VERSION = "queenside policy", 1
_DIGITS = 9
Number = Annotated[int, Field(ge=0)]
Share = Annotated[float, Field(ge=0, le=1, allow_inf_nan=False)]
Row = tuple[Annotated[int, Field(ge=0, lt=PLAYERS)], Number | None, list[Number], dict[str, Share]]


class _Stored(BaseModel):
    model_config = ConfigDict(strict=True)

    game: str
    rules: dict[str, str]
    complete: bool
    information_sets: Number
    steps: list[tuple[str | None, list[str]]]
    sets: list[Row]
    """The player, the row of its last set before this one, the steps since, and the moves' probabilities."""


def is_policy_file(path: Path) -> bool:
    return f'"{_FORMAT}"' in read_source(path).text


def save_policy(policy: Policy, path: Path) -> None:
    steps: dict[Step, int] = {}
    rows = ",\n  ".join(json.dumps(row, separators=(",", ":")) for row in _rows(policy, steps))
    head = {"format": _FORMAT, "version": _VERSION, "game": policy.game, "rules": policy.rules}
    head |= {"complete": policy.is_complete, "information_sets": len(policy.shares)}
    lines = [f" {json.dumps(name)}: {json.dumps(value)}" for name, value in head.items()]
    lines += [' "steps": [\n  ' + ",\n  ".join(map(json.dumps, steps)) + "\n ]", f' "sets": [\n  {rows}\n ]']
    text = "{\n" + ",\n".join(lines) + "\n}\n"
    if len(text) > FILE_BYTES:
        raise SpecError(f"cannot write {path}: it would be past the limit of {FILE_BYTES >> 20} MB on files to be read")
    with replacing(path) as file:
        file.write(text)


def _rows(policy: Policy, steps: dict[Step, int]) -> Iterator[Row]:
    numbers: dict[Situation, int] = {}
    for situation, shares in policy.shares.items():
        player, history = situation
        chose = max((at for at, step in enumerate(history) if step.move is not None), default=None)
        earlier = None if chose is None else numbers.get(Situation(player, history[:chose]))
        since = [steps.setdefault(step, len(steps)) for step in history[0 if earlier is None else chose :]]
        numbers[situation] = len(numbers)
        yield player, earlier, since, {label: round(share, _DIGITS) for label, share in shares.items()}


def load_policy(path: Path) -> Policy:
    text = read_source(path).text
    try:
        fields = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise SpecError(f"{path} is damaged: {error}") from None
    if not isinstance(fields, dict) or fields.get("format") != _FORMAT:
        raise SpecError(f"{path} is not a policy", None, "`solve policy` makes one")
    check_version(str(path), fields.get("version"), _VERSION)
    del fields
    try:
        stored = _Stored.model_validate_json(text)
        return Policy(stored.game, stored.rules, _shares(stored), stored.complete)
    except ValidationError as error:
        problem = error.errors()[0]
        raise SpecError(f"{path} is damaged: {'.'.join(map(str, problem['loc'][:2]))}: {problem['msg']}") from None
    except ValueError as error:
        raise SpecError(f"{path} is damaged: {error}") from None


def _shares(stored: _Stored) -> dict[Situation, dict[str, float]]:
    steps, found = [Step(move, tuple(facts)) for move, facts in stored.steps], dict[Situation, dict[str, float]]()
    histories: list[tuple[Step, ...]] = []
    for number, (player, earlier, since, shares) in enumerate(stored.sets):
        if (earlier is not None and earlier >= number) or max(since, default=-1) >= len(steps):
            raise ValueError(f"sets.{number} refers to a set or a step that is not there")
        if abs((total := math.fsum(shares.values())) - 1) > 10**-_DIGITS * (len(shares) + 1000):
            raise ValueError(f"sets.{number}: its probabilities add up to {total:g}")
        histories.append((*(() if earlier is None else histories[earlier]), *map(steps.__getitem__, since)))
        if len(histories[-1]) > GAME_LENGTH:
            raise ValueError(f"sets.{number} comes after more than {GAME_LENGTH:,} moves")
        found[Situation(player, histories[-1])] = shares
    if not len(found) == len(histories) == stored.information_sets:
        raise ValueError(f"it has {len(found):,} different sets, and should have {stored.information_sets:,}")
    return found
