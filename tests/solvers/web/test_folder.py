import os
import shutil
import threading

import pytest

from modeling import SpecError
from solvers.web.folder import EDITED_BYTES, Changed, Folder, SpecFile

SPEC = "extends: queens8\n"


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "mine/.github").mkdir(parents=True)
    (tmp_path / "other").mkdir()
    for name in ("mine/a.yaml", "mine/.github/ci.yaml", "other/b.yaml"):
        (tmp_path / name).write_text(SPEC)
    (tmp_path / "mine/link.yaml").symlink_to(tmp_path / "other/b.yaml")
    (tmp_path / "mine/dangling.yaml").symlink_to(tmp_path / "other/new.yaml")
    (tmp_path / "mine/door").symlink_to(tmp_path / "other")
    return Folder(tmp_path / "mine")


def test_specs_data_and_agents_are_told_apart(folder):
    (folder.root / "week 1").mkdir()
    files = {"week 1/c.yml": "variables: [", "n.yaml": "n: 4", "t.csv": "1", "me.json": '{"format": ""}', "x.py": ""}
    for name, text in files.items():
        (folder.root / name).write_text(text)
    assert folder.specs() == [SpecFile("a.yaml"), SpecFile("week 1/c.yml")]
    assert folder.data_and_agents() == (["n.yaml", "t.csv"], ["me.json"])


@pytest.mark.parametrize(
    "name",
    ["../other/b.yaml", "{other}/b.yaml", "link.yaml", "dangling.yaml", "door/b.yaml", ".github/ci.yaml", "x.py", "\0"],
)
def test_nothing_else_is_opened_or_saved(folder, tmp_path, name):
    name, before = name.format(other=tmp_path / "other"), sorted(tmp_path.rglob("*"))
    for attempt in (lambda: folder.read(SpecFile(name)), lambda: folder.save(name, "x")):
        with pytest.raises(SpecError, match=r"outside the folder|ends in \.yaml"):
            attempt()
    assert (sorted(tmp_path.rglob("*")), (tmp_path / "other/b.yaml").read_text()) == (before, SPEC)


def test_a_save_never_overwrites_what_it_has_not_seen(folder):
    path, (_, version) = folder.root / "a.yaml", folder.read(SpecFile("a.yaml"))
    with pytest.raises(Changed, match="exists"):
        folder.save("a.yaml", "new")
    version, times = folder.save("a.yaml", "mine", version), path.stat()
    path.write_text("hers")
    os.utime(path, ns=(times.st_atime_ns, times.st_mtime_ns))
    with pytest.raises(Changed, match="changed on disk"):
        folder.save("a.yaml", "mine again", version)
    assert (path.read_text(), list(folder.root.glob(".*.part"))) == ("hers", [])


def test_no_save_comes_between_the_check_of_another_and_its_rename(folder, monkeypatch):
    (_, version), copymode, refusals = folder.read(SpecFile("a.yaml")), shutil.copymode, []

    def rival():
        try:
            Folder(folder.root).save("a.yaml", "hers", version)
        except SpecError as error:
            refusals.append(error.message)

    def in_between(*paths):
        monkeypatch.setattr(shutil, "copymode", copymode)
        (thread := threading.Thread(target=rival)).start()
        thread.join()

    monkeypatch.setattr("solvers.web.folder._LOCK_SECONDS", 0.01)
    monkeypatch.setattr(shutil, "copymode", in_between)
    folder.save("a.yaml", "mine", version)
    rival()
    assert [text.split()[1] for text in refusals] == ["program", "has"]  # is saving; changed on disk
    assert ((folder.root / "a.yaml").read_text(), list(folder.root.glob(".a.yaml*"))) == ("mine", [])


def test_a_save_that_fails_leaves_the_file_whole(folder, monkeypatch):
    def fail(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(SpecError, match="no space left"):
        folder.save("a.yaml", "new", folder.read(SpecFile("a.yaml"))[1])
    assert ((folder.root / "a.yaml").read_text(), list(folder.root.glob(".*.part"))) == (SPEC, [])


def test_line_ends_and_accents_survive_a_save(folder):
    (folder.root / "a.yaml").write_bytes("name: Zoë\r\n".encode("cp1252"))
    text, version = folder.read(SpecFile("a.yaml"))
    folder.save("a.yaml", text + SPEC, version)
    assert (folder.root / "a.yaml").read_bytes() == "name: Zoë\r\nextends: queens8\r\n".encode()


def test_a_file_too_large_for_the_editor_is_refused(folder):
    (folder.root / "a.yaml").write_text("#" * (EDITED_BYTES + 1))
    with pytest.raises(SpecError, match="limit of 500,000"):
        folder.read(SpecFile("a.yaml"))
