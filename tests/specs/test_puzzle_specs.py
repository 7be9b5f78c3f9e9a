"""The bundled logic puzzles, against their known answers and brute force."""

from itertools import groupby, product

import pytest

import modeling
import solvers


@pytest.mark.parametrize("backend", ["cpsat", "backtracking"])
def test_the_norwegian_drinks_water_and_the_japanese_owns_the_zebra(backend):
    (houses,) = solvers.solve(modeling.load("zebra"), backend, all=True).solutions
    assert houses["nation"][houses["drink"].index("water")] == "Norwegian"
    assert houses["nation"][houses["pet"].index("zebra")] == "Japanese"


def pictures(**params):
    solutions = solvers.solve(modeling.load("nonogram", params), "backtracking", all=True).solutions
    return sorted(["".join(map(str, row)) for row in solution["ink"]] for solution in solutions)


def test_the_nonogram_is_a_heart():
    assert pictures() == [["0110110", "1111111", "1111111", "0111110", "0011100", "0001000"]]


def clues(picture):
    def runs(line):
        return [len(list(run)) for mark, run in groupby(line) if mark == "1"]

    return {"rows": list(map(runs, picture)), "columns": list(map(runs, zip(*picture, strict=True)))}


@pytest.mark.parametrize("picture", [["1000", "0010", "0001"], ["1010", "0000", "0101"], ["1101", "0111", "1001"]])
def test_a_nonogram_has_every_picture_that_gives_its_clues(picture):
    every = product(map("".join, product("01", repeat=4)), repeat=3)
    assert pictures(**clues(picture)) == [list(other) for other in every if clues(other) == clues(picture)]
