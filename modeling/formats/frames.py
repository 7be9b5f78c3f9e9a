"""A DataFrame or a Series as the value of a param. The param's default says what shape to expect."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from modeling.errors import SpecError, did_you_mean
from modeling.expressions.blanks import BadCell, Sparse
from modeling.formats.examples import all_are, like_of, likes_by_column, likes_by_field
from modeling.formats.headers import loosely
from modeling.formats.lines import check_size
from modeling.formats.rows import Row, listed_items
from modeling.formats.sheets import Sheet
from modeling.formats.symbols import Symbols
from modeling.formats.table_options import Layout
from modeling.source import Place, Source
from modeling.spec.values import plain_data

_NOWHERE = Place(Source("", ""), 0)


@dataclass
class _Column:
    name: Any
    cells: list[Any]
    """None where a cell is empty."""

    @classmethod
    def of(cls, name: Any, series: Any) -> _Column:
        cells = series.to_numpy() if series.dtype == "float32" else series.tolist()  # so that 0.1 stays 0.1
        return cls(name, [None if is_empty else cell for cell, is_empty in zip(cells, series.isna(), strict=True)])


class _Cells(Sheet):
    def misfit(self, row: Row, column: int, expected: str) -> SpecError:
        return SpecError(f"expected {expected}, found '{row[column][:40]}'")


def read_frame(table: Any, param: str, default: Any, symbols: Symbols) -> Any:
    if not isinstance(default, tuple | dict):
        raise SpecError(f"param '{param}': this is a table, but the param is a single value")
    check_size(table.size, f"param '{param}': the cells", None)
    reader = _Reader(table, param, symbols)
    if isinstance(default, dict):
        return reader.mapping(default)
    examples = list(default)
    has_headings = all(isinstance(column.name, str) for column in reader.columns)
    if all_are(examples, dict) or (not examples and table.ndim == 2 and has_headings and not reader.is_square):
        return tuple(reader.records([*reader.named_index(examples), *reader.columns], examples, is_keyed=False))
    if all_are(examples, tuple) or (not examples and table.ndim == 2):
        return reader.matrix(examples)
    return reader.sequence(like_of(examples))


class _Reader:
    def __init__(self, table: Any, param: str, symbols: Symbols) -> None:
        self.param, self.sheet = param, _Cells(param, [], ",", Layout(), symbols)
        self.is_series = table.ndim == 1
        frame = table.to_frame() if self.is_series else table
        self.labels = frame.index.tolist()
        self.columns = [_Column.of(name, series) for name, series in frame.items()]
        self.index = [_Column.of(name, frame.index.get_level_values(at)) for at, name in enumerate(frame.index.names)]
        self.is_numbered = frame.index.names == [None] and frame.index.dtype.kind == "i"
        """The index is the one that pandas gives by itself."""
        self.is_square = not self.is_numbered and set(self.labels) == {column.name for column in self.columns}

    def error(self, message: str, *notes: str) -> SpecError:
        return SpecError(f"param '{self.param}': {message}", None, *notes)

    def cell(self, column: _Column, row: int, like: Any) -> Any:
        try:
            return self._value(column.cells[row], like)
        except SpecError as error:
            where = f"row {self.labels[row]!r}" + ("" if self.is_series else f", column {column.name!r}")
            return BadCell(f"param '{self.param}', {where}: {error.message}")

    def _value(self, cell: Any, like: Any) -> Any:
        """As the same type as `like`. Text means what it would in a file, and a `like` of `(item,)` asks for a list."""
        if isinstance(like, tuple):
            return tuple(self._value(item, like[0]) for item in _items(cell))
        if _is_empty(cell):
            raise SpecError("the cell is empty")
        value = str(cell).removesuffix(" 00:00:00") if isinstance(cell, date) else plain_data(cell)
        if isinstance(value, str):
            return self.sheet.value(Row(_NOWHERE, 0, [value.strip()]), 0, "" if like is None else like)
        if isinstance(like, str | bool) or (like is not None and isinstance(value, tuple | dict)):
            return self.sheet.value(Row(_NOWHERE, 0, [str(value if isinstance(value, int) else cell)]), 0, like)
        return value

    def named_index(self, examples: list[Any]) -> list[_Column]:
        """The levels of the index that are fields of the records."""
        present = {loosely(column.name) for column in self.columns}
        missing = [field for field in (examples[0] if examples else ()) if loosely(field) not in present]
        if [level.name for level in self.index] == [None] and not self.is_numbered and len(missing) == 1:
            return [_Column(missing[0], self.index[0].cells)]
        return [level for level in self.index if level.name is not None and loosely(level.name) not in present]

    def records(self, columns: list[_Column], examples: list[Any], is_keyed: bool) -> list[dict[Any, Any]]:
        """An empty cell leaves its key out, unless every record of the default has that field."""
        known = {loosely(field): field for example in examples for field in example}
        fields: dict[Any, _Column] = {}
        for column in columns:
            if (field := known.get(loosely(column.name))) is None:
                field = self._value(column.name, None) if is_keyed else plain_data(column.name)
            if fields.setdefault(field, column) is not column:
                raise self.error(f"the column '{column.name}' is repeated")
        required = [field for field in known.values() if all(field in example for example in examples)]
        if not is_keyed and (missing := [field for field in required if field not in fields]):
            note = did_you_mean(missing[0], fields) or f"expected {', '.join(map(str, required))}"
            raise self.error(f"there is no column '{missing[0]}'", note.replace("did you mean", "is it"))
        fields = {field: fields[field] for field in known.values() if field in fields} | fields  # the default's order
        likes = likes_by_field(examples, fields)
        return [self._record(row, fields, likes, () if self.is_square else required) for row in range(len(self.labels))]

    def _record(self, row: int, fields: dict[Any, _Column], likes: dict[Any, Any], required: Sequence[Any]) -> Any:
        cells = {field: self.cell(column, row, likes[field]) for field, column in fields.items()}
        optional = (field for field in fields if isinstance(cells[field], BadCell) and field not in required)
        if not (blanks := [field for field in optional if _is_empty(fields[field].cells[row])]):
            return cells
        record = Sparse(cells)
        record.blanks = {field: record.pop(field) for field in blanks}
        return record

    def matrix(self, examples: list[Any]) -> tuple[Any, ...]:
        if self.is_series:
            return self.sequence(None)
        if self.is_square and self.labels != [column.name for column in self.columns]:
            raise self.error(
                "the rows and the columns have the same names in different orders", "put them in one order"
            )
        like_in, is_ragged = likes_by_column(examples), len(set(map(len, examples))) > 1
        return tuple(
            tuple(
                self.cell(column, row, like_in(at))
                for at, column in enumerate(self._filled(row, self.columns, is_ragged))
            )
            for row in range(len(self.labels))
        )

    def _filled(self, row: int, columns: list[_Column], is_ragged: bool) -> list[_Column]:
        """Where the default's rows differ in length, a row ends at its last value."""
        end = len(columns)
        while is_ragged and end and _is_empty(columns[end - 1].cells[row]):
            end -= 1
        return columns[:end]

    def sequence(self, like: Any) -> tuple[Any, ...]:
        if min(len(self.columns), len(self.labels)) > 1:
            raise self.error("the param is a list, so the table should have one row or one column")
        return tuple(self.cell(column, row, like) for column in self.columns for row in range(len(self.labels)))

    def mapping(self, default: dict[Any, Any]) -> dict[Any, Any]:
        examples, rows = list(default.values()), range(len(self.labels))
        keys, columns = self._keys(default)
        values: Sequence[Any]
        if all_are(examples, dict) or (not examples and len(columns) > 1):
            values = self.records(columns, examples, is_keyed=True)
        elif all_are(examples, tuple):
            like, is_ragged = like_of(item for each in examples for item in each), len(set(map(len, examples))) > 1
            if len(columns) == 1:
                values = [self.cell(columns[0], row, (like,)) for row in rows]
            else:
                values = [tuple(self.cell(c, row, like) for c in self._filled(row, columns, is_ragged)) for row in rows]
        elif len(columns) == 1:
            values = [self.cell(columns[0], row, like_of(examples)) for row in rows]
        else:
            raise self.error(f"expected one column of values beside the keys, not {len(columns)}")
        mapping, key_like = {}, like_of(default)
        for row, value in enumerate(values):
            if (key := self.cell(keys, row, key_like)) in mapping:
                raise self.error(f"the key '{key}' is repeated")
            mapping[key] = value
        return mapping

    def _keys(self, default: dict[Any, Any]) -> tuple[_Column, list[_Column]]:
        """The index, unless pandas numbered it by itself and a column is left over for the keys. And the rest."""
        if len(self.index) > 1:
            raise self.error("the index has several levels, and a key is one value", "`unstack` makes a level columns")
        examples = list(default.values())
        fields = {loosely(field) for each in examples if isinstance(each, dict) for field in each}
        spare = [column for column in self.columns if loosely(column.name) not in fields]
        if self.is_numbered and spare and len(self.columns) > 1:
            if like_of(default) == 0 and (len(spare) > 1 if fields else all_are(examples, tuple)):
                raise self.error("the keys could be the index or a column", "name the index, or use `set_index`")
            return spare[0], [column for column in self.columns if column is not spare[0]]
        if self.is_numbered and isinstance(like_of(default), str):
            raise self.error(
                "the keys are names, but the index holds row numbers", "`set_index` makes a column the keys"
            )
        return self.index[0], self.columns


def _is_empty(cell: Any) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip())


def _items(cell: Any) -> Sequence[Any]:
    if isinstance(cell, str):
        return listed_items(cell)
    value = () if cell is None else plain_data(cell)
    return value if isinstance(value, tuple) else (value,)
