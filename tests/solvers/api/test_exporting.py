"""Each exported file is read and solved by a real solver."""

import json
import random
import re
import shutil
import subprocess
import sys
from fractions import Fraction

import pytest
from ortools.linear_solver.python import model_builder_helper as mip
from ortools.sat import cp_model_pb2
from ortools.sat.python import cp_model_helper as sat

import modeling
import solvers
from solvers.constraint.highs.session import library
from solvers.constraint.minizinc.flatzinc import FlatZinc
from tests.solvers.constraint.flat_models import random_model, solutions

GECODE = pytest.mark.skipif(not shutil.which("fzn-gecode"), reason="Gecode is not installed")
every_format = pytest.mark.parametrize("suffix", [pytest.param(".fzn", marks=GECODE), ".mps", ".lp", ".pb", ".pbtxt"])

SHOP = """
kind: constraints
params: {gain: {"Zoë; x": 1.25, "a\\nb": 2.5, "a b": 0.75}}
variables:
  take: {shape: [gain], domain: 0..3}
  end: {domain: [-2, 5, 9]}
constraints:
  - all_different: take
  - {require: end < 5, penalty: 1}
maximize: sum(gain[k] * take[k] for k in gain) + end / 4 + 100.5
"""


def gecode(path, *flags):
    return subprocess.run(["fzn-gecode", *flags, path], capture_output=True, text=True, check=True).stdout


def by_gecode(path):
    printed = gecode(path)
    if "UNSATISFIABLE" in printed:
        return None
    values = {name: int(value) for name, value in re.findall(r"^(\w+) = (-?\d+);", printed, re.M)}
    for name, listed in re.findall(r"^(\w+) = array1d\(.*(\[.*\])", printed, re.M):
        values |= {f"{name}_{at}": value for at, value in enumerate(json.loads(listed))}
    scaled = re.search(r"^objective(?:_times_(\d+))? = (-?\d+)", printed, re.M)
    return float(Fraction(int(scaled[2]), int(scaled[1] or 1))) if scaled else 0, values


def by_scip(path):
    model, solver = mip.ModelBuilderHelper(), mip.ModelSolverHelper("scip")
    assert model.import_from_mps_file(str(path))
    solver.solve(model)
    if solver.status() == mip.SolveStatus.INFEASIBLE:
        return None
    values = {model.var_name(at): round(solver.variable_value(at)) for at in range(model.num_variables())}
    return solver.objective_value(), values


READ_LP = """
import ctypes as c, json, sys
lib = c.CDLL(sys.argv[1])
lib.Highs_create.restype, lib.Highs_getObjectiveValue.restype = c.c_void_p, c.c_double
h = c.c_void_p(lib.Highs_create())
assert lib.Highs_readModel(h, sys.argv[2].encode()) >= 0
lib.Highs_run(h)
values, name = (c.c_double * lib.Highs_getNumCol(h))(), c.create_string_buffer(512)
lib.Highs_getSolution(h, values, None, None, None)
named = {(lib.Highs_getColName(h, at, name), name.value.decode())[1]: round(v) for at, v in enumerate(values)}
json.dump({7: [lib.Highs_getObjectiveValue(h), named], 8: None}[lib.Highs_getModelStatus(h)], sys.stderr)
"""


def by_highs(path):
    command = [sys.executable, "-I", "-S", "-c", READ_LP, library(), path]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stderr)


def by_cpsat(path):
    text = str(cp_model_pb2.CpModelProto.FromString(path.read_bytes())) if path.suffix == ".pb" else path.read_text()
    proto, solver, parameters = sat.CpModelProto(), sat.SolveWrapper(), sat.SatParameters()
    assert proto.parse_text_format(text)
    parameters.num_workers, parameters.catch_sigint_signal = 1, False
    solver.set_parameters(parameters)
    response = solver.solve(proto)
    if response.status == sat.CpSolverStatus.INFEASIBLE:
        return None
    return response.objective_value, {v.name: x for v, x in zip(proto.variables, response.solution, strict=True)}


def solved(model, path):
    """The objective and the named values, or None where there is no solution."""
    solvers.export(model, path)
    found = {".fzn": by_gecode, ".mps": by_scip, ".lp": by_highs}.get(path.suffix, by_cpsat)(path)
    if found is None:
        return None
    objective, values = found
    chosen = [name.rpartition("_is_") for name, value in values.items() if "_is_" in name and value]
    return objective, values | {name: int(value.replace("m", "-")) for name, _, value in chosen if value[-1].isdigit()}


