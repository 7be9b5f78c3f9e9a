from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, get_args

from typer import Option

from modeling.constraints.flat import Global
from modeling.constraints.grounding import ground
from modeling.constraints.model import ConstraintModel
from modeling.constraints.symmetry import generators_of
from modeling.expressions.meter import METER
from modeling.loading import Model
from modeling.rules.checks import Survey
from modeling.rules.lines import positions, read_moves
from modeling.rules.search import SearchModel
from solvers.checking import check_rules
from solvers.cli import saved
from solvers.cli.common import Common
from solvers.cli.options import Moves, Spec
from solvers.cli.printing import Status, terminal
from solvers.question import Question
from solvers.report.figures import counted, figure
from solvers.report.scenes import painter
from solvers.report.summary import constraint_name

EXAMPLES = """
solve check roster.yaml
solve queens8 --json > answer.json && solve check queens8 --solution answer.json
"""

_VERDICTS = {True: "holds", False: "false", None: "undecided"}

Report = dict[str, Any]


def command(
    spec: Spec,
    common: Common,
    solution: Annotated[Path | None, Option(metavar="FILE", help="Verify this saved --json result.")] = None,
    moves: Moves = "",
) -> None:
    """Look for mistakes in a spec, or verify a saved result.

    Rules are tried in every position, if a few seconds or --time-limit allow, and so are a puzzle's heuristics.
    """
    model = common.load(spec)
    Question(moves=moves).check_suits(model.kind)

    def examine() -> Report:
        with METER.stopping_when(common.budget.exhausted):
            if solution:
                return _verified(model, saved.read_saved(solution, model.kind), moves)
            if isinstance(model, ConstraintModel):
                return _grounded(model)
            painter(model).pictures(model.values(positions(model, read_moves(model, moves))[-1]))
            return _surveyed(check_rules(model, common.budget, common.seed))

    common.budget.activity = "checking"
    report: Report = {"kind": model.kind, "warnings": [], "faults": []} | common.run(examine)
    report = {"valid": not report["faults"], **report}
    common.finish(report, _lines(report), Status.ANSWERED if report["valid"] else Status.FAILED)


def _verified(model: Model, result: saved.Saved, moves: str) -> Report:
    found: Report = {}
    if isinstance(model, ConstraintModel):
        _grounded(model)  # a mistake in the spec must not pass for one in the solution
        checked = counted(len(result["solutions"]), "solution") if result.get("solutions") else "the solution"
        faults = saved.solution_faults(model, result, found)
    elif isinstance(model, SearchModel):
        checked, faults = "the plan", saved.plan_faults(model, result, found)
    elif result.get("games"):
        checked, faults = counted(len(result["games"]), "game"), saved.game_faults(model, result)
    else:
        checked, faults = "the line", saved.line_faults(model, result, moves)
    return {"checked": checked, "faults": list(faults)} | found


def _grounded(model: ConstraintModel) -> Report:
    ground(model, get_args(Global))
    generators_of(model)
    model.hints()
    return {"checked": f"{counted(model.size, 'variable')} and {counted(len(model.entries), 'constraint')}"}


def _surveyed(survey: Survey) -> Report:
    checked = f"{'all ' * survey.exhaustive}{counted(survey.positions, 'position')}"
    return {
        "checked": checked + (f" and {counted(survey.games, 'whole random game')}" if survey.games else ""),
        "complete": survey.exhaustive,
        "claims": [{"claim": claim.text, "holds": claim.holds, "tested": claim.tested} for claim in survey.claims],
        "faults": list(map(str, survey.faults)),
        "warnings": list(map(str, survey.warnings)),
    } | ({"note": survey.note} if survey.note else {})


def _lines(report: Report) -> Iterator[str]:
    yield from (f"warning: {warning}" for warning in report["warnings"])
    yield from report["faults"]
    for claim in report.get("claims", ()):
        yield f"{_VERDICTS[claim['holds']]}: {claim['claim']} ({counted(claim['tested'], 'position')})"
    yield from (f"broken: {constraint_name(s)}, penalty {figure(s['penalty'])}" for s in report.get("broken", ()))
    if "note" in report:
        yield f"note: {report['note']}"
    amounts = [f"; {name} {figure(report[name])}" for name in ("objective", "cost") if name in report]
    word, style = ("valid", "bold green") if report["valid"] else ("invalid", "bold red")
    yield terminal().styled(f"{word}: checked {report['checked']}{''.join(amounts)}", style)
