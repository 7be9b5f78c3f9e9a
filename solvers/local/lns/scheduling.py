"""The neighbourhood of task lists: anneals a schedule as a project, and proposes the best to the whole model."""

from __future__ import annotations

from collections import Counter, defaultdict
from copy import deepcopy
from graphlib import CycleError, TopologicalSorter
from itertools import accumulate, chain, pairwise, product

import numpy as np

from modeling.arrays import Ints
from modeling.constraints.flat import FlatModel
from solvers.constraint.backtracking.lists import lists_of
from solvers.core.budget import Budget
from solvers.core.primitives import Random
from solvers.local.lns.proposing import Proposer
from solvers.local.lns.structure import Structure
from solvers.local.lns.subproblems import Subproblem
from solvers.local.lns.task_lists import Annealer, Plan, Profiles, Project, anneal
from solvers.local.lns.tasks import Link, Tasks

_FEWEST_TASKS = 8
_LARGEST_TIME = 2**40
_WORK_OF_A_USE = 2  # in a step, counted in the propagators' steps
_FIRST_STEPS_A_TASK = 40
_LOOSENESS = 2  # what the mean of the tasks' ends counts for, beside the objective
_HOTTEST = 3.5  # of what a usual task's length costs, over the root of the number of tasks
_COLDEST = 0.15  # of that


