"""The limits that a caller in Python gives, checked before they become a budget."""

from numbers import Real

from modeling.errors import SpecError
from solvers.budget import DEFAULT_MEMORY_MB, Budget
from solvers.question import whole_option


def checked_budget(time_limit: float | None, memory: int = DEFAULT_MEMORY_MB) -> Budget:
    if time_limit is not None and not (isinstance(time_limit, Real) and float(time_limit) >= 0):
        raise SpecError(f"a time limit is a number of seconds, and cannot be {time_limit!r}")
    return Budget(time_limit, whole_option("memory", memory))
