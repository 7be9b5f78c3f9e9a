import os
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from solvers.native import cache, objects
from solvers.native.cache import read, read_or_build
from solvers.native.primitives import call_int


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("QUEENSIDE_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def test_code_is_built_once_even_when_two_ask_at_once():
    builds = []

    def build():
        builds.append(time.sleep(0.05))
        return b"code"

    with ThreadPoolExecutor() as pool:
        assert list(pool.map(read_or_build, ["key"] * 2, [build] * 2)) == [b"code"] * 2
    assert len(builds) == 1
    assert (read("key"), read("another")) == (b"code", None)


@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: data[:-1], lambda data: data[:-1] + b"?"])
def test_a_damaged_file_is_rebuilt(folder, damage):
    read_or_build("key", lambda: b"old")
    (path,) = folder.glob("*.object")
    path.write_bytes(damage(path.read_bytes()))
    assert read_or_build("key", lambda: b"new") == read("key") == b"new"


def test_a_cache_that_cannot_be_written_only_costs_time(folder):
    folder.write_text("a file where the folder should be")
    assert read_or_build("key", lambda: b"code") == b"code"
    assert read("key") is None


def test_the_least_recently_used_code_is_pruned(folder, monkeypatch):
    for key in ("used", "forgotten"):
        read_or_build(key, lambda: b"code")
    (folder / "thesis.object").touch()
    for file in folder.iterdir():
        os.utime(file, (0, 0))
    read("used")
    monkeypatch.setattr(cache, "MOST_FILES", 3)  # the new code has a lock beside it
    read_or_build("new", lambda: b"code")
    assert [read(key) for key in ("used", "forgotten", "new")] == [b"code", None, b"code"]
    assert (folder / "thesis.object").exists()


def test_libraries_with_the_same_names_stay_apart():
    source = "define i64 @scale(i64 %n) {{ %scaled = mul i64 %n, {} ret i64 %scaled }}"
    double, triple = (objects.load(f"times {k}", lambda k=k: source.format(k)) for k in (2, 3))
    assert (call_int(double.address("scale"), 5), call_int(triple.address("scale"), 5)) == (10, 15)
    with pytest.raises(LookupError):
        double.address("missing")
