"""A call through a table of functions, in the form that kernels can have: a tree of tests on the index."""

from collections.abc import Callable, Sequence
from types import FunctionType
from typing import Any


def switch(fork: Any, leaf: Any, cases: Sequence[Callable[..., Any]], first: int = 0) -> Any:
    """A function that calls `cases[index]` with the rest of its arguments.

    It is made of copies of two templates with the same parameters. `fork` calls `BELOW` if the index is less than
    `MIDDLE`, and else `ABOVE`. `leaf` calls `CASE`. Each copy has those names bound for itself.
    """
    if len(cases) == 1:
        return _bound(leaf, f"{first}", CASE=cases[0])
    half = len(cases) // 2
    below, above = switch(fork, leaf, cases[:half], first), switch(fork, leaf, cases[half:], first + half)
    return _bound(fork, f"{first + half}", MIDDLE=first + half, BELOW=below, ABOVE=above)


def _bound(template: FunctionType, suffix: str, **names: object) -> FunctionType:
    copy = FunctionType(template.__code__, template.__globals__ | names)
    copy.__annotations__, copy.__qualname__ = template.__annotations__, f"{template.__qualname__}_{suffix}"
    return copy
