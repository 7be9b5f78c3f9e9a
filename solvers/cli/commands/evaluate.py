from collections.abc import Iterator
from typing import Annotated, Any

from typer import Argument

from modeling.expressions.values import Value, is_array
from solvers.api.games import evaluate
from solvers.cli.common import Common
from solvers.cli.games import load_game, working
from solvers.cli.options import Moves, Spec, Start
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
            metavar="[EXPRESSION]",
            help="An evaluation's name, any expression, or FILE.py:NAME. By default, the first evaluation.",
        ),
    ] = None,
    moves: Moves = "",
    start: Start = None,
) -> None:
    """Print what an evaluation makes of a position, term by term, and the game's features."""
    game = load_game(common, spec)
    with working(common):
        result = evaluate(game, expression, moves=moves, start=start, **common.resources)
    if result.total is None and common.budget.exhausted():
        common.give_up()
    common.finish(result.to_json(), _lines(result.to_json()))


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
