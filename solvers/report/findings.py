"""What `explain` and `check` found, in words."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from solvers.core.figures import counted, figure, figures
from solvers.report.summary import constraint_name

if TYPE_CHECKING:
    from solvers.api.auditing import Check
    from solvers.constraint.explain import Explanation

NO_CONFLICT = "no conflict: the spec has a solution"
_VERDICTS = {True: "holds", False: "false", None: "undecided"}


def constraint_sets(result: Explanation) -> Iterator[tuple[str, list[dict[str, Any]]]]:
    """The conflict and the removal, each under a heading. A constraint has its `file`, `line` and `text`."""
    if result.conflict:
        rules = result.conflict_by_rule or []
        by_rule = [each | {"text": f"{each['name']}, {counted(each['count'], 'constraint')}"} for each in rules]
        heading = f"{counted(len(result.conflict), 'constraint')} cannot hold ({_quality_of_conflict(result)})"
        yield heading, _named(result.conflict) if result.minimal else by_rule
    if result.removal:
        quality = "no fewer will do" if result.removal_smallest else "fewer may do"
        heading = f"there is a solution without {counted(len(result.removal), 'constraint')} ({quality})"
        yield heading, _named(result.removal)


def _named(constraints: list[dict[str, Any]]) -> list[dict[str, Any]]:
    return [each | {"text": constraint_name(each)} for each in constraints]


def _quality_of_conflict(result: Explanation) -> str:
    if result.smallest:
        return "no conflict is smaller"
    return "each is needed" if result.minimal else "cut short, so some may not be needed"


def check_lines(found: Check) -> Iterator[str]:
    yield from (f"warning: {warning}" for warning in found.warnings)
    yield from found.faults
    for claim in found.claims:
        tested = f" ({counted(claim['tested'], 'position')})" if claim.get("tested") else ""
        yield f"{_VERDICTS[claim['holds']]}: {claim['claim']}{tested}"
    yield from (f"broken: {constraint_name(s)}, penalty {figure(s['penalty'])}" for s in found.broken or ())
    if found.note:
        yield f"note: {found.note}"


def check_verdict(found: Check) -> tuple[str, str]:
    """A word, and what it rests on."""
    amounts = {"objective": found.objective, "cost": found.cost}
    stated = "".join(f"; {name} {figures(amount)}" for name, amount in amounts.items() if amount is not None)
    return {True: "valid", False: "invalid", None: "unknown"}[found.valid], f"checked {found.checked}{stated}"
