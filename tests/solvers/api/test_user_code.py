import sys
from functools import partial

import pytest

from modeling import SpecError
from solvers.api.user_code import is_reference, loaded
from solvers.core.foreign import name_of


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))


def test_what_is_a_reference():
    assert all(map(is_reference, ["mine.py:h", r"C:\My Work\mine.py:h", "../a/mine.py:Agent", "mine.py"]))
    assert not any(map(is_reference, ["astar", "alphabeta:evaluation=mine.py:f", "other.yaml:strong", len]))


def test_each_folder_imports_its_own_modules(tmp_path):
    for number, folder in enumerate([tmp_path / "one", tmp_path / "two"]):
        folder.mkdir()
        (folder / "own_helpers.py").write_text(f"NUMBER = {number}")
        (folder / "entry.py").write_text("import own_helpers\ndef f(): return own_helpers.NUMBER")
    assert [loaded(f"{folder}/entry.py:f")() for folder in ("one", "two")] == [0, 1]
    assert loaded("one/entry.py:f") is loaded("one/entry.py:f")


def test_a_file_does_not_replace_the_library_that_it_is_named_after(tmp_path):
    (tmp_path / "random.py").write_text("import random\ndef f(): return random.Random")
    assert loaded("random.py:f")() is sys.modules["random"].Random


@pytest.mark.parametrize(
    ("source", "text", "message"),
    [
        ("", "absent.py:f", "cannot read absent.py"),
        ("def guess(): ...", "mine.py:gues", "did you mean 'guess'"),
        ("def guess(): ...", "mine.py", "it defines guess"),
        ("x = 1\ndef f(:", "mine.py:f", "mine.py:2: .*SyntaxError"),
        ("x = 1\n\nx / 0", "mine.py:f", "mine.py:3: .*ZeroDivisionError"),
        ("raise SystemExit(4)", "mine.py:f", "mine.py:1: .*SystemExit"),
    ],
)
def test_errors_name_the_file_and_line(tmp_path, source, text, message):
    (tmp_path / "mine.py").write_text(source)
    with pytest.raises(SpecError, match=message):
        loaded(text)


def test_names():
    named = type("Agent", (), {"name": "bold"})()
    assert list(map(name_of, ["astar", len, partial(max, 1), named, object()])) == [
        "astar",
        "len",
        "max",
        "bold",
        "object",
    ]
