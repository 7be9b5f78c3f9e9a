import pytest

import modeling
import solvers
from modeling import SpecError


class Sorting:
    """Its states are lists, which cannot be hashed, and its actions are numbers."""

    def __init__(self):
        self.initial = [3, 1, 2, 0]

    def actions(self, state):
        return range(len(state) - 1)

    def result(self, state, i):
        return [*state[:i], state[i + 1], state[i], *state[i + 2 :]]

    def is_goal(self, state):
        return state == sorted(state)

    def key(self, state):
        return tuple(state)

    def action_key(self, i):
        return f"swap {i}"


@pytest.mark.parametrize("backend", [None, "bfs", "iddfs", "astar", "idastar"])
def test_a_class_with_actions_and_a_key(backend):
    result = solvers.solve(Sorting(), backend)
    assert (result.status, result.cost) == ("optimal", 5)
    assert solvers.replay(Sorting(), result.plan)[-1] == [0, 1, 2, 3]


def test_replaying_by_key():
    assert solvers.replay(Sorting(), ["swap 0", 2]) == [[3, 1, 2, 0], [1, 3, 2, 0], [1, 3, 0, 2]]
    with pytest.raises(SpecError, match="step 2, 'swap 7', is not a legal action"):
        solvers.plan_cost(Sorting(), [0, "swap 7"])


def test_a_loaded_spec_is_a_problem():
    model = modeling.load("romania")
    assert isinstance(model, solvers.Problem)
    assert solvers.plan_cost(model, ["to Sibiu", "to Fagaras"]) == 239


def test_a_negative_cost_is_refused():
    class Profitable(Sorting):
        def step_cost(self, state, action, after):
            return -1

    with pytest.raises(SpecError, match="not negative"):
        solvers.solve(Profitable())


def test_states_that_cannot_be_hashed_need_a_key():
    class Keyless(Sorting):
        def key(self, state):
            return state

    with pytest.raises(SpecError, match="give the problem a `key`"):
        solvers.solve(Keyless())


def test_false_predecessors_are_caught_by_the_replay():
    class Wishful(Sorting):
        goals = ([0, 1, 2, 3],)

        def predecessors(self, state):
            return [(0, self.initial)]

    result = solvers.solve(Wishful(), "bidirectional")
    assert (result.status, result.cost) == ("optimal", 5) and "no move leads from" in result.note


def test_a_long_traced_search_starts_again_untraced():
    problem = Sorting()
    problem.initial = [4, 3, 2, 1, 0]
    result = solvers.solve(problem, "iddfs", trace=True)
    assert (result.cost, result.trace.truncated) == (10, True) and result.stats["generated"] > 5_000


def test_an_infinite_space_is_bounded_by_memory():
    class Endless:
        initial = (0,) * 500

        def successors(self, state):
            return [("on", (state[0] + 1, *state[1:]))]

        def is_goal(self, state):
            return False

    for backend, depth in [("bfs", None), ("dls", 10**9)]:
        result = solvers.solve(Endless(), backend, depth=depth, memory=2)
        assert result.status == "unknown" and "memory" in result.note
