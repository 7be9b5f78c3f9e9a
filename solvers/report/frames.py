"""A result's tables as DataFrames."""

from __future__ import annotations

from typing import Any

from modeling.errors import SpecError, did_you_mean
from solvers.core.result import Result
from solvers.report.records import elements
from solvers.report.saving import tabs_of
from solvers.report.tabs import Tab, value_of


def frame_of(result: Any, name: str | None, long: bool) -> Any:
    solution = (result.solution if isinstance(result, Result) else None) or {}
    if name in solution:
        return _variable_frame(result, str(name))
    tabs = tabs_of(result, long)
    if name is None:
        return _frame(tabs[0])
    if isinstance(result, Result):  # these may be empty, and are then no sheets
        tabs.append(Tab("broken", ["name", "bindings", "line", "penalty"], []))
        tabs.append(Tab("broken_by_rule", ["name", "line", "count", "penalty"], []))
        tabs.append(Tab.of("progress", result.progress or []))
    titles = [_loosely(tab.title) for tab in tabs]
    if _loosely(name) not in titles:
        known = list(dict.fromkeys([*solution, *filter(None, titles)]))
        note = did_you_mean(name, known) or f"it has {', '.join(known)}"
        raise SpecError(f"the result has no variable or table '{name}'", None, note)
    return _frame(tabs[titles.index(_loosely(name))])


def _loosely(title: str) -> str:
    return title.casefold().replace(" ", "_")


def _frame(tab: Tab) -> Any:
    import pandas

    headings, *rows = (list(map(value_of, row)) for row in (tab.headings, *tab.rows))
    if tab.is_view:
        return pandas.DataFrame([row[1:] for row in rows], [row[0] for row in rows], headings[1:])
    return pandas.DataFrame(rows, columns=headings)


def _variable_frame(result: Result, name: str) -> Any:
    """Under the spec's own indices. Of two or more dimensions, the last gives the columns."""
    import pandas

    rows: dict[tuple[object, ...], dict[object, object]] = {}
    for _, index, value in elements({name: (result.solution or {})[name]}, result.model):
        row, column = (index[:-1], index[-1]) if len(index) > 1 else (index or (0,), name)
        rows.setdefault(row, {})[column] = value
    return pandas.DataFrame(list(rows.values()), pandas.Index([row if row[1:] else row[0] for row in rows]))
