"""What CP-SAT reaches on a model that was written for it. The time is all for solving."""

from importlib import import_module

from ortools.sat.python import cp_model

from benchmarks.speed.worker import Measurement, Stopwatch


def reached(model: str, data: list[str], seconds: float, seed: int, workers: int) -> Measurement:
    module, function = model.split(".")
    built, solver = (
        getattr(import_module(f"benchmarks.speed.sides.jobs.{module}"), function)(*data),
        cp_model.CpSolver(),
    )
    solver.parameters.max_time_in_seconds, solver.parameters.random_seed = seconds, seed
    solver.parameters.num_workers = workers
    with (watch := Stopwatch()):
        status = {cp_model.OPTIMAL: "optimal", cp_model.FEASIBLE: "solved"}.get(solver.solve(built), "unknown")
    return Measurement(watch.seconds, [status, None if status == "unknown" else round(solver.objective_value)])
