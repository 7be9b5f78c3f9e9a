"""Decisions and their values, in the spec's words."""

from collections.abc import Sequence
from typing import Any

from modeling.constraints.model import ConstraintModel, value_of
from modeling.expressions.values import spelled, to_json

_LONGEST_LISTED = 256


class Wording:
    """Without a spec, the decisions are x0, x1 and so on."""

    def __init__(self, model: ConstraintModel | None) -> None:
        self.model = model

    def name(self, variable: int) -> str:
        if self.model is None:
            return f"x{variable}"
        declared = self.model.variable_at(variable)
        return declared.element_name(variable - self.model.starts[declared.name])

    def value(self, variable: int, code: int) -> Any:
        """As a result would hold it."""
        return to_json(self._meaning(variable, code))

    def spelled(self, variable: int, code: int) -> str:
        value = self._meaning(variable, code)
        return str(value).lower() if isinstance(value, bool) else spelled(value)

    def values(self, variable: int, codes: Sequence[int]) -> list[Any] | str:
        """A list, or text for very many."""
        if len(codes) > _LONGEST_LISTED:
            return self.listed(variable, codes)
        is_plain = self.model is None or self.model.variable_at(variable).domain.is_integer
        return list(codes) if is_plain else [self.value(variable, code) for code in codes]

    def listed(self, variable: int, codes: Sequence[int]) -> str:
        if len(codes) <= 8:
            return ", ".join(self.spelled(variable, code) for code in codes)
        ends = f"{self.spelled(variable, codes[0])}..{self.spelled(variable, codes[-1])}"
        return ends if len(codes) == codes[-1] - codes[0] + 1 else f"{len(codes):,} values in {ends}"

    def _meaning(self, variable: int, code: int) -> Any:
        return code if self.model is None else value_of(self.model.variable_at(variable).domain, code)
