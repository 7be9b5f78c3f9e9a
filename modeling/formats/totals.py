"""Rows and columns that sum up the others. The numbers give them away, whatever language their label is in."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from statistics import fmean, median

from modeling.formats.rows import Row
from modeling.formats.sheets import Sheet, are_numbered_alike, is_number, is_text

# For a total that is out of date, or that covers only some rows.
_SUMMARY = re.compile(r"((grand |sub-?)?totals?|sum|average|mean)(:[ 0-9]*)?", re.IGNORECASE)
_MANY_CHOICES = 50  # among so many possible values, data is seldom the rounded mean
_LAST_ROWS = 4


def without_totals(sheet: Sheet, rows: list[Row], header: Row | None = None, across: bool = False) -> list[Row]:
    """The rows of data. `across` looks for a last column of totals too."""
    if sheet.layout.totals is False or not rows:
        return rows
    found = _rows_of_totals(sheet, rows)
    body = [row for index, row in enumerate(rows) if index not in found]
    has_column = across and bool(body) and _has_column_of_totals(sheet, body, header)
    if sheet.layout.totals:
        if has_column:
            return [replace(row, cells=row.cells[:-1]) for row in body]
        if not found and "totals" in sheet.layout.shared:
            raise sheet.doubt(rows[-1], 0, "start a row of totals", "totals")
        return body if found else rows[:-1]
    if found:
        row = rows[min(found)]
        label = next((column for column, cell in enumerate(row.cells) if is_text(cell)), 0)
        raise sheet.doubt(row, label, "start a row of totals, averages or notes", "totals")
    if has_column:
        top = header or rows[0]
        raise sheet.doubt(top, len(top.cells) - 1, "head a column of totals or averages", "totals")
    return rows


def _rows_of_totals(sheet: Sheet, rows: list[Row]) -> set[int]:
    @cache
    def amounts(column: int) -> list[float | None]:
        return [_amount(sheet, row, column) for row in rows]

    def sums_up(index: int, others: slice, least: float = 1) -> bool:
        row, neighbour = rows[index], rows[others][-1]
        texts = {column: cell for column, cell in enumerate(row.cells) if is_text(cell) and re.search(r"\w", cell)}
        labels = [
            cell
            for column, cell in texts.items()
            if cell not in sheet.symbols
            and not are_numbered_alike(cell, neighbour[column])
            and all(other[column] != cell for other in rows[others])
        ]
        columns = [column for column, cell in enumerate(row.cells) if is_number(cell)]
        if any(cell and not is_number(cell) and not is_text(cell, like=True) for cell in row.cells[1:]):
            return False  # no summary says yes or no
        if (texts and not labels) or (len(texts) > 1 and len(columns) < 2) or (index == 0 and not labels):
            return False
        is_marked = any(len(label) > 2 or not label.isascii() for label in labels) or "" in row.cells
        lines = ((amounts(column)[index], amounts(column)[others]) for column in columns)
        return _evidence(lines, is_marked) >= (least if is_marked else 2)

    found = {index for index, row in enumerate(rows) if _is_called_total(sheet, row[0] or row[1])}
    count = len(rows)
    if count > 2 and _has_total_in_its_label(sheet, rows):
        found.add(count - 1)
    for first in range(max(2, count - _LAST_ROWS), count):
        rest = range(first, count)
        is_sure = (
            is_text(rows[first][0]) and sum(map(is_number, rows[first].cells)) > 1 and sums_up(first, slice(first), 3)
        )
        if is_sure or all(index in found or sums_up(index, slice(first)) for index in rest):
            found.update(rest)
            break
    if count > 2 and sums_up(0, slice(1, count), 2):
        found.add(0)
    if count > 2 and _is_footnote(sheet, *rows[-3:]):
        found.add(count - 1)
    return found


def _is_called_total(sheet: Sheet, cell: str) -> bool:
    return bool(_SUMMARY.fullmatch(cell)) and cell not in sheet.symbols


def _has_total_in_its_label(sheet: Sheet, rows: list[Row]) -> bool:
    """Whether the last row alone is called something like `Total cost` or `Weekly total`, unlike `Total Recall`."""
    labels = [row[0] for row in rows if re.search(r"^Totals? [a-z]|\b(totals?|TOTALS?)\b| Totals?$", row[0])]
    return labels == [rows[-1][0]] and labels[0] not in sheet.symbols


def _is_footnote(sheet: Sheet, earlier: Row, before: Row, last: Row) -> bool:
    is_set_apart = last.number - before.number > before.number - earlier.number
    return is_set_apart and len(last.cells) == 1 and is_text(last[0]) and last[0] not in sheet.symbols


def _has_column_of_totals(sheet: Sheet, rows: list[Row], header: Row | None) -> bool:
    last = len(rows[0].cells) - 1
    if last < 2 or any(len(row.cells) != last + 1 for row in rows):
        return False
    heading = header[last] if header else ""
    if heading in sheet.symbols or any(row[0] == heading for row in rows):
        return False
    is_marked = header is not None and len(rows) > 1 and not are_numbered_alike(heading, header[last - 1])
    lines = ((_amount(sheet, row, last), [_amount(sheet, row, column) for column in range(last)]) for row in rows)
    return _is_called_total(sheet, heading) or _evidence(lines, is_marked) >= (1 if is_marked else 2)


def _amount(sheet: Sheet, row: Row, column: int) -> float | None:
    return float(sheet.value(row, column, 0)) if is_number(row[column]) else None


def _evidence(lines: Iterable[tuple[float | None, list[float | None]]], is_marked: bool) -> float:
    """How surely each number sums up its parts, and not by chance. A mark is a label of their own, or a gap."""
    evidence = dict.fromkeys(("sum or mean", "median", "least", "most"), 0.0)
    for value, cells in lines:
        parts = [part for part in cells if part is not None]
        weights = _summaries(value, parts, is_marked) if value is not None and len(parts) > 1 else {}
        if not (evidence := {kind: evidence[kind] + weights[kind] for kind in evidence.keys() & weights}):
            return 0
    return max(evidence.values())


def _summaries(value: float, parts: list[float], is_marked: bool) -> dict[str, float]:
    """What the value is of its parts, and how much that says. Among few possible values, it says little."""
    unit = 10.0 ** -len(f"{value:.9f}".rstrip("0").partition(".")[2])
    choices, mean, terms = 1 + (max(parts) - min(parts)) / unit, fmean(parts), len(parts) - parts.count(0)
    by_chance = is_marked * math.log(choices, _MANY_CHOICES)
    ranks = {"median": median(parts), "least": min(parts), "most": max(parts)}
    found = {kind: min(0.75, by_chance) for kind, part in ranks.items() if part == value and parts.count(part) < 2}
    if terms > 1 and abs(value - math.fsum(parts)) <= (unit * 0.501 if unit < 1 else 1e-9):
        found["sum or mean"] = terms - 1
    elif abs(value - mean) <= unit * 0.501:
        is_exact = is_marked and choices > 1 and math.isclose(value, mean)
        is_fraction_of_wholes = unit < 1 and all(part.is_integer() for part in parts)
        found["sum or mean"] = 2 if is_fraction_of_wholes else max(is_exact, by_chance)
    return found
