import json
from itertools import islice
from random import Random

import pytest

import modeling
import solvers
from modeling.errors import SpecError
from solvers.cli.app import run
from solvers.constraint.backtracking import NATIVE, pieces, sampling
from solvers.constraint.backtracking.options import Options, strategy_for
from solvers.core.budget import Budget
from solvers.scaling.pieces import Scale
from tests.solvers.constraint.flat_models import model_of, queens, random_model, solutions


def test_an_exact_density_of_a_permutation():
    result = solvers.density(modeling.load("queens8"))
    assert (result.count, result.unique, result.candidates, result.estimated) == (92, 12, 40320, False)
    assert (result.density, result.unique_density) == pytest.approx((0.002281746, 0.000297619))


@pytest.mark.parametrize(("spec", "candidates"), [("queens_pairwise", 40320), ("australia", 3**7)])
def test_candidates(spec, candidates):
    assert solvers.density(modeling.load(spec)).candidates == candidates


def test_an_estimate_is_close_and_repeats_under_its_seed():
    first, again = (solvers.density(modeling.load("queens8", {"n": 16}), estimate=True, seed=3) for _ in range(2))
    assert first.estimated and first.count == again.count
    assert (first.count, first.unique) == pytest.approx((14772512, 1846955), rel=0.02)
    assert 0.985 * first.count < first.low < first.count < first.high < 1.015 * first.count


@pytest.mark.parametrize(("n", "status", "count", "unique"), [(3, "unsatisfiable", 0, 0), (6, "solved", 4, 1)])
def test_an_estimate_of_a_small_tree_is_exact(n, status, count, unique):
    result = solvers.density(modeling.load("queens8", {"n": n}), estimate=True)
    assert (result.status, result.count, result.unique, result.estimated) == (status, count, unique, False)


def test_samples_through_the_propagators_are_unbiased(monkeypatch):
    monkeypatch.setattr(sampling, "_NODES_IN_A_SAMPLE", 10)
    values, exact = zip(*islice(sampling.samples(queens(7), 0, Budget()), 400), strict=True)
    assert not any(exact)
    assert float(sum(values)) / len(values) == pytest.approx(40, rel=0.15)


def test_samples_of_wide_variables_are_unbiased():
    values = [value for value, _ in islice(sampling.samples(model_of([range(10**9), range(3)]), 0, Budget()), 20)]
    assert float(sum(values)) / len(values) == pytest.approx(3 * 10**9, rel=0.01)


def test_the_pieces_of_generated_models_add_up():
    for seed in range(40):
        model = random_model(Random(seed), NATIVE)
        tally, complete = pieces.count_in_pieces(model, strategy_for(Options(), "count"), Scale(), Budget())
        assert complete and tally.count == len(solutions(model)), seed


def test_other_kinds_have_no_density():
    with pytest.raises(SpecError, match="kind: constraints"):
        solvers.density(modeling.load("tictactoe"))


def test_a_sweep_marks_its_estimates(capsys, tmp_path):
    command = ["density", "queens8", "--sweep", "n=4,15", "--estimate-above", "8"]
    assert run([*command, "--output", str(tmp_path / "runs.json"), "--html", str(tmp_path / "page.html")]) == 0
    runs = json.loads((tmp_path / "runs.json").read_text())["runs"]
    assert [(each["params"], each["estimated"]) for each in runs] == [({"n": 4}, False), ({"n": 15}, True)]
    assert ["~" in line for line in capsys.readouterr().out.splitlines()] == [False, False, True]
    assert "<svg" in (tmp_path / "page.html").read_text(encoding="utf-8")
