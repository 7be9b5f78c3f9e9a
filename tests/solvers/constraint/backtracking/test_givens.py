"""A network is kept for the next model that differs only in its givens."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from random import Random

import pytest

import modeling
import solvers
from modeling.constraints import flat
from solvers.constraint import backtracking
from solvers.constraint.backtracking import givens, turns
from solvers.core.budget import Budget
from tests.solvers.constraint.flat_models import ints, is_solution, model_of, queens, random_model, run, solutions

HARD = "8..........36......7..9.2...5...7.......457.....1...3...1....68..85...1..9....4.."


@pytest.fixture(autouse=True)
def postings(monkeypatch):
    made, network_of = [], givens.network_of
    monkeypatch.setattr(givens, "_kept", {})
    monkeypatch.setattr(givens, "network_of", lambda *arguments: made.append(1) or network_of(*arguments))
    return made


def given(model, *pairs):
    variables, values = zip(*pairs, strict=True)
    signs = ints([(-1) ** k for k in range(len(pairs))])
    rows = flat.Linear(ints(variables)[:, None], signs[:, None], "==", signs * values)
    return replace(model, constraints=[*model.constraints, rows])


def first(model, **job):
    outcome, found = run(backtracking, model, "first", **job)
    return found, outcome.complete, outcome.stats


@pytest.mark.parametrize("kernels", ["plain", "native"])
def test_an_answer_does_not_depend_on_the_puzzles_before_it(kernels, postings, monkeypatch):
    monkeypatch.setenv("QUEENSIDE_KERNELS", kernels)
    board = queens(8)
    puzzles = [given(board, (0, int(board.low[0]) + a), (5, int(board.low[5]) + a // 2)) for a in range(8)]
    in_a_row = list(map(first, puzzles))
    assert len(postings) == 1
    for puzzle, (found, is_refuted, _) in zip(puzzles, in_a_row, strict=True):
        assert is_solution(puzzle, found[0]) if found else is_refuted
    assert {is_refuted for _, is_refuted, _ in in_a_row} == {True, False}
    for puzzle, answer in zip(puzzles, in_a_row, strict=True):
        givens._kept.clear()
        assert first(puzzle) == answer


@pytest.mark.parametrize("seed", range(60))
def test_generated_models_keep_their_solutions_under_givens(seed, monkeypatch):
    monkeypatch.setenv("QUEENSIDE_KERNELS", "plain")
    monkeypatch.setattr(turns, "_HEAD_START", 0 if seed % 2 else turns._HEAD_START)  # half go to the search that learns
    random = Random(seed)
    model = random_model(random, backtracking.NATIVE)
    for _ in range(4):
        variables = random.choices(range(model.decisions), k=2)
        puzzle = given(model, *((v, random.randint(model.low[v], model.high[v] + 1)) for v in variables))
        found, is_refuted, _ = first(puzzle)
        assert is_solution(puzzle, found[0]) if solutions(puzzle) else is_refuted and not found


def test_models_that_differ_in_anything_else_are_not_confused(postings):
    def model(domain=range(4), weight=1, constant=0, result=3):
        lookup = flat.Lookup((2,), {(value,): result if value == 2 else 0 for value in range(9)})
        row = flat.Linear(ints([[1, 3]]), ints([[weight, -1]]), "==", ints([0]))
        definitions = {2: flat.Sum((0,), (1,), constant), 3: lookup}
        return given(model_of([range(4), domain, range(9), range(4)], [row], definitions, decisions=2), (0, 2))

    variants = [model(), model(domain=[0, 1, 2]), model(weight=3), model(constant=1), model(result=2), model()]
    assert [first(each)[0] for each in variants[:2] + variants[5:]] == [[(2, 3)], [], [(2, 3)]]
    assert [first(each)[0] for each in variants[2:5]] == [[(2, 1)], [(2, 0)], [(2, 2)]]
    assert len(postings) == 5


@pytest.mark.parametrize("most_bytes", [100, 2000], ids=["the model", "its search"])
def test_what_is_too_large_to_keep_is_not_copied(most_bytes, monkeypatch):
    monkeypatch.setattr(givens, "_MOST_BYTES", most_bytes)
    monkeypatch.setattr(givens, "Snapshot", None)
    puzzle = given(queens(8), (0, 3))
    assert is_solution(puzzle, first(puzzle)[0][0]) and not givens._kept


def test_a_kept_search_obeys_the_budget_of_the_job_in_hand(monkeypatch):
    monkeypatch.setenv("QUEENSIDE_KERNELS", "native")
    puzzle, stopped, counted = given(queens(8), (0, 3)), Budget(), Budget()
    stopped.stop()
    assert first(puzzle)[0] and first(puzzle, budget=stopped)[:2] == ([], False)
    found, _, stats = first(puzzle, budget=counted)
    assert found and counted.pulse.nodes() == stats["nodes"] > 0


def test_threads_do_not_share_a_search(monkeypatch):
    monkeypatch.setenv("QUEENSIDE_KERNELS", "native")
    puzzles = [HARD.translate(str.maketrans("12345678", "1234567812345678"[k : k + 8])) for k in range(8)]

    def solved(puzzle):
        return solvers.solve(modeling.load("sudoku", {"puzzle": puzzle}), "backtracking").solution

    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(solved, puzzles)) == list(map(solved, puzzles))
