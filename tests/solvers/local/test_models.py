from dataclasses import replace
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from modeling.constraints import flat
from modeling.errors import SpecError
from solvers.constraint.evaluation.wiring import NATIVE
from solvers.core.budget import Budget
from solvers.local import annealing, genetic, hill_climbing, min_conflicts
from solvers.native.twins import Twin
from tests.solvers.constraint.flat_models import (
    cost,
    flat_models,
    ints,
    is_solution,
    model_of,
    queens,
    random_model,
    run,
    solutions,
)
from tests.solvers.local import relay

every_backend = pytest.mark.parametrize("backend", [min_conflicts, hill_climbing, annealing, genetic])


def narrow_tour():
    """Places on a line, where no leg may be longer than 7. The best tour goes out and back."""
    places = [0, 9, 4, 7, 1, 12]
    domains = [[j for j, b in enumerate(places) if 0 < abs(a - b) <= 7] for a in places]
    legs = {6 + i: flat.Lookup((i,), {(j,): abs(a - places[j]) for j in domains[i]}) for i, a in enumerate(places)}
    definitions = legs | {12: flat.Sum(tuple(legs), (1,) * 6, 0)}
    return model_of(
        domains + [range(1, 8)] * 6 + [range(6, 43)], [flat.Circuit(np.arange(6))], definitions, objective=12
    )


@every_backend
@settings(max_examples=20)
@given(model=flat_models(NATIVE, objective=True), formulation=st.sampled_from([None, "complete"]))
def test_reports_ever_better_solutions_down_to_the_optimum(backend, model, formulation):
    outcome, found = run(backend, model, "optimum", {"nodes": 400}, formulation=formulation)
    expected, costs = solutions(model), [cost(model, solution) for solution in found]
    assert not outcome.complete
    assert set(found) <= set(expected)
    assert costs == sorted(set(costs), reverse=True)
    assert costs[-1:] == sorted(cost(model, solution) for solution in expected)[:1]


@every_backend
@pytest.mark.parametrize("formulation", ["complete", "swap"])
def test_solves_queens(backend, formulation):
    outcome, [solution] = run(backend, queens(7), "first", formulation=formulation)
    assert is_solution(queens(7), solution)
    assert outcome.stats["formulation"] == formulation


@every_backend
def test_finds_the_best_tour_within_narrow_domains(backend):
    assert cost(narrow_tour(), run(backend, narrow_tour(), "optimum", {"nodes": 500})[1][-1]) == 24


def test_the_twins_agree_under_a_seed(monkeypatch):
    def result(model, seed):
        outcome, found = run(relay, model, "optimum", {"nodes": 3000}, budget := Budget(), seed=seed)
        return outcome, found[-1:], budget.pulse.nodes()

    cases = [(queens(12), 1), (queens(12), 2), (narrow_tour(), 1)]
    cases += [(random_model(Random(seed), NATIVE, objective=True), 1) for seed in range(6)]
    plain = [result(*case) for case in cases]
    monkeypatch.setenv("QUEENSIDE_KERNELS", "native")
    monkeypatch.delattr(Twin, "_plainly")
    assert [result(*case) for case in cases] == plain
    assert plain[0] != plain[1]


@every_backend
def test_starts_from_the_hints(backend):
    hinted = (5, 7, 2, 6, 3, 1, 4, 8)
    assert run(backend, replace(queens(8), hints=dict(enumerate(hinted))), "first", {"nodes": 1})[1] == [hinted]


@every_backend
def test_gives_up_without_a_verdict(backend):
    outcome, found = run(backend, queens(3), "first", budget=Budget(0.05))
    assert (outcome.complete, found) == (False, [])


@every_backend
def test_nothing_to_change_needs_no_limit(backend):
    assert run(backend, model_of([]), "first")[1] == [()]
    assert run(backend, model_of([[1]] * 2, [flat.AllDifferent(ints([0, 1]), ints([0, 0]))]), "first")[1] == []


def test_closes_in_on_a_value_in_a_huge_domain():
    model = model_of([range(10**12)] * 2, [flat.Linear(ints([[0, 1]]), ints([[1, 1]]), "==", ints([123_456_789]))])
    assert sum(run(annealing, model, "first", {"nodes": 20_000, "start": 0.1})[1][0]) == 123_456_789


def test_disequalities_and_clues_become_a_permutation():
    pairs = ints([(i, j) for j in range(5) for i in range(j)])
    clue = flat.Linear(ints([[2]]), ints([[1]]), "==", ints([4]))
    model = model_of([range(5)] * 5, [flat.Linear(pairs, ints([[1, -1]] * 10), "!=", ints([0] * 10)), clue])
    [solution] = run(annealing, model, "first", {"nodes": 1}, formulation="swap")[1]
    assert is_solution(model, solution)


def test_plain_hill_climbing_sticks_on_most_boards():
    runs = [
        run(hill_climbing, queens(8), "first", {"sideways": 0, "restarts": 0}, seed=seed, formulation="complete")
        for seed in range(20)
    ]
    assert 0 < sum(len(found) for _, found in runs) < 10


def test_swap_needs_a_permutation():
    with pytest.raises(SpecError, match="needs a permutation"):
        run(annealing, model_of([range(3)] * 2), "first", formulation="swap")


def test_a_population_must_fit_the_memory():
    with pytest.raises(SpecError, match="use a smaller population"):
        run(genetic, queens(8), "first", {"population": 10**5}, Budget(memory_mb=1))
