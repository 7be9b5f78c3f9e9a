"""Putting each item in one place."""

from itertools import pairwise

from ortools.sat.python.cp_model import CpModel, IntVar, LinearExpr

from benchmarks.speed.sides.jobs.data import fields


def _placed(model: CpModel, items: int, places: int) -> list[tuple[IntVar, ...]]:
    """For each place, whether each item is there."""
    rows = [[model.new_bool_var("") for _ in range(places)] for _ in range(items)]
    for row in rows:
        model.add_exactly_one(row)
    return list(zip(*rows, strict=True))


def bins(path: str) -> CpModel:
    data, model = fields(path), CpModel()
    used = [model.new_bool_var("") for _ in range(data.bins)]
    for is_used, inside in zip(used, _placed(model, len(data.size), data.bins), strict=True):
        model.add(LinearExpr.weighted_sum(inside, data.size) <= data.capacity * is_used)
    for earlier, later in pairwise(used):
        model.add_implication(later, earlier)
    model.minimize(sum(used))
    return model


def facilities(path: str) -> CpModel:
    data, model, costs = fields(path), CpModel(), []
    for site, serves in enumerate(_placed(model, len(data.demand), len(data.cap))):
        is_open = model.new_bool_var("")
        model.add_bool_and(~served for served in serves).only_enforce_if(~is_open)
        model.add(LinearExpr.weighted_sum(serves, data.demand) <= data.cap[site] * is_open)
        costs += [data.fixed[site] * is_open, LinearExpr.weighted_sum(serves, [row[site] for row in data.cost])]
    model.minimize(sum(costs))
    return model


def assignment(n: int) -> CpModel:
    model = CpModel()
    columns = _placed(model, n, n)
    for column in columns:
        model.add_exactly_one(column)
    model.minimize(sum((i * 7 + j * 13) % 101 * x for j, column in enumerate(columns) for i, x in enumerate(column)))
    return model
