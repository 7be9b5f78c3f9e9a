"""Params from outside the spec: `-p` settings, data files and Python values."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from typing import Any

from modeling.errors import SpecError, did_you_mean
from modeling.formats.table_options import Frame, Table, TableOptions, is_frame, layouts
from modeling.source import Place, Source, Text
from modeling.spec.document import read_document
from modeling.spec.schema import Spec
from modeling.spec.values import plain_data
from modeling.spelling import option

DataFile = str | os.PathLike[str]
DataSources = DataFile | Mapping[str, Any] | Iterable[DataFile | Mapping[str, Any]] | None


class _Setting(Text):
    """The VALUE of `-p NAME=VALUE`. Whether it is YAML or text depends on the default, so it is read last."""


def parse_params(settings: Iterable[str]) -> dict[str, Any]:
    """The `params` for `read_spec` that these `NAME=VALUE` texts stand for."""
    params: dict[str, Any] = {}
    for setting in settings:
        name, equals, value = setting.partition("=")
        if not equals or not name.strip():
            raise SpecError(f"-p takes NAME=VALUE, not '{setting}'")
        params[name.strip()] = _Setting(value, Place(Source(f"-p {name.strip()}", value), 0))
    return params


def overridden(
    defaults: dict[Text, Any],
    params: Mapping[str, Any] | None,
    data: DataSources,
    data_format: str | None,
    options: TableOptions | None = None,
    spec: Spec | None = None,
) -> dict[Text, Any]:
    """The spec's params, replaced by those of the data and then by `params`. Tables may name the symbols of `spec`."""
    if not isinstance(params, Mapping | None):
        raise TypeError(f"params are a mapping, as in {{'n': 8}}, not {type(params).__name__}")
    entries = {name: (name, value) for name, value in defaults.items()}
    tables = []
    for name, value in (*_from_data(data, data_format, defaults), *_from_python(params or {}, defaults)):
        if name not in defaults:
            known = f"its params are {', '.join(defaults)}" if defaults else "it has no `params` section"
            raise SpecError(f"the spec has no param '{name}'", _written_at(name), did_you_mean(name, defaults) or known)
        if isinstance(value, str) and (expected := _expected_instead(value, defaults[name])):
            raise SpecError(f"the param '{name}' is {expected}, but this is the text '{value[:40]}'", _written_at(name))
        if isinstance(value, Table):
            tables.append(name)
        entries[name] = name, value
    layout_of = layouts(options or {}, list(dict.fromkeys(tables)))
    if any(isinstance(value, Table | Frame) for _, value in entries.values()):
        from modeling.formats.tables import read_tables

        entries |= read_tables(dict(entries.values()), defaults, layout_of, spec)
    return dict(entries.values())


def _written_at(name: Text) -> Place | None:
    return name.start if name.start.source.text else None


def _expected_instead(text: str, default: Any) -> str:
    """What the default suggests was meant, if it was surely not text. Text can stand for a list of its letters."""
    if isinstance(default, bool):
        return "true or false"
    if isinstance(default, int | Fraction):
        return "a number"
    return "a list, written in square brackets" if isinstance(default, tuple) and "," in text else ""


def _from_data(data: DataSources, data_format: str | None, defaults: dict[Text, Any]) -> Iterator[tuple[Text, Any]]:
    is_several = isinstance(data, Iterable | None) and not isinstance(data, str | bytes | Mapping)
    sources: list[Any] = list(data or ()) if is_several and not is_frame(data) else [data]  # type: ignore[arg-type]
    for source in sources:
        if not (isinstance(source, str | os.PathLike | Mapping) or is_frame(source)):
            raise TypeError(f"{option('data')} takes a path, a mapping or a list of those, not {type(source).__name__}")
    if data_format and not sources:
        raise SpecError(f"{option('data_format')} says how to read {option('data')}, but no data file was given")
    for source in sources:
        if isinstance(source, Mapping):
            yield from _from_python(source, defaults)
        elif is_frame(source):
            yield from _from_python({_only_table(defaults): source}, defaults)
        else:
            from modeling.formats.data import read_data  # most runs have no data file

            yield from read_data(source, data_format, defaults).items()


def _only_table(defaults: dict[Text, Any]) -> str:
    tables = [name for name, value in defaults.items() if isinstance(value, tuple | dict)]
    if len(tables) != 1:
        note = f"write data={{NAME: frame}}, where NAME is one of {', '.join(tables)}" if tables else ""
        raise SpecError("which param is this table for?", None, note or "the spec has no param that holds a table")
    return tables[0]


def _from_python(params: Mapping[str, Any], defaults: Mapping[Any, Any]) -> Iterator[tuple[Text, Any]]:
    for name, value in params.items():
        is_setting = isinstance(value, _Setting) and name in defaults
        start = value.start if is_setting else Place(Source(f"param {name}", ""), 0)
        try:
            if is_setting and not isinstance(defaults[name], str):
                value = read_document(start.source, is_data=True)
            yield Text(name, start), Frame(value) if is_frame(value) else plain_data(value)
        except SpecError as error:
            raise (
                error if error.place else SpecError(f"param '{name}': {error.message}", None, *error.notes)
            ) from None
