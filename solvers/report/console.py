"""Results as lines for a terminal."""

from __future__ import annotations

import json
import textwrap
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from modeling.views.drawings import Lines
from solvers.api.pictures import painter
from solvers.core.result import Result, Solution
from solvers.report.characters import picture_lines
from solvers.report.each_move import moves_sheet
from solvers.report.states import state_lines
from solvers.report.summary import details, headline, statistics
from solvers.report.terminal import Terminal, joined, padded, safe, wrapped

if TYPE_CHECKING:
    from solvers.report.scenes import Scene

_UNBROKEN = "\N{NO-BREAK SPACE}"
_STATUS_STYLES = {
    "solved": "bold green",
    "optimal": "bold green",
    "unsatisfiable": "bold red",
    "unknown": "bold yellow",
}


def result_lines(result: Result, terminal: Terminal, every_step: bool = False) -> Iterator[str]:
    """The answer's picture comes first, so that the verdict is what stays in sight."""
    if result.model.kind == "constraints":
        drawn = _solution_lines(result, terminal) if result.solution else []
    else:
        drawn = _position_lines(result, terminal, every_step)
    if drawn:
        yield from [*drawn, ""]
    if result.each_move:
        yield from [*moves_sheet(result).lines(terminal), ""]
    yield joined(terminal.styled(result.status, _STATUS_STYLES[result.status]), ": ", headline(result))
    yield from headed(details(result), terminal)
    facts = ", ".join(f"{name} {value}".replace(" ", _UNBROKEN) for name, value in statistics(result))
    for line in textwrap.wrap(f"{result.backend}: {facts}", terminal.width, subsequent_indent="  "):
        yield terminal.styled(line.replace(_UNBROKEN, " "), "dim")


def _position_lines(result: Result, terminal: Terminal, every_step: bool) -> list[str]:
    from solvers.report import scenes  # a constraint spec starts sooner without the modules on rules

    model = result.model
    if every_step:
        return scene_lines(scenes.result_scenes(result)[0], terminal)
    if model.kind != "game":
        return []
    if played := scenes.opening(result):
        return scenes.move_lines(model, played[-1], terminal)
    return scenes.position_lines(model, model.initial, terminal)


def headed(facts: Iterable[tuple[str, str]], terminal: Terminal) -> Iterator[str]:
    for heading, text in facts:
        margin = len(heading) + 2
        for number, line in enumerate(wrapped(text, max(terminal.width - margin, 20))):
            yield joined(padded("" if number else f"{heading}:", margin), line)


def scene_lines(scenes: Iterable[Scene], terminal: Terminal) -> list[str]:
    lines: list[str] = []
    for scene in scenes:
        caption = joined(terminal.styled(scene.caption, "bold"), f" ({scene.player})" if scene.player else "")
        lines += ["", caption, *picture_lines(scene.pictures, terminal)]
    return lines[1:]


def solution_line(solution: Solution) -> str:
    return "  ".join(f"{name} = {json.dumps(value, ensure_ascii=False)}" for name, value in solution.items())


def _solution_lines(result: Result, terminal: Terminal) -> list[str]:
    """The view, and beneath it those values that take just a line each."""
    model = result.model
    state = model.from_json(result.solution)
    lines = state_lines(model, state, terminal)
    listed = [p.drawing.lines for p in painter(model).listing(state) if isinstance(p.drawing, Lines)]
    short = [line for block in listed for line in block if safe(line).width <= terminal.width and line not in lines]
    return [*lines, "", *short] if short else lines
