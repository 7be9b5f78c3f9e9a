"""What a confined process may read and run, on a folder with a neighbour."""

from pathlib import Path

import pytest

import modeling
import solvers
from modeling import SpecError
from modeling.confinement import confined_to
from modeling.spec.bundled import BUNDLED

AGENT = "extends: tictactoe\nagents:\n  mine: {trained: %s}\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    for name in ("mine", "other"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "base.yaml").write_text("extends: queens8\nparams: {n: 5}\n")
        (tmp_path / name / "data.json").write_text('{"n": 6}')
    (tmp_path / "mine/link.yaml").symlink_to(tmp_path / "other/base.yaml")
    (tmp_path / "mine/door").symlink_to(tmp_path / "other")
    (tmp_path / "mine/code.py").write_text("open('ran', 'w').close()\ndef f(*_): return 0\n")
    monkeypatch.chdir(tmp_path / "mine")
    with confined_to(tmp_path / "mine", BUNDLED):
        yield tmp_path / "mine"


def test_text_is_read_as_if_saved_at_its_path(folder):
    (folder / "sub").mkdir()
    assert modeling.loads("extends: ../base.yaml", path="sub/new.yaml").spec.params["n"] == 5
    assert modeling.loads("extends: queens8", path="queens8", data="data.json").spec.params["n"] == 6
    with pytest.raises(SpecError, match=r"^sub.new\.yaml:1:7"):
        modeling.loads("kind: nothing", path="sub/new.yaml")


@pytest.mark.parametrize("parent", ["../other/base.yaml", "../other/bas.yaml", "link.yaml", "door/base.yaml", "door/b"])
def test_extends_stays_inside_and_does_not_tell_what_is_outside(parent):
    with pytest.raises(SpecError, match="is outside the folder") as refusal:
        modeling.loads(f"extends: {parent}", path="new.yaml")
    assert "did you mean" not in str(refusal.value)


@pytest.mark.parametrize("data", ["../other/data.json", "n=door/data.json", "door/none.csv", "n=door/none.xlsx"])
def test_data_stays_inside(data):
    with pytest.raises(SpecError, match="is outside the folder"):
        modeling.load("queens8", data=data)


@pytest.mark.parametrize("agent", ["mine", "door/data.json", "../other/base.yaml:x"])
def test_agents_files_stay_inside(agent):
    with pytest.raises(SpecError, match="is outside the folder"):
        solvers.play(modeling.loads(AGENT % "../other/data.json", path="new.yaml"), agent)


@pytest.mark.parametrize(
    ("spec", "options"),
    [
        ("queens8", {"backend": "code.py:f"}),
        ("hanoi", {"heuristic": "code.py:f"}),
        ("nim", {"evaluation": "code.py:f"}),
        ("nim", {"agent": "code.py:f"}),
        ("nim", {"agent": "alphabeta:evaluation=code.py:f"}),
    ],
)
def test_python_is_not_run(spec, options):
    with pytest.raises(SpecError, match="never run from here"):
        solvers.solve(modeling.load(spec), **options)
    assert not Path("ran").exists()
