import pickle
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from random import Random

import numpy as np
import pytest

from modeling.constraints.flat import AllDifferent, Linear, Member
from modeling.constraints.symmetry import Symmetries
from solvers.constraint import masks
from solvers.constraint.job import Job
from solvers.constraint.masks.counting import count_subproblem, split
from solvers.constraint.masks.symmetry import proved_group
from solvers.constraint.presolve import presolve
from solvers.constraint.subproblems import RELATIONS
from solvers.core.budget import Budget
from tests.solvers.constraint.flat_models import ints, model_of, queens, random_model, solutions
from tests.solvers.constraint.test_presolve import differences, pairwise_queens, tangle


@pytest.fixture(params=["plain", "native"])
def either_twin(request, monkeypatch):
    monkeypatch.setenv("QUEENSIDE_KERNELS", request.param)


def table_of(model):
    return masks.table_of(presolve(model))


def answer(model, goal, budget=None, wanted=None, leaders=False, **job):
    found = []

    def report(rows):
        found.extend(map(tuple, rows.tolist()))
        return goal != "first" and (wanted is None or len(found) < wanted)

    job = Job(
        model, goal, None if leaders else report, budget or Budget(), report_leaders=report if leaders else None, **job
    )
    return masks.run(table_of(model), job), found


def langford(n):
    pairs = differences("==", [(2 * k + 1, 2 * k, k + 2) for k in range(n)])
    return model_of([range(2 * n)] * (2 * n), [AllDifferent(np.arange(2 * n), np.zeros(2 * n, dtype=int)), pairs])


def ring(nodes, colours):
    return model_of([range(colours)] * nodes, [differences("!=", [(v, (v + 1) % nodes, 0) for v in range(nodes)])])


def group_of(model, *generators):
    """From functions that send a variable and its value to another such pair."""
    pairs = [(v, value) for v in range(model.decisions) for value in model.domain(v)]
    members = [tuple(pairs)]
    for member in members:
        images = (tuple(generator(*pair) for pair in member) for generator in generators)
        members += [image for image in images if image not in members]
    images = ints(members[1:]).reshape(len(members) - 1, model.decisions, -1, 2)
    return Symmetries(images[..., 0], images[..., 1], len(generators))


def board_symmetries(n):
    return group_of(queens(n), lambda i, v: (i, n + 1 - v), lambda i, v: (v - 1, i + 1))


SYMMETRIC = {
    "board": (queens(6), board_symmetries(6)),
    "tied": (langford(3), group_of(langford(3), lambda v, place: (v ^ 1, 5 - place))),
    "large orbit": (
        ring(5, 3),
        group_of(ring(5, 3), lambda v, c: ((v + 1) % 5, c), lambda v, c: (v, (c + 1) % 3), lambda v, c: (v, -c % 3)),
    ),
    "fixed points": (ring(6, 3), group_of(ring(6, 3), lambda v, c: ((v + 1) % 6, c), lambda v, c: (-v % 6, c))),
}


@pytest.mark.parametrize("generate", [random_model, tangle])
def test_generated_models_agree_with_brute_force(generate, either_twin):
    models = [
        model for seed in range(400 if generate is random_model else 150) if table_of(model := generate(Random(seed)))
    ]
    assert len(models) > 40
    for model in models:
        expected = solutions(model)
        outcome, found = answer(model, "all")
        assert outcome.complete and sorted(found) == expected
        assert answer(model, "count")[0].count == len(expected)
        first = answer(model, "first")[1]
        assert len(first) == bool(expected) and set(first) <= set(expected)


def test_the_twins_list_the_same_solutions_in_the_same_order(monkeypatch):
    results = []
    for twin in "plain", "native":
        monkeypatch.setenv("QUEENSIDE_KERNELS", twin)
        results.append(answer(pairwise_queens(10), "all"))
    assert results[0] == results[1]
    assert len(set(results[0][1])) == 724


