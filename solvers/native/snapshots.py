"""All that a bundle holds, to be put back later in the same arrays, so that a frame made for it still serves."""

from collections.abc import Iterator
from dataclasses import is_dataclass
from typing import Any

import numpy as np


class Snapshot:
    def __init__(self, bundle: object) -> None:
        parts = {id(part): part for part in _parts(bundle)}.values()
        self._fields = [(vars(part), dict(vars(part))) for part in parts if is_dataclass(part)]
        self._arrays = [(part, part.copy()) for part in parts if isinstance(part, np.ndarray)]
        self.bytes = sum(copy.nbytes for _, copy in self._arrays)

    def restore(self) -> None:
        for fields, values in self._fields:
            fields.update(values)
        for array, copy in self._arrays:
            array[...] = copy


def _parts(value: object) -> Iterator[Any]:
    yield value
    for part in vars(value).values() if is_dataclass(value) else ():
        yield from _parts(part)
