"""The keys of a spec's `view` section."""

# ruff: noqa: RUF012 (pydantic copies defaults)

from __future__ import annotations

from typing import Literal, Self

from pydantic import Field, model_validator

from modeling.errors import SpecError
from modeling.source import Text
from modeling.spec.fields import Clauses, Expression, Flag, Label, Name, Section, Values

Kind = Literal["grid", "board", "table", "gantt", "bars", "graph", "tour", "text"]

_MARK = ("label", "glyphs", "colour", "bold")
_SQUARES = ("rows", "columns", "boxes", "checkered", "background", "hexagons", "edges", "holes", "cards")
_SHIFTS = ("right", "left", "odd", "even")
_FOR_SQUARES = ("boxes", "checkered", "cards")
_OPTIONS: dict[Kind, tuple[str, ...]] = {
    "grid": (*_MARK, *_SQUARES),
    "board": ("for_", "at", *_MARK, *_SQUARES),
    "table": (*_MARK, "rows", "columns"),
    "gantt": ("for_", "lane", *_MARK),
    "bars": ("for_", "lane", *_MARK),
    "graph": ("nodes", "at", *_MARK),
    "tour": ("depot", "at", *_MARK),
    "text": ("for_",),
}


class View(Section):
    """One picture of a solution or a position. It has one key that names its kind, and that kind's options."""

    grid: Expression | None = None
    board: Expression | None = None
    table: Expression | None = None
    gantt: Expression | None = None
    bars: Expression | None = None
    graph: Expression | None = None
    tour: Expression | None = None
    text: Label | None = None

    title: Label | None = None
    for_: Clauses = Field((), alias="for")
    at: Expression | None = None
    lane: Label | None = None
    nodes: Values | None = None
    depot: Expression | None = None
    label: Label | None = None
    glyphs: dict[Name, Name] = {}
    colour: Expression | None = None
    bold: Expression | None = None
    rows: Values | None = None
    columns: Values | None = None
    boxes: Expression | None = None
    checkered: Flag = False
    background: Name | None = None
    hexagons: Name | None = None
    edges: Values | None = None
    holes: Values | None = None
    cards: Flag = False

    @property
    def kind(self) -> Kind:
        return self.one_of(*_OPTIONS)

    @property
    def subject(self) -> Text:
        subject: Text = getattr(self, self.kind)
        return subject

    @model_validator(mode="after")
    def _has_options_of_its_kind(self) -> Self:
        options = ("title", *_OPTIONS[self.kind])
        if strays := sorted(self.model_fields_set - {"place", self.kind, *options}):
            note = f"its keys are {', '.join(key.rstrip('_') for key in options)}"
            raise SpecError(f"a `{self.kind}` view has no `{strays[0].rstrip('_')}`", self.place, note)
        if self.kind == "board" and not self.at:
            raise SpecError("a `board` view needs `at`, the cell of each piece", self.place)
        if self.hexagons is not None and self.hexagons not in _SHIFTS:
            message = f"`hexagons` says how the rows are shifted: {', '.join(_SHIFTS)}"
            raise SpecError(message, self.hexagons.start, "the board of Hex is `right`")
        if self.hexagons and (square := next((key for key in _FOR_SQUARES if getattr(self, key)), None)):
            raise SpecError(f"`{square}` does not go with `hexagons`", self.hexagons.start)
        return self
