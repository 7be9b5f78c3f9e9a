"""The bundled specs of real jobs, against brute force and arguments by hand."""

from functools import cache
from itertools import pairwise, permutations, product

import pytest

import modeling
import solvers
from solvers.report.console import result_lines
from solvers.report.terminal import Terminal


def optimum(spec, data=None, **params):
    result = solvers.solve(modeling.load(spec, params, data=data), backend="cpsat")
    assert result.status == "optimal"
    return result


def test_flexible_shop_finds_the_shortest_of_all_schedules():
    result = optimum("flexible_shop")
    jobs = [[op["time"] for op in result.model.spec.params["ops"] if op["job"] == job] for job in range(3)]

    def changed(values, at, value):
        return (*values[:at], value, *values[at + 1 :])

    @cache
    def shortest(done, ready, free):
        ends = [
            shortest(changed(done, j, done[j] + 1), changed(ready, j, end), changed(free, m, end))
            for j, job in enumerate(jobs)
            if done[j] < len(job)
            for m, time in enumerate(job[done[j]])
            if time and (end := max(ready[j], free[m]) + time)
        ]
        return min(ends, default=max(ready))

    assert result.objective == shortest((0,) * 3, (0,) * 3, (0,) * 3) == 9


def test_deliveries_finds_the_shortest_of_all_routes():
    result = optimum("deliveries")
    dist, demand = (result.model.spec.params[name] for name in ("dist", "demand"))

    @cache
    def length(stops):
        if sum(demand[stop] for stop in stops) > 15:
            return 10**6
        return min(sum(dist[a][b] for a, b in pairwise((0, *order, 0))) for order in permutations(stops))

    shares = product(range(3), repeat=8)
    lengths = (sum(length(tuple(c for c, v in enumerate(s, 1) if v == van)) for van in range(3)) for s in shares)
    assert result.objective == min(lengths) == 365


CVRP = """NAME : line
TYPE : CVRP
DIMENSION : 4
EDGE_WEIGHT_TYPE : EUC_2D
CAPACITY : 10
NODE_COORD_SECTION
1 -5 0
2 0 0
3 3 0
4 4 0
DEMAND_SECTION
1 6
2 0
3 5
4 5
DEPOT_SECTION
2
-1
EOF
"""


def test_deliveries_reads_a_cvrp_file_and_shows_each_route(tmp_path):
    (path := tmp_path / "line.vrp").write_text(CVRP)
    result = optimum("deliveries", path)
    assert (result.objective, result.model.spec.params["demand"]) == (18, (0, 6, 5, 5))
    first, second, *_ = result_lines(result, Terminal())
    assert (first, second in ("0 → 2 → 3 → 0", "0 → 3 → 2 → 0")) == ("0 → 1 → 0", True)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [("2\n-1", "2\n3\n-1", "one depot"), ("4 5\n", "", "3 cities follow"), ("CAPACITY : 10\n", "", "no CAPACITY")],
)
def test_a_faulty_cvrp_file_is_refused(tmp_path, old, new, words):
    (path := tmp_path / "line.vrp").write_text(CVRP.replace(old, new))
    with pytest.raises(modeling.SpecError, match=words):
        modeling.load("deliveries", data=path)


def test_binpack_fills_its_bins_exactly_and_knows_when_it_cannot():
    assert optimum("binpack").objective == 60 / 20
    assert optimum("binpack", size=[11, 11, 11, 7]).objective == 3


def test_timetable_pays_only_for_the_seats_that_no_room_has():
    assert optimum("timetable").objective == 3 * (42 - 40)


def test_ward_breaks_only_the_request_that_a_contract_forbids():
    result = optimum("ward")
    assert (result.objective, [soft["bindings"]["r"]["who"] for soft in result.broken]) == (2, ["Eva"])


@pytest.mark.parametrize(
    ("spec", "params", "words"),
    [
        ("flexible_shop", {"ops": [{"job": job, "time": [1]} for job in (0, 1, 0)]}, "stand together"),
        ("deliveries", {"capacity": 5}, "customer 2 has 6"),
        ("binpack", {"size": [21]}, "item 0 has 21"),
        ("timetable", {"days": 1}, "unlike drawing and 8"),
        ("ward", {"days": 7}, "a day counts from 0 to 6"),
    ],
)
def test_wrong_data_is_refused(spec, params, words):
    with pytest.raises(modeling.SpecError, match=words):
        modeling.load(spec, params)
