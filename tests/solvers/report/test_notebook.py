"""Rich output, from a real Jupyter kernel to a browser."""

import os
import sys
from pathlib import Path

import pytest

nbformat, nbclient = pytest.importorskip("nbformat"), pytest.importorskip("nbclient")

CELLS = {
    "solution": "solvers.solve(modeling.load('queens8', {'n': 4}), 'backtracking')",
    "plan": "solvers.solve(modeling.load('romania'))",
    "comparison": "solvers.compare('hanoi', 'bfs,ucs', sweep={'discs': [1, 2]})",
    "other comparison": "solvers.compare('hanoi', 'ucs', sweep={'discs': [2, 3]})",
    "match": "solvers.match(modeling.load('nim', {'heaps': [2]}), 'random', 'random', games=2)",
    "long plan": "solvers.solve(modeling.load('hanoi', {'discs': 5}), 'bfs')",
    "same again": "_",
}
BYSTANDER = '<h1 id="heading">Notes</h1><svg id="drawing"><path d="M0 0h9v9"/></svg><table><td id="cell">1</table>'
STYLES = """() => ["#heading", "#drawing path", "#cell"].map((selector) => {
    const style = getComputedStyle(document.querySelector(selector));
    return [style.font, style.color, style.padding, style.strokeLinejoin, style.borderBottom];
})"""


@pytest.fixture(scope="module")
def outputs(tmp_path_factory):
    from jupyter_client import KernelManager

    sources = ["import modeling, solvers", *CELLS.values()]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources)))
    folder = tmp_path_factory.mktemp("jupyter")
    kernel = KernelManager()
    kernel.kernel_spec.argv = [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    environment = os.environ | {"IPYTHONDIR": str(folder), "PYTHONPATH": str(Path(__file__).parents[3])}
    client = nbclient.NotebookClient(notebook, km=kernel, timeout=300, startup_timeout=120)
    client.execute(env=environment, cwd=folder, cleanup_kc=True)
    assert [len(cell.outputs) for cell in notebook.cells] == [0, *[1] * len(CELLS)]  # no warning, and no stray figure
    return {name: cell.outputs[0].data["text/html"] for name, cell in zip(CELLS, notebook.cells[1:], strict=True)}


def test_each_kind_of_result_draws_itself(outputs):
    assert outputs["solution"].count("♛") == 4
    assert outputs["plan"].count("<svg") == 5
    assert "all 4 answers agree" in outputs["comparison"] and outputs["comparison"].count("<svg") == 2
    assert "random against random" in outputs["match"] and "<svg" in outputs["match"]
    assert not any("<script" in outputs[name] for name in ("solution", "plan", "comparison", "match"))


def test_outputs_disturb_neither_each_other_nor_the_notebook(outputs, page):
    page.set_content(f'<!doctype html><div id="plot">{outputs["other comparison"]}</div>{BYSTANDER}')
    alone = page.inner_text("#plot"), page.locator("#plot").bounding_box()["height"]
    page.set_content(f"<!doctype html>{BYSTANDER}")
    plain = page.evaluate(STYLES)

    cells = "".join(f'<div data-name="{name}">{html}</div>' for name, html in outputs.items())
    page.set_content(f"<!doctype html>{cells}{BYSTANDER}")
    assert page.evaluate(STYLES) == plain
    plot = page.locator('[data-name="other comparison"]')
    assert (plot.inner_text(), plot.bounding_box()["height"]) == alone
    definitions = page.evaluate("[...document.querySelectorAll('[id]')].map((each) => [each.id, each.outerHTML])")
    assert len(dict(definitions)) == len(set(map(tuple, definitions)))  # an id that recurs means the same thing

    first, second = (page.frame_locator(f'[data-name="{name}"] iframe') for name in ("long plan", "same again"))
    second.locator("[data-go=last]").click()
    first.locator("[data-go=forward]").click()
    page.keyboard.press("ArrowRight")
    assert [frame.locator("output").inner_text() for frame in (first, second)] == ["2 of 31", "31 of 31"]
