"""Traces of generated binary problems, against backtracking as Russell and Norvig write it."""

import json
import random
from functools import cache
from itertools import combinations

import pytest

import modeling
from modeling.errors import SpecError
from solvers import solve
from solvers.report.steps import trace_lines

RELATIONS = [
    "{} != {}",
    "{} < {}",
    "abs({} - {}) != 1",
    "({} + {}) % 3 != 0",
    "{} * {} <= 6",
    "{0} == {1} + 1 or {1} > 2",
]


@pytest.fixture(autouse=True)
def plain(monkeypatch):
    monkeypatch.setenv("QUEENSIDE_KERNELS", "plain")


@cache
class Problem:
    def __init__(self, seed):
        draw = random.Random(seed)
        self.domains = {name: sorted(draw.sample(range(1, 6), draw.randint(2, 4))) for name in draw.sample("abcde", 5)}
        pairs = [pair for pair in combinations(self.domains, 2) if draw.random() < 0.55]
        self.rules = {f"{x} with {y}": draw.choice(RELATIONS).format(x, y) for x, y in pairs}
        variables = {name: {"domain": values} for name, values in self.domains.items()}
        constraints = [{"name": name, "require": text} for name, text in self.rules.items()]
        self.model = modeling.load({"kind": "constraints", "variables": variables, "constraints": constraints})

    def rule(self, x, y):
        return next((name for name in (f"{x} with {y}", f"{y} with {x}") if name in self.rules), None)

    def allows(self, x, a, y, b):
        return eval(self.rules[self.rule(x, y)], {x: a, y: b})


def by_hand(problem, inference, variable, value, ties):
    """Each assignment, arc, dead end and solution in turn."""
    events, order = [], list(problem.domains)
    order = {"first": order, "last": order[::-1], "alphabetical": sorted(order)}[ties]

    def neighbours(x, assigned):
        return [y for y in order if problem.rule(x, y) and y not in assigned]

    def supported(domains, x, y):
        return [a for a in domains[x] if any(problem.allows(x, a, y, b) for b in domains[y])]

    def ac3(domains, queue, assigned):
        while queue:
            x, y = queue.pop(0)
            kept = supported(domains, x, y)
            if kept and kept != domains[x]:
                queue += [(k, x) for k in neighbours(x, assigned) if k != y and (k, x) not in queue]
            domains[x] = kept
            events.append(("revise", x, y, kept, list(queue)))
            if not kept:
                return False
        return True

    def infer(domains, x, assigned):
        if inference == "ac3":
            return ac3(domains, [(y, x) for y in neighbours(x, assigned)], assigned)
        if inference == "none":
            return all(supported(domains, x, y) for y in assigned if problem.rule(x, y))
        domains |= {y: supported(domains, y, x) for y in neighbours(x, assigned)}
        return all(domains.values())

    def backtrack(domains, assigned):
        if not (left := [x for x in order if x not in assigned]):
            events.append(("solution", domains))
            return
        rank = {"input": lambda x: 0, "smallest": lambda x: len(domains[x])}
        x = min(left, key=rank.get(variable, lambda x: (len(domains[x]), -len(neighbours(x, assigned)))))
        values = domains[x]
        if value == "lcv":
            others = [(y, b) for y in neighbours(x, assigned) for b in domains[y]]
            values = values[::-1] if ties == "last" else values
            values = sorted(values, key=lambda a: sum(not problem.allows(x, a, y, b) for y, b in others))
        for a in values:
            events.append(("assign", x, a))
            if infer(after := domains | {x: [a]}, x, [*assigned, x]):
                backtrack(after, [*assigned, x])
            else:
                events.append(("fail",))

    domains = dict(problem.domains)
    if inference != "ac3" or ac3(domains, [(x, y) for x in order for y in neighbours(x, [])], []):
        backtrack(domains, [])
    else:
        events.append(("fail",))
    return events


def told(step):
    match step["event"]:
        case "assign":
            return "assign", step["variable"], step["value"]
        case "revise":
            return "revise", *step["arc"], step["domains"][step["arc"][0]], list(map(tuple, step["queue"]))
        case "solution":
            return "solution", step["domains"]
    return (step["event"],)


