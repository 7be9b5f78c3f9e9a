"""A spec's document, laid over the specs that it extends."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from modeling import limits
from modeling.errors import SpecError, did_you_mean
from modeling.source import Place, Source
from modeling.spec.bundled import find_spec
from modeling.spec.document import read_document
from modeling.spec.files import read_source
from modeling.spec.nodes import Entries, Items, Scalar, describe, is_null, place_of
from modeling.versions import check_version

VERSION = 1

_APPENDED = ("constraints", "expects")
_SINGLE_VALUES = ("goal", "end", "view")  # these may be written as a mapping, but are not sections


def whole_document(source: Source, path: Path | None = None, extending: tuple[Path, ...] = ()) -> Entries:
    """The spec's mapping with its `extends` merged in. Every node keeps its place in its own file."""
    document = read_document(source)
    if not isinstance(document, Entries):
        message = f"a spec is a YAML mapping with a `kind`, but this holds {describe(document)}"
        raise SpecError(message, place_of(document) or Place(source, 0))
    return extended(document, path, extending)


def extended(document: Entries, path: Path | None = None, extending: tuple[Path, ...] = ()) -> Entries:
    _check_version(document.get("version"))
    if is_null(parent := document.pop("extends", None)):
        return document
    if not isinstance(parent, Scalar):
        raise SpecError(f"`extends` names one spec, but this is {describe(parent)}", parent.start)
    extending = (*extending, path.resolve()) if path else extending
    try:
        parent_path = find_spec(str(parent), path)
        if parent_path.resolve() in extending:
            raise SpecError(f"`extends` goes round in a circle, back to {parent_path}")
        if len(extending) > limits.EXTENDS_DEPTH:
            raise SpecError(f"the chain of `extends` is longer than the limit of {limits.EXTENDS_DEPTH}")
        return _merged(whole_document(read_source(parent_path), parent_path, extending), document)
    except SpecError as error:
        raise error.at(parent.start) from None


def _check_version(version: object) -> None:
    if is_null(version):
        return
    if not (isinstance(version, Scalar) and version.isdecimal() and len(version) < 9 and int(version)):
        raise SpecError(f"`version` is a whole number from 1, not {describe(version)}", place_of(version))
    check_version("this spec", int(version), VERSION, version.start)


def _merged(parent: Entries, child: Entries) -> Entries:
    merged = Entries(child.start, parent)
    for key, value in child.items():
        inherited = merged.pop(key, None)
        if key in _APPENDED and isinstance(inherited, Items) and isinstance(value, Items):
            value[:0] = inherited
        elif key not in _SINGLE_VALUES and isinstance(inherited, Entries) and isinstance(value, Entries):
            value = _merged_section(inherited, value)
        merged[key] = value
    return merged


def _merged_section(parent: Entries, child: Entries) -> Entries:
    """An entry that is replaced keeps its position, since rules and state are ordered."""
    entries: dict[str, tuple[Scalar, Any]] = {_name(key): (key, value) for key, value in parent.items()}
    inherited = set(entries)
    for key, value in child.items():
        name = _name(key)
        if not is_null(value):
            entries[name if name in inherited else key] = key, value
        elif entries.pop(name, None) is None:
            raise SpecError(f"there is no '{name}' to remove", key.start, did_you_mean(name, entries))
        inherited.discard(name)
    return Entries(child.start, dict(entries.values()))


def _name(key: str) -> str:
    """A define is the same define whatever its arguments are called."""
    return key.partition("(")[0].strip()
