"""The syntax tree of a function."""

from __future__ import annotations

import ast
from functools import cache
from pathlib import Path
from types import CodeType

from solvers.native.compiler.values import OutsideSubset


class Sources:
    """Reads each file once."""

    def __init__(self) -> None:
        self._definitions = cache(_definitions)

    def tree(self, code: CodeType) -> ast.FunctionDef:
        """The cache's key is made from the bytecode, so the source must still compile to just that."""
        try:
            return self._definitions(code.co_filename)[code]
        except (KeyError, OSError, SyntaxError):
            raise OutsideSubset(f"the source of {code.co_name} is missing, or changed after it was imported") from None


def _definitions(filename: str) -> dict[CodeType, ast.FunctionDef]:
    module = ast.parse(Path(filename).read_bytes())
    nodes = [*module.body, *(each for node in module.body if isinstance(node, ast.ClassDef) for each in node.body)]
    functions = [node for node in nodes if isinstance(node, ast.FunctionDef)]
    trees = {min([node.lineno, *(each.lineno for each in node.decorator_list)]): node for node in functions}
    codes = [compile(module, filename, "exec", dont_inherit=True)]
    for code in codes:  # the list grows as inner code is found
        codes += [each for each in code.co_consts if isinstance(each, CodeType)]
    return {code: trees[code.co_firstlineno] for code in codes if code.co_firstlineno in trees}
