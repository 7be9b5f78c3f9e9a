import itertools
from collections import Counter
from random import Random

import pytest

import modeling
import solvers
from modeling.constraints import flat
from solvers.constraint import backtracking
from solvers.constraint.backtracking import branch_and_bound, network, turns
from solvers.constraint.backtracking.clause_learning import implications, learner, posting, reasons
from solvers.constraint.backtracking.clause_learning.search import luby
from solvers.constraint.backtracking.kinds import EXPLAINERS, KINDS
from solvers.constraint.backtracking.posting import network_of
from solvers.core.budget import Budget
from tests.deep import explanations
from tests.solvers.constraint.backtracking.audit import audit
from tests.solvers.constraint.backtracking.knots import KNOTS, knot
from tests.solvers.constraint.backtracking.test_search import BIG, rows, ruler
from tests.solvers.constraint.flat_models import cost, ints, model_of, random_model, run, solutions

LEARNING = {"learning": True}
CHOICES = [LEARNING, LEARNING | {"inference": "arc", "variable": "input", "value": "max"}, {"backjumping": True}, {}]


@pytest.fixture(autouse=True)
def plain(monkeypatch):
    monkeypatch.setenv("QUEENSIDE_KERNELS", "plain")


@pytest.fixture
def native(monkeypatch, plain):
    monkeypatch.setenv("QUEENSIDE_KERNELS", "native")


@pytest.fixture
def hurried(monkeypatch):
    """Small limits bring restarts, laps, forgetting, leaps, turns and partial sums to small models."""
    for module, limits in [
        (learner, {"_RESTART_UNIT": 1, "_LAP": 1, "_KEPT": 1, "_KEPT_A_LAP": 1, "_CRAWL": 1}),
        (posting, {"_PART": 2, "_LONGEST_SUM": 2}),
        (branch_and_bound, {"_LONGEST_OPENING": 1}),
        (turns, {"_HEAD_START": 1}),
    ]:
        for name, limit in limits.items():
            monkeypatch.setattr(module, name, limit)


def pigeons(count, before=0):
    """No solution, for a reason that has nothing to do with the variables that come before."""
    pairs = list(itertools.combinations(range(before, before + count), 2))
    apart = rows(pairs, [[1, -1]] * len(pairs), "!=", [0] * len(pairs))
    return model_of([range(2)] * before + [range(count - 1)] * count, [apart])


@pytest.mark.parametrize("kind", KNOTS)
def test_every_reason_and_learned_clause_holds_in_every_solution(kind):
    tally = sum((explanations.audited(Random(f"{kind} {seed}"), kind, dives=4) for seed in range(3)), Counter())
    assert tally["reasons"] > 0


def test_so_they_do_in_models_of_many_constraints():
    tally = sum((explanations.audited(Random(seed), None, dives=2) for seed in range(60)), Counter())
    assert tally["reasons"] > 200 and tally["clauses"] > 5


def test_the_audit_catches_a_reason_that_says_too_little(monkeypatch):
    monkeypatch.setattr(reasons, "_explain", lambda *arguments: True)
    model = knot(Random(0), "all different")
    with pytest.raises(AssertionError, match="reason"):
        audit(model, solutions(model), seed=0)


@pytest.mark.parametrize("kind", [kind for kind in KNOTS if kind not in ("comparison", "equal", "product")])
def test_a_short_reason_is_always_found(monkeypatch, kind):
    explain, kinds = reasons._explain, list(KINDS)

    def insisting(number, *arguments):
        is_short = explain(number, *arguments)
        assert is_short or kinds[number] not in EXPLAINERS, kinds[number].__module__
        return is_short

    monkeypatch.setattr(reasons, "_explain", insisting)
    model = knot(Random(1), kind)
    audit(model, solutions(model), seed=1, dives=3)


@pytest.mark.parametrize("seed", range(80))
def test_answers_agree_with_brute_force(native, hurried, monkeypatch, seed):
    random = Random(seed)
    model = random_model(random, objective=True)
    if seed % 4 == 0:
        model = knot(random, random.choice(KNOTS))
        model = flat.FlatModel(**vars(model) | {"objective": len(model.low) - 1})
    expected, options, widest = solutions(model), random.choice(CHOICES), random.choice([1, 3, 1024])
    monkeypatch.setattr(network, "widest_narrow", lambda variables: widest)
    seeking, first = run(backtracking, flat.FlatModel(**vars(model) | {"objective": None}), "first", options)
    optimising, better = run(backtracking, model, "optimum", options)
    assert first[0] in expected if expected else seeking.complete and not first
    costs = [cost(model, solution) for solution in better]
    assert optimising.complete and set(better) <= set(expected) and costs == sorted(set(costs), reverse=True)
    assert costs[-1:] == sorted(cost(model, solution) for solution in expected)[:1]


@pytest.mark.parametrize("options", CHOICES)
def test_restarts_and_forgetting_keep_a_proof_whole(native, hurried, options):
    bounds = []
    outcome, found = run(backtracking, ruler(7), "optimum", options, report_bound=lambda b: bounds.append(b) or True)
    assert outcome.complete and found[-1][-1] == 25 and max(bounds) <= 25 and outcome.stats["levels_skipped"] > 0


