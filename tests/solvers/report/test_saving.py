import csv
import json
import subprocess
import sys

import openpyxl
import pytest

import modeling
import solvers
from solvers.cli.app import run
from solvers.report import workbooks
from solvers.report.summary import details

SPEC = """
kind: constraints
params: {staff: ["=1+1", "007"], n: 2}
variables: {x: {shape: [staff, n], domain: [early, off]}}
constraints:
  - {for: s in staff for d in range(n), require: "x[s, d] == (early if d else off)"}
  - {name: wish, for: s in staff for d in range(n), require: "x[s, d] == off", penalty: 0.1}
  - {name: dear, require: "x['007', 0] == early", penalty: 5}
view:
  - {table: x, glyphs: {off: "-"}, colour: "'blue' if value == early else ''", columns: "[f'd{d}' for d in range(n)]"}
  - {table: "{'short': [-1, 0.5]}", title: "on duty: a/b"}
"""


def solved(text=SPEC, **params):
    return solvers.solve(modeling.loads(text, params), "cpsat")


def rows_of(path):
    return list(csv.reader(path.read_text(encoding="utf-8-sig").splitlines()))


def test_csv_holds_the_table_views_or_the_long_form(tmp_path):
    solvers.save(result := solved(), path := tmp_path / "a.csv")
    assert rows_of(path) == [
        *(["", "d0", "d1"], ["'=1+1", "-", "early"], ["007", "-", "early"]),
        *([], ["on duty: a/b"], ["", "0", "1"], ["short", "-1", "0.5"]),
    ]
    solvers.save(result, path, long=True)
    assert rows_of(path)[:2] == [["variable", "index 1", "index 2", "value"], ["x", "'=1+1", "0", "off"]]


def test_a_view_that_fails_gives_way_to_the_long_form(tmp_path):
    solvers.save(solved(SPEC.replace("[-1, 0.5]", "[1 // (x['007', 0] == early)]")), path := tmp_path / "a.csv")
    assert (rows_of(path)[0][0], len(rows_of(path))) == ("variable", 5)


def test_a_table_too_large_to_draw_is_saved_whole():
    frame = solved(SPEC.replace("{'short': [-1, 0.5]}", "[[r for c in range(150)] for r in range(150)]")).to_frame(
        "on duty: a/b"
    )
    assert (frame.shape, frame.loc[149, 149]) == ((150, 150), 149)


def test_a_workbook_has_a_sheet_for_each_table_and_no_formula(tmp_path):
    solvers.save(solved(), path := tmp_path / "a.xlsx")
    book = openpyxl.load_workbook(path)
    assert book.sheetnames == ["Table", "on duty a b", "Summary", "Broken by rule", "Broken"]
    sheet = book["Table"]
    assert list(sheet.values) == [(None, "d0", "d1"), ("=1+1", "-", "early"), ("007", "-", "early")]
    assert (sheet["A2"].data_type, sheet.freeze_panes, sheet["C2"].fill.fgColor.rgb) == ("s", "B2", "FF3F74C4")
    assert sheet.column_dimensions["C"].width > len("early")
    assert list(book["on duty a b"].values)[1] == ("short", -1, 0.5)
    assert dict(book["Summary"].values)["objective"] == 5.2


def test_rows_that_a_sheet_cannot_hold_go_on_in_the_next(tmp_path, monkeypatch):
    monkeypatch.setattr(workbooks, "_ROWS", 3)
    solvers.save(solvers.Result(status="solved", backend="b", plan=["a\x00", "b", "c"]), path := tmp_path / "a.xlsx")
    book = openpyxl.load_workbook(path)
    assert [row[1] for name in ("Plan", "Plan 2") for row in book[name].values] == ["move", "a\\x00", "b", "move", "c"]


def test_broken_constraints_are_totalled_by_rule():
    result = solved(n=4)
    totals = [(rule["name"], rule["count"], rule["penalty"]) for rule in result.to_json()["broken_by_rule"]]
    assert (totals, len(result.broken)) == ([("dear", 1, 5), ("wish", 6, 0.6)], 7)
    assert [text for _, text in details(result)] == ["dear, penalty 5", "wish, 6 times, penalty 0.6 in all"]
    assert "s = 007, d = 3" in result._repr_html_()


def test_a_result_gives_its_variables_and_tables_as_frames():
    result = solved()
    assert result.to_frame().loc["007"].to_dict() == {"d0": "-", "d1": "early"}
    assert result.to_frame("x").loc["007"].to_dict() == {0: "off", 1: "early"}
    assert result.to_frame("broken").penalty.tolist() == [0.1, 0.1, 5]
    assert len(result.to_frame(long=True)) == 4
    with pytest.raises(modeling.SpecError, match="did you mean 'broken'"):
        result.to_frame("brokn")


def test_pages_plot_the_objective_and_its_bound(tmp_path):
    for result in (solvers.solve(modeling.load("tsp"), "cpsat"), solvers.compare("tsp", ["cpsat", "backtracking"])):
        solvers.save(result, path := tmp_path / "a.html")
        page = path.read_text(encoding="utf-8")
        assert "Objective and bound over time" in page
        assert "bound</text>" in page


@pytest.mark.parametrize(
    ("make", "heading"),
    [
        (lambda: solvers.solve(modeling.load("tsp"), "cpsat", limit=2), "next[0]"),
        (lambda: solvers.solve(modeling.load("romania")), "move"),
        (lambda: solvers.explain(modeling.load("queens_pairwise", {"n": 3})), "bindings"),
        (lambda: solvers.densities("queens8", {"n": [4, 5]}), "density"),
        (lambda: solvers.check(modeling.load("queens8")), "valid"),
        (lambda: solvers.match(modeling.load("nim"), "random", "random", games=2), "moves"),
        (lambda: solvers.perft(modeling.load("nim"), 1), "status"),
    ],
)
def test_every_result_can_be_saved_in_every_format(tmp_path, make, heading):
    result = make()
    for extension in ("json", "csv", "xlsx", "html"):
        solvers.save(result, tmp_path / f"a.{extension}")
    assert json.loads((tmp_path / "a.json").read_text())["version"] == 1
    headings, *rows = rows_of(tmp_path / "a.csv")
    assert list(next(openpyxl.load_workbook(tmp_path / "a.xlsx").active.values)) == headings
    assert rows and heading in headings
    assert "<h1>" in (tmp_path / "a.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("command", "rows"),
    [("queens8 -p n=6 --all", 4), ("roster", 3), ("roster --long", 21), ("match nim random random --games 2", 2)],
)
def test_commands_write_workbooks(tmp_path, command, rows):
    assert run([*command.split(), "-o", str(path := tmp_path / "a.XLSX")]) == 0
    assert openpyxl.load_workbook(path).active.max_row == 1 + rows


def test_pandas_is_imported_only_for_frames(tmp_path):
    script = "import modeling, solvers, sys; solvers.save(solvers.solve(modeling.load('romania')), sys.argv[1]);"
    subprocess.run(
        [sys.executable, "-c", f"{script} assert 'pandas' not in sys.modules", tmp_path / "a.csv"], check=True
    )
