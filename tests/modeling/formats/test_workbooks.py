from fractions import Fraction

import openpyxl
import pytest

from modeling import limits
from modeling.errors import SpecError
from modeling.loading.reading import read_spec

HEADER = [None, "Name", "Weight", "Value"]
ROWS = [["Camping"], [], HEADER, [None, "café", 1.125, 0.1 + 0.2], [None, "TENT", "7", 13.0]]
ITEMS = (
    {"name": "café", "weight": Fraction(9, 8), "value": Fraction(3, 10)},
    {"name": "tent", "weight": 7, "value": 13},
)


@pytest.fixture
def items(tmp_path):
    def read(sheets, **options):
        book = openpyxl.Workbook()
        for title, rows in sheets.items():
            sheet = book.create_sheet(title)
            for row in rows:
                sheet.append(row)
        book.save(tmp_path / "a.xlsx")
        return read_spec("knapsack", data=tmp_path / "a.xlsx", options=options).params["items"]

    return read


def test_the_sheet_is_the_only_one_or_the_params_or_the_chosen_one(items):
    assert items({"Kit": ROWS}) == ITEMS
    assert items({"Notes": [["x"]], "Items": ROWS}) == ITEMS
    assert items({"Notes": [["x"]], "Kit": ROWS}, sheet="kit") == ITEMS
    with pytest.raises(SpecError, match="`sheet='TITLE'`, where TITLE is one of Notes, Kit"):
        items({"Notes": [["x"]], "Kit": ROWS})


@pytest.mark.parametrize(("cell", "words"), [("O5", "found 'O5'"), ("#N/A", "a number"), ("=1+1", "without its value")])
def test_an_error_names_the_sheet_row_and_column(items, cell, words):
    with pytest.raises(SpecError, match=rf"\[Kit\].*row 6, column C: .*{words}"):
        items({"Kit": [*ROWS, [None, "map", cell, 1]]})


@pytest.mark.parametrize(("limit", "size"), [("FILE_BYTES", 20_000), ("DATA_VALUES", 100)])
def test_limits_hold_for_what_is_unpacked(items, monkeypatch, limit, size):
    monkeypatch.setattr(limits, limit, size)
    with pytest.raises(SpecError, match="the limit"):
        items({"Kit": ROWS + ROWS[-1:] * 200})


def test_a_file_that_is_no_workbook(tmp_path):
    (tmp_path / "a.xlsx").write_text("name,weight,value")
    with pytest.raises(SpecError, match="cannot be read"):
        read_spec("knapsack", data=tmp_path / "a.xlsx")
