"""What people bring from Python, mathematics and other modelling languages, and how a spec says it."""

from __future__ import annotations

import keyword

RANGE = "`low..high` is for shapes and domains; here write `range(low, high + 1)`"

SYNTAX = {
    r"<=+>|<-+>|\biff\b": "two conditions are equivalent when `(a) == (b)`",
    r":=": "`=` assigns, in a block of statements",
    r"=<|≤": "write `<=`",
    r"≥": "write `>=`",
    r"=>": "write `implies(a, b)`, or `>=`",
    r"->|\bimplies\s+[^\s(]|\bthen\b": "write `implies(a, b)`",
    r"(?<![=!<>])=(?!=)": "`==` compares; `=` only assigns, in a block of statements",
    r"!(?!=)|\bNOT\b|¬": "write `not`",
    r"&&|/\\|\bAND\b|∧|;": "write `and`",
    r"\|\||\\/|\bOR\b|\N{LOGICAL OR}": "write `or`",
    r"\bxor\b": "exactly one of two conditions holds when `(a) != (b)`",
    r"<>|≠": "write `!=`",
    r"\bmod\b": "write `%`",
    r"\bdiv\b": "write `//`",
    r"\bwhere\b": "a loop is filtered with `if`",
    r"\N{MINUS SIGN}|\N{EN DASH}": "write a plain `-`",
    r"[\u2018\u2019\u201c\u201d]": "write straight quotes",
    r"\N{MULTIPLICATION SIGN}|(?<![\w.])\d+(?![eE][-+]?\d)(?=[A-Za-z])": "a product needs `*`, as in `2 * x`",
    r"\.\.": RANGE,
    r"(?<=\)), *\w+ in\b": "each loop has its own `for`, as in `r in range(n) for c in range(n)`",
    rf"\.(?:{'|'.join(keyword.kwlist)})\b": "this field's name is a reserved word: write it as in `road['from']`",
}
"""Patterns that explain a syntax error. The first that matches is shown."""

FUNCTIONS = {
    "forall": "write `all(condition for i in range(n))`",
    "exists": "write `any(condition for i in range(n))`",
    "distinct": "write `all_different(xs)`",
    "set": "write `unique(xs)`, or require `all_different(xs)`",
    **dict.fromkeys(["list", "tuple"], "leave it out: there is one type of sequence"),
    "bool": "write `x != 0`",
    "str": "write an f-string, as in `f'{x}'`",
    "float": "leave it out: whole numbers and decimals mix freely, and there is no infinity",
    "divmod": "write `(a // b, a % b)`",
    "pow": "write `a ** b`",
    "floor": "`a // b` rounds down",
    "ceil": "`-(-a // b)` rounds up",
    **dict.fromkeys(["mean", "average", "avg"], "write `sum(xs) / len(xs)`"),
    **dict.fromkeys(["prod", "product"], "multiply with `*`, in a define's `for` loop if the factors are many"),
    **dict.fromkeys(["random", "randint", "choice"], "a game's dice are `chance` rules, with a move for each outcome"),
    "element": "index with the variable, as in `xs[i]`",
}

MAPPING_VALUES = "a mapping's values are `(m[key] for key in m)`"

METHODS = {
    "keys": "a loop over a mapping gives its keys",
    "values": MAPPING_VALUES,
    "items": "write `for key in m`, and `m[key]` for the value",
    "get": "write `m[key] if key in m else default`",
    "index": "write `find(xs, v)`",
    "append": "write `xs = concat(xs, [v])`",
    "split": "write `words(s)`",
}

DOMAINS = {
    **dict.fromkeys(["int", "integer", "integers", "nat"], "give the least and greatest value, as in `0..100`"),
    **dict.fromkeys(["boolean", "binary"], "write `bool`, or `0..1`"),
    **dict.fromkeys(["float", "real"], "give a range and how far apart its values are: `{domain: 0..10, step: 0.01}`"),
}
