import numpy as np
import pytest

from modeling.constraints import flat
from solvers.constraint.evaluation.wiring import wire
from solvers.constraint.permutations import permutations, relaxed
from solvers.core.budget import Pulse
from solvers.core.primitives import Random
from solvers.local import starts
from solvers.local.moves import moves_of
from tests.solvers.constraint.flat_models import ints, is_solution, model_of


def different(*variables):
    return flat.AllDifferent(ints(variables), ints([0] * len(variables)))


def tour_from_one(size, **rest):
    from_zero = {size + v: flat.Sum((v,), (1,), -1) for v in range(size)}
    domains = [range(1, size + 1)] * size + [range(size)] * size
    return model_of(domains, [flat.Circuit(ints(list(from_zero)))], from_zero, **rest)


MODELS = {
    "two nodes": lambda **rest: model_of([range(2)] * 2, [flat.Circuit(np.arange(2))], **rest),
    "tour": lambda **rest: model_of([range(-1, 9)] * 6, [flat.Circuit(ints([3, 1, 5, 0, 2, 4]))], **rest),
    "tour from one": lambda **rest: tour_from_one(5, **rest),
    "clue": lambda **rest: model_of([[1, 4, 6, 9]] * 3 + [[6], [0, 5, 7]], [different(0, 1, 2, 3)], **rest),
}


@pytest.mark.parametrize("name", MODELS)
def test_every_move_keeps_the_permutations_and_can_be_undone(name):
    model = MODELS[name]()
    kept = permutations(model)
    swapping = relaxed(model, kept)
    network = wire(swapping)
    moves = moves_of(swapping, kept, network, Random(1))
    decisions, reached = network.values[: model.decisions], set()
    for _ in range(5):
        other = decisions.copy()
        starts.scatter(moves, 1, Pulse())
        network.recount()
        before = decisions.tolist()
        for part, variable in enumerate(moves.variables):
            for move in [*range(moves.count(part)), None]:
                moves.adopt(part, int(other[variable])) if move is None else moves.make(part, move)
                assert is_solution(model, decisions.tolist())
                assert move is not None or decisions[variable] == other[variable]
                reached.add(tuple(decisions))
                moves.undo()
                assert decisions.tolist() == before
    assert len(reached) > 10 or name == "two nodes"


@pytest.mark.parametrize("name", MODELS)
def test_hints_that_clash_still_give_a_valid_start(name):
    model = MODELS[name](hints={0: 1, 1: 1})
    kept = permutations(model)
    assert is_solution(model, starts.hinted(relaxed(model, kept), kept, np.random.default_rng(0)).tolist())


def test_a_hinted_tour_is_followed():
    model = tour_from_one(5, hints=dict(enumerate([4, 5, 2, 3, 1])))
    assert starts.hinted(model, permutations(model), np.random.default_rng(0)).tolist() == [4, 5, 2, 3, 1]


def test_permutations_share_no_variable_and_use_every_value():
    model = model_of(
        [range(2)] * 4 + [range(3)] * 2, [different(0, 1), different(0, 2), different(2, 3), different(4, 5)]
    )
    assert [permutation.variables.tolist() for permutation in permutations(model)] == [[0, 1], [2, 3]]
