"""A view's expressions, parsed once and then evaluated for one solution or position after another."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import islice
from typing import TypeVar

from modeling import limits
from modeling.errors import SpecError
from modeling.expressions.evaluator import Names, State
from modeling.expressions.nodes import Constant, Local, Node, reads, walk
from modeling.expressions.scope import Scope
from modeling.expressions.secrets import Secret, Undisclosed, VeiledEvaluator
from modeling.expressions.values import NUMBERS, Value, spelled
from modeling.source import Text
from modeling.spec.fields import Listed
from modeling.spec.view_schema import View
from modeling.views.colours import Palette
from modeling.views.drawings import Mark, Numeral

T = TypeVar("T")

_GIVEN_NAMES = {
    "grid": ("row", "column", "value"),
    "table": ("row", "column", "value"),
    "graph": ("node",),
    "tour": ("node",),
}
_OF_THE_WHOLE = (
    *("title", "grid", "board", "table", "graph", "tour"),
    *("depot", "nodes", "rows", "columns", "boxes", "edges", "holes"),
)
_OF_EACH_MARK = ("gantt", "bars", "text", "at", "lane", "label", "colour", "bold")
_TEMPLATES = ("title", "text", "lane", "label")
_DECORATIONS = ("colour", "bold", "rows", "columns", "edges", "holes", "nodes")  # a view can do without a hidden one


class TooLarge(Exception):
    """The drawing would have more marks than anyone could read."""


def within_limit(items: Iterable[T]) -> list[T]:
    found = list(islice(items, limits.DRAWN_MARKS + 1))
    if len(found) > limits.DRAWN_MARKS:
        raise TooLarge
    return found


def text_of(value: Value) -> str:
    return Numeral(spelled(value)) if type(value) in NUMBERS else spelled(value)


def _has_secret(value: Value) -> bool:
    parts = value.values() if isinstance(value, dict) else value
    return any(map(_has_secret, parts)) if isinstance(value, tuple | dict) else isinstance(value, Secret)


class ParsedView:
    """With a `viewer`, it is for states that have a `Secret` for whatever is hidden from that player."""

    def __init__(self, view: View, scope: Scope, viewer: str | None = None) -> None:
        self.written, self.viewer = view, viewer
        veiled = VeiledEvaluator() if viewer else None
        self.evaluator = veiled or scope.evaluator
        self.palette = Palette()
        self.nodes: dict[str, Node] = {}
        self._frame = scope.frame()
        self.names_viewer = scope.is_game and not scope.declares("viewer")
        if self.names_viewer:
            self._frame.bind("viewer", view.subject, 0)
        self._parse(_OF_THE_WHOLE)
        for name in _GIVEN_NAMES.get(view.kind, ()):
            if name not in scope.symbols:
                self._frame.bind(name, view.subject, 0)
        clauses = self._frame.clauses(view.for_)
        self.loop = (veiled.known_bindings if veiled else scope.evaluator.bindings)(clauses)
        self._parse(_OF_EACH_MARK)
        trees = (*clauses, *self.nodes.values())
        names = reads(*trees) | {tree.name for tree in walk(*trees) if isinstance(tree, Local)}
        self.reads_mover = not names.isdisjoint(("mover", "opponent", "viewer"))

    def _parse(self, keys: Iterable[str]) -> None:
        for key in keys:
            written = getattr(self.written, key)
            if isinstance(written, Listed):
                self.nodes[key] = Constant(Text(key, written.place), 0, written.values)
            elif written is not None:
                self.nodes[key] = (self._frame.template if key in _TEMPLATES else self._frame.expression)(written)


class Reading:
    """A view's keys, as they come out in one state. In a partial state, what cannot be evaluated yet is left out."""

    def __init__(self, view: ParsedView, state: State, is_partial: bool, most_cells: int = limits.DRAWN_MARKS) -> None:
        self.view, self.written, self.state, self.most_cells = view, view.written, state, most_cells
        self._undecided = (SpecError,) if is_partial else (Undisclosed,)
        self._given = {"viewer": view.viewer or state.get("mover")} if view.names_viewer else {}

    def get(self, key: str, convert: Callable[[Value], T], default: Value = None, names: Names | None = None) -> T:
        """The key's value, or else the default, in the form that the drawing needs."""
        if (node := self.view.nodes.get(key)) is None:
            return convert(default)
        try:
            value = self.view.evaluator.evaluate(node, self.state, self._given | (names or {}))
            return convert(default if isinstance(value, Secret) and key in _DECORATIONS else value)
        except SpecError as error:
            if self.view.viewer and _has_secret(value):
                raise Undisclosed(f"`{key}` depends on what is hidden", node.text.start) from None
            raise error.at(node.text.start) from None

    def each(self, make: Callable[[Names], T]) -> list[T]:
        """One thing for each binding of the view's `for`."""
        made: list[T] = []
        names: Names = dict(self._given)
        turns = ({n: v for n, v in names.items() if n not in self._given} for _ in self.view.loop(names, self.state))
        for binding in within_limit(turns):
            with suppress(*self._undecided):
                made.append(make(binding))
        return made

    def mark(self, names: Names, label: Value, colour: Value = False) -> Mark:
        """How one thing looks, given the label and colour that it has if the view does not say."""
        text, shade, is_bold = "", None, False
        with suppress(*self._undecided):
            text = self.get("label", text_of, label, names)
            text = text if (glyph := self.written.glyphs.get(Text(text))) is None else str(glyph)
            shade = self.get("colour", self.view.palette.colour, colour, names) if text else None
            is_bold = self.get("bold", bool, False, names)
        return Mark(text, shade, is_bold)
