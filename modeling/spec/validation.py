"""Checking a document against the schema, and the same schema for editors."""

from __future__ import annotations

from typing import Any

from pydantic import ValidationError
from pydantic.json_schema import models_json_schema
from pydantic_core import ErrorDetails

from modeling.errors import SpecError, did_you_mean
from modeling.infinity import reading_for
from modeling.spec.nodes import Entries, Items, describe, is_null, place_of
from modeling.spec.schema import KINDS, Spec

_EXPECTED = {
    "dict_type": "a mapping",
    "model_type": "a mapping",
    "model_attributes_type": "a mapping",
    "tuple_type": "a list",
    "bool_type": "true or false",
    "int_type": "a whole number",
}


def validated(document: Entries) -> Spec:
    """The spec that a document describes."""
    kind = document.get("kind")
    if not isinstance(kind, str) or kind not in KINDS:
        message = f"`kind` is one of {', '.join(KINDS)}; found {describe(kind)}"
        raise SpecError(message, place_of(kind) or document.start, did_you_mean(kind, KINDS))
    _check_keys_of_other_kinds(document, kind)
    try:
        with reading_for(kind):
            return KINDS[kind].model_validate(document)
    except ValidationError as error:
        raise _located(error.errors(include_url=False)[0], document) from None
    except SpecError as error:
        raise error.at(document.start) from None


def _check_keys_of_other_kinds(document: Entries, kind: str) -> None:
    own = KINDS[kind].written_keys()
    for key in document:
        if key not in own and (others := [name for name, other in KINDS.items() if key in other.written_keys()]):
            raise SpecError(f"`{key}` belongs to kind {' or '.join(others)}, but this spec's kind is {kind}", key.start)


def _located(error: ErrorDetails, document: Entries) -> SpecError:
    """Follow pydantic's path through the document, as far as it goes."""
    node: Any = document
    subject, place = "the spec", document.start
    for step in error["loc"]:
        if isinstance(node, Entries) and step in node:
            subject, place, node = f"`{step}`", next(key for key in node if key == step).start, node[step]
        elif isinstance(node, Items) and isinstance(step, int):
            subject, place, node = f"an entry of {subject}", place_of(node[step]) or place, node[step]
    if error["type"] == "missing":
        problem = "is empty" if is_null(node) else f"needs `{error['loc'][-1]}`"
        return SpecError(f"{subject} {problem}", place)
    place = place_of(node) or place
    if expected := _EXPECTED.get(error["type"]):
        return SpecError(f"{subject} should be {expected}, not {describe(node)}", place, _form_of(error["loc"]))
    return SpecError(error["msg"].replace("Input", subject, 1), place)


def _form_of(path: tuple[int | str, ...]) -> str:
    match path:
        case ("variables",) | ("variables", _):
            return "a variable is written `x: {domain: 1..9}`, and an array `xs: {shape: 4, domain: 1..9}`"
        case ("moves" | "chance" | "backward",):
            return "each rule stands under its name, as in `add: {when: n < 9, do: n += 1}`"
        case ("heuristics" | "evaluations",):
            return "give the expression a name, as in `{distance: abs(n - 9)}`"
        case ("end",):
            return "each entry has a condition and a result, as in `- {when: stuck, winner: opponent}`"
        case ("players",):
            return "name them, as in `[white, black]`"
        case ("view",) | ("view", _):
            return "a view names its kind, as in `view: {grid: board}`"
        case ("symmetries",) | ("symmetries", _):
            return "under each variable stand its generators, as in `flip(i, v): (n - 1 - i, v)`"
        case ("expects",) | ("expects", _):
            return "each entry has a condition and a message, as in `- {require: n > 0, message: n must be positive}`"
        case ("constraints",):
            return "start each with `- `; a named one is `- {name: big, require: x > 1}`"
    return ""


def json_schema() -> dict[str, Any]:
    """A JSON Schema of specs as they are written, for editors."""
    kinds, schema = models_json_schema([(model, "validation") for model in KINDS.values()])
    keys: dict[str, Any] = {key: {} for model in KINDS.values() for key in model.written_keys()}
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "Queenside spec",
        "type": "object",
        "if": {"required": ["extends"]},
        # Such a spec may leave out or remove anything, so only its keys can be checked.
        "then": {"properties": {"extends": {"type": "string"}, **keys}, "additionalProperties": False},
        "else": {"oneOf": list(kinds.values())},
        **schema,
    }
