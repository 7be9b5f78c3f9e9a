"""Every builtin and operator on arguments of every sort. Each gives the right solutions or a located mistake."""

import inspect
import json
from random import Random

import modeling
from modeling.constraints.grounding import ground
from modeling.expressions.functions import BUILTINS
from tests.deep.campaign import campaign
from tests.modeling.constraints.random_specs import brute_force
from tests.solvers.constraint import flat_models

ARGUMENTS = [
    *("0", "1", "2", "(-1)", "0.5", "true", "(2 ** 62)", "sqrt(2)", "'a'", "''", "'1 2'", "()", "(0, 1)", "(1, 'a')"),
    *("((0, 1), (1, 0))", "((), (1,))", "(1, (2, 3))", "{'a': 1}", "{}", "({'a': 1},)", "nothing(0)", "cells(((0,),))"),
    *("y", "y", "x", "x", "x[0]", "(y > 0)", "(y / 2)", "sqrt(y)", "(x, x)", "(y, 'a')", "('a', 'b')[y]", "{'a': y}"),
    *("[v for v in x if v]", "(1, 'a')[y]", "(1, (0, 1))[y]", "((), (1,))[y]", "x[y + 5]", "({'a': 1}, {'b': 2})[y]"),
]
OPERATORS = [
    *(f"@ {symbol} @" for symbol in ("+", "-", "*", "/", "//", "%", "**", "==", "<", "in", "and", "or")),
    *("@[@]", "@[@]", "@[@, @]", "@[@:@]", "@[::@]", "@[@:, @]", "@.a", "-@", "not @", "@ if @ else @", "{@: @}"),
    *("[v for v in @]", "[v for u, v in @]", 'f"{(@)}"', 'f"{(@):{(@)}}"', "put(@, @, @)", "fill(@, @)", "@ < @ < @"),
]
DEFINES = {
    "nothing(v)": "if v:\n  return 1\n",
    "put(a, k, v)": "a[k] = v\nreturn a\n",
    "fill(a, v)": "a[1:] = v\nreturn a\n",
}
USES = ["@", "(@) == (@)", "(@) != y", "not (@)", "len(@) == 1", "(@) > 0"]


def generate(seed):
    random = Random(seed)
    if random.random() < 0.4:
        form = random.choice(OPERATORS)
    else:
        name = random.choice(list(BUILTINS))
        form = f"{name}({', '.join('@' * arity(name, random))})"
    first, *rest = form.split("@")
    expression = first + "".join(random.choice(ARGUMENTS) + part for part in rest)
    variables = {"x": {"shape": 2, "domain": "0..1"}, "y": {"domain": "0..1"}}
    constraints = [random.choice(USES).replace("@", expression)]
    return json.dumps({"kind": "constraints", "define": DEFINES, "variables": variables, "constraints": constraints})


def arity(name, random):
    parameters = inspect.signature(BUILTINS[name]).parameters.values()
    needed = sum(parameter.default is parameter.empty for parameter in parameters) - (name == "permutation")
    return random.randint(needed, len(parameters) - (name == "permutation"))


def check(text, seed):
    """Where both the grounder and the checker accept the spec, they have the same solutions."""
    try:
        model = modeling.loads(text)
        flat = ground(model, flat_models.GLOBALS if seed % 2 else ())
        expected = sorted(brute_force(model))
    except modeling.SpecError as error:
        assert error.place, error
        return "refused"
    assert flat_models.solutions(flat) == expected
    return "agreed"


if __name__ == "__main__":
    campaign(generate, check, seeds=100_000)
