"""From a spec's text to Python's syntax tree, keeping track of where each part was written. Nothing is run."""

from __future__ import annotations

import ast
import keyword
import re
import unicodedata
import warnings
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import accumulate

from modeling import limits
from modeling.errors import SpecError
from modeling.expressions import idioms
from modeling.source import Text

_QUOTED = r"""'[^']*'|"[^"]*\""""
_LONGEST_KEPT = 500  # characters


@dataclass(frozen=True)
class Written:
    """A text, and what was put around it to make it Python."""

    text: Text
    before: str = ""
    after: str = ""

    @cached_property
    def lines(self) -> list[str]:
        return f"{self.before}{self.text}{self.after}".replace("\r", " ").split("\n")

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *accumulate(len(line) + 1 for line in self.lines)]

    def index(self, node: ast.AST) -> int:
        line, column = getattr(node, "lineno", 1), getattr(node, "col_offset", 0)
        if line == 1 and self.text.isascii():  # as nearly all are
            return max(0, column - len(self.before))
        written = self.lines[min(line, len(self.lines)) - 1]
        column = column if written.isascii() else len(written.encode()[:column].decode(errors="ignore"))
        return self._index(line, column)

    def _index(self, line: int, column: int) -> int:
        return max(0, self._line_starts[min(line, len(self.lines)) - 1] + column - len(self.before))

    def statements(self) -> list[ast.stmt]:
        if len(self.text) > limits.EXPRESSION_LENGTH:
            raise SpecError(f"an expression may have {limits.EXPRESSION_LENGTH:,} characters", self.text.start)
        try:
            code = f"{self.before}{self.text}{self.after}".replace("\r", " ")
            return (_parsed_once if len(code) <= _LONGEST_KEPT else _parsed)(code)
        except SyntaxError as error:
            raise self._explained(error) from None
        except ValueError as error:
            raise SpecError(f"cannot read this: {error}", self.text.start) from None
        except (RecursionError, MemoryError):
            raise too_deep().at(self.text.start) from None

    def expression(self) -> ast.expr:
        match self.statements():
            case [ast.Expr(value)]:
                return value
        raise SpecError("expected one expression", self.text.start)

    def _explained(self, error: SyntaxError) -> SpecError:
        if "too many" in error.msg:
            return too_deep().at(self.text.start)
        code = re.sub(_QUOTED, lambda quoted: " " * len(quoted[0]), self.text)
        place = self.text.place(self._index(error.lineno or 1, (error.offset or 1) - 1))
        if (unmatched := _unmatched_bracket(code)) is not None:
            return SpecError(f"this `{code[unmatched]}` has no partner", self.text.place(unmatched))
        for pattern, hint in idioms.SYNTAX.items():
            if (found := re.search(pattern, code)) and (self.before or found[0] not in ("=", ";")):
                return SpecError("this is not valid in an expression", self.text.place(found.start()), hint)
        note = "a condition on a constraint is written `implies(condition, ...)`" if "'else'" in error.msg else ""
        return SpecError(re.sub(r" \(?(detected at|on) line \d+\)?", "", error.msg), place, note)


def _parsed(code: str) -> list[ast.stmt]:
    with warnings.catch_warnings(action="ignore"):
        return ast.parse(code).body


_parsed_once = lru_cache(maxsize=256)(_parsed)
"""For a spec that is loaded with many sets of data. Nothing changes Python's trees."""


def _unmatched_bracket(code: str) -> int | None:
    opened: list[int] = []
    for bracket in re.finditer(r"[][(){}]", code):
        if bracket[0] in "([{":
            opened.append(bracket.start())
        elif not opened or code[opened.pop()] + bracket[0] not in ("()", "[]", "{}"):
            return bracket.start()
    return opened[-1] if opened else None


def too_deep() -> SpecError:
    note = "a long sum or chain can be written with `sum`, `all` or `any`"
    return SpecError(f"this is nested more than {limits.EXPRESSION_DEPTH} deep, the limit", None, note)


def as_expression(text: Text) -> Written:
    """In brackets, an expression may span lines and a generator may be bare."""
    if not text.strip():
        raise SpecError("expected an expression", text.start)
    return Written(text, "(", "\n)")


def as_clauses(text: Text) -> Written:
    return Written(text, "(0 " if re.match(r"\s*for\b", text) else "(0 for ", "\n)")


def as_template(text: Text) -> Written:
    quotes = "'''" if '"' in text and "'''" not in text and not text.endswith("'") else '"""'
    return Written(text, f"rf{quotes}", quotes)


def is_block(text: Text) -> bool:
    """Whether a define's body is statements, not an expression."""
    try:
        as_expression(text).expression()
    except SpecError:
        return "\n" in text.strip() or bool(re.search(r"\breturn\b|(?<![=!<>])=(?!=)", text))
    return False


def is_tuple(text: Text) -> bool:
    """Whether the text lists items with commas, and no square brackets round them."""
    return isinstance(as_expression(text).expression(), ast.Tuple)


def normal(name: str) -> str:
    """A name as Python's parser spells it."""
    return unicodedata.normalize("NFKC", name)


def is_name(text: str) -> bool:
    return text.isidentifier() and not keyword.iskeyword(text) and text not in ("true", "false")


def head(text: Text) -> tuple[Text, tuple[Text, ...]]:
    """The name and the parameters of `name(a, b)`, or of a bare `name`."""
    if not re.fullmatch(r"[^(),]+(\([^()]*\))?\s*", text):
        raise SpecError("expected `name` or `name(a, b)`", text.start)
    name, *parameters = (text.part(*word.span()) for word in re.finditer(r"[^(),\s][^(),]*", text))
    for at, word in enumerate([name, *parameters]):
        if not is_name(word):
            raise SpecError(
                f"'{word}' cannot be a name", word.start, "use letters, digits and `_`, and no reserved word"
            )
        if at and word in parameters[: at - 1]:
            raise SpecError(f"the parameter '{word}' is repeated", word.start)
    return name, tuple(parameters)


def range_ends(text: Text) -> tuple[Text, Text] | None:
    """The two sides of `low..high`."""
    dots = next((found for found in re.finditer(rf"{_QUOTED}|\.\.", text) if found[0] == ".."), None)
    return (text.part(0, dots.start()), text.part(dots.end())) if dots else None
