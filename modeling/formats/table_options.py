"""The options that say how to read a table, where its file does not settle that."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypedDict

from modeling.errors import SpecError, did_you_mean
from modeling.spelling import option


@dataclass(frozen=True)
class Table:
    """A table that is yet to be read, since its cells may name what other params hold."""

    path: Path
    is_workbook: bool


@dataclass(frozen=True, eq=False)
class Frame:
    """The same, for a DataFrame or a Series."""

    table: Any


def is_frame(value: object) -> bool:
    """Without importing pandas."""
    return hasattr(value, "iloc")


class TableOptions(TypedDict, total=False):
    """Each is one value for all the tables, or a mapping from a param's name to the value for its table."""

    header: bool | Mapping[str, bool] | None
    row_labels: bool | Mapping[str, bool] | None
    totals: bool | Mapping[str, bool] | None
    skip_rows: int | Mapping[str, int] | None
    decimal: str | Mapping[str, str] | None
    sheet: str | Mapping[str, str] | None


@dataclass(frozen=True)
class Layout:
    """The options of one table. None leaves the matter to the file."""

    header: bool | None = None
    row_labels: bool | None = None
    totals: bool | None = None
    skip_rows: int | None = None
    decimal: str | None = None
    sheet: str | None = None
    param: str = ""
    """Its name, when there are other tables."""
    shared: frozenset[str] = frozenset()
    """The options that were given for several tables at once, and so may have been meant for another."""

    def option(self, name: str, value: object) -> str:
        """How to give an option for this table."""
        return option(name, {self.param: value} if self.param else value)


def parse_table_options(settings: Mapping[str, Iterable[str] | None]) -> dict[str, Any]:
    """The options that these `[NAME=]VALUE` texts stand for. A value without a name is kept under the empty name."""
    return {
        keyword: {name: value for name, _, value in (text.rpartition("=") for text in texts)}
        for keyword, texts in settings.items()
        if texts
    }


def layouts(options: Mapping[str, Any], tables: list[str]) -> dict[str, Layout]:
    """The layout of each param that is read from a table."""
    chosen: dict[str, dict[str, Any]] = {name: {} for name in tables}
    for keyword, given in options.items():
        if keyword not in TableOptions.__annotations__:
            raise TypeError(f"unexpected keyword argument '{keyword}'")
        if given is None:
            continue
        if not tables:
            raise SpecError(f"{option(keyword)} says how to read a table, but {option('data')} names none")
        by_name = given if isinstance(given, Mapping) else {"": given}
        for name, value in by_name.items():
            if name and name not in tables:
                note = did_you_mean(name, tables) or f"the tables are for {', '.join(tables)}"
                raise SpecError(f"{option(keyword)} names '{name}', but no table is read for such a param", None, note)
            for table in [name] if name else set(tables) - set(by_name):
                chosen[table][keyword] = _checked(keyword, value)
                if not name and len(tables) > 1:
                    chosen[table]["shared"] = chosen[table].get("shared", frozenset()) | {keyword}
    return {name: Layout(**chosen[name], param=name * (len(tables) > 1)) for name in tables}


def _checked(keyword: str, value: object) -> object:
    word = str(value).lower()
    choices: Mapping[str, object]
    match keyword:
        case "sheet":
            return str(value)
        case "skip_rows":
            is_count = word.isdecimal() and len(word) < 19
            expected, choices = "a number of rows", {word: int(word)} if is_count else {}
        case "decimal":
            expected, choices = "point or comma", {"point": ".", ".": ".", "comma": ",", ",": ","}
        case _:
            expected, choices = "yes or no", {"yes": True, "true": True, "no": False, "false": False}
    if word not in choices:
        raise SpecError(f"{option(keyword)} takes {expected}, not '{value}'")
    return choices[word]
