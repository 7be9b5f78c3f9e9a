import ast
import inspect
from collections.abc import Iterator
from itertools import pairwise
from typing import Annotated, Any

from typer import Option

from solvers.cli.common import Common
from solvers.cli.options import Count, OptionalSpec
from solvers.cli.printing import terminal
from solvers.core.backends import Backend
from solvers.core.options import BackendOptions
from solvers.core.question import Question
from solvers.core.refusals import refusal
from solvers.core.registry import find_backend, known_backends
from solvers.report.console import headed
from solvers.report.sheets import Sheet

EXAMPLES = """
solve backends
solve backends queens8 --count
solve backends --backend backtracking
"""


def command(
    common: Common,
    spec: OptionalSpec = None,
    backend: Annotated[
        str | None, Option("--backend", "-b", metavar="NAME", help="Describe this one, with its options.")
    ] = None,
    count: Count = False,
) -> None:
    """List the backends, or say which of them can run a spec."""
    chosen = [find_backend(backend)[0]] if backend else list(known_backends().values())
    rows: list[dict[str, Any]] = [
        {key: getattr(each, key) for key in ("name", "family", "summary", "complete")}
        | {"optimal": each.optimal != "no"}
        for each in chosen
    ]
    if spec:
        model, question = common.load(spec), Question(count=count)
        question.check_suits(model.kind)
        for row, each in zip(rows, chosen, strict=True):
            reason = refusal(each, model, question)
            row |= {"applies": not reason, "reason": reason}
    if backend:
        rows[0]["options"] = _options(chosen[0])
    common.finish({"backends": rows}, _lines(rows))


def _options(backend: Backend) -> dict[str, dict[str, Any]]:
    options = type(backend.options(""))
    helps = {
        name: text
        for base in options.__mro__[::-1]
        if issubclass(base, BackendOptions)
        for name, text in _docstrings(base)
    }
    return {
        name: {"default": option.get("default"), "choices": _choices(option), "help": helps.get(name, "")}
        for name, option in options.model_json_schema()["properties"].items()
    }


def _docstrings(options: type) -> Iterator[tuple[str, str]]:
    """The text beneath each field. pydantic can read it too, but at every start-up."""
    [definition] = ast.parse(inspect.getsource(options)).body
    for pair in pairwise(ast.iter_child_nodes(definition)):
        match pair:
            case ast.AnnAssign(ast.Name(name)), ast.Expr(ast.Constant(str(text))):
                yield name, " ".join(text.split())


def _choices(option: dict[str, Any]) -> list[str]:
    return [choice for part in (option, *option.get("anyOf", ())) for choice in part.get("enum", ())]


def _lines(rows: list[dict[str, Any]]) -> Iterator[str]:
    rows = sorted(rows, key=lambda row: not row.get("applies"))
    columns = {
        "backend": [row["name"] for row in rows],
        **{key: [("no", "yes")[row[key]] for row in rows if key in row] for key in ("applies", "complete", "optimal")},
        "about": [row.get("reason") or row["summary"] for row in rows],
    }
    yield from Sheet.of(columns, columns).lines(terminal())
    for name, option in rows[0].get("options", {}).items():
        default = "" if option["default"] is None else f" Default: {str(option['default']).lower()}."
        choices = f" One of {', '.join(map(str, option['choices']))}." if option["choices"] else ""
        yield from headed([(f"  {name}", option["help"] + choices + default)], terminal())
