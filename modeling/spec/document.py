"""YAML text to a tree of nodes.

The tree is built from the parser's events. Unlike `yaml.compose`, that sees every tag, counts what aliases stand
for, and cannot overflow the C stack.
"""

from __future__ import annotations

import re
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import yaml

from modeling import limits
from modeling.errors import SpecError
from modeling.meter import METER
from modeling.source import Place, Source
from modeling.spec import yaml_hints
from modeling.spec.nodes import Entries, Items, Scalar

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_BEFORE_TEXT = re.compile(r"""(?:&\S+\s+)?(?P<opening>["']|[|>].*\s*|)""")
_VALUES_BETWEEN_POLLS = 4096
_LISTS_OF_EXPRESSIONS = ("minimize", "maximize", "shape", "for", "constraints")
_LAYOUT_BY_NO_BREAK_SPACE = re.compile(r"^[ -]*(\w+:)?\xa0", re.MULTILINE)
_CONTROL = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def read_document(source: Source, is_data: bool = False) -> Any:
    """The source's one YAML document, or None if it is empty. In lists of data, whole numbers are plain integers."""
    if control := _CONTROL.search(source.text):
        raise SpecError("YAML does not allow this control character", Place(source, control.start()))
    if "\xa0" in source.text and (space := _LAYOUT_BY_NO_BREAK_SPACE.search(source.text)):
        raise SpecError("this is a no-break space; YAML needs an ordinary one", Place(source, space.end() - 1))
    builder = _Builder(source, is_data)
    try:
        return builder.build()
    except yaml.MarkedYAMLError as error:
        raise builder.syntax_error(error) from None


@dataclass
class _Open:
    """A list or mapping that has yet to end."""

    node: Items | Entries
    is_data: bool
    in_flow: bool = False
    anchor: str | None = None
    values_before: int = 0
    key: Scalar | None = None


