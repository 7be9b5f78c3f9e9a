"""The variables of an instance: their domains, and references such as `x[2][]`."""

from __future__ import annotations

import keyword
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import product

from modeling import limits
from modeling.formats.xcsp.elements import Element

Domain = Sequence[int] | Sequence[str]
Index = tuple[int, ...]

IDENTIFIER = r"[A-Za-z][A-Za-z0-9_]*"
SYMBOL = r"[^\W\d_][\w-]*"
INTEGER = r"[-+]?[0-9]{1,18}"

# A variable with one of these names would hide a word that the translation uses.
_TAKEN = {
    *keyword.kwlist,
    *("true", "false", "bool", "abs", "min", "max", "sum", "all", "any", "len", "range", "enumerate", "zip", "count"),
    *("implies", "all_different", "all_different_except", "lex_le", "inverse", "circuit", "table", "regular"),
    *("no_overlap", "no_overlap_2d", "subcircuit", "cumulative"),
}


@dataclass(eq=False)
class Array:
    """A `<var>`, whose shape is empty, or an `<array>`. A cell with no domain is not a variable."""

    element: Element
    name: str
    shape: Index
    domain: Domain | None = None
    own_domains: dict[Index, Domain] = field(default_factory=dict)

    def domain_at(self, index: Index) -> Domain | None:
        return self.own_domains.get(index, self.domain)

    def indices(self, brackets: str, element: Element) -> Iterator[Index]:
        """The indices that `[2][0..3][]` stands for."""
        return product(*self.ranges(brackets, element))

    def ranges(self, brackets: str, element: Element) -> list[range]:
        parts = re.findall(r"\[(?:([0-9]{1,18})(?:\.\.([0-9]{1,18}))?)?\]", brackets)
        if not len(parts) == brackets.count("[") == len(self.shape):
            raise element.error(f"'{self.name}{brackets}' needs {len(self.shape)} indices, such as [0], [0..2] or []")
        ranges = [
            range(int(low), int(high or low) + 1) if low else range(size)
            for (low, high), size in zip(parts, self.shape, strict=True)
        ]
        if any(indices.stop > size for indices, size in zip(ranges, self.shape, strict=True)):
            raise element.error(f"'{self.name}{brackets}' is outside the array, whose size is {list(self.shape)}")
        return ranges


class Cell(str):
    """One variable, as an expression of the spec language."""

    __slots__ = ("array", "at")
    array: Array
    at: Index

    def __new__(cls, array: Array, at: Index) -> Cell:
        cell = super().__new__(cls, f"{array.name}{list(at)}" if at else array.name)
        cell.array, cell.at = array, at
        return cell


def read_variables(section: Element) -> dict[str, Array]:
    """The arrays by their ids."""
    arrays: dict[str, Array] = {}
    elements = section.all("var", "array")
    ids = {element.attribute("id") for element in elements}
    cells = 0
    for element in elements:
        name = identifier = element.attribute("id")
        if not re.fullmatch(IDENTIFIER, name) or name in arrays:
            raise element.error(f"<{element.tag}> needs an id of its own, made of letters, digits and _")
        while name in _TAKEN or (name != identifier and name in ids):
            name += "_"
        array = Array(element, name, _shape(element) if element.tag == "array" else ())
        if (cells := cells + math.prod(array.shape)) > limits.XCSP_TERMS:
            raise element.error(f"there are more variables than the limit of {limits.XCSP_TERMS:,}")
        _read_domains(array, arrays)
        arrays[identifier] = array
    return arrays


def _shape(element: Element) -> Index:
    if not re.fullmatch(r"(\[[1-9][0-9]{0,17}\]){1,16}", size := element.attribute("size")):
        raise element.error(f"the size of an array is written like [3][4], not '{size}'")
    return tuple(map(int, re.findall("[0-9]+", size)))


def _read_domains(array: Array, earlier: dict[str, Array]) -> None:
    element = array.element
    is_symbolic = element.choice("type", "integer", "symbolic") == "symbolic"
    if other := element.attribute("as"):
        if other not in earlier or (earlier[other].own_domains and earlier[other].shape != array.shape):
            raise element.error(f"no earlier variable '{other}' has domains that fit here")
        array.domain, array.own_domains = earlier[other].domain, earlier[other].own_domains
    elif not (parts := element.all("domain")):
        array.domain = _domain(element, is_symbolic)
    else:
        for part in parts:
            domain = _domain(part, is_symbolic)
            for target in part.attribute("for").split():
                if target == "others":
                    array.domain = domain
                    continue
                for index in array.indices(target.removeprefix(element.attribute("id")), part):
                    if array.own_domains.setdefault(index, domain) is not domain:
                        raise part.error(f"{Cell(array, index)} already has a domain")


def _domain(element: Element, is_symbolic: bool) -> Domain:
    """Symbols, a range, or sorted integers."""
    words = element.text().split()
    pattern = SYMBOL if is_symbolic else rf"{INTEGER}(\.\.{INTEGER})?"
    if bad := next((word for word in words if not re.fullmatch(pattern, word)), None):
        raise element.error(f"'{bad[:40]}' is not supported in a domain of {'symbols' if is_symbolic else 'integers'}")
    if is_symbolic:
        return tuple(dict.fromkeys(words))
    ranges = [range(int(word.partition("..")[0]), int(word.rpartition("..")[2]) + 1) for word in words]
    if len(ranges) == 1:
        return ranges[0]
    if sum(map(len, ranges)) > limits.XCSP_TERMS:
        raise element.error(f"a domain with gaps has more than the limit of {limits.XCSP_TERMS:,} values")
    values = sorted(set().union(*ranges))
    return range(values[0], values[-1] + 1) if values and values[-1] - values[0] < len(values) else tuple(values)
