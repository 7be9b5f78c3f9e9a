"""A part of a count, as checkpoints store it: the solutions that meet some conditions.

The conditions speak only of the spec's own variables, so they keep their meaning however the model is compiled.
"""

import operator
from collections.abc import Sequence
from typing import TypeAlias

Condition: TypeAlias = tuple[int, str, int]
"""A decision, a relation and a value, as `ConstraintModel` numbers and codes them."""
Subproblem: TypeAlias = Sequence[Condition]

RELATIONS = {"==": operator.eq, "!=": operator.ne, "<=": operator.le, ">": operator.gt}
