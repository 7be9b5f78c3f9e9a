"""Annealing on a list of tasks. A schedule is made from it by giving each task, in turn, its earliest start.

A step takes a task that holds up the objective, and moves it along the list or gives it another mode.
"""

import math
from dataclasses import dataclass

from modeling.arrays import Floats, Ints
from solvers.constraint.backtracking.lists import Lists, sort_by
from solvers.core.budget import Pulse
from solvers.core.primitives import Random, copy_into

NOBODY = -1
FOREVER = 2**60
RESOURCE, DURATION, DEMAND = range(3)
TASK, MODE, GAP_BEFORE, GAP_AFTER = range(4)

_CRITICAL = 0.7  # the share of steps that take a task on a critical path
_REACH = 0.15  # of the list: the furthest that a task moves in a step


@dataclass(frozen=True)
class Project:
    """A task may also be a moment that uses nothing, such as the end of all."""

    releases: Ints
    deadlines: Ints
    weights: Floats
    """What a unit of each task's start costs."""
    first_mode: Ints
    """Modes are numbered through all the tasks. Those of task `t` run from `first_mode[t]` up to the next task's."""
    mode_costs: Floats
    lengths: Ints
    uses: Lists
    """For each mode, rows of RESOURCE, DURATION and DEMAND, one after another."""
    capacities: Ints
    rivals: Lists
    """For each mode, rows of another TASK, its MODE, and the least gaps from this start to that one and back."""
    links: Lists
    """For each task, pairs of a predecessor and a place in `lags`, where one lag for each of its modes follows."""
    lags: Ints
    lateness_cost: float
    looseness_cost: float
    """Of each unit by which any task ends later. It tells apart the many schedules that have one objective."""
    keeps_order: bool
    """No lag is negative, so the order of the starts is an order in which the tasks can be placed."""


@dataclass(frozen=True)
class Profiles:
    """For each resource, its load as a step function: from `times[k]` on, it is `heights[k]`."""

    times: Ints
    heights: Ints
    enders: Ints
    """A task that ends at each time."""
    sizes: Ints

    def clear(self) -> None:
        for resource in range(len(self.sizes)):
            self.sizes[resource], self.heights[resource, 0] = 2, 0
            self.times[resource, 0], self.times[resource, 1] = -FOREVER, FOREVER

    def step_at(self, resource: int, time: int) -> int:
        step = int(self.sizes[resource]) - 2
        while self.times[resource, step] > time:
            step -= 1
        return step

    def earliest(self, resource: int, start: int, duration: int, room: int) -> int:
        """The first step at which a task fits, if that is later than its start, and else NOBODY."""
        step, found = self.step_at(resource, start), NOBODY
        while self.times[resource, step] < start + duration and step < self.sizes[resource] - 2:
            step += 1
            if self.heights[resource, step - 1] > room:
                start, found = int(self.times[resource, step]), step
        return found

    def occupy(self, resource: int, start: int, duration: int, demand: int, task: int) -> None:
        first, last = self._split(resource, start), self._split(resource, start + duration)
        self.enders[resource, last] = task
        for step in range(first, last):
            self.heights[resource, step] += demand

    def _split(self, resource: int, time: int) -> int:
        times, heights, enders = self.times[resource], self.heights[resource], self.enders[resource]
        step = self.step_at(resource, time)
        if times[step] == time:
            return step
        for at in range(int(self.sizes[resource]), step, -1):
            times[at], heights[at], enders[at] = times[at - 1], heights[at - 1], enders[at - 1]
        times[step + 1], enders[step + 1] = time, NOBODY
        self.sizes[resource] += 1
        return step + 1