@every_format
def test_the_objective_keeps_its_sense_and_scale(suffix, tmp_path):
    objective, values = solved(modeling.loads(SHOP), tmp_path / f"shop{suffix}")
    assert objective == pytest.approx(3 * 2.5 + 2 * 1.25 + 0.75 + 9 / 4 - 1 + 100.5)
    assert values["end_1"] == 9


@every_format
def test_a_solution_can_be_read_back_by_name(suffix, tmp_path):
    _, values = solved(modeling.load("queens8"), tmp_path / f"queens{suffix}")
    rows = [values[f"q_{column}"] for column in range(8)]
    assert all(len({row + slope * column for column, row in enumerate(rows)}) == 8 for slope in (0, 1, -1))


@every_format
def test_a_variable_that_only_indexes_has_its_value(suffix, tmp_path):
    model = modeling.loads("""
    kind: constraints
    params: {price: [7, 4, 2, 9]}
    variables: {pick: {domain: 0..3}}
    minimize: price[pick]
    """)
    objective, values = solved(model, tmp_path / f"model{suffix}")
    assert (round(objective), values["pick"]) == (2, 2)


@every_format
@pytest.mark.parametrize("spec", ["roster", "jobshop", "tsp"])
def test_the_optimum_is_the_specs(spec, suffix, tmp_path):
    model = modeling.load(spec)
    assert solved(model, tmp_path / f"model{suffix}")[0] == pytest.approx(solvers.solve(model, "cpsat").objective)


@every_format
@pytest.mark.parametrize("constraint", ["x > 5", "1 > 2"])
def test_no_solution_stays_none(constraint, suffix, tmp_path):
    model = modeling.loads(f"kind: constraints\nvariables: {{x: {{domain: 0..3}}}}\nconstraints: [{constraint}]")
    assert solved(model, tmp_path / f"model{suffix}") is None


@every_format
def test_long_numbers_keep_every_digit(suffix, tmp_path):
    model = modeling.loads("""
    kind: constraints
    variables: {x: {domain: 11111101..11111201}, y: {domain: 0..1}}
    constraints: [x + 1234567 * y <= 12345679]
    maximize: x + 1234568 * y + 1000001
    """)
    assert round(solved(model, tmp_path / f"model{suffix}")[0]) == 13345681


@GECODE
def test_flatzinc_has_as_many_solutions_as_brute_force_finds(tmp_path):
    for seed in range(60):
        model = random_model(random.Random(seed), frozenset())
        writer = FlatZinc(model, [f"x{v}" for v in range(model.decisions)])
        for decision in range(model.decisions):
            writer.show(decision)
        (tmp_path / "model.fzn").write_text("\n".join([*writer.declarations, *writer.constraints, "solve satisfy;"]))
        assert gecode(tmp_path / "model.fzn", "-a").count("----------") == len(solutions(model)), seed


@pytest.mark.parametrize(
    ("spec", "name", "message"),
    [("queens8", "q.txt", "end it in one of .fzn"), ("tictactoe", "t.fzn", "only"), ("queens8", "a/q.lp", "no folder")],
)
def test_mistakes_are_named_and_nothing_is_written(spec, name, message, tmp_path):
    with pytest.raises(modeling.SpecError, match=message):
        solvers.export(modeling.load(spec), tmp_path / name)
    assert not list(tmp_path.iterdir())


def test_a_time_limit_leaves_the_old_file(tmp_path):
    (path := tmp_path / "model.mps").write_text("old")
    model = modeling.loads("extends: queens8\nconstraints: ['sum(q[0] > k % 7 for k in range(10 ** 6)) > 0']")
    with pytest.raises(TimeoutError):
        solvers.export(model, path, time_limit=0.05)
    assert path.read_text() == "old"


@every_format
@pytest.mark.parametrize(
    ("objective", "note"), [("1.05 ** 20 * x + 1.07 ** 19 * y", "rounded"), ("[x + 2 * y, y]", "only the first")]
)
def test_a_note_says_where_the_objective_differs(objective, note, suffix, tmp_path):
    model = modeling.loads(f"""
    kind: constraints
    variables: {{x: {{domain: 0..3}}, y: {{domain: 0..3}}}}
    constraints: [x + y <= 4]
    maximize: {objective}
    """)
    assert note in solvers.export(model, tmp_path / f"model{suffix}").note
    _, values = solved(model, tmp_path / f"model{suffix}")
    assert (values["x"], values["y"]) == (1, 3)
