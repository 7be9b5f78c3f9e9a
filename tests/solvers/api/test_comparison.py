import pytest

import modeling
import solvers
from modeling import SpecError
from solvers.api import comparison as comparing
from solvers.api.agreement import agreement
from solvers.constraint.collector import Collector
from solvers.core.registry import split_backends
from solvers.core.result import Result
from solvers.native import twins


@pytest.mark.parametrize("workers", [1, 2])
def test_every_spec_meets_every_backend_at_every_point(workers):
    specs, backends = ["queens8", modeling.load("queens_pairwise")], ["backtracking", "python-constraint"]
    comparison = solvers.compare(specs, backends, count=True, sweep={"n": range(4, 6)}, workers=workers)
    assert [(run.params["n"], run.count) for run in comparison.runs] == [(4, 2)] * 4 + [(5, 10)] * 4
    assert comparison.agree


def test_a_plan_that_is_merely_found_agrees_with_a_cheaper_proof():
    comparison = solvers.compare("romania", "bfs,ucs")
    assert ([run.cost for run in comparison.runs], comparison.agree) == ([450, 418], True)


def test_a_backend_runs_once_for_each_variant_that_it_can_use():
    puzzle = solvers.compare(
        modeling.load("sliding", {"tiles": [1, 0, 2, 3, 4, 5, 6, 7, 8]}),
        "bfs,astar",
        heuristics=["manhattan", "misplaced"],
    )
    queens = solvers.compare(
        modeling.load("queens8", {"n": 4}), "backtracking,greedy", formulations=["incremental", "swap"]
    )
    assert [(run.backend, run.variant, run.status) for run in puzzle.runs + queens.runs] == [
        ("bfs", "", "optimal"),
        ("astar", "manhattan", "optimal"),
        ("astar", "misplaced", "optimal"),
        ("backtracking", "", "solved"),
        ("greedy", "incremental", "solved"),
        ("greedy", "swap", "solved"),
    ]


def test_games_are_compared_by_their_values():
    comparison = solvers.compare("tictactoe", "minimax,alphabeta", moves="a1 a2 b1 b2")
    assert ([run.value for run in comparison.runs], comparison.agree) == ([1, 1], True)


def test_a_run_that_times_out_or_cannot_apply_is_a_row():
    runs = solvers.compare("queens8", "python-constraint,mcts", count=True, sweep={"n": [30, -1]}, time_limit=0.3).runs
    assert (runs[0].complete, runs[1].refused) == (False, "it is for games")
    assert "from 0, not -1" in runs[2].refused


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"backends": "cpsta"}, "no backend"),
        ({"backends": "backtracking:colour=red"}, "no option"),
        ({"sweep": {"m": [1]}}, "no param 'm'"),
        ({"formulations": ["swop"]}, "did you mean 'swap'"),
        ({"heuristics": ["h"]}, "is for `kind: search`"),
        ({"backends": "backtracking,python-constraint", "unique": True}, "declares none"),
    ],
)
def test_a_mistake_is_raised_and_not_made_a_row(arguments, words):
    with pytest.raises(SpecError, match=words):
        solvers.compare("queens_pairwise", **arguments)


def test_a_wrong_solution_is_a_disagreement(monkeypatch):
    checked = Collector.checked
    monkeypatch.setattr(Collector, "checked", lambda self, codes: checked(self, sorted(codes)))
    [complaint] = solvers.compare("queens8", "backtracking").disagreements
    assert complaint.startswith("backtracking on queens8: the backend's solution fails its check")


def test_commas_part_backends_and_also_their_options():
    assert split_backends("cpsat, backtracking:restarts,value=max,annealing:a=1,mcts:b=2,Hill_Climbing") == [
        "cpsat",
        "backtracking:restarts,value=max",
        "annealing:a=1",
        "mcts:b=2",
        "Hill_Climbing",
    ]


