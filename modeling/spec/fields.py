"""The types that a spec's keys are declared with. Each reads a YAML node, and keeps its place."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, TypeVar

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    GetPydanticSchema,
    PlainValidator,
    Strict,
    model_validator,
)
from pydantic.json_schema import SkipJsonSchema
from pydantic_core import core_schema

from modeling.errors import SpecError, did_you_mean
from modeling.source import Place, Source, Text
from modeling.spec import yaml_hints
from modeling.spec.nodes import Entries, Items, Scalar, describe, is_null, place_of
from modeling.spec.values import plain_data, scalar_value

_Key = TypeVar("_Key", bound=str)
_NOWHERE = Place(Source("<spec>", ""), 0)
_NOT_A_SYMBOL = re.compile(r"\bfor\b.+\bin\b|\w\.\.[-\w]|\w\(.*\)|\w *\*+ *\w|\w \+ \w|\w - \d")

_OTHER_NAMES = {
    "start": ("initial", "init", "default", "value"),
    "moves": ("actions", "rules", "operators"),
    "when": ("if", "condition", "precondition", "pre", "guard"),
    "do": ("effect", "effects", "then", "result"),
    "weight": ("probability", "prob", "p"),
    "values": ("payoffs", "returns", "utilities", "scores"),
    "visible": ("hidden", "private", "secret", "observable"),
    "end": ("terminal", "win", "endings"),
}
"""What other languages call a key."""


@dataclass(frozen=True)
class Listed:
    """A YAML list of literal values, which may be tuples in turn. A `start`, a goal or a hint may be a mapping."""

    values: tuple[Any, ...] | dict[Any, Any]
    place: Place


def _text(node: object) -> Text:
    if isinstance(node, list | dict) and (start := place_of(node)):
        raise _not_text(node, start)
    if is_null(node) or not isinstance(node, str | int):
        raise SpecError(f"expected a value here, found {describe(node)}", place_of(node))
    return node if isinstance(node, Text) else Text(str(node))


def _not_text(node: object, start: Place) -> SpecError:
    if (opening := start.source.text[start.offset]) in "[{":
        return SpecError(
            f"YAML reads what starts with `{opening}` as {describe(node)}", start, yaml_hints.quoted(start)
        )
    if isinstance(node, Entries) and not next(iter(node)).isidentifier():
        return SpecError("YAML reads `: ` as the end of a key", start, yaml_hints.quoted(start))
    note = "several conditions are joined with `and` or `or`, amounts with `+`, and items as `(a, b)`"
    note *= isinstance(node, list)
    return SpecError(f"expected one value here, found {describe(node)}", start, note)


def _label(node: object) -> Text:
    if isinstance(node, Scalar):
        yaml_hints.check_comment(node, is_label=True)
        if f_string := re.fullmatch(r"""f(["'])(.*\{.*)\1""", node):
            raise SpecError("this is an f-string already, without the `f`", node.start, f'write "{f_string[2]}"')
    return _text(node)


def _labels(node: object) -> tuple[Text, ...]:
    return tuple(map(_label, node if isinstance(node, list | tuple) else [node]))


def _expression(node: object) -> Text:
    text = _text(node)
    if not text.strip():
        raise SpecError("the expression is empty", text.start)
    if isinstance(node, Scalar):
        yaml_hints.check_comment(node)
        if not node.style and re.fullmatch("0[0-9]+|TRUE|FALSE", node):  # YAML's spellings that Python lacks
            return Text(str(scalar_value(node)), node.start)
    return text


def _statements(node: object) -> Text:
    if isinstance(node, Items | Entries) and node.start.source.text[node.start.offset] not in "[{":
        above = Place(node.start.source, node.start.offset - node.start.column)
        notes = yaml_hints.as_block(above), "statements go one on each line, as in `x = 1`, without dashes"
        raise SpecError(f"YAML reads this as {describe(node)}; write it after `|`", node.start, *notes)
    if isinstance(node, Scalar):
        yaml_hints.check_line_breaks(node)
    return _expression(node)


def _clauses(node: object) -> tuple[Text, ...]:
    clauses = _expressions(node)
    if isinstance(node, Items) and not all(re.search(r"\bin\b", clause) for clause in clauses):
        start = node.start
        if start.source.text[start.offset] == "[":
            cut = next(index for index, clause in enumerate(clauses) if not re.search(r"\bin\b", clause))
            reach = node[min(cut + 1, len(node) - 1)].end
            raise SpecError("inside `[…]`, a comma ends a clause", start, yaml_hints.quoted(node[cut].start, reach))
    return clauses


def _expressions(node: object) -> tuple[Text, ...]:
    return tuple(map(_expression, node if isinstance(node, list | tuple) else [node]))


def _objectives(node: object) -> Text | tuple[Text, ...]:
    if not isinstance(node, list | tuple):
        return _expression(node)
    if not node:
        raise SpecError("a list of objectives needs at least one", place_of(node))
    return _expressions(node)


def _players(node: object) -> Text | tuple[Text, ...]:
    return tuple(map(_text, node)) if isinstance(node, list | tuple) else _expression(node)


def _payoffs(node: object) -> Text | tuple[Text, ...]:
    if isinstance(node, Items) and any(isinstance(item, Scalar) and re.search(r" for .+ in ", item) for item in node):
        raise _not_text(node, node.start)
    return _expressions(node) if isinstance(node, list | tuple) and node else _expression(node)


def _values(node: object) -> Text | Listed:
    if isinstance(node, Entries) and {"min", "max", "low", "high", "from", "to"} & node.keys():
        raise SpecError("a range is written `low..high`, as in `1..9`", node.start)
    if not isinstance(node, list | tuple):
        return _expression(node)
    start = place_of(node) or _NOWHERE
    listed = Listed(plain_data(node), start)
    _check_literals(node, start)
    return listed


def _given(node: object) -> Text | Listed:
    """A mapping gives an array that is indexed by symbols."""
    if not isinstance(node, Entries):
        return _values(node)
    if any(is_null(part) or (isinstance(part, Scalar) and " for " in part) for part in node.values()):
        raise _not_text(node, node.start)
    for part in node.values():
        if isinstance(part, Entries):
            _given(part)
        else:
            _check_literals(part, node.start)
    return Listed(plain_data(node), node.start)


def _check_literals(node: object, start: Place) -> None:
    if isinstance(node, list):
        for item in node:
            _check_literals(item, start)
    elif isinstance(node, Entries):
        raise _not_text(node, node.start)
    elif isinstance(node, Scalar) and not node.style and _NOT_A_SYMBOL.search(node):
        if ".." in node:
            note = "a range is written without brackets, as in 1..9; `concat(range(1, 4), range(7, 10))` joins two"
        else:
            note = yaml_hints.quoted(start if start.source.text[start.offset] == "[" else node.start)
        raise SpecError(f"a YAML list holds literal values, and {describe(node)} is not one", node.start, note)


def _shape(node: object) -> tuple[Text | Listed, ...]:
    if isinstance(node, Items) and any(isinstance(item, Scalar) and re.search(r"^\S+ for ", item) for item in node):
        raise _not_text(node, node.start)
    return tuple(map(_values, node if isinstance(node, list | tuple) else [node]))


def _resolved(node: object) -> object:
    return scalar_value(node) if isinstance(node, Scalar) else node


def _reads(read: Callable[[Any], Any], written: Any) -> PlainValidator:
    return PlainValidator(read, json_schema_input_type=written)


_Written = str | float | bool

Name = Annotated[Text, _reads(_text, _Written)]
Label = Annotated[Text, _reads(_label, _Written)]
Labels = Annotated[tuple[Text, ...], _reads(_labels, _Written | list[_Written])]
Expression = Annotated[Text, _reads(_expression, _Written)]
Expressions = Annotated[tuple[Text, ...], _reads(_expressions, str | list[str])]
Objectives = Annotated[Text | tuple[Text, ...], _reads(_objectives, _Written | list[_Written])]
Players = Annotated[Text | tuple[Text, ...], _reads(_players, str | list[_Written])]
Payoffs = Annotated[Text | tuple[Text, ...], _reads(_payoffs, str | list[_Written])]
Statements = Annotated[Text, _reads(_statements, _Written)]
Clauses = Annotated[tuple[Text, ...], _reads(_clauses, str | list[str])]
Values = Annotated[Text | Listed, _reads(_values, _Written | list[Any])]
Given = Annotated[Text | Listed, _reads(_given, _Written | list[Any] | dict[str, Any])]
Shape = Annotated[tuple[Text | Listed, ...], _reads(_shape, str | int | list[str | int | list[Any]])]
Data = Annotated[Any, _reads(plain_data, _Written | list[Any] | dict[str, Any])]
Flag = Annotated[bool, Strict(), BeforeValidator(_resolved)]
Count = Annotated[int, Strict(), BeforeValidator(_resolved)]


def _listed(node: object) -> object:
    return [node] if isinstance(node, dict) else node


def one_or_many(item: Any) -> BeforeValidator:
    """Lets one mapping stand for a list of one."""
    return BeforeValidator(_listed, json_schema_input_type=item | list[item])


def short_for(key: str, section: Any) -> BeforeValidator:
    """Lets an expression stand for the mapping that has it under `key`."""

    def expand(node: object) -> object:
        if isinstance(node, dict) and not (len(node) == 1 and re.search(r"[ (\[{'\"]", *node)):
            return node
        title = next(iter(node)) if isinstance(node, dict) else ""
        if "name" in section.model_fields and re.fullmatch(r"(?!.*\bif )[\w -]+", title):
            note = f"write `name: {title}`, and the expression under `{key}:`"
            raise SpecError("a name is not written as a key", place_of(title), note)
        return Entries(place_of(node) or _NOWHERE, {key: node})

    return BeforeValidator(expand, json_schema_input_type=str | bool | section)


def or_expression(item: Any) -> GetPydanticSchema:
    """Takes an expression, a mapping or a list of mappings."""

    def read(node: object, validate: Callable[[object], object]) -> object:
        is_mappings = isinstance(node, dict) or (isinstance(node, list) and any(isinstance(n, dict) for n in node))
        return validate(_listed(node)) if is_mappings else _expression(node)

    return GetPydanticSchema(
        lambda _, handler: core_schema.no_info_wrap_validator_function(
            read,
            handler.generate_schema(tuple[item, ...]),
            json_schema_input_schema=handler.generate_schema(str | bool | item | list[item]),
        )
    )


class Section(BaseModel):
    """A mapping with fixed keys. A key set to null counts as absent, and `place` is where the mapping starts."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True, arbitrary_types_allowed=True)

    place: SkipJsonSchema[Annotated[Place, PlainValidator(lambda place: place)]] = _NOWHERE

    @classmethod
    def written_keys(cls) -> list[str]:
        return [field.alias or name for name, field in cls.model_fields.items() if name != "place"]

    @classmethod
    def advice_on(cls, key: str) -> str:
        """What to write in place of a key that is unknown."""
        known = cls.written_keys()
        usual = [own for own in known if key in _OTHER_NAMES.get(own, ())]
        return did_you_mean(usual[0] if usual else key, known) or f"the keys here are {', '.join(known)}"

    @model_validator(mode="before")
    @classmethod
    def _has_known_keys(cls, node: object) -> object:
        if not isinstance(node, dict):
            return node
        known = cls.written_keys()
        for key, value in node.items():
            if key not in known:
                raise SpecError(f"unknown key '{key}'", place_of(key), cls.advice_on(key))
            if isinstance(value, Scalar) and not value and not value.style:
                yaml_hints.check_comment(value, is_label=key == "label")
        return {key: value for key, value in node.items() if not is_null(value)} | {"place": place_of(node) or _NOWHERE}

    def one_of(self, *keys: _Key) -> _Key:
        """The one of these keys that was given."""
        given = [key for key in keys if getattr(self, key) is not None]
        if len(given) != 1:
            found = " and ".join(f"`{key}`" for key in given) or "none"
            raise SpecError(f"expected one of {', '.join(f'`{key}`' for key in keys)}; found {found}", self.place)
        return given[0]