@pytest.mark.parametrize("inference", ["none", "forward", "ac3"])
def test_the_search_goes_as_by_hand(inference):
    for seed in range(24):
        problem, variable = Problem(seed), ["input", "smallest", "degree"][seed % 3]
        value, ties = ["min", "lcv"][seed // 3 % 2], ["first", "last", "alphabetical"][seed // 6 % 3]
        backend = f"backtracking:inference={inference},variable={variable},value={value},ties={ties}"
        trace = solve(problem.model, backend, count=True, trace=True).trace
        assert list(map(told, trace[1:])) == by_hand(problem, inference, variable, value, ties), seed


@pytest.mark.parametrize("inference", ["none", "forward", "ac3", "arc", "global"])
def test_each_constraint_that_is_cited_rules_the_values_out(inference):
    for seed in range(12):
        problem, backend = Problem(seed), f"backtracking:inference={inference}"
        result, untraced = (solve(problem.model, backend, count=True, trace=trace) for trace in (True, False))
        assert (result.count, result.stats["nodes"]) == (untraced.count, untraced.stats["nodes"])
        assert result.trace.summary["failures"] == result.stats["failures"]
        for step in result.trace:
            domains = dict(step["domains"])
            for removal in step["removed"][::-1]:
                [rule], x = removal["constraints"], removal["variable"]
                [y] = set(rule["name"].split(" with ")) - {x}
                assert not any(problem.allows(x, a, y, b) for a in removal["values"] for b in domains[y])
                domains[x] = domains[x] + removal["values"]
            if "wiped_out" in step:
                assert domains[step["wiped_out"]] == []
            elif step["event"] == "fail":
                x, y = step["violated"][0]["name"].split(" with ")
                assert not any(problem.allows(x, a, y, b) for a in domains[x] for b in domains[y])


def test_forward_checking_on_australia_as_in_the_textbook():
    regions = ["WA", "Q", "V", "NT", "SA", "NSW", "T"]
    hints = "hints: {colour: '[red, green, blue, red, red, red, red]'}"
    model = modeling.loads(f"extends: australia\n{hints}", params={"regions": regions})
    trace = solve(model, "backtracking:inference=forward,variable=input", trace=True).trace
    assert trace.summary["assignments"][:3] == ["colour[WA] = red", "colour[Q] = green", "colour[V] = blue"]
    left = [trace[2]["domains"][f"colour[{region}]"] for region in ("NT", "SA", "NSW")]
    assert (left, trace[4]["wiped_out"]) == ([["blue"], ["blue"], ["red", "blue"]], "colour[SA]")
    [cited] = trace[3]["removed"][-1]["constraints"]
    assert (cited["name"], cited["bindings"], cited["line"]) == ("neighbours differ", {"a": "SA", "b": "V"}, 17)


def test_the_degree_heuristic_starts_australia_with_the_south_and_never_backtracks():
    trace = solve(modeling.load("australia"), "backtracking:inference=forward,variable=degree", trace=True).trace
    assert (trace[1]["variable"], trace.summary["failures"]) == ("colour[SA]", 0)


@pytest.mark.parametrize("name", ["queens8", "queens_pairwise", "send_more_money", "zebra", "knapsack"])
@pytest.mark.parametrize("options", ["", ":inference=ac3,variable=degree,value=lcv"])
def test_every_removal_in_a_bundled_spec_has_a_reason_in_its_words(name, options):
    result = solve(modeling.load(name), f"backtracking{options}", trace=True)
    assert result.status == ("optimal" if name == "knapsack" else "solved")
    removals = [removal for step in json.loads(json.dumps(result.to_json()))["trace"] for removal in step["removed"]]
    assert removals and all(each["constraints"] or "objective" in each["text"] for each in removals)


def test_values_far_apart_are_shown_as_they_are_listed():
    variables = {"x": {"domain": [-(10**9), 7, 10**12]}, "y": {"domain": "0..1000000000000"}}
    model = modeling.load({"kind": "constraints", "variables": variables, "constraints": ["x > y + 7"]})
    start = solve(model, trace=True).trace[0]
    assert (start["removed"][0]["values"], start["domains"]["x"]) == ([-(10**9), 7], [10**12])
    assert start["domains"]["y"] == "0..999999999992"
    model = modeling.load({"kind": "constraints", "variables": variables, "constraints": ["y + 7 < x < 99 - y"]})
    assert solve(model, "backtracking:inference=arc", trace=True).trace[-1]["wiped_out"] == "x"


def test_a_trace_that_is_cut_short_says_so_and_the_search_goes_on():
    result = solve(modeling.load("queens8", {"n": 7}), "backtracking:inference=none", count=True, trace=True)
    assert (result.count, result.to_json()["trace_summary"]["complete"]) == (40, False)
    assert list(trace_lines(result.trace))[-1].startswith("the trace is cut short")


def test_the_textbooks_options_refuse_what_they_cannot_do(tmp_path):
    with pytest.raises(SpecError, match="take no"):
        solve(modeling.load("queens8"), "backtracking:inference=ac3", count=True, checkpoint=tmp_path / "count")
    with pytest.raises(SpecError, match="at most 250,000"):
        solve(modeling.load("queens8", {"n": 500}), "backtracking:value=lcv")
