"""What is asked of a model, and how. Each option is declared here once, and the front ends spell it."""

# ruff: noqa: RUF009 (the calls make fields)

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from numbers import Integral, Number, Real
from pathlib import Path
from typing import Any, Literal, TypeAlias

import numpy as np

from modeling.errors import SpecError, did_you_mean
from modeling.spelling import option
from solvers.core.budget import DEFAULT_MEMORY_MB, Budget
from solvers.core.foreign import name_of
from solvers.core.inputs import Kind
from solvers.core.saved import solution_in

Reader: TypeAlias = Callable[[str, Any], Any]
"""Takes an option's name and value. It gives the value to keep, or raises an error that says what was expected."""


@dataclass(frozen=True)
class Declaration:
    help: str
    """Empty for an option that only Python can give."""
    read: Reader
    written_as: type = str
    """In a front end that takes text."""
    placeholder: str | None = None
    only_for: Kind | None = None


def whole(least: int, most: int = 2**63 - 1) -> Reader:
    def read(name: str, value: object) -> int:
        if not isinstance(value, Integral) or isinstance(value, bool) or not least <= int(value) <= most:
            end = f"to {most:,}" if most < 2**63 - 1 else "up"
            raise SpecError(f"{option(name)} is a whole number from {least} {end}, not {value!r}")
        return int(value)

    return read


def instance_of(expected: str, *types: Any) -> Reader:
    def read(name: str, value: object) -> object:
        if not isinstance(value, types):
            raise TypeError(f"{option(name)} takes {expected}, not {type(value).__name__}")
        return value

    return read


def _one_of(*choices: str) -> Reader:
    def read(name: str, value: object) -> object:
        if value not in choices:
            message = f"{option(name)} is one of {', '.join(choices)}, not '{value}'"
            raise SpecError(message, None, did_you_mean(value, choices))
        return value

    return read


def _seconds(name: str, value: object) -> float:
    if not isinstance(value, Real) or not float(value) >= 0:
        raise SpecError(f"{option(name)} is a number of seconds, and cannot be {value!r}")
    return float(value)


def _share(name: str, value: object) -> float:
    try:
        share = float(value[:-1]) / 100 if isinstance(value, str) and value.endswith("%") else float(str(value))
    except ValueError:
        share = -1
    if not 0 <= share <= 1:
        raise SpecError(f"{option(name)} is a share from 0 to 1, such as 0.01 or 1%, not {value!r}")
    return share


def _names(name: str, value: Any) -> tuple[str, ...]:
    given = instance_of("names of variables", Sequence)(name, value)
    names = [str(each).strip() for each in (given.split(",") if isinstance(given, str) else given)]
    if not all(names):
        raise SpecError(f"{option(name)} takes names of variables, as in x,y")
    return tuple(dict.fromkeys(names))


def _solution(name: str, value: Any) -> object:
    """The solution of a saved result, a result or a mapping."""
    takes = instance_of("a path, a result or a mapping", str, os.PathLike, Mapping)
    return solution_in(takes(name, value.to_json() if hasattr(value, "to_json") else value))


def path(name: str, value: Any) -> Path:
    return Path(instance_of("a path", str, os.PathLike)(name, value))


def flag(name: str, value: object) -> bool:
    return bool(instance_of("True or False", Integral, np.bool_)(name, value))


def _declared(
    default: Any,
    help: str,
    read: Reader,
    written_as: type = str,
    placeholder: str | None = None,
    only_for: Kind | None = None,
) -> Any:
    return field(default=default, metadata={"declaration": Declaration(help, read, written_as, placeholder, only_for)})


def _switch(help: str, only_for: Kind | None = None) -> Any:
    return _declared(False, help, flag, bool, only_for=only_for)


def _name_or_code(name: str, value: object) -> object:
    """Whoever uses a function or object says what it must be able to do."""
    if isinstance(value, Number | bytes | list | tuple | set | dict | os.PathLike):
        raise TypeError(f"{option(name)} takes a name, a function or an object, not {type(value).__name__}")
    return value