@pytest.mark.parametrize(
    ("model", "expected"),
    [(pairwise_queens(13), 73712), (langford(11), 35584), (langford(9), 0), (ring(4, 64), 63**4 + 63)],
)
def test_large_counts(model, expected):
    outcome, _ = answer(model, "count", workers=2)
    assert (outcome.complete, outcome.count) == (True, expected)


@pytest.mark.parametrize(("n", "total", "unique"), [(8, 92, 12), (12, 14200, 1787), (14, 365596, 45752)])
def test_symmetries_keep_the_count_and_give_the_classes(n, total, unique):
    assert answer(queens(n), "count", symmetries=lambda: board_symmetries(n))[0].count == total
    assert answer(queens(n), "count", leaders=True, symmetries=lambda: board_symmetries(n))[0].count == unique


@pytest.mark.parametrize("name", SYMMETRIC)
def test_leaders_are_the_least_of_their_classes(name):
    model, group = SYMMETRIC[name]

    def is_leader(solution):
        at = np.arange(len(solution)), solution - model.low
        return all(
            solution <= tuple(values[at][np.argsort(to[at])])
            for to, values in zip(group.variable, group.value, strict=True)
        )

    expected = list(filter(is_leader, solutions(model)))
    assert sorted(answer(model, "all", leaders=True, symmetries=lambda: group)[1]) == expected
    assert answer(model, "count", leaders=True, symmetries=lambda: group)[0].count == len(expected)


@pytest.mark.parametrize("name", SYMMETRIC)
@pytest.mark.parametrize("pieces", [1, 7, 1000])
def test_weighted_subproblems_add_up_after_pickling(name, pieces):
    model, symmetries = SYMMETRIC[name]
    table = table_of(model)
    parts = split(table, proved_group(table, symmetries, model.low), pieces, True, Budget())
    table, parts = pickle.loads(pickle.dumps((table, parts)))
    counts = [count_subproblem((table, True), part.subproblem, Budget()).count for part in parts]
    every = solutions(model)
    assert sum(part.weight * count for part, count in zip(parts, counts, strict=True)) == len(every)
    for part, count in zip(parts, counts, strict=True):
        assert count == sum(all(RELATIONS[r](s[v], value) for v, r, value in part.subproblem) for s in every)
    assert max(part.weight for part in parts) > 1


def test_a_false_symmetry_is_not_proved():
    swap = group_of(queens(6), lambda i, v: ({0: 1, 1: 0}.get(i, i), v))
    assert proved_group(table_of(queens(6)), swap, queens(6).low) is None
    lopsided = replace(queens(6), constraints=[*queens(6).constraints, Member(0, ints([1, 2, 3]))])
    assert proved_group(table_of(lopsided), board_symmetries(6), lopsided.low) is None


def test_listing_stops_when_no_more_are_wanted():
    outcome, found = answer(queens(20), "all", wanted=5)
    assert not outcome.complete and 5 <= len(found) < 100_000


def test_a_stopped_count_is_not_complete():
    budget = Budget(seconds=0.5)
    outcome, _ = budget.supervise(lambda: answer(queens(30), "count", budget))
    assert not outcome.complete


def test_other_models_get_no_table():
    ternary = Linear(ints([[0, 1, 2]]), ints([[1, 1, 1]]), "==", ints([3]))
    assert table_of(model_of([range(3)] * 3, [ternary])) is None
    assert table_of(model_of([range(65)])) is None
    assert table_of(model_of([range(2**62)])) is None
    assert table_of(replace(queens(4), objective=0)) is None


def test_a_small_job_never_loads_llvm(monkeypatch):
    monkeypatch.delenv("QUEENSIDE_KERNELS", raising=False)
    script = f"import sys, {__name__} as t; print(t.answer(t.queens(8), 'count')[0].count, 'llvmlite' in sys.modules)"
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=Path(__file__).parents[3], text=True)
    assert printed.split() == ["92", "False"]
