"""Files as earlier releases wrote them. A sample is never edited: a new version of a format gets a new one."""

import json
import shutil
from pathlib import Path

import pytest

import modeling
import solvers
from tests.solvers.cli.conftest import solve as solve

SAMPLES = Path(__file__).with_name("samples")
EXAMPLES = {"book": "--examples games.pdn", "supervised": "--examples scored.jsonl"}
LEARNERS = ["self-play", "rote", "book", "supervised", "td", "zero"]


@pytest.fixture(autouse=True)
def copies(tmp_path, monkeypatch):
    shutil.copytree(SAMPLES, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("QUEENSIDE_KERNELS", "plain")


@pytest.mark.parametrize(
    ("command", "field", "answer"),
    [
        ("board.yaml --count --unique", "count", 12),
        ("purse.yaml --backend backtracking", "objective", 4),
        ("jugs.yaml", "cost", 6),
        ("pile.yaml", "value", 1),
    ],
)
def test_a_spec_keeps_its_answer(solve, command, field, answer):
    assert solve(f"{command} --json").json[field] == answer


@pytest.mark.parametrize(
    ("command", "found"),
    [
        ("purse.yaml --solution solution.json", {"checked": "the solution", "objective": 4}),
        ("board.yaml -p n=6 --solution solutions.json", {"checked": "4 solutions"}),
        ("jugs.yaml --solution plan.json", {"checked": "the plan", "cost": 6}),
        ("pile.yaml --solution line.json", {"checked": "the line"}),
        ("pile.yaml --solution match.json", {"checked": "4 games"}),
    ],
)
def test_a_saved_result_is_verified(solve, command, found):
    assert solve(f"check {command} --json").json.items() >= {"valid": True, **found}.items()


@pytest.mark.parametrize(("change", "fault"), [({"value": -1}, "value as -1"), ({"moves": ["7-4"]}, "7-4")])
def test_a_saved_game_is_really_replayed(solve, change, fault):
    match = json.loads(Path("match.json").read_text())
    match["games"][0] |= change
    Path("match.json").write_text(json.dumps(match))
    outcome = solve("check pile.yaml --solution match.json")
    assert outcome.status == 1 and outcome.out.startswith("game 1: ") and fault in outcome.out


@pytest.mark.parametrize("backend", ["backtracking", "backtracking:variable=input,inference=forward"])
@pytest.mark.parametrize(
    ("spec", "checkpoint", "total"),
    [("board.yaml", "checkpoint-table.json", 92), ("purse.yaml", "checkpoint-propagators.json", 242)],
)
def test_a_checkpoint_resumes_however_the_model_is_compiled(spec, checkpoint, total, backend):
    before = json.loads(Path(checkpoint).read_text())
    assert 0 < before["counted"]["count"] < total
    result = solvers.solve(modeling.load(spec), backend, count=True, checkpoint=checkpoint)
    assert (result.count, result.complete) == (total, True)


def test_a_checkpoint_outlives_comments_and_titles_but_not_a_new_constraint(solve):
    text = Path("board.yaml").read_text()
    Path("board.yaml").write_text("# Eight of them\n" + text.replace("name: Queens", "name: Other"))
    assert solve("board.yaml --count --checkpoint checkpoint-table.json --json").json["count"] == 92
    Path("board.yaml").write_text(text.replace("  - diagonal: q\n", ""))
    assert "another model" in solve("board.yaml --count --checkpoint checkpoint-table.json").err


@pytest.mark.parametrize("learner", LEARNERS)
def test_a_trained_agent_plays_what_it_learned(solve, learner):
    """One move ahead it sees no end. The winning move comes first in one position, and last in the other."""
    for moves, best in {"": "7-6", "7-5": "5-3"}.items():
        result = solve("pile.yaml", "--moves", moves, "--agent", f"agent-{learner}.json:depth=1", "--json").json
        assert result["move"] == best and result["estimate"] * (-1 if moves else 1) > 0


@pytest.mark.parametrize("learner", LEARNERS)
def test_a_trained_agent_trains_on(solve, learner):
    games = json.loads(Path(f"agent-{learner}.json").read_text())["games"] + 1
    options = f"--resume agent-{learner}.json --games {games} --test-games 0 {EXAMPLES.get(learner, '')}"
    assert solve(f"train pile.yaml {options} --out more.json --json").json["games"] == games


def test_a_policy_still_plays_its_equilibrium(solve):
    measured = solve("exploitability sealed.yaml policy.json --json").json
    assert measured["exploitability"] <= 0.001 and measured["estimates"][0] == pytest.approx(1 / 3, abs=0.002)
    assert "the param 'prize'" in solve("exploitability sealed.yaml policy.json -p prize=3").err


@pytest.mark.parametrize(
    ("name", "command"),
    [
        ("board.yaml", "board.yaml"),
        ("jugs.yaml", "jugs.yaml"),
        ("pile.yaml", "pile.yaml"),
        ("solution.json", "check purse.yaml --solution solution.json"),
        ("match.json", "check pile.yaml --solution match.json"),
        ("checkpoint-table.json", "board.yaml --count --checkpoint checkpoint-table.json"),
        ("agent-td.json", "pile.yaml --agent agent-td.json"),
        ("policy.json", "exploitability sealed.yaml policy.json"),
        ("scored.jsonl", "train pile.yaml --learner supervised --examples scored.jsonl --out new.json"),
    ],
)
def test_a_file_from_a_later_release_is_refused_and_kept(solve, name, command):
    later = Path(name).read_text().replace('"version": 1', '"version": 99, "novelty": 1')
    later = later.replace("version: 1", "version: 99\nnovelty: 1")
    Path(name).write_text(later)
    outcome = solve(command)
    assert outcome.status == 2
    assert name in outcome.err and "has version 99" in outcome.err and "upgrade queenside" in outcome.err
    assert Path(name).read_text() == later
