"""YAML text to a tree of nodes.

The tree is built from the parser's events. Unlike `yaml.compose`, that sees every tag, counts what aliases stand
for, and cannot overflow the C stack.
"""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Any

import yaml

from modeling import limits
from modeling.errors import SpecError
from modeling.source import Place, Source
from modeling.spec import mending
from modeling.spec.nodes import Entries, Items, Scalar

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_BEFORE_TEXT = re.compile(r"""(?:&\S+\s+)?(?P<opening>["']|[|>].*\s*|)""")
_CONTROL = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def read_document(source: Source, is_data: bool = False) -> Any:
    """The source's one YAML document, or None if it is empty. In lists of data, whole numbers are plain integers."""
    if control := _CONTROL.search(source.text):
        raise SpecError("YAML does not allow this control character", Place(source, control.start()))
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
            raise _tag_error(start)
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
            raise _split_error(scalar.start)
        if not scalar and top.key and ":" not in self.source.text[top.key.end : scalar.end]:
            if not top.node:
                start = top.node.start
                raise SpecError("YAML reads what starts with `{` as a mapping", start, mending.quoted(start))
            if isinstance(before := next(reversed(top.node.values())), Scalar):  # type: ignore[union-attr]
                raise _split_error(before.start, top.key.end)

    def _alias(self, event: Any) -> Any:
        start = self._place(event)
        if event.anchor not in self.anchored:
            message = f"YAML reads `*{event.anchor}` as an alias, but no `&{event.anchor}` is complete before it"
            raise SpecError(message, start, mending.quoted(start))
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
            raise SpecError("a key must be a name or a number", node.start, mending.quoted(node.start))
        elif node in top.node:
            first = next(key for key in top.node if key == node)
            raise SpecError(f"the key '{node}' is repeated", node.start, f"it is first on line {first.start.line}")
        else:
            top.key = node

    def syntax_error(self, error: Any) -> SpecError:
        """The parser's complaint in the spec's terms, with the line mended where the slip is a familiar one."""
        mark = error.context_mark if "scanning" in (error.context or "") else error.problem_mark
        place = Place(self.source, min(mark.index, len(self.source.text.rstrip())))
        top, value = self.open[-1], mending.value_start(place)
        first = self.source.text[value.offset : value.offset + 1]
        if "\t" in re.split(r"\S", place.line_text, maxsplit=1)[0]:
            return SpecError("YAML does not allow a tab here; indent with spaces", place)
        if first == "!":
            return _tag_error(value)
        if top.in_flow and self.last and self.last.end == place.offset and not self.last.style:
            return _split_error(self.last.start)
        if top.in_flow and error.context_mark and error.context_mark.line != mark.line:
            return SpecError("this bracket is not closed, or a comma is missing after it", top.node.start)
        if "mapping values" in error.problem and self.last and self.last.start.line < place.line:
            notes = "check the indentation, or if these lines are statements,", mending.as_block(self.last.start)
            return SpecError("YAML reads this line as part of the value above", place, *notes)
        if "mapping values" in error.problem:
            return SpecError("YAML reads `: ` as the end of a key", place, mending.quoted(value))
        if first and first in "[{'\"*&%@`" and not top.in_flow and "quoted scalar" not in (error.context or ""):
            return SpecError(f"in YAML, an expression cannot start with `{first}`", value, mending.quoted(value))
        if top.in_flow and self.last and self.last.style and self.last.end <= place.offset <= self.last.end + 1:
            opening = Place(self.source, self.last.opening)
            return SpecError("a comma is missing, or an expression starts with a quote", place, mending.quoted(opening))
        note = "check the indentation" if "block" in (error.context or "") else ""
        return SpecError(f"this is not valid YAML: {error.problem} {error.context or ''}".strip(), place, note)


def _is_small_integer(event: Any) -> bool:
    digits = event.value
    is_bare = not event.style and event.tag is None and event.anchor is None
    return is_bare and len(digits) < 19 and digits.isascii() and digits.isdigit()


def _tag_error(start: Place) -> SpecError:
    if re.match(r"!(!|<|[a-z]+ +[\w'\"./])(?!(and|or|if|in) )", start.line_text[start.column - 1 :]):
        return SpecError("YAML tags are not allowed", start)
    return SpecError("YAML reads `!` as a tag; negation is written `not`", start, mending.negated(start))


def _split_error(start: Place, reach: int = 0) -> SpecError:
    return SpecError(
        "inside `{…}` or `[…]`, a comma or bracket ends an expression", start, mending.quoted(start, reach)
    )
