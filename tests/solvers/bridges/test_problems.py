from itertools import combinations

import pytest

from modeling.errors import SpecError
from solvers.bridges.problems import answer
from solvers.core.backends import BACKENDS
from solvers.core.budget import Budget
from solvers.core.question import Question
from solvers.core.request import Request
from solvers.search.problem import replay


class Queens:
    initial = (0,) * 6
    alleles = range(6)
    encode = decode = staticmethod(tuple)

    def successors(self, board):
        return [((r, c), (*board[:r], c, *board[r + 1 :])) for r in range(6) for c in range(6) if c != board[r]]

    def heuristic(self, board):
        return sum(abs(a - b) in (0, t - s) for (s, a), (t, b) in combinations(enumerate(board), 2))

    def is_goal(self, board):
        return self.heuristic(board) == 0


class Anagram:
    initial = "aaegmnr"
    encode, decode = staticmethod(list), staticmethod("".join)

    def fitness(self, word):
        assert sorted(word) == sorted(self.initial)
        return sum(a == b for a, b in zip(word, "manager", strict=True))

    def is_goal(self, word):
        return word == "manager"


class Digits:
    """A tree of dead ends, without a goal."""

    initial = ""

    def successors(self, digits):
        return [(digit, digits + digit) for digit in "123" if len(digits) < 3]

    def fitness(self, digits):
        return int(digits or 0)

    def is_goal(self, digits):
        return False


def search(problem, name, settings="", seed=0):
    return answer(problem, Request(BACKENDS[name], BACKENDS[name].options(settings), Question(seed=seed), Budget()))


@pytest.mark.parametrize("name", ["hill-climbing", "annealing"])
def test_a_walk_gives_a_plan_without_loops(name):
    result = search(Queens(), name)
    states = replay(Queens(), result.plan)
    assert result.status == "solved"
    assert Queens().is_goal(states[-1])
    assert (result.solution, result.cost) == ({"state": states[-1]}, len(set(states)) - 1)
    assert search(Queens(), name) == result != search(Queens(), name, seed=1)


@pytest.mark.parametrize("problem", [Queens(), Anagram()])
def test_breeds_genes_or_arrangements(problem):
    result = search(problem, "genetic")
    assert result.status == "solved"
    assert problem.is_goal(result.solution["state"])


@pytest.mark.parametrize("name", ["hill-climbing", "annealing"])
def test_without_a_goal_the_fittest_state_is_kept(name):
    result = search(Digits(), name, "nodes=2000")
    assert (result.status, result.solution, result.objective) == ("unknown", {"state": "333"}, 333)


def test_says_what_the_class_lacks():
    with pytest.raises(SpecError, match="Digits needs `encode` and `decode`"):
        search(Digits(), "genetic")
    with pytest.raises(SpecError, match="needs `fitness` or `heuristic`"):
        search(object(), "annealing")