class Scheduling(Proposer):
    name = "task lists"

    def __init__(
        self, annealer: Annealer, times: Ints, modes: Ints, heat: float, model: FlatModel, budget: Budget
    ) -> None:
        """`times` has each task's variable, and `modes` each mode's decision, or -1, and its value."""
        project, tasks = annealer.project, len(times)
        items = len(project.uses.items) + len(project.rivals.items) // 8
        work = _WORK_OF_A_USE * tasks * (1 + items // len(modes))
        super().__init__(anneal, annealer, work, _FIRST_STEPS_A_TASK * tasks, _COLDEST, budget)
        self._times, self._modes, self._heat = times, modes, heat
        self._decisions, self._listed = model.decisions, model.listed

    def temperature(self) -> float:
        return self._heat

    def subproblem(self) -> Subproblem | None:
        best, values = self.annealer.best, np.zeros(self._decisions, np.int64)
        if (best.starts > self.annealer.project.deadlines).any():
            return None
        chosen = np.concatenate([np.column_stack([self._times, best.starts]), self._modes[best.modes]])
        variables, own = chosen[(chosen[:, 0] >= 0) & (chosen[:, 0] < self._decisions)].T
        values[variables] = own
        if any(values[variable] not in self._listed[variable] for variable in self._listed.keys() & variables.tolist()):
            return None
        return Subproblem(values, variables)


def scheduling_of(structure: Structure, seed: int, budget: Budget) -> Scheduling | None:
    """None unless the model can be read as a project."""
    tasks, model = Tasks(structure), structure.model
    if len(tasks.uses) < _FEWEST_TASKS or not tasks.is_readable:
        return None
    links = _reachable(tasks)
    try:
        times = list(
            TopologicalSorter({task: [link.before for link in own] for task, own in links.items()}).static_order()
        )
    except CycleError:
        return None
    allowed = defaultdict(lambda: np.ones(1, np.bool_), tasks.allowed_modes())
    ranks = [np.flatnonzero(allowed[task]) for task in times]
    if not all(map(len, ranks)) or max(np.abs(model.low[times]).max(), model.high[times].max()) > _LARGEST_TIME:
        return None
    project, modes = _project(structure, tasks, links, times, ranks)
    if any(
        np.abs(spans).max(initial=0) > _LARGEST_TIME for spans in (project.lengths, project.lags, project.rivals.items)
    ):
        return None  # sums of them could overflow in the kernel
    size = len(times)
    quickest = [first + int(project.lengths[first:end].argmin()) for first, end in pairwise(project.first_mode)]
    plan = Plan(np.arange(size), np.array(quickest), *np.zeros((2, size), np.int64))
    busiest = max(Counter(use.resource for uses in tasks.uses.values() for use in uses).values())
    steps, heights, enders = np.zeros((3, len(tasks.capacities), 2 * busiest + 3), np.int64)
    profiles = Profiles(steps, heights, enders, np.zeros(len(tasks.capacities), np.int64))
    annealer = Annealer(
        project, profiles, plan, deepcopy(plan), deepcopy(plan), np.flatnonzero(project.weights), Random(seed)
    )
    usual = project.weights[annealer.costly].mean() if len(annealer.costly) else 0.0
    heat = _HOTTEST * (usual * project.lengths.mean() + project.mode_costs.std()) / size**0.5
    return Scheduling(annealer, np.array(times), modes, float(heat), model, budget)


def _reachable(tasks: Tasks) -> dict[int, list[Link]]:
    """The links into each task, and into each moment that follows from one."""
    leaving = defaultdict(list)
    for link in tasks.links():
        leaving[link.before].append(link)
    entering: dict[int, list[Link]] = {task: [] for task in tasks.uses}
    pending = list(entering)
    for task in pending:  # the list grows
        for link in leaving[task]:
            pending += [link.after] * (link.after not in entering)
            entering.setdefault(link.after, []).append(link)
    return entering


def _project(
    structure: Structure, tasks: Tasks, links: dict[int, list[Link]], times: list[int], ranks: list[Ints]
) -> tuple[Project, Ints]:
    """Also each mode's decision and value. `ranks` has the places, in its domain, of each task's allowed modes."""
    model, number = structure.model, {task: at for at, task in enumerate(times)}
    costs_of: dict[int | None, list[tuple[int, int]]] = defaultdict(list)
    for term, weight in structure.costs.items():
        if len(sources := structure.sources([term])) == 1:
            costs_of[min(sources)].append((term, weight))
    modes, costs, uses, lags, pairs = list[tuple[int, int]](), [], [], list[int](), list[list[int]]()
    for task, own in zip(times, ranks, strict=True):
        mode = tasks.mode_of(task)
        modes += [(-1, 0)] if mode is None else [(mode, model.domain(mode)[rank]) for rank in own]
        price = sum(
            (weight * tasks.by_mode(task, term) for term, weight in costs_of.get(mode, ())),
            0 * tasks.by_mode(task, None),
        )
        costs += price[own].tolist()
        columns = [
            (
                use.resource,
                tasks.by_mode(task, use.duration),
                tasks.by_mode(task, use.demand) * tasks.by_mode(task, use.present),
            )
            for use in tasks.uses.get(task, ())
        ]
        uses += [
            [(r, int(d[rank]), int(q[rank])) for r, d, q in columns if d[rank] > 0 and q[rank] > 0] for rank in own
        ]
        pairs.append([])
        for link in links[task]:
            pairs[-1] += (number[link.before], len(lags))
            lags += link.lags[ranks[number[link.before]]].tolist()
    weights = np.array([max(structure.costs.get(task, 0), 0) for task in times], float)
    scale = float(weights[weights > 0].mean()) if weights.any() else 1.0
    project = Project(
        releases=model.low[times],
        deadlines=model.high[times],
        weights=weights,
        first_mode=np.array([0, *accumulate(map(len, ranks))]),
        mode_costs=np.array(costs, float),
        lengths=np.array([max((duration for _, duration, _ in own), default=0) for own in uses]),
        uses=lists_of([list(chain.from_iterable(own)) for own in uses]),
        capacities=np.array(tasks.capacities),
        rivals=lists_of(_rivals(tasks, number, ranks)),
        links=lists_of(pairs),
        lags=np.array(lags, np.int64),
        lateness_cost=float(weights.sum() + np.abs(costs).max() + 1),
        looseness_cost=_LOOSENESS * scale / len(times),
        keeps_order=min(lags, default=0) >= 0,
    )
    return project, np.array(modes, np.int64)


def _rivals(tasks: Tasks, number: dict[int, int], ranks: list[Ints]) -> list[list[int]]:
    """For each mode, the rows that keep its task apart from others."""
    first_mode = [0, *accumulate(map(len, ranks))]
    rivals: list[list[int]] = [[] for _ in range(first_mode[-1])]

    def modes(link: Link, applies: dict[int, Ints]) -> list[tuple[int, int, int]]:
        task = number[link.before]
        own = enumerate(ranks[task].tolist(), first_mode[task])
        return [(task, mode, int(link.lags[rank])) for mode, rank in own if applies[link.before][rank]]

    for forth, back, applies in tasks.separations():
        for (one, mine, lead), (other, theirs, lag) in product(modes(forth, applies), modes(back, applies)):
            rivals[mine] += other, theirs, lead, lag
            rivals[theirs] += one, mine, lag, lead
    return rivals
