"""What `explain` and `check` found, as lists whose items lead to lines of the spec."""

from __future__ import annotations

import re
from pathlib import Path

from modeling.errors import printable
from solvers import Check, Explanation
from solvers.report.findings import NO_CONFLICT, check_lines, check_verdict, constraint_sets
from solvers.web.messages import Message, Problem


def findings_of(result: object, path: str) -> Message | None:
    """None for a result that has a page of its own."""
    if isinstance(result, Explanation):
        return _conflicts(result, str(Path(path)))
    return _faults(result, str(Path(path))) if isinstance(result, Check) else None


def _conflicts(result: Explanation, path: str) -> Message:
    def item(constraint: Message, severity: str) -> Problem:
        if constraint["file"] == path:
            return Problem(printable(constraint["text"]), line=constraint["line"], severity=severity)
        where = f"{Path(constraint['file']).name}, line {constraint['line']}"
        return Problem(printable(f"{where}: {constraint['text']}"), severity=severity)

    sets = zip(constraint_sets(result), ("error", "note"), strict=False)
    lists = [(heading, [item(each, severity) for each in constraints]) for (heading, constraints), severity in sets]
    headlines = {"solved": NO_CONFLICT, "unknown": "stopped before it had an answer"}
    headline = headlines.get(result.status) or result.note or "there is no solution"
    return {"status": result.status, "headline": headline, "lists": lists}


def _faults(found: Check, path: str) -> Message:
    def item(text: str) -> Problem:
        severity = "warning" if text.startswith("warning: ") else "error" if text in found.faults else "note"
        first, *notes = printable(text).removeprefix("warning: ").splitlines()
        if place := re.match(rf"{re.escape(path)}:(\d+):(\d+): ", first):  # the next two lines quote the spec
            return Problem(first[place.end() :], tuple(notes[2:]), int(place[1]), int(place[2]), severity)
        return Problem(first, tuple(notes), severity=severity)

    status, headline = check_verdict(found)
    items = list(map(item, check_lines(found)))
    return {"status": status, "headline": headline, "lists": [("", items)] if items else []}
