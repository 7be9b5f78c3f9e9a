import itertools
import tracemalloc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from modeling.constraints import flat
from modeling.limits import MAGNITUDE
from solvers.constraint import backtracking
from solvers.constraint.backtracking import branch_and_bound, network, pacing
from solvers.constraint.job import Job
from solvers.core.budget import Budget
from solvers.core.trace import MOST_NODES, Trace
from tests.solvers.constraint.flat_models import cost, flat_models, ints, is_solution, model_of, queens, run, solutions

BIG = 10**12
PROPAGATORS = {"variable": "wdeg"}  # any choice keeps a count off the mask table
OPTIONS = st.fixed_dictionaries(
    {
        "inference": st.sampled_from([None, "none", "forward", "ac3", "arc", "global"]),
        "variable": st.sampled_from([None, "input", "smallest", "degree", "wdeg"]),
        "value": st.sampled_from([None, "min", "max", "random", "split", "lcv"]),
        "ties": st.sampled_from([None, "last", "alphabetical"]),
        "restarts": st.sampled_from([None, True, False]),
    }
)


@pytest.fixture(params=["plain", "native"])
def twin(request, monkeypatch):
    monkeypatch.setenv("QUEENSIDE_KERNELS", request.param)


@pytest.fixture
def native(monkeypatch):
    monkeypatch.setenv("QUEENSIDE_KERNELS", "native")


@pytest.fixture
def plain(monkeypatch):
    monkeypatch.setenv("QUEENSIDE_KERNELS", "plain")


def search(model, goal, options=None, **rest):
    return run(backtracking, model, goal, options, **rest)


def rows(variables, coefficients, relation, bounds):
    return flat.Linear(ints(variables), ints(coefficients), relation, ints(bounds))


def ruler(marks):
    pairs = list(itertools.combinations(range(marks), 2))
    gaps = {marks + k: flat.Sum(pair, (-1, 1), 0) for k, pair in enumerate(pairs)}
    rising = rows(list(itertools.pairwise(range(marks))), [[1, -1]] * (marks - 1), "<=", [-1] * (marks - 1))
    domains = [[0]] + [range(marks**2)] * (marks - 1) + [range(-(marks**2), marks**2)] * len(gaps)
    different = flat.AllDifferent(ints(list(gaps)), ints([0] * len(gaps)))
    return model_of(domains, [rising, different], gaps, objective=marks - 1)


def two_tasks(**rest):
    return model_of([range(9), range(9), [3]], [flat.NoOverlap(ints([0, 1]), ints([2, 2]))], decisions=2, **rest)


@settings(max_examples=60)
@given(flat_models(backtracking.NATIVE, objective=True), OPTIONS, st.sampled_from([1, 3, 1024]))
def test_every_answer_agrees_with_brute_force(twin, model, options, widest_narrow):
    """Small limits bring wide domains, restarts and leaps to these small models."""
    expected = solutions(model)
    free = flat.FlatModel(**vars(model) | {"objective": None})
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(network, "widest_narrow", lambda variables: widest_narrow)
        patch.setattr(branch_and_bound, "_FIRST_LIMIT", 1)
        patch.setattr(branch_and_bound, "_CRAWL", 2)
        listing, listed = search(free, "all", options)
        counting, _ = search(free, "count", options)
        seeking, first = search(free, "first", options)
        optimising, better = search(model, "optimum", options)
    assert listing.complete and sorted(listed) == expected
    assert counting.complete and counting.count == len(expected)
    assert first[0] in expected if expected else seeking.complete and not first
    costs = [cost(model, solution) for solution in better]
    assert optimising.complete and set(better) <= set(expected) and costs == sorted(set(costs), reverse=True)
    assert costs[-1:] == sorted(cost(model, solution) for solution in expected)[:1]


@pytest.mark.parametrize(("inference", "to_first", "in_all"), [("none", 876, 15720), ("forward", 88, 1724)])
def test_node_counts_are_the_textbooks(native, inference, to_first, in_all):
    options = {"inference": inference, "variable": "input"}
    outcome, found = search(queens(8), "first", options)
    assert (outcome.stats["nodes"], found) == (to_first, [(1, 5, 8, 6, 3, 7, 2, 4)])
    assert search(queens(8), "count", options)[0].stats["nodes"] == in_all


def test_stronger_inference_takes_fewer_nodes(native):
    levels = ["none", "forward", "arc", "global"]
    nodes = [search(ruler(5), "optimum", {"inference": each, "variable": "input"})[0].stats["nodes"] for each in levels]
    assert nodes == sorted(set(nodes), reverse=True)


def test_forward_checking_sees_through_helpers(plain):
    product = {2: flat.Product((0, 1))}
    model = model_of([[2], range(5), range(9)], [rows([[2]], [[1]], "!=", [4])], product)
    outcome, _ = search(model, "count", {"inference": "forward", "variable": "input"})
    assert (outcome.count, outcome.stats["failures"]) == (4, 0)