@pytest.mark.parametrize(
    ("spec", "first", "second", "agree"),
    [
        ("queens8", ("solved", {"count": 92, "complete": True}), ("solved", {"count": 50, "complete": False}), True),
        ("queens8", ("solved", {"count": 92, "complete": True}), ("solved", {"count": 93, "complete": False}), False),
        ("queens8", ("solved", {"count": 2**60, "complete": True}), ("solved", {"count": 2**60 + 1}), False),
        ("queens8", ("unsatisfiable", {}), ("unknown", {}), True),
        ("queens8", ("unsatisfiable", {}), ("solved", {}), False),
        ("golomb", ("optimal", {"objective": 34}), ("solved", {"objective": 40}), True),
        ("golomb", ("optimal", {"objective": 34}), ("solved", {"objective": 33}), False),
        ("knapsack", ("optimal", {"objective": 34}), ("solved", {"objective": 40}), False),
        ("knapsack", ("solved", {"objective": 34}), ("solved", {"objective": 40}), True),
        ("romania", ("optimal", {"cost": 0.3}), ("optimal", {"cost": 0.1 + 0.2}), True),
        ("romania", ("optimal", {"cost": 450}), ("solved", {"cost": 418}), False),
        ("tictactoe", ("optimal", {"value": 0}), ("solved", {"estimate": 0.4}), True),
        ("tictactoe", ("optimal", {"value": 0}), ("optimal", {"value": 1}), False),
    ],
)  # fmt: skip
def test_runs_disagree_only_when_one_contradicts_a_proof(spec, first, second, agree):
    model = modeling.load(spec)
    results = [("run", Result(status=status, backend="b", model=model, **rest)) for status, rest in (first, second)]
    assert [not agreement(order).contradictions for order in (results, results[::-1])] == [agree, agree]


@pytest.mark.parametrize(
    ("spec", "answers", "compared"),
    [
        ("queens8", [{"count": 92, "complete": True}, {"count": 50, "complete": False}], 2),
        ("queens8", [{"count": 60, "complete": False}, {"count": 50, "complete": False}], 0),
        ("queens8", [{"count": 92, "complete": True}, {"status": "unknown", "count": 0, "complete": False}], 0),
        ("queens8", [{}, {}], 2),
        ("golomb", [{"objective": 34}, {"objective": 40}], 0),
        ("golomb", [{"status": "optimal", "objective": 34}, {"objective": 40}], 2),
        ("tictactoe", [{"estimate": 0.1}, {"estimate": -0.4}], 0),
        ("tictactoe", [{"value": 0}, {"value": 0}, {"estimate": -0.4}], 2),
    ],
)
def test_only_answers_that_could_have_clashed_count_as_compared(spec, answers, compared):
    common = {"status": "solved", "backend": "b", "model": modeling.load(spec)}
    assert agreement(("run", Result(**common | answer)) for answer in answers).compared == compared


def test_answers_at_different_points_of_a_sweep_are_not_said_to_agree():
    comparison = solvers.compare("queens8", "backtracking", count=True, sweep={"n": [4, 5]})
    assert (comparison.agree, "agree" in comparison.to_json()) == (None, False)


@pytest.mark.parametrize(("marks", "asked"), [(3, [0, 1]), (7, [0, 1, 0])])
def test_a_run_that_began_as_python_is_made_again_once_there_is_machine_code(marks, asked, monkeypatch):
    backends, model = ["backtracking:learning=false", "backtracking:restarts"], modeling.load("golomb", {"n": marks})
    monkeypatch.setenv("QUEENSIDE_KERNELS", "native")
    solvers.solve(model, backends[0])  # so that the code is in the cache
    monkeypatch.delenv("QUEENSIDE_KERNELS")
    monkeypatch.setattr(twins, "_histories", {})
    results, answer = [], comparing.answer
    monkeypatch.setattr(comparing, "answer", lambda *given: results.append(answer(*given)) or results[-1])
    runs = solvers.compare(model, backends).runs
    assert [result.backend for result in results] == [backends[at] for at in asked]
    assert [run.stats for run in runs] == list({result.backend: result.stats for result in results}.values())