def test_both_searches_number_their_helpers_alike(hurried):
    """They hand each other solutions."""
    kinds, trio = frozenset([flat.NoOverlap2D, flat.NoOverlap, flat.Table]), ints([0, 1, 2])
    wide = model_of(
        [range(10**6)] * 3, [flat.AllDifferent(trio, trio), flat.Linear(trio[None], ints([[1] * 3]), "<=", ints([9]))]
    )
    for model in (wide, *(random_model(Random(seed), kinds) for seed in range(100))):
        plain, learning = network_of(model, "global", Budget()), posting.Posting(model, "global", Budget())
        assert learning.network.inputs == plain.inputs | {extra: of.inputs for extra, of in learning.extras.items()}


def test_the_twins_search_alike(monkeypatch):
    expected = run(backtracking, ruler(5), "optimum", LEARNING)
    monkeypatch.setenv("QUEENSIDE_KERNELS", "native")
    assert run(backtracking, ruler(5), "optimum", LEARNING) == expected


def test_backjumping_skips_decisions_that_had_no_part_in_a_failure(native):
    def nodes(before, **options):
        outcome, _ = run(
            backtracking, pigeons(4, before), "first", {"inference": "arc", "variable": "input", **options}
        )
        assert outcome.complete
        return outcome.stats["nodes"]

    assert nodes(10) > 2**10 * nodes(0) and max(nodes(10, backjumping=True), nodes(10, learning=True)) < 100


@pytest.mark.parametrize(
    ("option", "failures"), [("inference=arc", 154), ("inference=global", 145), ("backjumping", 139), ("learning", 110)]
)
def test_the_manuals_table_of_failures(native, option, failures):
    result = solvers.solve(modeling.load("langford", {"n": 6}), f"backtracking:variable=input,{option}")
    assert (result.status, result.stats["failures"]) == ("unsatisfiable", failures)


def test_a_distant_optimum_is_reached_in_leaps(native):
    model = model_of([range(BIG), range(-BIG, 1)], [], {1: flat.Sum((0,), (-1,), 0)}, objective=1)
    outcome, found = run(backtracking, model, "optimum", LEARNING)
    assert outcome.complete and found[-1] == (BIG - 1,) and len(found) < 200


def creeping(width):
    """Where z is 0, x and y are each less than the other, and their bounds meet a step at a time."""
    less = rows([[1, 2, 0], [2, 1, 0]], [[1, -1, -2]] * 2, "<=", [-1, -1])
    return model_of([range(2), range(width), range(width)], [less])


def test_bounds_that_creep_are_analysed_and_limited_by_memory(native):
    options = LEARNING | {"variable": "input"}
    outcome, found = run(backtracking, creeping(10**5), "first", options)
    assert found[0][0] == 1 and outcome.stats["learned"] == 1
    outcome, found = run(backtracking, creeping(BIG), "first", options, budget=Budget(memory_mb=50))
    assert not outcome.complete and not found and "memory" in outcome.note


def test_a_propagator_may_make_more_events_than_there_is_room_for(native, monkeypatch):
    monkeypatch.setattr(implications, "_FIRST_EVENTS", 2)
    even = flat.Table(ints([0, 1]), ints([(value % 2, value) for value in range(200)]))
    model = model_of([range(2), range(200)], [even, rows([[1]], [[1]], "!=", [0])], objective=1)
    outcome, found = run(backtracking, model, "optimum", LEARNING | {"variable": "input"})
    assert outcome.complete and found == [(0, 2), (1, 1)]


def test_a_small_job_never_builds_the_search_that_learns(monkeypatch):
    monkeypatch.setattr(learner, "Learner", None)
    outcome, found = run(backtracking, ruler(5), "optimum")
    assert outcome.complete and found[-1][-1] == 11


def test_the_plain_search_goes_on_if_learning_does_not_fit(hurried, monkeypatch):
    monkeypatch.setattr(learner, "_BYTES_A_VARIABLE", BIG)
    outcome, found = run(backtracking, ruler(6), "optimum")
    assert outcome.complete and found[-1][-1] == 17 and "learned" not in outcome.stats


def test_a_count_says_that_it_does_not_learn():
    result = solvers.solve(modeling.load("queens8", {"n": 5}), "backtracking:learning", count=True)
    assert result.count == 10 and "neither backjump nor learn" in result.note


@pytest.mark.parametrize(
    ("options", "question", "words"),
    [
        ("learning,inference=forward", {}, "needs inference=arc or global"),
        ("backjumping,value=lcv", {}, "takes no ties, degree or lcv"),
        ("learning,backjumping=false", {}, "always backjumps"),
        ("learning", {"trace": True}, "learning has no"),
    ],
)
def test_options_that_cannot_learn_are_refused(options, question, words):
    with pytest.raises(modeling.SpecError, match=words):
        solvers.solve(modeling.load("queens8"), f"backtracking:{options}", **question)


def test_lubys_sequence():
    assert [luby(run) for run in range(1, 16)] == [1, 1, 2, 1, 1, 2, 4, 1, 1, 2, 1, 1, 2, 4, 8]
