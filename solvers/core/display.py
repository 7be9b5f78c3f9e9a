"""Lets a result draw itself in a notebook, without knowing the pages that are built on it."""

from collections.abc import Callable
from typing import Any, ClassVar


class Displayable:
    renderer: ClassVar[Callable[[Any], str]]
    """The package sets it."""

    def _repr_html_(self) -> str:
        return Displayable.renderer(self)
