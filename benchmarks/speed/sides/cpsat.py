"""CP-SAT models as an expert writes them, with the linearization level that suits each on one worker."""

from collections import defaultdict
from itertools import permutations

from ortools.sat.python.cp_model import OPTIMAL, CpModel, CpSolver

from benchmarks.speed import instances
from benchmarks.speed.worker import Measurement, Stopwatch


def optima(spec: str, paths: list[str], seeds: int) -> Measurement:
    build, linearization = {"jobshop": (_job_shop, 0), "tsp": (_tour, 2)}[spec]
    watch, found = Stopwatch(), []
    for path in paths:
        model, objectives = build(path), set()
        for seed in range(seeds):
            solver = CpSolver()
            solver.parameters.num_workers, solver.parameters.random_seed = 1, seed
            solver.parameters.linearization_level = linearization
            with watch:
                status = solver.solve(model)
            objectives.add(status == OPTIMAL and round(solver.objective_value))
        found += objectives
    return Measurement(watch.seconds, found)


def _job_shop(path: str) -> CpModel:
    jobs, model, on_machine = instances.job_shop(path), CpModel(), defaultdict(list)
    horizon, ends = sum(duration for job in jobs for _, duration in job), []
    for job in jobs:
        end = 0
        for machine, duration in job:
            start = model.new_int_var(0, horizon, "")
            on_machine[machine].append(model.new_fixed_size_interval_var(start, duration, ""))
            model.add(start >= end)
            end = start + duration
        ends.append(end)
    for steps in on_machine.values():
        model.add_no_overlap(steps)
    makespan = model.new_int_var(0, horizon, "")
    model.add_max_equality(makespan, ends)
    model.minimize(makespan)
    return model


def _tour(path: str) -> CpModel:
    distance, model = instances.att_distances(path), CpModel()
    arcs = [(i, j, model.new_bool_var("")) for i, j in permutations(range(len(distance)), 2)]
    model.add_circuit(arcs)
    model.minimize(sum(distance[i][j] * taken for i, j, taken in arcs))
    return model
