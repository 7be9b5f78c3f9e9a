"""Runs the manual. A block that starts with a file name in a comment is saved, and a `console` block is tried."""

import doctest
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = {page.name: page for page in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]}
LOOSE = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def pages_with(language):
    return [name for name, page in PAGES.items() if f"```{language}\n" in page.read_text(encoding="utf-8")]


def run(command, folder):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    environment = {**os.environ, "PATH": path, "PYTHONUTF8": "1"}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "stdin": subprocess.DEVNULL}
    return subprocess.run(command, shell=True, cwd=folder, env=environment, encoding="utf-8", **pipes).stdout


@pytest.mark.parametrize("name", pages_with("console"))
def test_commands_print_what_the_page_shows(name, tmp_path):
    for language, block in re.findall(r"^```(\w*)\n(.*?)^```", PAGES[name].read_text(encoding="utf-8"), re.M | re.S):
        if saved := re.match(r"# (\S+\.\w+)\n", block):
            (tmp_path / saved[1]).write_text(block, encoding="utf-8")
        for example in re.split(r"^\$ ", block, flags=re.M)[1:] if language == "console" else ():
            command, _, shown = example.partition("\n")
            printed = run(command, tmp_path)
            assert doctest.OutputChecker().check_output(shown, printed, LOOSE), f"$ {command}\n{printed}"


@pytest.mark.parametrize("name", pages_with("pycon"))
def test_python_examples(name):
    outcome = doctest.testfile(str(PAGES[name]), module_relative=False, optionflags=LOOSE, encoding="utf-8")
    assert outcome.attempted
    assert not outcome.failed


@pytest.mark.parametrize("name", PAGES)
def test_links_lead_somewhere(name):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", PAGES[name].read_text(encoding="utf-8"), flags=re.S)
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = PAGES[name].parent / path if path else PAGES[name]
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
