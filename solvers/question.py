"""What is asked of a model, and how."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, fields
from numbers import Integral
from pathlib import Path
from typing import Any, Literal

from modeling.errors import SpecError, did_you_mean

FORMULATIONS = ("incremental", "complete", "swap")

_ONLY_FOR = {
    **dict.fromkeys(("count", "all", "limit", "unique", "formulation"), ("constraints",)),
    **dict.fromkeys(("evaluation", "by", "moves", "agent"), ("game",)),
    "heuristic": ("search",),
}
_RANGES = {
    "limit": range(1, 2**63),
    "depth": range(2**63),
    "seed": range(2**63),
    "workers": range(1, 1025),
    "memory": range(1, 2**30),
}


def whole_option(name: str, value: object) -> int:
    """The option's value, which may be NumPy's, if it is in range."""
    allowed = _RANGES[name]
    if not isinstance(value, Integral) or int(value) not in allowed:
        most = f"to {allowed[-1]:,}" if allowed.stop < 2**63 else "up"
        raise SpecError(f"--{name} is a whole number from {allowed[0]} {most}, not {value!r}")
    return int(value)


@dataclass(frozen=True, kw_only=True)
class Question:
    """The fields are the command line's options of the same names."""

    count: bool = False
    all: bool = False
    limit: int | None = None
    unique: bool = False
    formulation: str | None = None
    heuristic: str | None = None
    depth: int | None = None
    evaluation: str | None = None
    by: Literal["move", "turn"] = "move"
    moves: str | Sequence[Any] = ()
    agent: str | None = None
    trace: bool = False
    seed: int = 0
    workers: int = 1
    cluster: str | None = None
    checkpoint: Path | None = None

    def __post_init__(self) -> None:
        for name in ("limit", "depth", "workers", "seed"):
            if (value := getattr(self, name)) is not None or name in ("workers", "seed"):
                object.__setattr__(self, name, whole_option(name, value))
        for name, choices in {"formulation": FORMULATIONS, "by": ("move", "turn")}.items():
            if (value := getattr(self, name)) not in (None, *choices):
                message = f"--{name} is one of {', '.join(choices)}, not '{value}'"
                raise SpecError(message, None, did_you_mean(value, choices))
        if (self.cluster or self.checkpoint) and (not self.count or self.all or self.limit or self.trace):
            raise SpecError("--cluster and --checkpoint are for --count, without --all, --limit or --trace")

    @property
    def enumerates(self) -> bool:
        return self.count or self.all or self.unique or self.limit is not None

    @property
    def lists(self) -> bool:
        """The solutions themselves are wanted, and not only their number."""
        return self.all or (self.enumerates and not self.count)

    def check_suits(self, kind: str) -> None:
        for option in fields(self):
            given = getattr(self, option.name) not in (option.default, "", [])
            if given and kind not in _ONLY_FOR.get(option.name, (kind,)):
                raise SpecError(
                    f"--{option.name} is for `kind: {_ONLY_FOR[option.name][0]}`, and this is `kind: {kind}`"
                )
