"""Parsing a call: finding the define or builtin, and matching its arguments."""

from __future__ import annotations

import ast
import inspect
from collections.abc import Callable, Sequence
from functools import cache
from typing import TYPE_CHECKING

from modeling.errors import SpecError, did_you_mean
from modeling.expressions import idioms, lookaround
from modeling.expressions.functions import BUILTINS
from modeling.expressions.nodes import Logic, Node, Variable
from modeling.expressions.values import indexed

if TYPE_CHECKING:
    from modeling.expressions.parser import Parser

_SPELLINGS: dict[str, Callable[..., object]] = {
    "implies": lambda condition, consequence: None,
    "permutation": lambda xs: None,
    "next_player": lambda player: None,
    **lookaround.SPELLINGS,
}
"""Builtins that are written with other parameters than their function has."""


@cache
def _signature(builtin: str) -> inspect.Signature:
    return inspect.signature(_SPELLINGS.get(builtin) or BUILTINS[builtin])


def parse_call(parser: Parser, node: ast.Call) -> Node:
    if not isinstance(node.func, ast.Name):
        raise _not_callable(node.func)
    name, scope = node.func.id, parser.scope
    is_builtin = name in BUILTINS or name in _SPELLINGS
    parameters = scope.parameters(name)
    if parameters or (parameters is not None and not (is_builtin and (node.args or node.keywords))):
        usual = inspect.Parameter.POSITIONAL_OR_KEYWORD
        signature = inspect.Signature([inspect.Parameter(parameter, usual) for parameter in parameters])
        return parser.frame.call(name, _matched(parser, node, name, signature, node.args), *parser.at(node))
    if not is_builtin:
        if name in scope.variables or name in scope.constants or name in parser.frame.visible:
            raise SpecError(f"'{name}' is not a function", None, f"index it with square brackets: `{name}[...]`")
        note = idioms.FUNCTIONS.get(name.lower()) or did_you_mean(name, [*BUILTINS, *_SPELLINGS, *scope.defines])
        raise SpecError(f"there is no function '{name}'", None, note)
    given = node.args
    if name in ("min", "max") and len(given) > 1:
        given = [ast.copy_location(ast.Tuple(given), node)]
    return _builtin(parser, node, name, _matched(parser, node, name, _signature(name), given))


def _not_callable(callee: ast.expr) -> SpecError:
    method = callee.attr if isinstance(callee, ast.Attribute) else ""
    instead = (
        f"write `{method}(xs, ...)`" if method in BUILTINS else (idioms.METHODS | idioms.FUNCTIONS).get(method, "")
    )
    note = "a dot picks a record's field; there are no methods" if method else "a product needs `*`"
    return SpecError("only a define or a builtin can be called", None, note, instead)


def _matched(
    parser: Parser, node: ast.Call, name: str, signature: inspect.Signature, given: Sequence[ast.expr]
) -> list[Node]:
    """The arguments in the order of the parameters. Those left out before a later one get their defaults."""
    named = {keyword.arg or "**": parser.expression(keyword.value) for keyword in node.keywords}
    try:
        bound = signature.bind(*parser.expressions(given), **named)
    except TypeError as error:
        usage = ", ".join(f"*{p.name}" if p.kind is p.VAR_POSITIONAL else p.name for p in signature.parameters.values())
        note = ""
        if usage == "xs" and len(given) > 1:
            note = f"put the items in brackets: `{name}([a, b, c])`"
        elif name == "count" and len(given) == 1:
            note = "`sum` counts the conditions that hold"
        raise SpecError(f"{name}({usage}): {error}", None, note) from None
    if not bound.kwargs:
        return list(bound.args)
    return [bound.arguments.get(p.name) or parser.constant(node, p.default) for p in signature.parameters.values()]


def _builtin(parser: Parser, node: ast.Call, name: str, arguments: list[Node]) -> Node:
    if name == "implies":
        condition, consequence = arguments
        return Logic(
            *parser.at(node), False, (parser.apply(node, "not", condition), parser.apply(node, "truth", consequence))
        )
    if name in ("next_player", *lookaround.SPELLINGS) and not parser.scope.is_game:
        raise SpecError(f"`{name}` is for games")
    if name == "next_player":
        players = parser.scope.constants["players"]
        following = indexed((*players[1:], players[0]), {player: at for at, player in enumerate(players)})
        return parser.apply(node, "index", parser.constant(node, following), *arguments)
    if name in lookaround.SPELLINGS:
        return parser.apply(node, f"{name}()", Variable(*parser.at(node), f"{name}()"), *arguments)
    if name == "permutation":
        arguments.append(parser.constant(node, parser.scope.shared_domain(parser.frame.variables_in(arguments[0]))))
    if name in ("count", "find", "line", "all_different_except"):
        parser.scope.check_symbols(arguments[0], arguments[1])
    if name in ("count", "find", "line", "all_different_except", "table", "regular"):
        first, second = arguments[:2]
        arguments[1] = parser.frame.origins.checked(first, second, "transitions" if name == "regular" else "values")
        arguments[0] = parser.frame.origins.checked(second, first) if name in ("count", "find") else first
    if name == "ray" and len(arguments) > 3:
        arguments[3] = parser.frame.origins.checked(arguments[0], arguments[3])
    return parser.apply(node, name, *arguments)
