"""From a solution or a position to its pictures."""

from __future__ import annotations

from collections.abc import Iterable

from modeling import limits
from modeling.expressions.evaluator import State
from modeling.expressions.scope import Scope
from modeling.expressions.secrets import MARK, Undisclosed
from modeling.expressions.values import Indexed, Value, is_array, keys_of, spelled
from modeling.spec.view_schema import View
from modeling.views.drawings import EMPTY_WORDS, Lines, Mark, Picture, Table
from modeling.views.kinds import KINDS
from modeling.views.reading import ParsedView, Reading, TooLarge

_LISTED_ITEMS = 200
_ROW_ITEMS = 32


class Painter:
    """Draws a spec's views, or else simply its variables. A mistake in how a view is written is raised at once."""

    def __init__(self, scope: Scope, views: Iterable[View], viewer: str | None = None) -> None:
        """Each viewer needs its own, since even the order in which colours are handed out tells of earlier states."""
        self._names = list(scope.declarations)
        self._views = [ParsedView(view, scope, viewer) for view in views]
        self.reads_mover = any(view.reads_mover for view in self._views)

    def pictures(self, state: State, is_partial: bool = False) -> list[Picture]:
        """A partial state has `Unset` for the elements that have no value yet."""
        return [_picture(Reading(view, state, is_partial)) for view in self._views] or self.listing(state)

    def tables(self, state: State) -> list[Picture]:
        """The table views alone, for a file, which has room for far more cells than a screen."""
        views = (view for view in self._views if view.written.kind == "table")
        return [_picture(Reading(view, state, False, limits.SEQUENCE_LENGTH)) for view in views]

    def listing(self, state: State, as_boards: bool = False) -> list[Picture]:
        """The variables as they are: a table for each that has two dimensions, and a line for each of the rest."""
        tables = {
            name: table for name in self._names if (table := (_as_board if as_boards else _as_table)(state[name]))
        }
        lines = [f"{name} = {_written(state[name])}" for name in self._names if name not in tables]
        pictures = [Picture(name, table) for name, table in tables.items()]
        return [*pictures, Picture("", Lines(lines))] if lines else pictures


def _picture(view: Reading) -> Picture:
    title = view.get("title", str, "")
    try:
        return Picture(title, KINDS[view.written.kind](view))
    except TooLarge:
        return Picture(title, None)
    except Undisclosed:
        return Picture(title, Lines([MARK]))


def _as_table(value: Value) -> Table | None:
    if not (is_array(value) and value and is_array(first := value[0]) and first and not is_array(first[0])):
        return None
    if len(value) * len(first) > limits.DRAWN_MARKS:
        return None
    rows, columns = (tuple(map(spelled, keys_of(array))) for array in (value, first))
    return Table(rows, columns, [[Mark(_written(item)) for item in row] for row in value])


def _as_board(value: Value) -> Table | None:
    """A short list is a table too, of one row, and empty cells look empty."""
    is_row = is_array(value) and len(value) <= _ROW_ITEMS and not any(map(is_array, value))
    if not (table := _as_table((value,) if is_row else value)):
        return None
    cells = [[Mark("") if mark.text in EMPTY_WORDS else mark for mark in row] for row in table.cells]
    return table._replace(rows=("",) if is_row else table.rows, cells=cells)


def _written(value: Value, most: int = _LISTED_ITEMS) -> str:
    """As YAML would have it, but cut short when it is long."""
    if not is_array(value):
        return str(value).lower() if isinstance(value, bool) else spelled(value)
    items = [_written(item, max(most // len(value), 4)) for item in value[:most]]
    rest = [f"... {len(value) - most:,} more"] if len(value) > most else []
    if isinstance(value, Indexed) and not isinstance(value.keys, range):
        return "{" + ", ".join([f"{key}: {item}" for key, item in zip(value.keys, items, strict=False)] + rest) + "}"
    return f"[{', '.join(items + rest)}]"