@pytest.mark.parametrize("inference", ["forward", "arc", "global"])
def test_a_disjunction_on_two_variables_prunes_like_any_binary_constraint(plain, inference):
    apart = {2 + k: flat.Comparison((0, 1), (1, -1), "==", gap) for k, gap in enumerate((-2, 1, 3))}
    model = model_of([range(8)] * 2 + [range(2)] * 3, [flat.Clauses(ints([[2, 3, 4]]))], apart)
    outcome, _ = search(model, "count", {"inference": inference, "variable": "input"})
    assert (outcome.count, outcome.stats["failures"]) == (18, 0)


def test_going_native_in_mid_run_changes_nothing(monkeypatch):
    monkeypatch.setenv("QUEENSIDE_KERNELS", "plain")
    expected = search(ruler(6), "optimum", {"value": "random"}, seed=3)
    twins, slice_ = itertools.cycle(["plain", "native"]), pacing.Pacer.slice

    def alternating(pacer, state):
        monkeypatch.setenv("QUEENSIDE_KERNELS", next(twins))
        return slice_(pacer, state)

    monkeypatch.setattr(pacing.Pacer, "slice", alternating)
    assert search(ruler(6), "optimum", {"value": "random"}, seed=3) == expected


@pytest.mark.parametrize("n", [*range(4, 30), 64, 65, 101, 128, 200])
def test_defaults_place_queens_with_few_failures(native, n):
    outcome, (found,) = search(queens(n), "first")
    assert is_solution(queens(n), found) and outcome.stats["failures"] < 2000


def test_restarts_keep_a_proof_whole(native, monkeypatch):
    monkeypatch.setattr(branch_and_bound, "_LONGEST_OPENING", 1)
    outcome, found = search(ruler(8), "optimum")
    assert outcome.complete and outcome.stats["restarts"] > 0 and found[-1][-1] == 34


def test_a_proof_that_is_going_well_is_not_restarted(native):
    outcome, found = search(ruler(8), "optimum")
    assert outcome.complete and outcome.stats["failures"] > 1000 and outcome.stats["restarts"] == 0
    assert found[-1][-1] == 34


def test_counts_go_to_the_mask_table_unless_the_user_chooses(plain):
    outcomes = [search(queens(6), "count", options)[0] for options in ({}, {"inference": "arc"})]
    assert [(outcome.stats["path"], outcome.count) for outcome in outcomes] == [("masks", 4), ("propagators", 4)]


@pytest.mark.parametrize(("value", "first"), [("min", 2), ("split", 2), ("max", 90)])
def test_value_orders(plain, value, first):
    assert search(model_of([[2, 5, 70, 90]]), "first", {"value": value})[1] == [(first,)]


def test_hints_are_tried_first(plain):
    assert search(model_of([range(9), range(BIG)], hints={0: 4, 1: 12345}), "first")[1] == [(4, 12345)]
    assert search(two_tasks(hints={0: 7, 1: 2}), "first")[1] == [(7, 2)]


def test_wide_domains_are_split(twin):
    square = model_of(
        [range(-(10**9), 10**9), range(10**18 + 1)], [rows([[1]], [[1]], "==", [BIG])], {1: flat.Product((0, 0))}
    )
    assert search(square, "all")[1] == [(-(10**6),), (10**6,)]
    assert search(model_of([[-BIG, 7, BIG]]), "all", {"inference": "none"})[1] == [(-BIG,), (7,), (BIG,)]


@pytest.mark.parametrize("options", [{}, {"variable": "input"}])
def test_a_distant_optimum_is_reached_in_leaps(native, options):
    model = model_of([range(BIG), range(-BIG, 1)], [], {1: flat.Sum((0,), (-1,), 0)}, objective=1)
    outcome, found = search(model, "optimum", options)
    assert outcome.complete and found[-1] == (BIG - 1,) and len(found) < 200


