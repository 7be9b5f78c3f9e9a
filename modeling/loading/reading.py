"""From a path, a bundled name or text to a validated spec."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from modeling.formats.table_options import TableOptions
from modeling.infinity import reading_for
from modeling.loading.mappings import document_of
from modeling.loading.params import DataSources, overridden
from modeling.source import Source
from modeling.spec.bundled import bundled_paths, find_spec
from modeling.spec.document import read_document
from modeling.spec.extends import extended, whole_document
from modeling.spec.files import read_source, source_of, unpacked
from modeling.spec.nodes import Entries
from modeling.spec.schema import KINDS, Spec
from modeling.spec.validation import json_schema, validated

_LONGEST_KEPT = 2**16  # characters


def read_spec(
    spec: str | os.PathLike[str] | Mapping[str, Any],
    params: Mapping[str, Any] | None = None,
    data: DataSources = (),
    data_format: str | None = None,
    options: TableOptions | None = None,
) -> Spec:
    """Read the spec at a path, with a bundled name or in a mapping. A path may also be a `.cnf` or an `.xml`.

    `params` beat `data`, which beats the spec. `data` is a mapping, a path, a text `[NAME=]FILE`, or a list of those.
    """
    if not isinstance(spec, str | os.PathLike | Mapping):
        raise TypeError(f"expected a spec's path, a bundled name or a mapping, not {type(spec).__name__}")
    if isinstance(spec, Mapping):
        with reading_for(spec.get("kind")):
            read = validated(extended(document_of(spec)))
    else:
        read = _read_file(find_spec(spec))
    return _with_params(read, params, data, data_format, options)


def parse_spec(
    text: str,
    name: str | Path = "<spec>",
    params: Mapping[str, Any] | None = None,
    data: DataSources = (),
    data_format: str | None = None,
    options: TableOptions | None = None,
) -> Spec:
    """Like `read_spec`, for YAML text that messages call `name`. With a path, it stands for the file there."""
    document = whole_document(source_of(str(name), text), name if isinstance(name, Path) else None)
    return _with_params(validated(document), params, data, data_format, options)


def _read_file(path: Path) -> Spec:
    source = read_source(path)
    match unpacked(path).suffix.lower():  # other formats are imported only for the runs that use them
        case ".cnf":
            from modeling.formats.dimacs import read_cnf

            return read_cnf(source)
        case ".xml":
            from modeling.formats.xcsp.instance import read_xcsp

            return read_xcsp(source)
    return (len(source.text) <= _LONGEST_KEPT and _self_contained(source)) or validated(whole_document(source, path))


@lru_cache(maxsize=8)
def _self_contained(source: Source) -> Spec | None:
    """One spec is often loaded with many sets of data. None if it extends another, which may have changed meanwhile."""
    document = read_document(source)
    return validated(extended(document)) if isinstance(document, Entries) and "extends" not in document else None


def _with_params(
    spec: Spec,
    params: Mapping[str, Any] | None,
    data: DataSources,
    data_format: str | None,
    options: TableOptions | None,
) -> Spec:
    with reading_for(spec.kind):
        return spec.model_copy(update={"params": overridden(spec.params, params, data, data_format, options, spec)})


@dataclass(frozen=True)
class Example:
    """A spec that can be given by its name alone."""

    name: str
    kind: str
    title: str
    about: str
    path: Path

    @property
    def text(self) -> str:
        return read_source(self.path).text


def examples() -> list[Example]:
    """The bundled specs: constraint problems, then puzzles, then games."""
    return sorted(bundled_specs(), key=lambda example: list(KINDS).index(example.kind))


def bundled_specs() -> list[Example]:
    """The specs that ship with the package, in order of name."""
    found = []
    for name, path in bundled_paths().items():
        document = whole_document(read_source(path), path)
        kind, title, about = (str(document.get(key, "")).strip() for key in ("kind", "name", "about"))
        found.append(Example(name, kind, title or name, about, path))
    return found


def schema() -> dict[str, Any]:
    """The JSON Schema of specs, for editors."""
    return json_schema()
