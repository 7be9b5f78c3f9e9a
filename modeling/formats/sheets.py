"""What the cells of a table mean: numbers in either spelling, truth values and symbols."""

from __future__ import annotations

import re
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

from modeling.errors import SpecError
from modeling.formats.rows import Row
from modeling.formats.symbols import Symbols
from modeling.formats.table_options import Layout
from modeling.spec.values import number

_TRUTHS = {"true": True, "false": False}
_ANSWERS = _TRUTHS | {"yes": True, "no": False, "y": True, "n": False, "1": True, "0": False}
_EITHER_WAY = re.compile(r"[-+]?[1-9][0-9]{0,2}[.,][0-9]{3}")
_BY_DECIMAL_MARK = {
    mark: re.compile(
        rf"[-+]?(?=[{mark}]?[0-9])([0-9]*|[1-9][0-9]{{0,2}}([{group} '\u2019\xa0\u202f][0-9]{{3}})+)"
        rf"([{mark}][0-9]*)?([eE][-+]?[0-9]+)?"
    )
    for mark, group in (".,", ",.")
}


@dataclass
class Sheet:
    """The table for a param, with what the spec and the options say of it."""

    param: str
    rows: list[Row]
    separator: str
    layout: Layout
    symbols: Symbols

    def doubt(self, row: Row, column: int, what: str, option: str, yes: object = "yes", no: object = "no") -> SpecError:
        """The refusal of something that may or may not be data, with the option that settles it."""
        message = (f"'{row[column][:40]}'" if row[column] else "this empty cell") + f" could be data, or {what}"
        drop, keep = self.layout.option(option, yes), self.layout.option(option, no)
        return row.error(column, message, f"give {drop} to leave it out, or {keep} to keep it")

    def value(self, row: Row, column: int, like: Any = None) -> Any:
        """The cell as the same type as `like`, or as whatever it looks like."""
        cell = row[column]
        if isinstance(like, str):
            return self._symbol(row, column)
        if not cell:
            raise row.error(column, f"the cell in column {row.written_at(column) + 1} is empty")
        if isinstance(like, bool):
            if cell.lower() not in _ANSWERS:
                raise self.misfit(row, column, "yes, no, true or false")
            return _ANSWERS[cell.lower()]
        if cell.isascii() and cell.isdigit() and len(cell) < 19:
            return int(cell)
        if cell.lower() in _TRUTHS:
            return _TRUTHS[cell.lower()]
        if is_number(cell) and (like is not None or len(cell) < 19 or not cell.isdigit()):
            return self._number(row, column)
        if like is not None:
            raise self.misfit(row, column, "a number")
        return self._symbol(row, column)

    def misfit(self, row: Row, column: int, expected: str) -> SpecError:
        message = f"expected {expected} in column {row.written_at(column) + 1}, found '{row[column][:40]}'"
        option, note = self.layout.option, ""
        if row.number == self.rows[0].number and self.layout.header is None:
            note = f"if this row is a header, give {option('header', 'yes')}; if a title, {option('skip_rows', 'N')}"
        elif row.number == self.rows[-1].number:
            note = f"if this row is a total or a note, give {option('totals', 'yes')}"
        return row.error(column, message, note)

    def _symbol(self, row: Row, column: int) -> str:
        cell = row[column]
        meanings = self.symbols.meanings(cell) or [cell]
        if len(meanings) > 1:
            raise row.error(column, f"'{cell[:40]}' could be {' or '.join(meanings)}", "write it as one of them")
        (symbol,) = meanings
        if len(cell) == 1 and symbol != cell and symbol in self._letters and symbol not in self.symbols.in_rules:
            note = "write them alike; if they differ, as a key and its door may, put both in the param's default"
            raise row.error(column, f"the file has both '{cell}' and '{symbol}', and the spec only '{symbol}'", note)
        return symbol

    @cached_property
    def _letters(self) -> set[str]:
        return {cell for row in self.rows for cell in row.cells if len(cell) == 1}

    def _number(self, row: Row, column: int) -> int | Fraction | None:
        cell, given = _signed(row[column]), self.layout.decimal
        marks = _marks(cell)
        if given and given not in marks:
            raise row.error(column, f"{cell[:40]} is not a number when the decimal mark is '{given}'")
        if _EITHER_WAY.fullmatch(cell) and len(marks := given or self._decimal_marks or self._usual_marks(cell)) != 1:
            note = f"give {self.layout.option('decimal', 'point')} or {self.layout.option('decimal', 'comma')}"
            raise row.error(column, f"{cell} could be a decimal or {re.sub('[.,]', '', cell)}", note)
        digits = re.sub(rf"[^-+0-9eE{marks[0]}]", "", cell).replace(",", ".")
        try:
            return number(digits)
        except SpecError as error:
            raise row.error(column, error.message) from None

    @cached_property
    def _decimal_marks(self) -> str:
        """The marks that the file's other numbers show it to use."""
        spellings = {_marks(_signed(cell)) for row in self.rows for cell in row.cells if not cell.isdigit()}
        return "".join(spellings & {".", ","})

    def _usual_marks(self, cell: str) -> str:
        return "." if "." in cell and self.separator == "," else ""


def is_number(cell: str) -> bool:
    return (cell.isascii() and cell.isdigit()) or bool(_marks(_signed(cell)))


def is_text(cell: str, like: Any = None) -> bool:
    """Whether the cell is neither empty, a number nor a truth value."""
    return bool(cell) and not is_number(cell) and cell.lower() not in (_ANSWERS if isinstance(like, bool) else _TRUTHS)


def are_numbered_alike(cell: str, other: str) -> bool:
    """As `Nurse 1` and `Nurse 2` are."""
    return cell != other and re.sub("[0-9]+", "0", cell) == re.sub("[0-9]+", "0", other)


def _signed(cell: str) -> str:
    return cell.replace("\u2212", "-")


def _marks(cell: str) -> str:
    """The decimal marks under which the cell is a number."""
    return "".join(mark for mark, pattern in _BY_DECIMAL_MARK.items() if pattern.fullmatch(cell))
