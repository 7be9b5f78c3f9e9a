from collections.abc import Iterator
from typing import Annotated

from typer import Option

from solvers.api.comparison import Comparison, compare
from solvers.api.sweep_text import parse_sweep
from solvers.cli.common import Common
from solvers.cli.options import Asked, Specs, Sweep
from solvers.cli.printing import Status, terminal
from solvers.cli.saving import Saving
from solvers.core.registry import split_backends
from solvers.report.sheets import comparison_sheet
from solvers.report.summary import is_cut_short, verdict

EXAMPLES = """
solve compare queens8 queens_pairwise --count
solve compare queens8 --backends backtracking:inference=none,backtracking:inference=forward --sweep n=4..12
solve compare queens8 --backends dfs,astar,annealing --formulations incremental,swap
solve compare sliding --backends bfs,astar --heuristics manhattan,misplaced --html puzzle.html
solve compare tictactoe --backends minimax,alphabeta --output runs.csv
"""
_STYLES = {True: "bold green", False: "bold red", None: "bold yellow"}


def command(
    specs: Specs,
    common: Common,
    saving: Saving,
    asked: Annotated[Asked, "count", "unique", "depth", "by", "moves"],
    backends: Annotated[
        list[str] | None,
        Option(
            "--backends", "--backend", "-b", metavar="A,B", help="Each may have options. By default, the usual ones."
        ),
    ] = None,
    formulations: Annotated[
        list[str] | None, Option("--formulations", "--formulation", metavar="A,B", help="For a constraint spec.")
    ] = None,
    heuristics: Annotated[
        list[str] | None, Option("--heuristics", "--heuristic", metavar="A,B", help="For a puzzle.")
    ] = None,
    evaluations: Annotated[
        list[str] | None, Option("--evaluations", "--evaluation", metavar="A,B", help="For a game.")
    ] = None,
    sweep: Sweep = None,
) -> None:
    """Run several backends or specs, and check that they agree.

    --time-limit is for each run. With neither it nor --backends, each run gets 10 seconds.
    """
    asked["count"] |= asked["unique"]
    with common.progress():
        comparison = compare(
            specs,
            [backend for text in backends or () for backend in split_backends(text)],
            formulations=_listed(formulations),
            heuristics=_listed(heuristics),
            evaluations=_listed(evaluations),
            sweep=parse_sweep(sweep),
            loader=common.read,
            **asked,
            **common.resources,
        )
    saving.save(comparison)
    common.finish(comparison.to_json(), _lines(comparison), _status(comparison))


def _listed(texts: list[str] | None) -> list[str]:
    return [name.strip() for text in texts or () for name in text.split(",") if name.strip()]


def _lines(comparison: Comparison) -> Iterator[str]:
    yield from comparison_sheet(comparison).lines(terminal())
    yield terminal().styled(verdict(comparison), _STYLES[comparison.agree])
    yield from comparison.disagreements


def _status(comparison: Comparison) -> Status:
    if comparison.disagreements:
        return Status.FAILED
    has_finished = any(run.status != "unknown" and not is_cut_short(run) for run in comparison.runs)
    return Status.ANSWERED if has_finished else Status.UNKNOWN
