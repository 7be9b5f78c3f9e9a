"""The mended line that an error shows: the line as written, with one part of an expression replaced."""

from __future__ import annotations

import re

from modeling.expressions.nodes import Tree

_TOKEN = re.compile(r"""'[^']*'|"[^"]*"|\w+|[=!<>]=|\S|\n""")
_AFTER_AN_OPERAND = frozenset(
    ["and", "or", "if", "else", "for", "in", "not", "==", "!=", "<", "<=", ">", ">=", ",", ":", "=", "#", "\n"]
)


def end_of(operand: Tree) -> int:
    """Where an operand of a comparison ends in its text."""
    depth, end = 0, operand.index
    for token in _TOKEN.finditer(operand.text, operand.index):
        depth += (token[0] in ("(", "[", "{")) - (token[0] in (")", "]", "}"))
        if depth < 0 or (depth == 0 and token[0] in _AFTER_AN_OPERAND):
            break
        end = token.end()
    return end


def written(operand: Tree) -> str:
    return operand.text[operand.index : end_of(operand)]


def quoted(symbol: str, near: Tree) -> str:
    """The symbol in quotes that do not end those of YAML around it."""
    place = near.place
    return f'"{symbol}"' if place.line_text[: place.column - 1].count("'") % 2 else repr(symbol)


def mended(first: Tree, new: str, last: Tree | None = None) -> str:
    """A note with the line, in which the new text stands for these operands and all between them."""
    old, place = first.text[first.index : end_of(last or first)], first.place
    before, rest = place.line_text[: place.column - 1], place.line_text[place.column - 1 :]
    is_in_line = rest.startswith(old) and old.count("(") == old.count(")") and len(place.line_text) < 200
    return f"write:\n  {before}{new}{rest[len(old) :]}" if is_in_line else f"write `{new}`"
