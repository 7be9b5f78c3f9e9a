"""A trace as lines of text: its steps, and then what an exercise asks for."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any

from solvers.core.trace import Step, Trace, cited, written

_MOST_DOMAINS = 12  # with more variables, a step shows only the domains that it has changed
_DEEPEST_INDENT = 16


def trace_lines(trace: Trace) -> Iterator[str]:
    """Lines are not wrapped, so that a key reads the same in any terminal and in a file."""
    margin, domains = len(str(len(trace))), dict[str, Any]()
    for number, step in enumerate(trace):
        indent = "  " * min(step.get("depth", 0), _DEEPEST_INDENT)
        yield f"{number:>{margin}}. {indent}{step['text']}"
        details = [*remarks(step), *_waiting(step), *_domains(step.get("domains", domains), domains)]
        yield from (f"{'':{margin}}  {indent}  {line}" for line in details)
        domains = step.get("domains", domains)
    if closing := [f"{heading}: {text}" for heading, text in findings(trace)]:
        yield from ["", *closing]


def remarks(step: Step) -> Iterator[str]:
    """What a step did, beyond its own sentence."""
    if step["event"] in ("expand", "goal") and len(step.get("path", ())) > 2:
        yield f"path: {' → '.join(step['path'])}"
    yield from (f"drop {cited(entry)}: {entry['reason']}" for entry in step.get("dropped", ()))
    yield from (f"reopen {cited(entry)}: this way to it is cheaper" for entry in step.get("reopened", ()))
    yield from (removal["text"] for removal in step.get("removed", ()))


def _waiting(step: Step) -> Iterator[str]:
    if "frontier" in step:
        heading = "backward frontier" if step.get("backward") else "frontier"
        yield f"{heading}: {_listed(map(cited, step['frontier']), step['frontier_size'], 'empty')}"
    if "queue" in step:
        yield f"queue: {_listed((f'{tail} → {head}' for tail, head in step['queue']), step['queue_size'], 'empty')}"


def _domains(now: dict[str, Any], before: dict[str, Any]) -> Iterator[str]:
    if changed := [name for name, values in now.items() if values != before.get(name)]:
        shown = now if len(now) <= _MOST_DOMAINS else changed
        yield "domains: " + "  ".join(f"{name} {{{values_text(now[name])}}}" for name in shown)


def values_text(values: Sequence[Any] | str) -> str:
    """Long runs of whole numbers are written as ranges."""
    if isinstance(values, str):
        return values
    if not all(type(value) is int for value in values):
        return ", ".join(str(value).lower() if isinstance(value, bool) else str(value) for value in values)
    numbered = enumerate(map(int, values))
    runs = [[value for _, value in run] for _, run in groupby(numbered, lambda pair: pair[1] - pair[0])]
    return ", ".join(f"{run[0]}..{run[-1]}" if len(run) > 4 else ", ".join(map(str, run)) for run in runs)


def _listed(items: Iterable[str], size: int = 0, otherwise: str = "none") -> str:
    shown = list(items)
    return ", ".join(shown + [f"and {size - len(shown):,} more"] * (size > len(shown))) or otherwise


def findings(trace: Trace) -> Iterator[tuple[str, str]]:
    """The summary, as headings and text."""
    summary = trace.summary
    yield from ((key, summary[key]) for key in ("note", "ties") if key in summary)
    for iteration in summary.get("iterations", ()):
        limit = "".join(f" with the {key} {written(iteration[key])}" for key in ("limit", "bound") if key in iteration)
        yield f"visited{limit}", _listed(iteration["visited"])
    if "expanded" in summary:
        goal = f"; then the goal, {summary['goal']}" if "goal" in summary else ""
        yield "order of expansion", _listed(summary["expanded"]) + goal
    if "path" in summary:
        yield "path found", f"{' → '.join(summary['path'])}, cost {written(summary['cost'])}"
    headings = {"assignments": "order of assignment", "leaves": "leaves evaluated", "pruned": "pruned"}
    yield from ((heading, _listed(summary[key])) for key, heading in headings.items() if key in summary)
    if "pruned_leaves" in summary:
        yield "pruned leaves", _listed(summary["pruned_leaves"])
    if "failures" in summary:
        yield "dead ends", str(summary["failures"])
    if trace.cut_short:
        yield "the trace is cut short", trace.cut_short
