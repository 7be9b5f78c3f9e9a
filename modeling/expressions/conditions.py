"""Text is never a condition: a record's `no` would count as true."""

from __future__ import annotations

from modeling.errors import SpecError
from modeling.expressions.nodes import Apply, Compare, Conditional, Logic, Node
from modeling.expressions.rewording import mended, quoted, written
from modeling.expressions.values import Value, describe
from modeling.spec.schema import GLOBAL_CONSTRAINTS

_TESTS = frozenset(["not", "any", "all", *GLOBAL_CONSTRAINTS])
_AFFIRMATIVES = {"no": "yes", "n": "y", "false": "true", "f": "t", "off": "on", "0": "1"}


def holds(value: Value) -> bool:
    if isinstance(value, str):
        raise text_as_condition(value)
    return bool(value)


def may_be_text(node: Node) -> bool:
    if isinstance(node, Logic):
        return may_be_text(node.operands[-1])
    return not (isinstance(node, Compare) or (isinstance(node, Apply) and node.function in _TESTS))


def text_as_condition(text: str, node: Node | None = None) -> SpecError:
    """Without a node, the text is an item of a sequence."""
    while isinstance(node, Logic):
        node = node.operands[-1]
    meant = _AFFIRMATIVES.get(text.lower(), text)[:60]
    meant = meant.upper() if text.isupper() else meant.capitalize() if text.istitle() else meant
    relation = "==" if text else "!="
    message = f"a condition is true or false, but this is {describe(text)}"
    if node is None or isinstance(node, Conditional):
        return SpecError(message, node.place if node else None, f"compare it, as in `v {relation} {meant!r}`")
    note = "in data, write `true` and `false`, without quotes" if text.lower() in ("yes", "no", "true", "false") else ""
    return SpecError(message, node.place, mended(node, f"{written(node)} {relation} {quoted(meant, node)}"), note)
