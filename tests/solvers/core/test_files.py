import csv
import io

import pytest

from modeling.errors import SpecError
from solvers.core.files import check_writable, replacing
from solvers.core.result import Result
from solvers.report.records import result_records, solution_record
from solvers.report.tabs import CsvBook, Tab


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    (path := tmp_path / "kept.json").write_text("old")
    with pytest.raises(KeyboardInterrupt), replacing(path) as file:
        file.write("half")
        raise KeyboardInterrupt
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("kept.json", "old")]


def test_a_replaced_file_keeps_its_permissions_and_its_links(tmp_path):
    (target := tmp_path / "private").touch(0o600)
    (link := tmp_path / "link").symlink_to(target)
    with replacing(link) as file:
        file.write("new")
    assert (link.is_symlink(), target.read_text(), target.stat().st_mode & 0o777) == (True, "new", 0o600)


@pytest.mark.parametrize(
    ("name", "words"), [(".", "it is a folder"), ("no/a.csv", "no folder"), ("a" * 300, "too long")]
)
def test_a_path_that_cannot_be_written_is_refused(tmp_path, name, words):
    with pytest.raises(SpecError, match=words):
        check_writable(tmp_path / name)


def rows_of(records):
    CsvBook(file := io.StringIO()).begin(Tab.of("", records))
    return list(csv.reader(io.StringIO(file.getvalue().removeprefix("\ufeff"))))


def test_no_cell_can_run_as_a_formula():
    cells = ["=1+1", "+x", "-x", "@x", " =x", "\tx", "a=b", -3, True]
    assert rows_of([{"=h": cell} for cell in cells]) == [
        [cell] for cell in ["'=h", "'=1+1", "'+x", "'-x", "'@x", "' =x", "'\tx", "a=b", "-3", "true"]
    ]


def test_one_solution_has_a_row_for_each_element_and_a_list_has_a_column():
    solution = {"n": 4, "shift": {"Ann": ["day", "off"]}}
    assert rows_of(result_records(Result(status="solved", backend="b", solution=solution))) == [
        ["variable", "index 1", "index 2", "value"],
        ["n", "", "", "4"],
        ["shift", "Ann", "0", "day"],
        ["shift", "Ann", "1", "off"],
    ]
    assert solution_record(solution, None) == {"n": 4, "shift[Ann, 0]": "day", "shift[Ann, 1]": "off"}
