"""`--data [NAME=]FILE`: choosing a reader, and naming what it reads."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from modeling.confinement import check_readable
from modeling.errors import SpecError, did_you_mean
from modeling.formats.dimacs import read_graph
from modeling.formats.jsplib import read_jobs
from modeling.formats.table_options import Table
from modeling.formats.tsplib import read_distances
from modeling.source import Place, Source, Text
from modeling.spec.document import read_document
from modeling.spec.files import no_such_file, read_source, unpacked
from modeling.spec.nodes import place_of
from modeling.spec.values import number, plain_data
from modeling.spelling import option

FORMATS = {
    "yaml": (".yaml", ".yml"),
    "json": (".json",),
    "csv": (".csv",),
    "tsv": (".tsv", ".tab"),
    "xlsx": (".xlsx", ".xlsm"),
    "jsplib": (".jsp", ".jss"),
    "tsplib": (".tsp", ".atsp", ".vrp"),
    "dimacs": (".col", ".clq", ".dimacs"),
}

# Each gives params by name. The spec must take the first, and may take the others.
_INSTANCE_READERS: dict[str, Callable[[Source], dict[str, Any]]] = {
    "jsplib": read_jobs,
    "tsplib": read_distances,
    "dimacs": read_graph,
}


def read_data(file: str | os.PathLike[str], data_format: str | None, defaults: Mapping[Any, Any]) -> dict[Text, Any]:
    """The params that a file gives to a spec with these defaults."""
    name, path = _name_and_path(file)
    check_readable(path)
    if not os.path.exists(path):  # noqa: PTH110 (it never raises)
        raise no_such_file(path)
    data_format = _format(path, data_format)
    if data_format in ("csv", "tsv", "xlsx"):
        start = Place(Source(str(path), ""), 0)
        return {Text(name or _implied_name(path, defaults), start): Table(path, data_format == "xlsx")}
    source = read_source(path)
    start = Place(source, 0)
    if not source.text.strip():
        raise SpecError("the file is empty", start)
    if data_format in _INSTANCE_READERS:
        (main, value), *others = _INSTANCE_READERS[data_format](source).items()
        return {Text(name or main, start): value} | {Text(key, start): v for key, v in others if key in defaults}
    params = _read_json(source) if data_format == "json" else _read_yaml(source)
    if name or not isinstance(params, dict):
        return {Text(name or _implied_name(path, defaults), start): params}
    return {Text(str(key), _place_of_key(source, key)): value for key, value in params.items()}


def _name_and_path(file: str | os.PathLike[str]) -> tuple[str, Path]:
    if isinstance(file, str) and not os.path.exists(file):  # noqa: PTH110 (it never raises)
        name, equals, rest = file.partition("=")
        if equals and name.isidentifier():
            return name, Path(os.path.expanduser(rest))  # noqa: PTH111 (it never raises)
    return "", Path(file)


def _format(path: Path, given: str | None) -> str:
    choices = ", ".join(FORMATS)
    if given and given.lower() not in FORMATS:
        raise SpecError(f"unknown data format '{given}'", None, did_you_mean(given, FORMATS) or f"use one of {choices}")
    suffix = unpacked(path).suffix.lower()
    by_extension = next((name for name, suffixes in FORMATS.items() if suffix in suffixes), None)
    if found := given or by_extension:
        return found.lower()
    if suffix in (".xls", ".ods", ".numbers"):
        raise SpecError(f"{path}: {suffix} files are not read", None, "save the sheet as .xlsx or as CSV")
    raise SpecError(
        f"{path}: the extension does not tell the format", None, f"give {option('data_format')}: one of {choices}"
    )


def _implied_name(path: Path, defaults: Mapping[str, Any]) -> str:
    """The param that the file is named after, or else the only one that holds a table."""
    tables = [name for name, value in defaults.items() if isinstance(value, tuple | dict)]
    candidates = (
        [name for name in defaults if name.casefold() == unpacked(path).stem.casefold()] or tables or list(defaults)
    )
    if len(candidates) != 1:
        note = (
            f"write {option('data', 'NAME=' + str(path))}, where NAME is one of {', '.join(candidates)}"
            if candidates
            else ""
        )
        raise SpecError(f"{path}: which param is this file for?", None, note or "the spec has no `params` section")
    return str(candidates[0])


def _place_of_key(source: Source, key: object) -> Place:
    match = re.search(rf"""\b{re.escape(str(key))}["']?\s*:""", source.text)
    return Place(source, match.start() if match else 0)


def _read_yaml(source: Source) -> Any:
    document = read_document(source, is_data=True)
    try:
        return plain_data(document)
    except SpecError as error:
        raise error.at(place_of(document) or Place(source, 0)) from None


def _read_json(source: Source) -> Any:
    try:
        return plain_data(json.loads(source.text, parse_float=number, object_pairs_hook=_without_repeats))
    except json.JSONDecodeError as error:
        raise SpecError(f"this is not valid JSON: {error.msg}", Place(source, error.pos)) from None
    except (SpecError, ValueError, RecursionError) as error:
        _read_yaml(source)  # JSON is YAML, whose slower reader knows where the fault is
        constant = re.search(r"[\[:,]\s*(NaN|-?Infinity)", source.text)
        raise SpecError(str(error), Place(source, constant.start(1) if constant else 0)) from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(mapping := dict(pairs)) < len(pairs):
        raise SpecError("a key is repeated")
    return mapping
