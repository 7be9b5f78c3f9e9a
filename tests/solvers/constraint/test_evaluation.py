import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from modeling.constraints import flat
from modeling.errors import SpecError
from solvers.constraint.evaluation.wiring import NATIVE, wire
from tests.solvers.constraint.flat_models import flat_models, ints, is_solution, model_of, queens


def counted(model, decisions):
    network = wire(model)
    network.values[: len(decisions)] = decisions
    network.recount()
    return network


@settings(max_examples=200)
@given(flat_models(NATIVE), st.randoms(use_true_random=True))
def test_changes_give_what_counting_afresh_gives(model, random):
    network = counted(model, [])
    for _ in range(6):
        for variable in random.choices(range(model.decisions), k=2):
            network.assign(variable, random.choice(model.domain(variable)))
        network.settle()
        decisions = network.values[: model.decisions].tolist()
        assert network.values.tolist() == model.completed(decisions)
        assert (network.conflicts() == 0) == (network.penalty() == 0) == is_solution(model, decisions)
    afresh = counted(model, decisions)
    assert (network.conflicts(), network.penalty()) == (afresh.conflicts(), afresh.penalty())


def test_conflicts_are_the_attacking_pairs():
    assert counted(queens(8), [5, 6, 7, 4, 5, 6, 7, 6]).conflicts() == 17


EVEN_ONES = flat.Automaton(np.arange(4), ints([[7, 0, 7], [7, 1, 9], [9, 0, 9], [9, 1, 7]]), 7, ints([7]))


@pytest.mark.parametrize(
    ("constraint", "decisions", "degree"),
    [
        (flat.Linear(ints([[0, 1]]), ints([[2, -1]]), "==", ints([9])), [1, 3, 0, 0], 10),
        (flat.Member(0, ints([1, 9])), [6, 0, 0, 0], 3),
        (flat.Table(np.arange(4), ints([[1, 1, 1, 1], [0, 0, 2, 2]])), [0, 0, 0, 0], 2),
        (flat.Circuit(np.arange(4)), [1, 0, 3, 2], 1),
        (flat.Circuit(np.arange(4)), [0, 1, 2, 3], 3),
        (flat.NoOverlap(ints([0, 1]), ints([2, 3])), [0, 2, 5, 9], 3),
        (EVEN_ONES, [1, 0, 0, 0], 1),
        (EVEN_ONES, [5, 5, 5, 1], 3),
    ],
)
def test_violations_are_graded(constraint, decisions, degree):
    assert counted(model_of([range(10)] * 4, [constraint]), decisions).penalty() == degree


def test_huge_violations_keep_their_order_and_do_not_overflow():
    rows = flat.Linear(ints([[0]] * 9), ints([[1]] * 9), "<=", ints([0] * 9))
    model = model_of([range(2**62)], [rows])
    penalties = [counted(model, [value]).penalty() for value in (4095, 4096, 5000, 2**40, 2**62 - 1)]
    assert penalties == sorted(set(penalties))


def test_an_all_different_too_wide_to_count_is_refused():
    model = model_of([range(10**12)] * 10_000, [flat.AllDifferent(np.arange(10_000), np.zeros(10_000, np.int64))])
    with pytest.raises(SpecError, match="cannot count an all-different of 10,000 variables"):
        wire(model)
