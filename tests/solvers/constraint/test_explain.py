import json
from dataclasses import fields
from itertools import combinations, product
from pathlib import Path
from random import Random
from typing import get_args

import pytest

import modeling
import solvers
from modeling.constraints import flat
from modeling.constraints.grounding.parts import PLAIN_FIELDS
from modeling.meter import Stopped
from solvers.cli.app import run


def test_two_equal_clues_conflict_with_their_row():
    result = solvers.explain(modeling.load("sudoku", {"puzzle": "5...5" + "." * 76}))
    assert [(c["name"], c["bindings"]) for c in result.conflict] == [
        ("clue", {"at": [0, 0]}),
        ("clue", {"at": [0, 4]}),
        ("row", {"r": 0}),
    ]
    assert (result.status, result.smallest, len(result.removal), result.removal_smallest) == (
        "unsatisfiable",
        True,
        1,
        True,
    )


@pytest.mark.parametrize("seed", range(6))
def test_both_sets_are_as_small_as_brute_force_finds(seed):
    random = Random(seed)
    rows = [[*random.sample(range(4), 2), random.randint(0, 2)] for _ in range(9)] + [[0, 1, 2], [1, 2, 0], [2, 0, 0]]
    entry = {"for": "k, (i, j, gap) in enumerate(rows)", "require": "x[i] + gap <= x[j]"}
    spec = {"kind": "constraints", "params": {"rows": rows}, "variables": {"x": {"shape": 4, "domain": "0..3"}}}
    result = solvers.explain(modeling.loads(json.dumps({**spec, "constraints": [entry]})))
    held = [{k for k, (i, j, gap) in enumerate(rows) if x[i] + gap <= x[j]} for x in product(range(4), repeat=4)]

    def can_hold(parts):
        return any(holding.issuperset(parts) for holding in held)

    conflict, removal = ({c["bindings"]["k"] for c in found} for found in (result.conflict, result.removal))
    assert not can_hold(conflict)
    assert all(map(can_hold, combinations(range(len(rows)), len(conflict) - 1)))
    assert can_hold(set(range(len(rows))) - removal)
    assert len(removal) == len(rows) - max(map(len, held))


def test_a_spec_with_a_solution_has_no_conflict():
    result = solvers.explain(modeling.load("roster"))
    assert (result.status, result.conflict) == ("solved", [])


def test_an_empty_domain_is_named():
    result = solvers.explain(modeling.loads("{kind: constraints, variables: {x: {shape: 2, domain: 1..0}}}"))
    assert (result.conflict, result.note) == ([], "the domain of x[0] is empty")


def test_every_field_of_a_flat_constraint_is_known_to_hold_variables_or_plain_numbers():
    of_variables = {"variables", "variable", "literals", "successors", "forward", "backward", "starts", "durations"}
    of_variables |= {"demands", "capacity", "present", "xs", "ys", "widths", "heights"}
    assert {field.name for sort in get_args(flat.Constraint) for field in fields(sort)} <= of_variables | PLAIN_FIELDS


CHAINS = """
kind: constraints
variables: {x: {shape: [8, 40], domain: 0..60}}
constraints:
  - {name: rising, for: r in range(8) for c in range(39), require: "x[r, c] < x[r, c + 1]"}
"""


def test_conflicts_in_separate_parts_name_their_files(tmp_path, capsys):
    (tmp_path / "base.yaml").write_text(CHAINS)
    own = "constraints: [{name: back, for: 'r in (2, 6)', require: 'x[r, r + 9] <= x[r, 9]'}]"
    (path := tmp_path / "own.yaml").write_text(f"extends: base.yaml\n{own}")
    result = solvers.explain(modeling.load(path))
    rules = [(Path(rule["file"]).name, rule["line"], rule["count"]) for rule in result.conflict_by_rule]
    assert rules == [("base.yaml", 5, 2), ("own.yaml", 2, 1)]
    assert (result.smallest, len(result.removal), result.removal_smallest) == (True, 2, True)
    assert run(["explain", str(path)]) == 0
    assert "own.yaml, line 2: back (r = 2)" in capsys.readouterr().out


def test_a_conflict_that_is_cut_short_is_grouped_by_rule(tmp_path, capsys, monkeypatch):
    def stop(*_):
        raise Stopped

    monkeypatch.setattr("solvers.constraint.explain.core_of", stop)
    (path := tmp_path / "a.yaml").write_text(CHAINS.replace("0..60", "0..30").replace("range(8)", "range(1)"))
    assert run(["explain", str(path)]) == 0
    assert capsys.readouterr().out.endswith("may not be needed):\n  line 5: rising, 39 constraints\n")


def test_a_clause_is_cited_by_its_own_line(tmp_path):
    (path := tmp_path / "a.cnf").write_text("c four\np cnf 3 4\n1\n2 0 3 0\nc more\n-1 0\n\n-2 0\n")
    conflict = solvers.explain(modeling.load(path)).conflict
    assert [(clause["bindings"]["number"], clause["line"]) for clause in conflict] == [(1, 3), (3, 6), (4, 8)]