class _Builder:
    def __init__(self, source: Source, is_data: bool) -> None:
        self.source = source
        self.open = [_Open(Items(Place(source, 0)), is_data)]
        self.anchored: dict[str, tuple[Any, int]] = {}
        self.last: Scalar | None = None
        self.values = self.aliased = 0

    def build(self) -> Any:
        documents = self.open[0].node
        for event in iter(_LOADER(self.source.text).get_event, None):
            if not self.values % _VALUES_BETWEEN_POLLS:
                METER.poll()
            top, kind = self.open[-1], type(event)
            if kind is yaml.ScalarEvent and top.is_data and type(top.node) is Items and _is_small_integer(event):
                top.node.append(int(event.value))  # the bulk of large files, and never the subject of an error
                self.values += 1
            elif kind is yaml.AliasEvent:
                self._add(self._alias(event))
            elif isinstance(event, yaml.NodeEvent):
                self._begin(event)
            elif isinstance(event, yaml.CollectionEndEvent):
                self._end(self.open.pop().node, top.anchor, top.values_before)
            elif kind is yaml.DocumentStartEvent and documents:
                raise SpecError("a file holds one YAML document, and a second starts here", self._place(event))
        return documents[0] if documents else None

    def _place(self, event: Any) -> Place:
        return Place(self.source, min(event.start_mark.index, len(self.source.text)))

    def _begin(self, event: Any) -> None:
        top, start = self.open[-1], self._place(event)
        if event.tag is not None:
            raise yaml_hints.tag_error(start)
        self.values += 1
        if self.values > limits.DATA_VALUES:
            raise SpecError(f"the file holds more than the limit of {limits.DATA_VALUES:,} values", start)
        if isinstance(event, yaml.ScalarEvent):
            self._end(self._scalar(event, start), event.anchor, self.values - 1)
            return
        if len(self.open) > limits.NESTING:
            raise SpecError(f"lists and mappings are nested deeper than the limit of {limits.NESTING}", start)
        node = Items(start) if isinstance(event, yaml.SequenceStartEvent) else Entries(start)
        is_data = top.is_data or (len(self.open) == 2 and top.key == "params")
        self.open.append(_Open(node, is_data, bool(event.flow_style), event.anchor, self.values - 1))

    def _scalar(self, event: Any, start: Place) -> Scalar:
        opening = start.offset
        if (event.style or event.anchor) and (before := _BEFORE_TEXT.match(self.source.text, opening)):
            opening, start = before.start("opening"), Place(self.source, before.end())
        scalar = Scalar(event.value, start)
        scalar.style, scalar.opening, scalar.end = event.style or "", opening, event.end_mark.index
        if self.open[-1].in_flow and not self.open[-1].is_data and not scalar.style:
            self._check_flow(scalar)
        self.last = scalar
        return scalar

    def _check_flow(self, scalar: Scalar) -> None:
        """Refuse what a comma has split, and braces that were meant as text."""
        top = self.open[-1]
        if scalar.count("(") > scalar.count(")"):
            raise self._split_error(scalar.start)
        if not scalar and top.key and ":" not in self.source.text[top.key.end : scalar.end]:
            if re.match(r"\w+:[^0-9.<>]|\w+:\d+(\.\.|$)", top.key):
                raise SpecError("YAML needs a space after the colon of a key", top.key.start)
            before = list(dict(top.node).values())[-1:]
            if not before:
                start = top.node.start
                raise SpecError("YAML reads what starts with `{` as a mapping", start, yaml_hints.quoted(start))
            if isinstance(before[0], Scalar):
                raise self._split_error(before[0].start, top.key.end)

    def _split_error(self, start: Place, reach: int = 0) -> SpecError:
        """The expression to quote begins at `start`, or at the brackets round it if they are its own."""
        for inner, outer in pairwise(reversed(self.open)):
            if isinstance(inner.node, Items):
                is_expression = not inner.is_data and outer.key not in _LISTS_OF_EXPRESSIONS
            else:
                is_expression = outer.key == "label"
            if not (inner.in_flow and is_expression):
                break
            start = inner.node.start
        return yaml_hints.split_error(start, reach)

    def _alias(self, event: Any) -> Any:
        start = self._place(event)
        if event.anchor not in self.anchored:
            message = f"YAML reads `*{event.anchor}` as an alias, but no `&{event.anchor}` is complete before it"
            raise SpecError(message, start, yaml_hints.quoted(start))
        node, size = self.anchored[event.anchor]
        self.values += size
        self.aliased += size
        if self.aliased > limits.ALIASED_VALUES:
            raise SpecError(f"aliases stand for more than the limit of {limits.ALIASED_VALUES:,} values", start)
        return node

    def _end(self, node: Any, anchor: str | None, values_before: int) -> None:
        if anchor:
            self.anchored[anchor] = node, self.values - values_before
        self._add(node)

    def _add(self, node: Any) -> None:
        top = self.open[-1]
        if isinstance(top.node, Items):
            top.node.append(node)
        elif top.key is not None:
            top.node[top.key], top.key = node, None
        elif not isinstance(node, Scalar):
            raise SpecError("a key must be a name or a number", node.start, yaml_hints.quoted(node.start))
        elif node == "<<" and not node.style:
            raise SpecError("YAML 1.2 has no merge key `<<`", node.start, "to build on another spec, use `extends`")
        elif node in top.node:
            first = next(key for key in top.node if key == node)
            raise SpecError(f"the key '{node}' is repeated", node.start, f"it is first on line {first.start.line}")
        else:
            top.key = node

    def syntax_error(self, error: Any) -> SpecError:
        """The parser's complaint in the spec's terms, with the line mended where the slip is a familiar one."""
        top, last, at = self.open[-1], self.last, error.problem_mark.index
        if top.in_flow and last and last.end == at and self.source.text[at : at + 1] != ":":
            return self._split_error(Place(self.source, last.opening))
        if top.in_flow and re.match("(did not find )?expected", error.problem):  # with libyaml, and without
            message = "a comma or a closing bracket is missing in what starts here"
            return SpecError(message, top.node.start, f"YAML stops at line {error.problem_mark.line + 1}")
        key = self._statements_key()
        if key and key.start.line <= error.problem_mark.line and re.search(r":\s*(#.*)?$", key.start.line_text):
            return SpecError(
                "these lines are not YAML; write them after `|`", key.start, yaml_hints.as_block(key.start)
            )
        return yaml_hints.syntax_error(self.source, error)

    def _statements_key(self) -> Scalar | None:
        """The key of the `do` or the define that is being read, if any."""
        keys = [level.key or next(reversed(level.node), None) for level in self.open if isinstance(level.node, Entries)]
        if keys[:1] == ["define"]:
            return keys[1] if len(keys) > 1 else None
        return next((key for key in keys[2:] if key == "do"), None)


def _is_small_integer(event: Any) -> bool:
    digits = event.value
    is_bare = not event.style and event.tag is None and event.anchor is None
    return is_bare and len(digits) < 19 and digits.isascii() and digits.isdigit()
