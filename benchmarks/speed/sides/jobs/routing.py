"""Vans and tours."""

from itertools import permutations, product

from ortools.sat.python.cp_model import CpModel

from benchmarks.speed.sides.jobs.data import fields


def deliveries(path: str) -> CpModel:
    """With time windows, if the data has them."""
    data, model = fields(path), CpModel()
    places = range(len(data.demand))
    arcs = {arc: model.new_bool_var("") for arc in permutations(places, 2)}
    model.add_multiple_circuit([(i, j, taken) for (i, j), taken in arcs.items()])
    model.add(sum(arcs[0, j] for j in places[1:]) <= data.vehicles)
    load = [model.new_int_var(demand, data.capacity, "") for demand in data.demand]
    for i, j in permutations(places[1:], 2):
        model.add(load[j] >= load[i] + data.demand[j]).only_enforce_if(arcs[i, j])
    if hasattr(data, "ready"):
        latest = [min(data.due[i], data.due[0] - data.service[i] - data.dist[i][0]) for i in places]
        time = [model.new_int_var(max(data.ready[i], data.dist[0][i]), latest[i], "") for i in places]
        for i, j in permutations(places[1:], 2):
            model.add(time[j] >= time[i] + data.service[i] + data.dist[i][j]).only_enforce_if(arcs[i, j])
    model.minimize(sum(data.dist[i][j] * taken for (i, j), taken in arcs.items()))
    return model


def prizes(path: str) -> CpModel:
    data, model = fields(path), CpModel()
    arcs = {arc: model.new_bool_var("") for arc in product(range(len(data.dist)), repeat=2) if arc != (0, 0)}
    model.add_circuit([(i, j, taken) for (i, j), taken in arcs.items()])
    model.minimize(sum((data.prize[i] if i == j else data.dist[i][j]) * taken for (i, j), taken in arcs.items()))
    return model
