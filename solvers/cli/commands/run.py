import sys
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from typing import Annotated, Any

from typer import Option

from modeling.errors import SpecError
from modeling.meter import Stopped
from solvers.api.solving import solve
from solvers.cli.common import Common
from solvers.cli.options import Asked, Backend, Spec
from solvers.cli.printing import Status, say, terminal, warn
from solvers.cli.saving import Saving
from solvers.core.question import DECLARATIONS, RESOURCES, Question
from solvers.core.result import Result, Solution
from solvers.report.console import result_lines, solution_line
from solvers.report.states import MOST_SOLUTIONS, state_lines
from solvers.report.streams import BookStream, JsonStream, streaming
from solvers.report.summary import is_cut_short

EXAMPLES = """
solve queens8
solve queens8 -p n=12 --count --backend backtracking
solve jobshop --data ft06.txt --data-format jsplib --html schedule.html
solve ward --output roster.xlsx
solve sliding --backend astar --heuristic manhattan --draw
solve graph --backend ucs:ties=alphabetical --trace
solve tictactoe --moves "b2 a1" --backend alphabeta --trace --html tree.html
"""
_ASKED = [name for name, declaration in DECLARATIONS.items() if declaration.help and name not in RESOURCES]


def command(
    spec: Spec,
    common: Common,
    saving: Saving,
    asked: Annotated[Asked, *_ASKED],
    backend: Backend = None,
    draw: Annotated[bool, Option("--draw", help="Draw each solution of a list, or each step of a plan.")] = False,
    long: Annotated[bool, Option("--long", help="Save a row for each element, and not the table view.")] = False,
) -> None:
    """Solve a spec. This is the default: `solve SPEC` will do.

    It gives one solution, the optimum, a cheapest plan, or a game's value and best move.
    """
    question = Question(**asked)
    if long and not saving.output:
        raise SpecError("--long says how to save a table, so it needs --output FILE")
    try:
        model = common.load(spec)
    except Stopped:
        common.give_up(**({"count": 0, "complete": False} if question.enumerates else {}))
    pictured: list[Solution] = []
    with ExitStack() as files:
        streams: list[JsonStream | BookStream] = []
        if saving.output:
            streams.append(files.enter_context(streaming(saving.output, model, long)))
        if common.as_json:
            streams.append(JsonStream(sys.stdout))
        show = _printer(model, draw and not question.over)  # a part of a solution cannot be drawn

        def deliver(solution: Solution) -> None:
            for stream in streams:
                stream.add(solution)
            if saving.html and not question.over and len(pictured) < MOST_SOLUTIONS:
                pictured.append(solution)
            if not common.as_json and not saving.output:
                show(solution)

        has_screen = not (question.lists and sys.stdout.isatty() and not saving.output)
        with common.progress(has_screen):
            result = solve(model, backend, **asked, **common.resources, on_solution=deliver if question.lists else None)
        for stream in streams:
            stream.end(result)
    if saving.html:
        from solvers.report.pages import result_page

        saving.save_page(result_page(replace(result, solutions=pictured)))
    elif result.trace is not None and not common.as_json:
        from solvers.report.steps import trace_lines

        say(*trace_lines(result.trace), "")
    if not common.as_json:
        say(*result_lines(result, terminal(), draw))
    if result.status == "unsatisfiable" and model.kind == "constraints":
        (warn if common.as_json else say)(
            f"to see which constraints conflict: solve explain {common.arguments_for(spec)}"
        )
    common.exit(_status(result))


def _printer(model: Any, draw: bool) -> Callable[[Solution], None]:
    screen = terminal()
    if draw:
        return lambda solution: say(*state_lines(model, model.from_json(solution), screen), "")
    return lambda solution: say(solution_line(solution))


def _status(result: Result) -> Status:
    return Status.UNKNOWN if result.status == "unknown" or is_cut_short(result) else Status.ANSWERED
