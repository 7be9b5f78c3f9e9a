"""Plain data, as params hold it: tuples, dicts, integers, booleans, strings and exact fractions."""

from __future__ import annotations

import numbers
import os
import re
from collections.abc import Iterable, Mapping, Set
from decimal import Decimal
from fractions import Fraction
from typing import Any

from modeling import limits
from modeling.errors import SpecError
from modeling.infinity import allowed_infinity
from modeling.spec.nodes import Scalar, is_null, place_of

_BOOLEANS = {"true": True, "True": True, "TRUE": True, "false": False, "False": False, "FALSE": False}
_DECIMAL = re.compile(r"[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?")
_OTHER_BASE = re.compile(r"0o[0-7]+|0x[0-9a-fA-F]+")
_NOT_FINITE = re.compile(r"[-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN)")
_LARGEST = 2**63 - 1
_LONGEST_NUMBER = 400  # digits, before or after the point; any float fits


def number(text: str) -> int | Fraction | None:
    """The exact value of a number in decimal notation, or None for any other text."""
    if not (match := _DECIMAL.fullmatch(text)):
        return None
    if len(text) > _LONGEST_NUMBER or (match[3] and abs(int(match[3][1:])) > _LONGEST_NUMBER):
        raise _too_large(text)
    return _fitted(Fraction(text) if match[3] or "." in text else int(text), text)


def scalar_value(node: Scalar) -> Any:
    """What a scalar means in the core schema of YAML 1.2."""
    if node.style:
        return str(node)
    if node in _BOOLEANS:
        return _BOOLEANS[node]
    if is_null(node):
        raise SpecError("a value is missing here", node.start, "data cannot hold null; for text, use quotes")
    if _NOT_FINITE.fullmatch(node):
        if infinity := allowed_infinity(node):
            return infinity
        raise SpecError(f"{node} is not a finite number", node.start)
    value = _fitted(int(node, 0), node) if _OTHER_BASE.fullmatch(node) else number(node)
    return str(node) if value is None else value


def plain_data(value: Any, depth: int = 0) -> Any:
    """A YAML node or a Python value, NumPy's included, as plain data."""
    if isinstance(value, Scalar):
        return scalar_value(value)
    if isinstance(value, bool):
        return value
    if isinstance(value, str):
        return str(value)
    if isinstance(value, int | Fraction):
        return _fitted(value, "")
    if depth > limits.NESTING:
        raise SpecError(f"the data is nested more than {limits.NESTING} deep")
    if isinstance(value, Mapping):
        return _mapping(value, depth)
    if hasattr(value, "tolist") and not isinstance(value, numbers.Real):
        return plain_data(value.tolist(), depth + 1)
    if isinstance(value, numbers.Real | Decimal):
        if (exact := allowed_infinity(str(value)) or number(str(value))) is None:
            raise SpecError(f"{value} is not a finite number")
        return exact
    if (
        isinstance(value, Iterable)
        and not isinstance(value, Set | bytes | os.PathLike)
        and not hasattr(value, "columns")
    ):
        items = tuple(value)
        if set(map(type, items)) == {int} and min(items) >= -_LARGEST and max(items) <= _LARGEST:
            return items
        return tuple(plain_data(item, depth + 1) for item in items)
    what = "null" if value is None else f"a {type(value).__name__}"
    raise SpecError(f"data holds numbers, text, booleans, lists and mappings, not {what}")


def _mapping(mapping: Mapping[Any, Any], depth: int) -> dict[Any, Any]:
    result = {}
    for written, value in mapping.items():
        if (key := plain_data(written, depth + 1)) in result:
            raise SpecError(f"the key '{written}' is repeated", place_of(written))
        result[key] = plain_data(value, depth + 1)
    return result


def _fitted(value: int | Fraction, written: str) -> int | Fraction:
    if not -_LARGEST <= value <= _LARGEST:
        raise _too_large(written)
    return int(value) if value.denominator == 1 else value


def _too_large(written: str) -> SpecError:
    note = "to keep digits as text, put them in quotes" if written.isdigit() else ""
    return SpecError("a number does not fit in 64 bits", place_of(written), note)
