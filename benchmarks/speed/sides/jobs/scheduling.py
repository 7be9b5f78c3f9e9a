"""Shops and projects."""

from collections import defaultdict
from itertools import combinations

from ortools.sat.python.cp_model import CpModel

from benchmarks.speed.sides.jobs.data import fields


def flexible_shop(path: str) -> CpModel:
    """With setup times between jobs, if the data has them."""
    data, model, on_machine = fields(path), CpModel(), defaultdict(list)
    horizon, ends = sum(max(op["time"]) for op in data.ops), {}
    for op in data.ops:
        times = {machine: time for machine, time in enumerate(op["time"]) if time}
        start, end = model.new_int_var(0, horizon, ""), model.new_int_var(0, horizon, "")
        duration = model.new_int_var(min(times.values()), max(times.values()), "")
        model.new_interval_var(start, duration, end, "")
        chosen = {machine: model.new_bool_var("") for machine in times}
        model.add_exactly_one(chosen.values())
        for machine, time in times.items():
            model.add(duration == time).only_enforce_if(chosen[machine])
            task = model.new_optional_fixed_size_interval_var(start, time, chosen[machine], "")
            on_machine[machine].append((task, op["job"], chosen[machine]))
        model.add(start >= ends.get(op["job"], 0))
        ends[op["job"]] = end
    for tasks in on_machine.values():
        model.add_no_overlap(task for task, _, _ in tasks)
        for (a, i, has_a), (b, j, has_b) in combinations(tasks, 2) if hasattr(data, "setup") else ():
            if i != j:
                first = model.new_bool_var("")
                model.add(a.end_expr() + data.setup[i][j] <= b.start_expr()).only_enforce_if(has_a, has_b, first)
                model.add(b.end_expr() + data.setup[j][i] <= a.start_expr()).only_enforce_if(has_a, has_b, ~first)
    model.add_max_equality(makespan := model.new_int_var(0, horizon, ""), ends.values())
    model.minimize(makespan)
    return model


def project(path: str) -> CpModel:
    data, model = fields(path), CpModel()
    horizon = sum(data.dur)
    tasks = [model.new_fixed_size_interval_var(model.new_int_var(0, horizon, ""), d, "") for d in data.dur]
    for before, after in data.prec:
        model.add(tasks[before].end_expr() <= tasks[after].start_expr())
    for demands, capacity in zip(data.use, data.cap, strict=True):
        model.add_cumulative(tasks, demands, capacity)
    makespan = model.new_int_var(0, horizon, "")
    for task in tasks:
        model.add(task.end_expr() <= makespan)
    model.minimize(makespan)
    return model
