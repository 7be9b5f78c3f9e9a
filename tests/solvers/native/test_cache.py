import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from solvers.core.primitives import call_int
from solvers.native import cache, objects
from solvers.native.cache import read, read_or_build
from solvers.native.privacy import is_private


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


def test_replacing_a_small_record_does_not_scan_the_folder(folder, monkeypatch):
    scans = []
    monkeypatch.setattr(cache, "_prune", scans.append)
    for content, scanned in (b"new", 1), (b"replaced", 1), (bytes(10**5), 2):
        cache.write("key", content)
        assert (read("key"), len(scans)) == (content, scanned)


posix = pytest.mark.skipif(os.name != "posix", reason="Windows has no modes")


@posix
@pytest.mark.parametrize("mode", [0o020, 0o002])
@pytest.mark.parametrize("level", ["file", "folder", "parent"])
def test_code_that_others_can_change_is_not_loaded(folder, level, mode):
    read_or_build("key", lambda: b"old")
    path = {"file": next(folder.glob("*.object")), "folder": folder, "parent": folder.parent}[level]
    path.chmod(path.stat().st_mode | mode)
    assert read("key") is None and read_or_build("key", lambda: b"new") == b"new"
    if level == "file":
        assert read("key") == b"new" and cache.why_unused() is None
    else:
        assert f"can write {path} " in cache.why_unused()
        path.chmod(0o700)
        assert read("key") == b"old"


@posix
def test_code_that_another_user_owns_is_not_loaded(folder, monkeypatch):
    read_or_build("key", lambda: b"old")
    monkeypatch.setattr(os, "geteuid", lambda: folder.stat().st_uid + 1)
    assert read("key") is None and cache.why_unused()
    assert not is_private(next(folder.glob("*.object")).stat())


@posix
def test_a_sticky_parent_is_safe_but_not_a_sticky_folder_or_a_link_to_one(folder, monkeypatch):
    folder.parent.chmod(0o1777)
    assert read_or_build("key", lambda: b"code") == read("key")
    (link := folder.with_name("link")).symlink_to(folder)
    monkeypatch.setenv("QUEENSIDE_CACHE", str(link))
    assert read("key") == b"code"
    folder.chmod(0o1777)
    assert read("key") is None


@posix
def test_what_the_cache_makes_is_private_whatever_the_umask(folder, monkeypatch):
    monkeypatch.setenv("QUEENSIDE_CACHE", str(folder / "a" / "b"))
    usual = os.umask(0)
    try:
        assert read_or_build("key", lambda: b"code") == read("key")
    finally:
        os.umask(usual)
    assert {path.stat().st_mode & 0o077 for path in [folder, *folder.rglob("*")]} == {0}


def test_libraries_with_the_same_names_stay_apart():
    source = "define i64 @scale(i64 %n) {{ %scaled = mul i64 %n, {} ret i64 %scaled }}"
    double, triple = (objects.load(f"times {k}", lambda k=k: source.format(k)) for k in (2, 3))
    assert (call_int(double.address("scale"), 5), call_int(triple.address("scale"), 5)) == (10, 15)
    with pytest.raises(LookupError):
        double.address("missing")


def test_a_library_that_the_garbage_collector_frees_does_not_end_the_process():
    program = """
import gc
from solvers.native import objects
gc.disable()
cycle = [objects.Library(objects.machine_code("define i64 @one() { ret i64 1 }", 0))]
cycle.append(cycle)
del cycle
gc.collect()
"""
    overwriting_what_is_freed = {**os.environ, "MALLOC_PERTURB_": "165"}
    assert subprocess.run([sys.executable, "-c", program], env=overwriting_what_is_freed).returncode == 0
