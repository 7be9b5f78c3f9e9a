"""The spec's names as identifiers that every format takes."""

from __future__ import annotations

import re
import unicodedata

from modeling.constraints.model import ConstraintModel

_LONGEST = 100
_WORDS = """
    ann annotation any array bool case constraint default diff div else elseif endif enum false float function if in
    include int intersect let list maximize minimize mod not of op opt output par predicate record satisfy set solve
    string subset superset symdiff test then true tuple type union var where xor
    bin binaries binary bound bounds end free gen general generals integer integers max maximum min minimum name obj
    objsense ranges rhs rows columns semi semis sos st subject such
"""
_KEYWORDS = frozenset(_WORDS.split())
_MISREAD = re.compile(r"\d|$|x_\d|e\d|inf|nan", re.IGNORECASE)
"""Beginnings that pass for a number, or for a helper."""


class Names:
    """`shift[ann, 2]` becomes `shift_ann_2`. No two names are the same."""

    def __init__(self, model: ConstraintModel) -> None:
        self._model = model
        self._taken: set[str] = set()
        self._repeats: dict[str, int] = {}
        self.variables = {name: self.fresh(name) for name in model.variables}
        self.decisions = [
            self.fresh(variable.element_name(element)) if variable.dimensions else self.variables[name]
            for name, variable in model.variables.items()
            for element in range(variable.size)
        ]

    def indicator(self, decision: int, code: int) -> str:
        return self.fresh(self._model.describe(decision, code).replace(" = ", " is "))

    def fresh(self, text: str) -> str:
        plain = unicodedata.normalize("NFKD", re.sub(r"-(?=\d)", "m", text)).encode("ascii", "ignore").decode()
        stem = "_".join(re.findall(r"[A-Za-z0-9]+", plain))[:_LONGEST]
        name = stem = f"v_{stem}" if _MISREAD.match(stem) else stem
        while name in self._taken or name.lower() in _KEYWORDS:
            self._repeats[stem] = self._repeats.get(stem, 0) + 1
            name = f"{stem}_{self._repeats[stem]}"
        self._taken.add(name)
        return name
