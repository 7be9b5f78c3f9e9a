"""The attribute `as`, by which an empty element stands for the text of an earlier one."""

from __future__ import annotations

from collections.abc import Iterator

from modeling import limits
from modeling.errors import did_you_mean
from modeling.formats.xcsp.elements import Element


def resolve_aliases(root: Element) -> None:
    """Variables are left to their own reader, since they take a type and the domains of cells too."""
    earlier: dict[str, Element] = {}
    copied = 0
    for element in _descendants(root):
        if "as" in element.attributes and element.tag not in ("var", "array"):
            target = earlier.get(name := element.attribute("as"))
            if not target:
                raise element.error(f"no earlier element has the id '{name}'", did_you_mean(name, earlier))
            if target.children or element.children or "".join(element.pieces).strip():
                raise element.error("`as` makes an empty element stand for one that holds only text")
            element.pieces = target.pieces
            if (copied := copied + sum(map(len, target.pieces))) > limits.FILE_BYTES:
                raise element.error(f"aliases stand for more than the limit of {limits.FILE_BYTES // 2**20} MB")
        if "id" in element.attributes:
            is_alias = element.tag in ("var", "array") and "as" in element.attributes
            earlier[element.attribute("id")] = earlier.get(element.attribute("as"), element) if is_alias else element


def _descendants(element: Element) -> Iterator[Element]:
    for child in element.children:
        yield child
        yield from _descendants(child)
