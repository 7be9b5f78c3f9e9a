"""A suite of XCSP3 instances, beside CPMpy on the same cores."""

import csv
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.optimisation.jobs import SECONDS, WORKERS
from benchmarks.speed.comparisons import side
from benchmarks.speed.measuring import Side, Skipped

FOLDER = Path("xcsp3_suite")
TARGET = 105


def table(answer_of: Callable[[Side], list], data: Path | None) -> Iterator[list[str]]:
    if not (data and (data / FOLDER).is_dir()):
        raise Skipped(f"needs `DATA` to hold {FOLDER}")
    known = list(csv.DictReader((data / FOLDER / "expected.csv").read_text().splitlines()))
    yield ["solver", f"finished, of {len(known)}", "with an answer", "contradictions", "target", "verdict"]
    for solver in ("Queenside", "CPMpy"):
        tally = defaultdict(list)
        for row in known:
            path, limits = FOLDER / f"{row['instance']}.xml", {"seconds": SECONDS, "workers": WORKERS}
            ours = side("best.reached", spec=path, data=[], seed=0, **limits)
            status, objective = answer_of(ours if solver == "Queenside" else side("cpmpy.reached", path=path, **limits))
            tally["finished"] += [row["instance"]] * is_finished(row["goal"], status)
            tally["answered"] += [row["instance"]] * (status != "unknown")
            tally["wrong"] += [row["instance"]] * contradicts(row, status, objective)
        verdict = "**failed**" if tally["wrong"] else "met" if len(tally["finished"]) >= TARGET else "**missed**"
        counts = [str(len(tally["finished"])), str(len(tally["answered"])), ", ".join(tally["wrong"]) or "none"]
        yield [solver, *counts, *([str(TARGET), verdict] if solver == "Queenside" else ["", ""])]


def is_finished(goal: str, status: str) -> bool:
    return status in ("optimal", "unsatisfiable") or (goal, status) == ("satisfy", "solved")


def contradicts(known: dict[str, str], status: str, objective: float | None) -> bool:
    if "unknown" in (status, known["known"]):
        return False
    if "unsatisfiable" in (status, known["known"]) or known["goal"] == "satisfy":
        return (status == "unsatisfiable") != (known["known"] == "unsatisfiable")
    gain = (float(known["objective"]) - objective) * (1 if known["goal"] == "min" else -1)
    return (gain > 0 and known["known"] == "optimal") or (gain < 0 and status == "optimal")
