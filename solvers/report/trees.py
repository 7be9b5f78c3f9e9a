"""A trace, as the data that the page's tree explorer reads."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from modeling.errors import printable, shortened
from solvers.core.inputs import kind_of
from solvers.core.result import Result
from solvers.core.trace import Step, Trace, TraceNode, written
from solvers.report.node_pictures import Gallery
from solvers.report.steps import findings, remarks, values_text

_LONGEST_FINDING = 240
_MOST_SINGLED_OUT = 20  # values of a domain


def tree_data(result: Result) -> dict[str, Any]:
    trace, model = result.trace, result.model
    assert trace
    depths: list[int] = []
    for node in trace.nodes:
        depths.append(0 if node.parent is None else depths[node.parent] + 1)
    gallery = Gallery(model, trace)
    drawn = {number: gallery.of(number) for number in sorted(range(len(depths)), key=depths.__getitem__)}
    last = "the trace is cut short" if trace.truncated else "the search is over"
    closing = [printable(f"{heading}: {shortened(text, _LONGEST_FINDING)}") for heading, text in findings(trace)]
    return {
        "nodes": [_node(node) | {"depth": depths[number]} | drawn[number] for number, node in enumerate(trace.nodes)],
        "steps": [*_steps(trace), {"event": "end", "node": None, "text": last, "remarks": closing}],
        "variables": list(map(printable, trace[0].get("domains", ()))),
        "pictures": list(gallery.drawn),
        "thumbnails": gallery.fits_in_nodes and bool(gallery.drawn),
        "has_boards": gallery.has_boards,
        "cut_short": trace.cut_short,
        "players": list(map(printable, getattr(model, "players", ()))),
        "has_chance": any(node.facts.get("mover") == "chance" for node in trace.nodes),
        "kind": kind_of(model),
    }


def _node(node: TraceNode) -> dict[str, Any]:
    """A value waits for the step that finds it. One that the search never saw is there from the start."""
    facts = {name: printable(each) if isinstance(each, str) else written(each) for name, each in node.facts.items()}
    if node.mark != "pruned":
        facts.pop("value", None)
    facts.pop("expanded", None)
    names = {"label": printable(str(node.label)), "name": printable(node.name)}
    steps = {"made": node.made_at, "marked": node.marked_at}
    return {"parent": node.parent, "mark": node.mark, "facts": facts, **names, **steps}


def _steps(trace: Trace) -> Iterator[dict[str, Any]]:
    """Each holds the facts that it changes in its node, and the domains that differ from the last step's."""
    domains: dict[str, Any] = {}
    for step in trace:
        shown = {"event": step["event"], "node": step["node"], "text": printable(step["text"])}
        shown |= {"remarks": list(map(printable, remarks(step))), "facts": _facts(trace, step)}
        if "frontier" in step:
            shown |= {"frontier": [entry["node"] for entry in step["frontier"]], "waiting": step["frontier_size"]}
            shown |= {"backward": True} if step.get("backward") else {}
        if "queue" in step:
            shown |= {"queue": [printable(" → ".join(arc)) for arc in step["queue"]], "waiting": step["queue_size"]}
        if "domains" in step:
            now = enumerate(step["domains"].items())
            shown["domains"] = {at: _values(values) for at, (name, values) in now if values != domains.get(name)}
            shown["lost"] = [[printable(each["variable"]), _values(each["values"])] for each in step["removed"]]
            shown |= {"is_wipe_out": True} if "wiped_out" in step else {}
            domains = step["domains"]
        yield shown


def _facts(trace: Trace, step: Step) -> dict[str, str]:
    if step["event"] == "expand":
        return {"expanded": str(trace.nodes[step["node"]].facts["expanded"])}
    if "domains" in step:
        return {}
    facts: dict[str, str] = {name: written(step[name]) for name in ("value", "alpha", "beta") if name in step}
    if "bound" in step and "value" in facts:
        facts["value"] = {"upper": "≤ ", "lower": "≥ "}[step["bound"]] + facts["value"]
    return facts


def _values(values: list[Any] | str) -> list[str]:
    is_few = not isinstance(values, str) and len(values) <= _MOST_SINGLED_OUT
    return [printable(values_text(each)) for each in ([[value] for value in values] if is_few else [values])]
