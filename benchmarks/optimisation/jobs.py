"""Real jobs, written the obvious way, beside CP-SAT on a model that was written for each. All are minimised."""

from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from benchmarks.speed.comparisons import side
from benchmarks.speed.measuring import Side

SECONDS, WORKERS, SEEDS = 10, 2, 3
SPECS = Path(__file__).with_name("specs")


class Job(NamedTuple):
    title: str
    spec: str
    """Bundled, or in `specs` here."""
    by_hand: str
    files: str


JOBS = [
    Job("ward roster", "ward", "rostering.ward", "ward/staff.csv ward/requests.csv ward/cover.csv ward/leave.csv"),
    Job("timetable comp01", "timetable", "rostering.timetable", "comp01.json"),
    Job("flexible shop mk04", "flexible_shop", "scheduling.flexible_shop", "mk04.json"),
    Job("flexible shop mk10", "flexible_shop", "scheduling.flexible_shop", "mk10.json"),
    Job("mk01 with setups", "shop_setups.yaml", "scheduling.flexible_shop", "mk01_setup.json"),
    Job("project J60_9_1", "rcpsp.yaml", "scheduling.project", "J60_9_1.json"),
    Job("vans A-n32-k5", "deliveries", "routing.deliveries", "A-n32-k5.json"),
    Job("vans X-n101-k25", "deliveries", "routing.deliveries", "X-n101-k25.json"),
    Job("time windows R101, 25 customers", "time_windows.yaml", "routing.deliveries", "R101_25.json"),
    Job("a tour with prizes", "prizes.yaml", "routing.prizes", "prize25.json"),
    Job("bin packing u120", "binpack", "packing.bins", "u120_00.json"),
    Job("facilities", "facilities.yaml", "packing.facilities", "cfl.json"),
]


def table(answer_of: Callable[[Side], list]) -> Iterator[list[str]]:
    yield ["job", "Queenside", "CP-SAT by hand", "ratio of the means", "verdict"]
    for job in JOBS:
        spec = str(SPECS / job.spec) if job.spec.endswith(".yaml") else job.spec
        shared = {"data": [Path("jobs", name) for name in job.files.split()], "seconds": SECONDS, "workers": WORKERS}
        ours = [answer_of(side("best.reached", spec=spec, seed=seed, **shared)) for seed in range(SEEDS)]
        theirs = [answer_of(side("by_hand.reached", model=job.by_hand, seed=seed, **shared)) for seed in range(SEEDS)]
        yield [job.title, _listed(ours), _listed(theirs), *judged(ours, theirs)]


def judged(ours: list[list], theirs: list[list]) -> list[str]:
    """The peer's mean objective over ours, and a verdict. An answer is a status and an objective."""
    found = [objective for _, objective in ours + theirs if objective is not None]
    if any(status == "optimal" and objective > min(found) for status, objective in ours + theirs):
        return ["", "**failed**: a proof is contradicted"]
    mine, other = (
        fmean(float("inf") if value is None else value for _, value in answers) for answers in (ours, theirs)
    )
    ratio = f"{other / mine:.3f}" if 0 < mine < float("inf") > other else ""
    return [ratio, "ahead" if mine < other else "level" if mine == other else "**behind**"]


def _listed(answers: list[list]) -> str:
    return " / ".join(
        "none" if value is None else f"{value:,}" + "\\*" * (status == "optimal") for status, value in answers
    )
