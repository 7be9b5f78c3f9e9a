"""Answer a job from its mask table."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from modeling.arrays import Ints
from solvers.constraint.job import Job, Outcome
from solvers.constraint.masks.counting import count
from solvers.constraint.masks.lanes import Lanes
from solvers.constraint.masks.search import Search
from solvers.constraint.masks.symmetry import fixed_by, leaders, proved_group
from solvers.constraint.masks.table import MaskTable
from solvers.scaling.pieces import Tally


def run(table: MaskTable, job: Job) -> Outcome:
    """The job's own model may be the one before presolving, which its symmetries speak of."""

    def prove() -> Ints | None:
        return proved_group(table, job.symmetries(), job.flat.low)

    if not job.report_leaders:
        return _outcome(*count(table, job, prove)) if job.goal == "count" else _list(table, job)
    group = prove()
    if group is not None and job.goal == "count":
        return _count_classes(table, job, group)
    job.refuse_pieces()
    return _list(table, job, group)


def _list(table: MaskTable, job: Job, group: Ints | None = None) -> Outcome:
    live = table.narrowed()
    if live is None:
        return Outcome(complete=True, stats=_stats(Tally()))
    search = Search(Lanes(table, live, dual=True), job.budget)
    report = job.report_leaders if job.report_leaders and group is not None else job.report
    for options in search.solutions():
        rows = table.decisions(options if group is None else leaders(group, options))
        rows = rows[np.lexsort(rows.T[::-1])][: 1 if job.goal == "first" else None]
        if len(rows) and not report(rows):
            break
    return Outcome(complete=search.is_finished(), stats=_stats(search.tally))


def _count_classes(table: MaskTable, job: Job, group: Ints) -> Outcome:
    """Burnside's lemma: there are as many classes as the solutions that a member leaves fixed, on average."""
    tally, complete = count(table, job, lambda: group)
    for member in group[1:]:
        if complete and (fixed := fixed_by(table, member)):
            part, complete = count(fixed, replace(job, checkpoint=None), lambda: None)
            tally.add(part)
    tally.count = -(-tally.count // len(group))  # rounded up, an unfinished sum is still a lower bound
    return _outcome(tally, complete)


def _outcome(tally: Tally, complete: bool) -> Outcome:
    return Outcome(complete, tally.count, _stats(tally))


def _stats(tally: Tally) -> dict[str, int | float | str]:
    """Each node applies one row of the table."""
    return {"nodes": tally.nodes, "failures": tally.failures, "propagations": tally.nodes}
