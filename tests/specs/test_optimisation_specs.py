"""The bundled specs that take data files, against brute force and known values."""

from itertools import combinations, pairwise, permutations, product
from random import Random

import pytest

import modeling
import solvers


def optimum(spec, **params):
    result = solvers.solve(modeling.load(spec, params), backend="cpsat")
    assert result.status == "optimal"
    return result.objective


@pytest.mark.parametrize("seed", range(6))
def test_colouring_finds_the_chromatic_number(seed):
    random = Random(seed)
    edges = [pair for pair in combinations(range(1, 7), 2) if random.random() < seed / 5]
    fewest = next(
        k
        for k in range(1, 7)
        if any(all(colour[a - 1] != colour[b - 1] for a, b in edges) for colour in product(range(k), repeat=6))
    )
    assert optimum("colouring", vertices=6, edges=edges) == fewest


def test_tsp_finds_the_shortest_tour_in_the_right_direction():
    random = Random(1)
    distance = [[random.randint(1, 99) * (a != b) for b in range(7)] for a in range(7)]
    lengths = (sum(distance[a][b] for a, b in pairwise((0, *rest, 0))) for rest in permutations(range(1, 7)))
    assert optimum("tsp", distance=distance) == min(lengths)


@pytest.mark.parametrize(("spec", "value"), [("knapsack", 13 + 5 + 12), ("colouring", 3)])
def test_the_default_data(spec, value):
    assert optimum(spec) == value


def test_jobshop_lets_a_machine_wait():
    assert optimum("jobshop", jobs=[[[0, 1], [1, 1], [2, 9]], [[1, 5], [0, 1], [2, 1]]]) == 12


def test_there_is_one_magic_square_of_order_three_in_eight_positions():
    model = modeling.load("magic_square", {"n": 3})
    assert solvers.solve(model, backend="cpsat", count=True).count == 8
    assert solvers.solve(model, backend="cpsat", count=True, unique=True).count == 1
