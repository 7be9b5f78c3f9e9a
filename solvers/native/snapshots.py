"""All that a bundle holds, to be put back later in the same arrays, so that a frame made for it still serves."""

from dataclasses import is_dataclass
from typing import Any

import numpy as np


class Snapshot:
    def __init__(self, bundle: object) -> None:
        parts = _parts(bundle).values()
        self._fields = [(vars(part), dict(vars(part))) for part in parts if is_dataclass(part)]
        self._arrays = [(part, part.copy()) for part in parts if isinstance(part, np.ndarray)]

    def restore(self) -> None:
        for fields, values in self._fields:
            fields.update(values)
        for array, copy in self._arrays:
            array[...] = copy


def bytes_of(bundle: object) -> int:
    """What a snapshot would copy."""
    return sum(part.nbytes for part in _parts(bundle).values() if isinstance(part, np.ndarray))


def _parts(value: object) -> dict[int, Any]:
    """By identity, since one may be reached by two paths."""
    found = {id(value): value}
    for part in vars(value).values() if is_dataclass(value) else ():
        found |= _parts(part)
    return found
