"""Runs the manual's examples. docs/testing.md says what is done with each kind of block."""

import doctest
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from solvers.cli.app import DEFAULT, Commands

ROOT = Path(__file__).parent.parent
PATHS = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]
PAGES = {path.relative_to(ROOT).as_posix().removeprefix("docs/"): path.read_text(encoding="utf-8") for path in PATHS}
PATH_OF = dict(zip(PAGES, PATHS, strict=True))
LOOSE = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def blocks(text):
    """Each fenced block's language, the file name in its first line or None, and its text."""
    for language, block in re.findall(r"^```(\w*)\n(.*?)^```", text, re.M | re.S):
        named = re.match(r"# ([\w/.-]+\.\w+)\n", block)
        yield language, named and named[1], block


def has_examples(text):
    return any(
        language in ("console", "pycon") or (language == "python" and name) for language, name, _ in blocks(text)
    )


def commands(block):
    """Each command of a console block, what it prints, and its exit status."""
    found = []
    for example in re.split(r"^\$ ", block, flags=re.M)[1:]:
        command, _, shown = example.partition("\n")
        if command == "echo $?":
            found[-1] = (*found[-1][:2], int(shown))
        else:
            found.append((command, shown, 0))
    return found


def expect(command, shown, status, folder):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    environment = {**os.environ, "PATH": path, "PYTHONUTF8": "1"}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "stdin": subprocess.DEVNULL}
    done = subprocess.run(command, shell=True, cwd=folder, env=environment, encoding="utf-8", **pipes)
    assert doctest.OutputChecker().check_output(shown, done.stdout, LOOSE), f"$ {command}\n{done.stdout}"
    assert done.returncode == status, f"$ {command}\n{done.stdout}\nexit status {done.returncode}"


def follow(text, folder):
    """Do what a reader of the page would, in one folder."""
    typed = "\n".join(block for language, _, block in blocks(text) if language == "console")
    for language, name, block in blocks(text):
        if name:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(block.partition("\n")[2] if language == "csv" else block, encoding="utf-8")
        if language == "python" and name and name not in typed:
            expect(f"python {name}", "...", 0, folder)
        for example in commands(block) if language == "console" else ():
            expect(*example, folder)
    if "```pycon\n" in text:
        (folder / "page.md").write_text(re.sub(r"^```$", "", text, flags=re.M), encoding="utf-8")
        expect("python -m doctest -o ELLIPSIS -o NORMALIZE_WHITESPACE page.md", "...", 0, folder)


@pytest.mark.parametrize("name", [name for name, text in PAGES.items() if has_examples(text)])
def test_examples_do_what_the_page_shows(name, tmp_path):
    follow(PAGES[name], tmp_path)


@pytest.mark.parametrize(
    "page",
    [
        "```console\n$ exit 1\n```",
        "```console\n$ exit 0\n$ echo $?\n1\n```",
        "```console\n$ echo yes\nno\n```",
        "```python\n# wrong.py\nassert 1 == 2\n```",
        "```pycon\n>>> 1 + 1\n3\n```",
    ],
)
def test_a_wrong_example_is_caught(page, tmp_path):
    with pytest.raises(AssertionError):
        follow(page, tmp_path)


@pytest.mark.parametrize("name", [name for name, text in PAGES.items() if "```sh\n" in text])
def test_commands_that_are_not_run_use_real_options(name):
    group = Commands(name="solve")
    for block in (block for language, _, block in blocks(PAGES[name]) if language == "sh"):
        for line in re.findall(r"^solve (.*?)(?: [>|&].*)?$", block.replace("\\\n", ""), re.M):
            words = shlex.split(line, comments=True)
            command = words.pop(0) if words[0] in group.list_commands(None) else DEFAULT
            group.get_command(None, command).make_context(command, words)  # raises on a word that it does not take


@pytest.mark.parametrize("name", PAGES)
def test_links_lead_somewhere(name):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", PAGES[name], flags=re.S)
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = PATH_OF[name].parent / path if path else PATH_OF[name]
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
