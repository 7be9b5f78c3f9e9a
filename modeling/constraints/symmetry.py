"""The symmetries that a spec declares: what they do to an assignment, and the group that they generate."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from modeling import limits
from modeling.arrays import Ints
from modeling.constraints.model import ConstraintModel, code_of, value_of
from modeling.errors import SpecError
from modeling.expressions import indexing, syntax
from modeling.expressions.declarations import Declaration
from modeling.expressions.nodes import Node
from modeling.expressions.values import Cell, Value, describe, spelled
from modeling.meter import METER
from modeling.source import Text

if TYPE_CHECKING:  # slow to import, and puzzles and games load this module too
    from modeling.constraints.flat import FlatModel

Codes: TypeAlias = tuple[int, ...]
Pair: TypeAlias = tuple[int, int]
"""An element's number, and the code of a value for it."""


@dataclass(frozen=True, eq=False)
class Symmetries:
    """A group that the spec declares, not yet verified. Members are numbered, and the identity is left out.

    Member `g` sends `x[v] = low + k` to `x[variable[g, v, k]] = value[g, v, k]`, where `low` is the flat model's
    `low[v]`; `variable` is -1 where `low + k` is not in the domain. The first `generators` members generate the rest.
    A class's leader is its member whose decisions come first in lexicographic order.
    """

    variable: Ints
    value: Ints
    generators: int


class Generator:
    """One declared symmetry. It leaves alone the variables that it is not listed under."""

    def __init__(self, model: ConstraintModel, name: Text) -> None:
        self.model, self.name = model, name
        self.parts: dict[str, tuple[Sequence[str], Node]] = {}
        self._images: dict[Pair, Pair] = {}
        self._sources: dict[Pair, Pair] = {}

    def refuted(self, reason: str) -> SpecError:
        return SpecError(f"'{self.name}' is not a symmetry: {reason}", self.name.start)

    def image(self, codes: Sequence[int]) -> Codes:
        images = dict(self._images.get(pair) or self.pair_image(pair) for pair in enumerate(codes))
        if len(images) < len(codes):
            raise self.refuted("it gives one element of a solution two values")
        return tuple(images[element] for element in range(len(codes)))

    def pair_image(self, pair: Pair) -> Pair:
        variable = self.model.variable_at(pair[0])
        image = self._evaluated(variable, pair) if variable.name in self.parts else pair
        if self._sources.setdefault(image, pair) != pair:
            both = " and ".join(self.model.describe(*source) for source in (self._sources[image], pair))
            raise self.refuted(f"it gives {both} the same image")
        return self._images.setdefault(pair, image)

    def _evaluated(self, variable: Declaration, pair: Pair) -> Pair:
        (parameters, body), start = self.parts[variable.name], self.model.starts[variable.name]
        keys = variable.keys_at(pair[0] - start)
        names = dict(
            zip(
                parameters,
                (Cell(keys) if len(keys) > 1 else keys[0] if keys else 0, value_of(variable.domain, pair[1])),
                strict=True,
            )
        )
        image = self.model.scope.declarations.constant(body, names)
        if not isinstance(image, tuple) or len(image) != 2:
            raise SpecError(f"a symmetry gives an index and a value, not {describe(image)}", body.place)
        element = _element_at(variable, image[0])
        if element is None or image[1] not in variable.element_domain(element):
            raise self.refuted(
                f"it sends {self.model.describe(*pair)} to {spelled(image)}, outside the variable or its domain"
            )
        return start + element, code_of(variable.domain, image[1])


def _element_at(variable: Declaration, index: Value) -> int | None:
    element, keys = 0, indexing.spread([index]) if variable.dimensions else []
    for dimension, key in zip(variable.dimensions, keys, strict=False):
        if not isinstance(key, int | str) or key not in dimension:
            return None
        element = element * len(dimension) + (dimension.index(key) if isinstance(dimension, range) else dimension[key])  # type: ignore[arg-type]
    return element if len(keys) == len(variable.dimensions) else None


def generators_of(model: ConstraintModel) -> list[Generator]:
    found: dict[str, Generator] = {}
    for variable, written in model.spec.symmetries.items():
        for head, body in written.items():
            name, parameters = syntax.head(head)
            if len(parameters) != 2:
                raise SpecError("a symmetry is written `name(index, value): (index, value)`", head.start)
            frame = model.scope.frame(parameters)
            found.setdefault(name, Generator(model, name)).parts[variable] = frame.parameters, frame.expression(body)
    return list(found.values())


def orbit(generators: Sequence[Generator], codes: Codes) -> Iterator[Codes]:
    """The other members of the assignment's class."""
    members, seen = [codes], {codes}
    for member in members:
        METER.poll()
        for generator in generators:
            if (image := generator.image(member)) not in seen:
                seen.add(image)
                members.append(image)
                yield image


def group_of(generators: Sequence[Generator], flat: FlatModel) -> Symmetries | None:
    """The whole group as tables, unless those are too large or some value has no image."""
    low = flat.low[: flat.decisions]
    width = int((flat.high[: flat.decisions] - low).max(initial=0)) + 1
    size = flat.decisions * width
    if not generators or size > limits.SYMMETRY_TABLE // 100:
        return None
    slots: Mapping[Pair, int] = {
        (v, x): v * width + x - int(low[v]) for v in range(flat.decisions) for x in flat.domain(v)
    }
    identity = np.arange(size)
    members = {identity.tobytes(): identity}
    for generator in generators:
        permutation = identity.copy()
        try:
            permutation[list(slots.values())] = [slots[generator.pair_image(pair)] for pair in slots]
        except SpecError:
            return None
        members.setdefault(permutation.tobytes(), permutation)
    found = list(members.values())[1:]
    own = list(found)
    for member in found:
        for product in (member[permutation] for permutation in own):
            if members.setdefault(product.tobytes(), product) is product:
                found.append(product)
        if len(found) * size > limits.SYMMETRY_TABLE:
            return None
    if not found:
        return None
    variable, step = np.divmod(np.array(found), width)
    value = low[variable] + step
    variable[:, np.setdiff1d(identity, list(slots.values()))] = -1
    return Symmetries(variable.reshape(len(found), -1, width), value.reshape(len(found), -1, width), len(own))
