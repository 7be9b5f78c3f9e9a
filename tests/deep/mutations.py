"""Changes to a text, word by word. They get past the syntax far more often than changes to bytes do."""

import re

from modeling.expressions.functions import BUILTINS

AWKWARD = [
    *("0", "-1", "2", "65", "0.5", "1e308", "1e-400", "2147483648", "4611686018427387904", "-9223372036854775808"),
    *("99999999999999999999", "NaN", "null", "true", "''", "'a'", "()", "[]", "{}", "[[]]", "(0, 1)", "[0, [1]]"),
    *("{1: 2}", "sqrt(2)", "\u0663", "\u00b2", "\\ud800", "\\0"),
]
_PIECE = re.compile(r"\w+|\s+|.", re.DOTALL)


def mutated(text, random):
    pieces = _PIECE.findall(text) or [""]
    words = [at for at, piece in enumerate(pieces) if piece.isalnum() or "_" in piece] or [0]
    start = pieces.index("constraints", 9) if text.startswith('{"kind"') and "constraints" in pieces[9:] else 0
    for _ in range(random.choice([1, 1, 2, 3])):
        at = random.choice([word for word in words if word > start] or words)
        if pieces[at] in BUILTINS and random.random() < 0.7:
            pieces[at] = random.choice(list(BUILTINS))
        else:
            other = random.choice(words)
            run = "".join(pieces[other : other + random.randrange(12)])
            pieces[at] = random.choice(
                [random.choice(AWKWARD), random.choice(AWKWARD), pieces[other], pieces[other], run]
            )
    return "".join(pieces)
