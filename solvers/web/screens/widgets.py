"""Small parts that every screen uses."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cache, partial
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from nicegui import ui

from solvers.web.folder import SpecFile
from solvers.web.messages import Message, Problem

ACCENT = "#2f5fb3"
KINDS = {"constraints": "Constraints", "search": "Puzzle", "game": "Game"}
FIELD = "dense outlined stack-label hide-bottom-space no-error-icon"

_ICONS = {"error": "error", "warning": "warning", "note": "subdirectory_arrow_right"}


@cache
def static(name: str) -> str:
    return (Path(__file__).parents[1] / "static" / name).read_text(encoding="utf-8")


def dress() -> None:
    ui.add_head_html(f"<style>{static('style.css')}</style><script>{static('drafts.js')}</script>")


def box(classes: str = "", tag: str = "div") -> ui.element:
    return ui.element(tag).classes(classes)


def text(content: str, classes: str = "") -> ui.label:
    return ui.label(content).classes(classes)


def button(label: str, icon: str | None, on_click: Callable[..., Any] | None, is_main: bool = False) -> ui.button:
    made = ui.button(label, icon=icon, on_click=on_click, color="primary" if is_main else None)
    return made.props("no-caps no-wrap unelevated").classes("" if is_main else "plain")


def icon_button(name: str, icon: str, on_click: Callable[..., Any] | None) -> ui.button:
    made = ui.button(icon=icon, on_click=on_click, color=None).props("flat round dense")
    made.props.update({"aria-label": name, "title": name})
    return made


def link(file: SpecFile | None, classes: str = "") -> ui.element:
    """To a spec, or to the gallery. It is relative, so that it keeps the token."""
    made = box(classes, "a")
    made.props["href"] = f"./?{urlencode(file.query)}" if file else "./"
    return made


def go_to(file: SpecFile) -> None:
    ui.navigate.to(f"/?{urlencode(file.query)}")


def brand() -> None:
    with link(None, "brand"):
        text("♛\ufe0e", "logo")
        text("Queenside", "name")


def choice(label: str, options: list[str] | dict[str, str], value: Any, on_change: Any, **more: Any) -> ui.select:
    """A list of suggestions, which also takes what is typed, such as a backend with its options."""
    given = [each for each in (value if isinstance(value, list) else [value]) if each and each not in options]
    options = options | dict(zip(given, given, strict=True)) if isinstance(options, dict) else [*options, *given]
    made = ui.select(
        options, label=label, value=value, with_input=True, new_value_mode="add-unique", key_generator=str, **more
    )
    return made.on_value_change(lambda event: on_change(event.value)).props(f"{FIELD} options-dense")


def figures(shown: Iterable[Message]) -> None:
    for figure in shown:
        with box("", "figure"):
            if figure["title"]:
                text(figure["title"], "caption")
            ui.html(figure["svg"], sanitize=False).classes("drawing")


def problem_list(problems: Iterable[Problem], reveal: Callable[[int], object] | None = None) -> None:
    for problem in problems:
        with box(f"problem {problem.severity}") as item:
            ui.icon(_ICONS[problem.severity])
            with box():
                with box("said"):
                    if problem.line or problem.param:
                        text(f"line {problem.line}" if problem.line else problem.param, "where")
                    text(problem.message)
                for note in problem.notes:
                    text(note, "aside")
        if problem.line and reveal:
            item.classes("leads").on("click", partial(reveal, problem.line))


def notice(icon: str, heading: str, detail: str = "") -> ui.element:
    """For a panel that has nothing else to show."""
    with box("notice") as made:
        ui.icon(icon)
        text(heading, "heading")
        if detail:
            text(detail, "aside")
    return made


async def ask_name(heading: str, suggestion: str, act: Callable[[str], str | None]) -> None:
    """Asks for a file's name until `act` has no objection to it."""

    def submit() -> None:
        name = (field.value or "").strip()
        field.error = act(name if Path(name).suffix else f"{name}.yaml") if name else "give the file a name"
        if not field.error:
            dialog.submit(None)

    with ui.context.client.content, ui.dialog() as dialog, ui.card().classes("dialog"):
        text(heading, "heading")
        field = ui.input("File name", value=suggestion, validation={}).props("outlined autofocus")
        field.on("keydown.enter", submit)
        with box("buttons"):
            button("Cancel", None, dialog.close)
            button("Create", None, submit, is_main=True)
    await dialog
    dialog.delete()
