"""What the two backends that wrap a library have in common."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from modeling.constraints import flat
from modeling.errors import SpecError
from solvers.constraint import cpsat, python_constraint
from solvers.constraint.job import Job
from solvers.core.budget import Budget
from tests.solvers.constraint.flat_models import cost, flat_models, ints, model_of, queens, run, solutions

pytestmark = pytest.mark.parametrize("backend", [cpsat, python_constraint], ids=["cpsat", "python-constraint"])


@settings(max_examples=150)
@given(data=st.data())
def test_enumerates_what_brute_force_finds(backend, data):
    model = data.draw(flat_models(backend.NATIVE))
    outcome, found = run(backend, model, "all", workers=2)
    assert outcome.complete
    assert sorted(found) == solutions(model)


@settings(max_examples=150)
@given(data=st.data())
def test_improves_until_the_optimum(backend, data):
    model = data.draw(flat_models(backend.NATIVE, objective=True))
    outcome, found = run(backend, model, "optimum")
    expected, costs = solutions(model), [cost(model, solution) for solution in found]
    assert outcome.complete
    assert set(found) <= set(expected)
    assert costs == sorted(set(costs), reverse=True)
    assert costs[-1:] == sorted(cost(model, solution) for solution in expected)[:1]


def test_finds_the_shortest_tour(backend):
    places = [0, 9, 4, 7, 1, 12]  # on a line, so the best tour goes out and back
    size = len(places)
    legs = {size + i: flat.Lookup((i,), {(j,): abs(a - b) for j, b in enumerate(places)}) for i, a in enumerate(places)}
    length = {2 * size: flat.Sum(tuple(legs), (1,) * size, 0)}
    domains = [range(size)] * size + [range(13)] * size + [range(73)]
    model = model_of(domains, [flat.Circuit(np.arange(size))], legs | length, objective=2 * size)
    outcome, found = run(backend, model, "optimum")
    assert outcome.complete
    assert cost(model, found[-1]) == 24
    assert len(set(run(backend, model_of(domains, model.constraints, legs | length), "all")[1])) == 120


def test_a_model_without_variables_has_one_solution(backend):
    assert run(backend, model_of([]), "all")[1] == [()]


def test_starts_from_the_hints(backend):
    hinted = (5, 7, 2, 6, 3, 1, 4, 8)
    model = model_of([range(1, 9)] * 8, queens(8).constraints, hints=dict(enumerate(hinted)))
    assert run(backend, model, "first")[1] == [hinted]


def test_stops_when_no_more_are_wanted(backend):
    outcome, found = run(backend, queens(6), "all", wanted=3)
    assert (outcome.complete, len(found)) == (False, 3)


def test_a_count_that_runs_out_of_time_is_incomplete(backend):
    assert not run(backend, queens(24), "count", budget=Budget(0.1))[0].complete


def test_building_the_model_heeds_the_budget(backend):
    budget = Budget()
    budget.stop()
    outcome, found = run(backend, queens(8), "first", budget=budget)
    assert (outcome.complete, found) == (False, [])


def test_an_error_in_reporting_reaches_the_caller(backend):
    def report(_):
        raise BrokenPipeError

    with pytest.raises(BrokenPipeError):
        backend.run(Job(queens(4), "all", report, Budget()), backend.Options())


def test_a_helper_with_a_huge_domain_is_not_enumerated(backend):
    total = {2: flat.Sum((0, 1), (10**15, 1), 0)}
    model = model_of([range(10), range(10), range(10**16)], [flat.Member(2, ints([7 * 10**15 + 3]))], total)
    assert run(backend, model, "all")[1] == [(7, 3)]


def test_domains_past_the_library_are_refused(backend):
    with pytest.raises(SpecError, match="narrow the domains"):
        run(backend, model_of([range(2**62)] * 3), "first")
