from pathlib import Path

import pytest

import modeling
import solvers

MISTAKES = sorted((Path(__file__).parent / "mistakes").glob("*.yaml"))


@pytest.mark.parametrize("path", MISTAKES, ids=lambda path: path.stem)
def test_a_mistake_is_reported_at_the_line_that_its_file_names(path):
    line = int(path.read_text().partition("\n")[0].removeprefix("# line:"))
    with pytest.raises(modeling.SpecError) as error:
        solvers.solve(modeling.load(path), "backtracking")
    assert str(error.value).startswith(f"{path}:{line}:")
    assert "^" in str(error.value)
