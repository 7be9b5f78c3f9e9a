"""A label as a number. With hidden state, only its label says that a move is the same one in two histories."""

from functools import lru_cache

BASE = 0x2545F4914F6CDD1D
_WORD = 2**64


def polynomial(text: str) -> tuple[int, int]:
    """A hash of the text, and `BASE` to the power of its length. So the hash of a text follows from its parts'."""
    # Machine code holds a boolean as a number.
    encoded, hashed = text.replace("True", "1").replace("False", "0").encode(errors="replace"), 0
    for byte in encoded:
        hashed = (hashed * BASE + byte) % _WORD
    return hashed, pow(BASE, len(encoded), _WORD)


@lru_cache(2**16)
def label_key(label: str) -> int:
    """From 0 to 2**63 - 1."""
    return polynomial(label)[0] % 2**63
