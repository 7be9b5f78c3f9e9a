from collections.abc import Iterator
from typing import Annotated, Any

from typer import Argument

from modeling.errors import SpecError
from modeling.expressions.nodes import Node
from modeling.expressions.values import Value, is_array
from modeling.meter import METER
from modeling.rules.lines import reached_by
from modeling.rules.terms import terms
from modeling.source import Text
from solvers.cli.common import Common
from solvers.cli.games import starting_job
from solvers.cli.options import Moves, Spec, Start
from solvers.games.base.line import Line
from solvers.report.terminal import aligned

EXAMPLES = """
solve evaluate shannon --moves "e2e4 d7d5 e4d5"
solve evaluate turochamp position_play --moves e2e3
solve evaluate chess "mobility(white) - mobility(black)"
"""
_WIDEST = 70


def command(
    spec: Spec,
    common: Common,
    expression: Annotated[
        str | None,
        Argument(
            metavar="[EXPRESSION]", help="An evaluation's name, or any expression. By default, the first evaluation."
        ),
    ] = None,
    moves: Moves = "",
    start: Start = None,
) -> None:
    """Print what an evaluation makes of a position, term by term, and the game's features."""
    line = starting_job(common, spec, moves, start).line

    def work() -> dict[str, Any]:
        with METER.stopping_when(common.budget.exhausted):
            return _report(line, expression)

    report = common.run(work)
    common.finish(report, _lines(report))


def _report(line: Line, expression: str | None) -> dict[str, Any]:
    model = line.rules.model
    assert model
    named = model.spec.evaluations
    name = Text(expression) if expression is not None else next(iter(named), None)
    if name is None:
        raise SpecError("this game names no evaluations", None, "give an expression after the spec")
    text = named.get(name, name)

    def value(node: Node) -> Value:
        with reached_by(model, line.actions(), line.state):
            return model.value_after(node, line.states)

    return {
        "expression": name,
        "total": value(model.scope.expression(text)),
        "terms": [{"term": spelling, "value": value(node)} for spelling, node in terms(model.scope, text)],
        "features": {feature: value(node) for feature, node in model.features.items()},
    }


def _lines(report: dict[str, Any]) -> Iterator[str]:
    features = {
        name: value for name, value in report["features"].items() if all(name != t["term"] for t in report["terms"])
    }
    rows = [(name, _shown(value)) for name, value in features.items()]
    if features:
        rows.append(("", ""))
    rows += [(_cut(term["term"]), _shown(term["value"])) for term in report["terms"] if len(report["terms"]) > 1]
    yield from aligned([*rows, (_cut(f"= {report['expression']}"), _shown(report["total"]))], "<>")


def _shown(value: Value) -> str:
    if is_array(value):
        return _cut(f"[{', '.join(map(_shown, value))}]")
    if isinstance(value, float):
        return f"{round(value, 4) + 0:.12g}"  # adding 0 drops the sign of -0.0
    return _cut(str(value).lower() if isinstance(value, bool) else str(value))


def _cut(text: str) -> str:
    return text if len(text) <= _WIDEST else f"{text[: _WIDEST - 3]}..."