EXTREMES = [-MAGNITUDE, 1 - MAGNITUDE, -1, 0, 2, MAGNITUDE - 1, MAGNITUDE]
HALVES = [-(MAGNITUDE // 2), -1, 0, 1, MAGNITUDE // 2]
LENGTHS, WHOLE = [1, 2, MAGNITUDE], range(-MAGNITUDE, MAGNITUDE + 1)


@pytest.mark.parametrize(
    ("domains", "rule"),
    [
        ([HALVES, HALVES], flat.Sum((0, 1), (1, -1), 1)),
        ([HALVES, [-2, 0, 2]], flat.Product((0, 1))),
        ([EXTREMES, LENGTHS], flat.Quotient((0, 1))),
        ([EXTREMES], flat.Absolute((0,))),
        ([EXTREMES, EXTREMES], flat.Extremum((0, 1), largest=False)),
        ([range(2), EXTREMES, EXTREMES], flat.Element((0, 1, 2))),
        ([EXTREMES] * 3, flat.AllDifferent(ints([0, 1, 2]), ints([0, 0, 0]))),
        ([EXTREMES] * 3 + [LENGTHS], flat.NoOverlap(ints([0, 1, 2]), ints([3, 3, 3]))),
        ([EXTREMES] * 2 + [LENGTHS] * 2, flat.Cumulative(ints([0, 1, 1]), ints([2, 2, 2]), ints([2, 3, 3]), 3)),
    ],
)
def test_nothing_overflows_at_the_largest_magnitude(native, domains, rule):
    if isinstance(rule, flat.Definition):
        positive = rows([[len(domains)]], [[-1]], "<=", [-1])
        model = model_of([*domains, WHOLE], [positive], {len(domains): rule})
    else:
        model = model_of(domains, [rule])
    expected = [each for each in itertools.product(*domains) if holds_exactly(model, rule, each)]
    assert sorted(search(model, "all", PROPAGATORS)[1]) == expected
    for column in range(len(domains)):
        outcome, found = search(flat.FlatModel(**vars(model) | {"objective": column}), "optimum", {"learning": True})
        assert outcome.complete and set(found) <= set(expected)
        assert [row[column] for row in found[-1:]] == sorted(row[column] for row in expected)[:1]


def holds_exactly(model, rule, values):
    if isinstance(rule, flat.Cumulative):  # the shared oracle adds demands in 64 bits
        tasks = [[values[v] for v in task] for task in zip(rule.starts, rule.durations, rule.demands, strict=True)]
        loads = (sum(demand for start, length, demand in tasks if start <= t < start + length) for t, _, _ in tasks)
        return max(loads) <= values[rule.capacity]
    return is_solution(model, values)


def test_creeping_bounds_honour_the_budget(twin):
    cycle = model_of([range(BIG)] * 2, [rows([[0, 1], [1, 0]], [[1, -1]] * 2, "<=", [-1, -1])])
    outcome, found = search(cycle, "first", budget=Budget(0.1))
    assert not outcome.complete and not found


def test_a_network_too_large_for_memory_is_given_up(plain):
    def attempt(n):
        return search(queens(n), "first", {"inference": "forward"}, budget=Budget(memory_mb=1))[0]

    attempt(4)  # imports take memory too
    tracemalloc.start()
    outcome = attempt(300)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert not outcome.complete and "memory" in outcome.note and peak < 4 * 2**20


def test_solutions_stream_in_constant_memory(native):
    search(queens(4), "first")
    sizes, budget = [], Budget()
    job = Job(model_of([range(10)] * 7), "all", lambda batch: sizes.append(len(batch)) or sum(sizes) < 10**6, budget)
    tracemalloc.start()
    outcome = backtracking.run(job, backtracking.Options(**PROPAGATORS))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert not outcome.complete and peak < 4 * 2**20
    assert budget.fraction == pytest.approx(0.1, abs=0.01)


@pytest.mark.parametrize("inference", ["forward", "global"])
def test_threads_share_the_work(native, monkeypatch, inference):
    monkeypatch.setattr(pacing, "_NATIVE_SLICE", 5000)
    _, alone = search(queens(9), "all", {"inference": inference, "variable": "input"})
    _, shared = search(queens(9), "all", {"inference": inference, "variable": "input"}, workers=3)
    assert shared != alone and sorted(shared) == alone
    assert search(queens(9), "count", {"inference": inference}, workers=3)[0].count == 352


def test_the_trace_is_the_textbooks_tree(plain):
    trace = Trace()
    search(queens(4), "first", {"inference": "forward", "variable": "input"}, trace=trace)
    assert [(node.parent, node.label, node.mark) for node in trace.nodes] == [
        (None, "start", "best"),
        (0, "x0 = 1", ""),
        (1, "x1 = 3", "failed"),
        (1, "x1 = 4", ""),
        (3, "x2 = 2", "failed"),
        (0, "x0 = 2", "best"),
        (5, "x1 = 4", "best"),
        (6, "x2 = 1", "best"),
        (7, "x3 = 3", "solution"),
    ]
    assert trace.nodes[-1].state == {0: 2, 1: 4, 2: 1, 3: 3} and not trace.truncated


def test_the_trace_names_orders_of_tasks_and_is_capped(native):
    trace = Trace()
    search(two_tasks(), "count", trace=trace)
    assert [node.label for node in trace.nodes if node.parent == 0] == ["x0 before x1", "x1 before x0"]
    trace = Trace()
    assert search(queens(8), "count", {"inference": "none"}, trace=trace)[0].count == 92
    assert trace.truncated and len(trace.nodes) == MOST_NODES
