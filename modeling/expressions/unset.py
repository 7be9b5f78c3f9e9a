"""Stand-ins for the values of variables, where an expression must be known from the data."""

from itertools import cycle, islice
from typing import NoReturn

from modeling.errors import SpecError

_MOST_DISTINCT = 10_007  # a prime, so that the rows of a larger variable still differ


class NotData(SpecError):
    """The value of a variable was needed where only its shape is known."""


class Unset:
    """Stands for an element of a variable where only data may count, so that `cells(x)` and `len(x)` still work."""

    def __init__(self, name: str) -> None:
        self.name = name

    def refuse(self, *_: object) -> NoReturn:
        raise NotData(f"this must be known from the data, so it cannot depend on the value of '{self.name}'")

    __bool__ = __eq__ = __ne__ = __hash__ = __str__ = refuse


def unset_elements(name: str, size: int) -> list[Unset]:
    """They are different objects, since Python takes an item of a tuple to equal itself without asking it."""
    return list(islice(cycle(Unset(name) for _ in range(_MOST_DISTINCT)), size))
