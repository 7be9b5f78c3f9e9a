"""Lets a result draw itself in a notebook and become a DataFrame, without knowing the reports that are built on it."""

from collections.abc import Callable
from typing import Any, ClassVar


class Displayable:
    renderer: ClassVar[Callable[[Any], str]]
    framer: ClassVar[Callable[[Any, str | None, bool], Any]]
    """The package sets both."""

    def _repr_html_(self) -> str:
        return Displayable.renderer(self)

    def to_frame(self, name: str | None = None, *, long: bool = False) -> Any:
        """A pandas DataFrame of the variable or table with this name, or else of the first table that `save` writes."""
        return Displayable.framer(self, name, long)
