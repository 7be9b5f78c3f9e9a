"""CP-SAT's own parameters, which a user may give as options."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ortools.sat.python import cp_model_helper as sat

from modeling.errors import SpecError, did_you_mean

# With these changed, CP-SAT's "optimal" or "infeasible" would not be a proof, or would not be about the whole model.
_RESERVED = {
    "absolute_gap_limit": "use the option `gap`",
    "relative_gap_limit": "use the option `gap`",
    "enumerate_all_solutions": "use the option `all` or `count`",
    "catch_sigint_signal": "Ctrl-C always stops the search",
    "log_to_stdout": "use the option `log`",
    "fix_variables_to_their_hinted_value": "write the values as constraints",
    "debug_crash_on_bad_hint": "it would end the process",
    "debug_crash_if_presolve_breaks_hint": "it would end the process",
}


def parameters_of(settings: Mapping[str, object]) -> Any:
    parameters = sat.SatParameters()
    for name, value in settings.items():
        if isinstance(value, list):
            getattr(parameters, name).extend(value)
        else:
            setattr(parameters, name, value)
    return parameters


def read_parameter(name: str, text: str, others: list[str]) -> object:
    """The value that a text gives a parameter. `+` parts the items of a list. `others` are our own options."""
    blank = sat.SatParameters()
    known = [each for each, held in vars(type(blank)).items() if isinstance(held, property)]
    if name not in known:
        note = f"its options are {', '.join(others)}, and CP-SAT's own parameters"
        raise SpecError(f"cpsat has no option '{name}'", None, did_you_mean(name, [*others, *known]), note)
    if name in _RESERVED:
        raise SpecError(f"cpsat:{name} cannot be set: {_RESERVED[name]}")
    usual = getattr(blank, name)
    choices = {"true": True, "false": False} if isinstance(usual, bool) else getattr(usual, "__members__", None)
    try:
        if choices:
            value = {word.lower(): choice for word, choice in choices.items()}[text.lower()]
        else:
            value = text.split("+") if hasattr(usual, "extend") else type(usual)(text)
        parameters_of({name: value})
    except (KeyError, TypeError, ValueError, AttributeError):
        kinds = {int: "a whole number", float: "a number"}
        expected = f"one of {', '.join(choices)}" if choices else kinds.get(type(usual), "names joined by +")
        raise SpecError(f"cpsat:{name}={text}: the value should be {expected}") from None
    return value
