"""XML elements that know their place, and whether anything has read them."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import NoReturn
from xml.parsers import expat

from modeling import limits
from modeling.errors import SpecError
from modeling.source import Place, Source

_DESCRIPTIVE = ("id", "class", "note", "xmlns")


@dataclass(eq=False, slots=True)
class Element:
    """An element. What no reader asks for is refused in the end, so nothing is skipped."""

    tag: str
    attributes: dict[str, str]
    place: Place
    line: int
    children: list[Element] = field(default_factory=list)
    pieces: list[str] = field(default_factory=list)
    asked: set[str] = field(default_factory=set)

    def error(self, message: str, *notes: str) -> SpecError:
        return SpecError(message, self.place, *notes)

    def text(self) -> str:
        self.asked.add("#text")
        return "".join(self.pieces).strip()

    def attribute(self, name: str, default: str = "") -> str:
        self.asked.add(f"@{name}")
        return self.attributes.get(name, default).strip()

    def choice(self, name: str, *choices: str) -> str:
        """An attribute that is one of the choices, and the first when absent."""
        if (value := self.attribute(name, choices[0])) not in choices:
            raise self.error(f'{name}="{value}" is not supported on <{self.tag}>')
        return value

    def integer(self, name: str, default: int = 0) -> int:
        if not re.fullmatch(r"[-+]?[0-9]{1,18}", value := self.attribute(name, str(default))):
            raise self.error(f"{name} is a whole number, not '{value}'")
        return int(value)

    def all(self, *tags: str) -> list[Element]:
        self.asked.update(tags)
        return [child for child in self.children if child.tag in tags]

    def find(self, *tags: str) -> Element | None:
        found = self.all(*tags)
        if len(found) > 1:
            raise found[1].error(f"a second <{found[1].tag}> in <{self.tag}> is not supported")
        return found[0] if found else None

    def child(self, *tags: str) -> Element:
        if found := self.find(*tags):
            return found
        raise self.error(f"<{self.tag}> needs {' or '.join(f'<{tag}>' for tag in tags)}")

    def main(self, tag: str = "list") -> Element:
        """The child that may be left implicit, with its content written straight into this element."""
        return self.find(tag) or self

    def refuse_the_rest(self) -> None:
        for name in self.attributes:
            if f"@{name}" not in self.asked and name not in _DESCRIPTIVE:
                raise self.error(f"the attribute '{name}' of <{self.tag}> is not supported")
        for child in self.children:
            if child.tag not in self.asked:
                raise child.error(f"<{child.tag}> in <{self.tag}> is not supported")
            child.refuse_the_rest()
        if "#text" not in self.asked and (text := self.text()):
            raise self.error(f"<{self.tag}> holds text that has no meaning there: '{text[:40]}'")


def read_xml(source: Source) -> Element:
    """The root element. A document type is refused, so no entity is ever expanded or fetched."""
    parser = expat.ParserCreate()
    text = source.text.lstrip()
    skipped = len(source.text) - len(text)
    lines_skipped = source.text.count("\n", 0, skipped)
    line_starts = [skipped, *(skipped + match.end() for match in re.finditer("\n", text))]
    path = [Element("", {}, Place(source, 0), 1)]

    def here() -> Place:
        return Place(source, line_starts[parser.CurrentLineNumber - 1] + parser.CurrentColumnNumber)

    def start(tag: str, attributes: dict[str, str]) -> None:
        if len(path) > limits.NESTING:
            raise SpecError(f"elements are nested deeper than the limit of {limits.NESTING}", here())
        element = Element(tag, attributes, here(), lines_skipped + parser.CurrentLineNumber)
        path[-1].children.append(element)
        path.append(element)

    def refuse_document_type(*_: object) -> NoReturn:
        raise SpecError("<!DOCTYPE> is not supported, and neither are entities", here())

    parser.buffer_text = True
    parser.StartElementHandler = start
    parser.EndElementHandler = lambda _: path.pop()
    parser.CharacterDataHandler = lambda piece: path[-1].pieces.append(piece)
    parser.StartDoctypeDeclHandler = refuse_document_type
    try:
        parser.Parse(text, True)
    except expat.ExpatError as error:
        raise SpecError(f"this is not valid XML: {expat.ErrorString(error.code)}", here()) from None
    return path[0].children[0]
