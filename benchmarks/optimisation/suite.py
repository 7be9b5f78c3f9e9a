"""A suite of XCSP3 instances: the default backend beside CPMpy, and our own engine beside ACE."""

import csv
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from benchmarks.optimisation.jobs import SECONDS, WORKERS
from benchmarks.speed.comparisons import side
from benchmarks.speed.measuring import Side, Skipped

FOLDER = Path("xcsp3_suite")
TARGET, OWN_TARGET = 105, 90
_ONE_CORE = {"seconds": SECONDS, "workers": 1}


def table(answer_of: Callable[[Side], list], data: Path | None) -> Iterator[list[str]]:
    known, limits = _known(data), {"seconds": SECONDS, "workers": WORKERS}
    yield [*_headings(known), "target", "verdict"]
    ours = _tally(known, lambda path: answer_of(side("best.reached", spec=path, data=[], seed=0, **limits)))
    yield ["Queenside", *ours.cells(), str(TARGET), ours.verdict(TARGET)]
    theirs = _tally(known, lambda path: answer_of(side("cpmpy.reached", path=path, **limits)))
    yield ["CPMpy", *theirs.cells(), "", ""]


def ace_table(answer_of: Callable[[Side], list], data: Path | None) -> Iterator[list[str]]:
    known = _known(data)
    yield _headings(known)
    yield ["ACE", *_tally(known, lambda path: answer_of(side("ace.reached", path=path, **_ONE_CORE))).cells()]


def own_table(answer_of: Callable[[Side], list], data: Path | None, page: Path) -> Iterator[list[str]]:
    """ACE takes long, so its count is the one that was last written on the page."""
    known, arguments = _known(data), {"data": [], "seed": 0, "backend": "backtracking", **_ONE_CORE}
    yield [*_headings(known), "target", "verdict"]
    ours = _tally(known, lambda path: answer_of(side("best.reached", spec=path, **arguments)))
    ace = re.search(r"^\| ACE \| (\d+) ", page.read_text(), re.M)
    verdict = ours.verdict(max(OWN_TARGET, int(ace[1]) + 1 if ace else 0))
    verdict = "ACE is not measured" if verdict == "met" and not ace else verdict
    yield ["`backtracking`", *ours.cells(), f"{OWN_TARGET}, and more than ACE", verdict]


@dataclass
class _Tally:
    finished: int = 0
    answered: int = 0
    wrong: list[str] = field(default_factory=list)

    def cells(self) -> list[str]:
        return [str(self.finished), str(self.answered), ", ".join(self.wrong) or "none"]

    def verdict(self, target: int) -> str:
        return "**failed**" if self.wrong else "met" if self.finished >= target else "**missed**"


def _known(data: Path | None) -> list[dict[str, str]]:
    if not (data and (data / FOLDER).is_dir()):
        raise Skipped(f"needs `DATA` to hold {FOLDER}")
    return list(csv.DictReader((data / FOLDER / "expected.csv").read_text().splitlines()))


def _headings(known: list[dict[str, str]]) -> list[str]:
    return ["solver", f"finished, of {len(known)}", "with an answer", "contradictions"]


def _tally(known: list[dict[str, str]], answer_to: Callable[[Path], list]) -> _Tally:
    tally = _Tally()
    for row in known:
        status, objective = answer_to(FOLDER / f"{row['instance']}.xml")
        tally.finished += is_finished(row["goal"], status)
        tally.answered += status != "unknown"
        tally.wrong += [row["instance"]] * contradicts(row, status, objective)
    return tally


def is_finished(goal: str, status: str) -> bool:
    return status in ("optimal", "unsatisfiable") or (goal, status) == ("satisfy", "solved")


def contradicts(known: dict[str, str], status: str, objective: float | None) -> bool:
    if "unknown" in (status, known["known"]):
        return False
    if "unsatisfiable" in (status, known["known"]) or known["goal"] == "satisfy":
        return (status == "unsatisfiable") != (known["known"] == "unsatisfiable")
    gain = (float(known["objective"]) - objective) * (1 if known["goal"] == "min" else -1)
    return (gain > 0 and known["known"] == "optimal") or (gain < 0 and status == "optimal")
