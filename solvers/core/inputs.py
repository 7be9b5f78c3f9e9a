"""The sorts of model that a backend can be given."""

from __future__ import annotations

from types import MethodType
from typing import Literal, TypeAlias

Kind: TypeAlias = Literal["constraints", "search", "game"]
Input: TypeAlias = Literal["constraints", "puzzle", "problem", "game"]
"""A `puzzle` is a search spec, whose rules can be read. A `problem` is a user's class, which can only be called."""


def is_spec(model: object) -> bool:
    """Whether it was loaded from a spec, and is not a user's own class."""
    return hasattr(model, "scope")


def input_of(model: object) -> Input:
    kind = kind_of(model)
    return kind if kind != "search" else "puzzle" if is_spec(model) else "problem"


def kind_of(model: object) -> Kind:
    """A loaded spec's kind. A user's own class is a game if it has a `mover`, and else a search problem."""
    if is_spec(model):
        kind: Kind = model.kind  # type: ignore[attr-defined]
        return kind
    if not hasattr(model, "initial"):
        raise TypeError(f"expected a model from modeling.load, a Problem or a Game, not {type(model).__name__}")
    if isinstance(model, type):
        raise TypeError(f"expected an instance, as in {model.__name__}(), not the class")
    if isinstance(model.initial, MethodType):
        raise TypeError(f"{type(model).__name__}.initial must be the state itself, not a method")
    is_game = hasattr(model, "mover")
    needed = ("actions", "result", "payoffs" if hasattr(model, "payoffs") else "value") if is_game else ("is_goal",)
    if missing := [f"`{name}`" for name in needed if not hasattr(model, name)]:
        protocol = "a Game" if is_game else "a Problem, or `mover` to be a Game"
        raise TypeError(f"{type(model).__name__} needs {' and '.join(missing)} to be {protocol}")
    return "game" if is_game else "search"