@dataclass
class Plan:
    order: Ints
    modes: Ints
    starts: Ints
    blockers: Ints
    """For each task, one that keeps it from starting sooner."""
    cost: float = math.inf
    looseness: float = 0.0

    def schedule(self, project: Project, profiles: Profiles) -> None:
        profiles.clear()
        self.cost = self.looseness = 0.0
        self.starts[:] = FOREVER
        for task in self.order:
            mode = int(self.modes[task])
            uses = project.uses.items[project.uses.starts[mode] : project.uses.starts[mode + 1]]
            start, tried = self._ready(project, task), -FOREVER
            while start != tried:
                tried = self._fitted(project, profiles, task, uses, start)
                start = self._separated(project, task, tried)
            for at in range(0, len(uses), 3):
                profiles.occupy(int(uses[at]), start, int(uses[at + DURATION]), int(uses[at + DEMAND]), int(task))
            self.starts[task] = start
            self.cost += float(project.weights[task]) * start + float(project.mode_costs[mode])
            self.cost += project.lateness_cost * max(start - int(project.deadlines[task]), 0)
            self.looseness += project.looseness_cost * (start + int(project.lengths[mode]))

    def _ready(self, project: Project, task: int) -> int:
        start, self.blockers[task] = int(project.releases[task]), NOBODY
        for at in range(project.links.starts[task], project.links.starts[task + 1], 2):
            before = project.links.items[at]
            lag = project.lags[project.links.items[at + 1] + self.modes[before] - project.first_mode[before]]
            if int(self.starts[before]) + int(lag) > start:
                start, self.blockers[task] = int(self.starts[before]) + int(lag), before
        return start

    def _fitted(self, project: Project, profiles: Profiles, task: int, uses: Ints, start: int) -> int:
        at = agreed = 0
        while agreed < len(uses):
            resource = int(uses[at])
            room = int(project.capacities[resource]) - int(uses[at + DEMAND])
            step = profiles.earliest(resource, start, int(uses[at + DURATION]), room)
            if step != NOBODY:
                start, self.blockers[task] = int(profiles.times[resource, step]), profiles.enders[resource, step]
                agreed = 0
            at, agreed = at + 3 if at + 3 < len(uses) else 0, agreed + 3
        return start

    def _separated(self, project: Project, task: int, start: int) -> int:
        rivals = project.rivals
        for at in range(rivals.starts[self.modes[task]], rivals.starts[self.modes[task] + 1], 4):
            rival = rivals.items[at : at + 4]
            theirs = int(self.starts[rival[TASK]])
            if self.modes[rival[TASK]] == rival[MODE] and -rival[GAP_BEFORE] < start - theirs < rival[GAP_AFTER]:
                start, self.blockers[task] = theirs + int(rival[GAP_AFTER]), rival[TASK]
        return start

    def copy(self, other: "Plan") -> None:
        copy_into(self.order, other.order)
        copy_into(self.modes, other.modes)
        copy_into(self.starts, other.starts)
        copy_into(self.blockers, other.blockers)
        self.cost, self.looseness = other.cost, other.looseness


@dataclass
class Annealer:
    project: Project
    profiles: Profiles
    trial: Plan
    current: Plan
    best: Plan
    costly: Ints
    """The tasks whose start costs something."""
    random: Random
    temperature: float = 0.0
    cooling: float = 1.0

    def step(self) -> None:
        trial, current = self.trial, self.current
        trial.copy(current)
        if current.cost < math.inf:
            self._change(self._chosen_task())
        trial.schedule(self.project, self.profiles)
        allowance = -self.temperature * math.log(1.0 - self.random.uniform())
        if trial.cost + trial.looseness <= current.cost + current.looseness + allowance:
            if self.project.keeps_order:
                sort_by(trial.order, trial.starts)
            current.copy(trial)
        if trial.cost < self.best.cost:
            self.best.copy(trial)
        self.temperature *= self.cooling

    def _chosen_task(self) -> int:
        random, plan = self.random, self.current
        chosen = random.below(len(plan.order))
        if len(self.costly) > 0 and random.uniform() < _CRITICAL:
            task, seen = int(self.costly[random.below(len(self.costly))]), 0
            while task != NOBODY:
                seen += 1
                chosen, task = task if random.below(seen) == 0 else chosen, int(plan.blockers[task])
        return chosen

    def _change(self, task: int) -> None:
        project, plan, random = self.project, self.trial, self.random
        first, modes = int(project.first_mode[task]), int(project.first_mode[task + 1] - project.first_mode[task])
        if modes > 1 and random.below(2) == 0:
            plan.modes[task] = first + (int(plan.modes[task]) - first + 1 + random.below(modes - 1)) % modes
            if random.below(2) == 0:
                return
        blocker = int(plan.blockers[task])
        steps = 1 + random.below(int(_REACH * len(plan.order)) + 2)
        if random.below(2) == 0:
            self._shift(task, 2 * random.below(2) - 1, steps, NOBODY)
        elif blocker != NOBODY and random.below(2) == 0:
            self._shift(blocker, 1, len(plan.order), task)
        else:
            self._shift(task, -1, len(plan.order) if blocker != NOBODY else steps, blocker)

    def _shift(self, task: int, way: int, steps: int, last: int) -> None:
        """Move a task along the list, until it has passed the `last`, or meets one that it is linked to."""
        order, place = self.trial.order, 0
        while order[place] != task:
            place += 1
        while steps > 0 and 0 <= place + way < len(order):
            other = int(order[place + way])
            if self._waits_for(task, other) if way < 0 else self._waits_for(other, task):
                return
            order[place], order[place + way] = other, task
            steps, place = 0 if other == last else steps - 1, place + way

    def _waits_for(self, task: int, other: int) -> bool:
        links = self.project.links
        for at in range(links.starts[task], links.starts[task + 1], 2):  # noqa: SIM110
            if links.items[at] == other:
                return True
        return False


def anneal(annealer: Annealer, pulse: Pulse, steps: int) -> None:
    """The kernel."""
    for _ in range(steps):
        annealer.step()
        if pulse.tick():
            return
