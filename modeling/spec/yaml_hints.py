"""Where YAML reads an expression as something else: finding the slip, and showing the line mended."""

from __future__ import annotations

import ast
import re
import textwrap
import warnings
from typing import Any

from modeling import limits
from modeling.errors import SpecError
from modeling.source import Place, Source
from modeling.spec.nodes import Scalar

_STRING = r"""'[^'\n]*'|"[^"\n]*\""""
_TOKEN = re.compile(rf"""{_STRING}|: |\s+#|.""")
_LEAD = re.compile(r"""\s*(?:- +)*(?:(?:\w[\w-]*(?:\([\w ,]*\))?|"[^"]*"|'[^']*'): +)?""")
_FLOW_KEY = re.compile(r"[{,] *\w+: +")
_BLOCK_KEY = re.compile(r"\s*(?:- +)*\w+(?:\([\w ,]*\))?:(?= |$)")


def is_cut_short(text: str) -> bool:
    """Whether a bracket or a quote is left open."""
    bare = re.sub(_STRING, "", text)
    return "'" in bare or '"' in bare or sum(map(bare.count, "([{")) > sum(map(bare.count, ")]}"))


def _value_start(place: Place) -> Place:
    """Where the value begins on the line of this place, past any dash and key."""
    lead = _LEAD.match(place.line_text)
    assert lead
    return Place(place.source, place.offset - place.column + 1 + lead.end())


def quoted(start: Place, reach: int = 0) -> str:
    """A note with the line, and quotes round the expression that begins at `start` and goes at least to `reach`."""
    line, begin = start.line_text, start.column - 1
    in_flow = is_cut_short(line[:begin]) or line.rstrip().endswith(",")
    depth, end = 0, len(line)
    for token in _TOKEN.finditer(line, begin):
        depth += (token[0] in "([{") - (token[0] in ")]}")
        if start.offset + token.start() - begin < reach:
            continue
        if token[0].lstrip() == "#" != token[0] or (in_flow and (depth < 0 or (not depth and token[0] in (",", ": ")))):
            end = token.start()
            break
    expression = line[begin:end].rstrip()
    return _mended(line[:begin] + _in_quotes(expression) + line[begin + len(expression) :])


def as_block(inside: Place) -> str:
    """A note with the nearest key at or above this place, and `|` after it."""
    text = inside.source.text
    lines = [*text[: inside.offset - inside.column + 1].splitlines(), inside.line_text]
    for line in reversed(lines):
        if (key := _BLOCK_KEY.match(line)) and key[0].strip() != "else:":
            rest = line[key.end() :].strip().lstrip(">").lstrip("+-").strip()
            indent = " " * (len(key[0]) - len(key[0].lstrip("- ")) + 2)
            return _mended(f"{key[0]} |", *([indent + rest] if rest else []))
    return ""


def tag_error(bang: Place) -> SpecError:
    line = bang.line_text
    if re.match(r"!(!|<|[a-z]+ +(?!(and|or|if|in) )[\w'\"./])", line[bang.column - 1 :]):
        return SpecError("YAML tags are not allowed", bang)
    note = _mended(f"{line[: bang.column - 1]}not {line[bang.column :].lstrip()}")
    return SpecError("YAML reads `!` as a tag; negation is written `not`", bang, note)


def split_error(start: Place, reach: int = 0) -> SpecError:
    return SpecError("inside `{…}` or `[…]`, a comma or bracket ends an expression", start, quoted(start, reach))


def syntax_error(source: Source, error: Any) -> SpecError:
    """What the line on which the parser gave up says about the cause."""
    context, problem = error.context or "", error.problem
    mark = ("scanning" in context and "tab" not in problem and error.context_mark) or error.problem_mark
    place = Place(source, min(mark.index, len(source.text.rstrip())))
    value = _value_start(place)
    first = source.text[value.offset : value.offset + 1]
    if "nesting" in problem:
        return SpecError(f"lists and mappings are nested deeper than the limit of {limits.NESTING}", place)
    if re.match(r" *\t", place.line_text):
        return SpecError("YAML does not allow a tab here; indent with spaces", place)
    if first == "!":
        return tag_error(value)
    if "mapping values" in problem and value.offset > place.offset:
        return SpecError("YAML reads this line as part of the value above", place, "check the indentation")
    if "mapping values" in problem:
        return SpecError("YAML reads `: ` as the end of a key", place, quoted(value))
    if first == "{" and (keys := list(_FLOW_KEY.finditer(source.text, value.offset, place.offset))):
        return split_error(Place(source, keys[-1].end()))
    if first and first in "[{'\"*&%@`" and "quoted scalar" not in context:
        return SpecError(f"in YAML, an expression cannot start with `{first}`", value, quoted(value))
    note = "check the indentation" if "block" in context else ""
    return SpecError(f"this is not valid YAML: {problem} {context}".strip(), place, note)


def check_comment(node: Scalar, is_label: bool = False) -> None:
    """Refuse a plain scalar that ` #` cut short."""
    if node.style or not (comment := re.compile(r" *#(.*)").match(node.start.source.text, node.end)):
        return
    if is_label and re.match(r"\S*\{|\d", comment[1]):
        note = quoted(_value_start(node.start), comment.start(1))
    elif not is_label and is_cut_short(node) and not is_cut_short(node + comment[0]):
        note = quoted(node.start)
    else:
        return
    hash_sign = Place(node.start.source, comment.start(1) - 1)
    raise SpecError("YAML reads ` #` as the start of a comment", hash_sign, note)


def check_line_breaks(node: Scalar) -> None:
    """Refuse statements that were right until YAML joined their lines."""
    written = node.start.source.text[node.start.offset : node.end]
    if node.style not in ("", ">") or "\n" not in written.strip() or _is_python(node):
        return
    first, _, rest = written.partition("\n")
    if _is_python(textwrap.dedent(" " * (node.start.column - 1) + written)) or _is_python(
        f"{first}\n{textwrap.dedent(rest)}"
    ):
        header = Place(node.start.source, node.opening)
        raise SpecError("YAML joins these lines into one; write statements after `|`", header, as_block(header))


def _is_python(text: str) -> bool:
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return True


def _in_quotes(text: str) -> str:
    return "'" + text.replace("'", "''") + "'" if '"' in text or "\\" in text else f'"{text}"'


def _mended(*lines: str) -> str:
    if len(lines[0]) > 300:
        return "put the expression in quotes"
    return "\n  ".join(["write:", *lines])