@dataclass(frozen=True, kw_only=True)
class Question:
    count: bool = _switch("Count the solutions.", "constraints")
    all: bool = _switch("List every solution, as it is found.", "constraints")
    limit: int | None = _declared(None, "List at most so many solutions.", whole(1), int, "K", only_for="constraints")
    unique: bool = _switch("Take one solution from each class of the spec's symmetries.", "constraints")
    optimal: bool = _switch("List or count only the solutions with the best objective.", "constraints")
    over: str | Sequence[str] | None = _declared(
        None, "List or count the solutions that differ in these variables.", _names, str, "X,Y", only_for="constraints"
    )
    near: Any = _declared(
        None, "Change as little as possible of this saved result.", _solution, Path, "FILE", only_for="constraints"
    )
    gap: Any = _declared(
        None, "Stop this near to the bound, as in 1% or 0.01.", _share, str, "SHARE", only_for="constraints"
    )
    formulation: str | None = _declared(
        None,
        "Search a constraint spec as: incremental, complete or swap.",
        _one_of("incremental", "complete", "swap"),
        str,
        "F",
        only_for="constraints",
    )
    cluster: str | None = _declared(
        None, "Count on the workers of this Dask scheduler.", instance_of("an address", str), str, "ADDRESS"
    )
    checkpoint: str | Path | None = _declared(
        None, "Save a count's progress here, and resume from it.", path, Path, "FILE"
    )

    heuristic: Any = _declared(
        None, "One of a puzzle's `heuristics`, or FILE.py:NAME.", _name_or_code, str, "NAME", only_for="search"
    )
    depth: int | None = _declared(None, "Look so many moves ahead, and no further.", whole(0), int, "D")

    evaluation: Any = _declared(
        None, "One of a game's `evaluations`, or FILE.py:NAME.", _name_or_code, str, "NAME", only_for="game"
    )
    by: Literal["move", "turn"] = _declared(
        "move", "What a game's depth counts.", _one_of("move", "turn"), str, "move|turn", only_for="game"
    )
    moves: str | Sequence[Any] = _declared(
        "", "Play these moves first.", instance_of("text or a list of moves", Sequence), str, "LABELS", only_for="game"
    )
    agent: Any = _declared(None, "Give the move that this agent plays.", _name_or_code, str, "A", only_for="game")
    each_move: bool = _switch("Give the value of every legal move.", "game")

    trace: bool = _switch("Show the search step by step: as text, in the JSON or on the page.")
    log: bool = _switch("Write CP-SAT's own log to standard error.")
    time_limit: float | None = _declared(
        None, "Stop after this long, with the best so far.", _seconds, float, "SECONDS"
    )
    memory: int = _declared(DEFAULT_MEMORY_MB, "How much a search may store.", whole(1, 2**30 - 1), int, "MB")
    seed: int = _declared(
        0, "Seeds every random choice. By default 0, but hidden state is dealt afresh to a person.", whole(0), int, "N"
    )
    workers: int | None = _declared(
        None, "How many cores to use. By default, all to solve a constraint spec, and else 1.", whole(1, 1024), int, "N"
    )

    on_solution: Callable[[dict[str, Any]], object] | None = _declared(None, "", instance_of("a function", Callable))
    """Takes each better solution of an optimisation. Listed solutions go to it too, and are then not kept."""
    budget: Budget | None = _declared(None, "", instance_of("a Budget", Budget))
    """In place of `time_limit` and `memory`, for a front end that shows progress and can stop the work."""

    def __post_init__(self) -> None:
        for each in fields(self):
            if (value := getattr(self, each.name)) is not each.default:
                object.__setattr__(self, each.name, DECLARATIONS[each.name].read(each.name, value))

    @classmethod
    def of(cls, function: str, given: Mapping[str, Any], taken: Sequence[str] | None = None) -> Question:
        """From the keywords that a function was called with, which takes these options or else all."""
        taken = list(DECLARATIONS) if taken is None else taken
        for name in given.keys() - set(taken):
            raise TypeError(f"{function}() has no option '{name}'; {did_you_mean(name, taken) or _listed(taken)}")
        return cls(**given)

    @property
    def enumerates(self) -> bool:
        return self.count or self.all or self.unique or self.limit is not None

    @property
    def lists(self) -> bool:
        """The solutions themselves are wanted, and not only their number."""
        return self.all or (self.enumerates and not self.count)

    @property
    def cores(self) -> int:
        """For engines whose proofs and counts are the same on any number: by default, all that this process may use."""
        allowed = getattr(os, "sched_getaffinity", None)  # only Linux has it
        return self.workers or (len(allowed(0)) if allowed else os.cpu_count() or 1)

    def spending(self) -> Budget:
        """The budget that was given, or a new one whose clock starts now."""
        return self.budget or Budget(self.time_limit, self.memory)

    def check_suits(self, kind: Kind) -> None:
        for each in fields(self):
            only_for = DECLARATIONS[each.name].only_for
            if only_for not in (None, kind) and getattr(self, each.name) not in (each.default, (), []):
                raise SpecError(f"{option(each.name)} is for `kind: {only_for}`, and this is `kind: {kind}`")

    def __getstate__(self) -> dict[str, Any]:
        """For pickling. Functions and the budget belong to the run, so they stay behind, and leave their names."""
        named = {name: name_of(code) for name in TAKE_CODE if (code := getattr(self, name)) is not None}
        return vars(self) | named | {"on_solution": None, "budget": None}


def _listed(options: Sequence[str]) -> str:
    return f"its options are {', '.join(options)}"


DECLARATIONS: Mapping[str, Declaration] = {each.name: each.metadata["declaration"] for each in fields(Question)}
RESOURCES = ("time_limit", "memory", "seed", "workers", "budget")
"""The options that every function of the API takes."""
TAKE_CODE = ("heuristic", "evaluation", "agent")
"""The options that take the user's own function or object, as well as a name."""
