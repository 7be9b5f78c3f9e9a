"""The table of backends, and what is derived from it."""

import re
from pathlib import Path

import pytest

import modeling
import solvers
from solvers.core.backends import BACKENDS

MANUAL = Path(__file__).parents[3] / "docs" / "backends.md"


def test_the_manuals_table_says_what_the_rows_do():
    table = MANUAL.read_text(encoding="utf-8").partition("| backend | complete |")[2].partition("\n\n")[0]
    cells = re.findall(r"^\| \[?`([\w-]+)`\S* \| (.*?) \| (.*?) \| (.*?) \|", table.replace("*", ""), re.M)
    rows = [(row.name, "yes" if row.complete else "no", row.optimal, row.memory) for row in BACKENDS.values()]
    assert sorted(cells) == sorted(rows)


def test_a_list_says_which_apply():
    listed = {each.name: each for each in solvers.backends(modeling.load("queens8"), count=True)}
    assert (listed["backtracking"].applies, listed["annealing"].applies) == (True, False)
    assert "cannot count" in listed["annealing"].reason
    assert solvers.backends()[0].applies is None
    assert "forward" in solvers.backends(backend="backtracking")[0].options["inference"]["choices"]


@pytest.mark.parametrize(
    ("declared", "message"),
    [
        ({"kind": "constraint"}, "did you mean 'constraints'"),
        ({"optimal": "always"}, "`optimal` of the backend mine"),
        ({"complete": "no"}, "`complete` of the backend mine"),
        ({"low_level": True}, "needs a `kind`"),
        ({"low_level": True, "kind": "constraints"}, "needs `NATIVE` and `run`"),
        ({"kind": "game"}, "it is for games"),
    ],
)
def test_a_wrong_row_is_refused(declared, message):
    with pytest.raises(modeling.SpecError, match=message):
        solvers.solve(modeling.load("queens8"), solvers.Backend("mine", len, **declared))
