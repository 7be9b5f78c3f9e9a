"""A spec's params as a form, and the data files that can replace them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from nicegui import ui

from modeling.formats.data import FORMATS
from solvers.web.desks import Desk
from solvers.web.messages import Message, Problem
from solvers.web.screens.widgets import FIELD, box, button, choice, text

_SHORT = 14  # letters, for a field that shares its row


class ParamsForm:
    """A field holds the spec's own value until it is changed. The text of the spec is never touched."""

    def __init__(self, files: list[str], desk: Desk, on_change: Callable[[], object]) -> None:
        self._files, self._desk, self._on_change = files, desk, on_change
        self._shown: list[Message] | None = None
        self._inputs: dict[str, ui.input | ui.textarea] = {}
        with box("params panel") as self.element:
            with box("panel-head"):
                text("Params", "heading")
                ui.space()
                self._reset = button("Reset", None, self._clear)
            self._body = box("fields")
        self.element.visible = False

    def values(self) -> dict[str, str]:
        """Less any that the spec no longer has."""
        names = self._desk.params if self._shown is None else [field["name"] for field in self._shown]
        return {name: value for name, value in self._desk.params.items() if name in names}

    def show(self, fields: list[Message] | None, problems: Sequence[Problem]) -> None:
        """Without fields, the spec could not be read, and the form stays as it is."""
        if fields is None and self._shown is None and self._desk.data:
            fields = []  # the fault may lie in a data file, which must be easy to take away
        if fields is not None and fields != self._shown:
            self._shown = fields
            self._build(fields)
        for name, field in self._inputs.items():
            field.props["error"] = any(name == each.param or f"param '{name}'" in each.message for each in problems)
        self._reset.visible = bool(self.values() or self._desk.data)

    def _build(self, fields: list[Message]) -> None:
        self.element.visible, self._inputs = bool(fields or self._desk.data), {}
        with self._body.clear():
            for field in fields:
                self._field(**field)
            if (files := self._files) or self._desk.data:
                tables = [field["name"] for field in fields if field["sort"] == "data"]
                sheets = [file for file in files if file.lower().endswith((".csv", ".tsv", ".xlsx"))]
                named = [f"{name}={file}" for file in sheets for name in tables if len(tables) > 1]
                on_files = partial(self._set_source, "data")
                picker = choice("Data files", [*files, *named], self._desk.data, on_files, multiple=True)
                picker.props("use-chips").classes("wide")
                formats = ui.select(list(FORMATS), label="Data format", value=self._desk.data_format, clearable=True)
                formats.on_value_change(lambda event: self._set_source("data_format", event.value))
                formats.props(f"{FIELD} options-dense").bind_visibility_from(picker, "value", bool)

    def _field(self, name: str, sort: str, default: str | None) -> None:
        value = self._desk.params.get(name, default or "")
        if sort == "switch":
            switch = ui.switch(name, value=value == "true")
            switch.on_value_change(lambda event: self._set(name, default, "true" if event.value else "false"))
            return
        is_short = default is not None and len(default) <= _SHORT and "\n" not in default
        field = self._inputs[name] = (ui.input if is_short else ui.textarea)(name, value=value).props(FIELD)
        field.props["placeholder"] = "too long to show here" if default is None else default[:60]
        field.props(
            "spellcheck=false " + ("type=number step=any" if sort == "number" else "" if is_short else "autogrow")
        )
        field.classes("" if is_short else "wide").on_value_change(lambda event: self._set(name, default, event.value))

    def _set(self, name: str, default: str | None, value: object) -> None:
        if value in (None, "") or str(value) == default:
            self._desk.params.pop(name, None)
        else:
            self._desk.params[name] = str(value)
        self._on_change()

    def _set_source(self, name: str, value: Any) -> None:
        setattr(self._desk, name, value)
        self._on_change()

    def _clear(self) -> None:
        self._desk.params, self._desk.data, self._desk.data_format = {}, [], None
        self._build(self._shown or [])
        self._on_change()
