"""The workbench as its users meet it, in Chromium."""

import json
import re

import pytest

expect = pytest.importorskip("playwright.sync_api").expect
psutil = pytest.importorskip("psutil")

QUEENS = "extends: queens8\nparams: {n: 6}\n"


class Tab:
    """A page, with the words of the workbench."""

    def __init__(self, page, server):
        self.page, self.server, self.received, self.faults, self.requests = page, server, [], [], []
        self.result = page.frame_locator("iframe")
        self.status, self.problems = page.locator(".turn"), page.locator(".problems")
        page.on("websocket", lambda socket: socket.on("framereceived", lambda frame: self.received.append(frame)))
        page.on("pageerror", lambda error: self.faults.append(error))
        page.on("console", lambda said: self.faults.append(said.text) if "Content Security" in said.text else None)
        page.on("dialog", lambda dialog: (self.faults.append(dialog.message), dialog.accept()))
        page.on("request", lambda request: self.requests.append(request.url))

    def open(self, name, text=None):
        if text is not None:
            (self.server.folder / name).write_text(text, encoding="utf-8")
        self.page.goto(self.server.address(**{"file" if "." in name else "example": name}))
        self.page.locator(".problems .problem, .nicegui-content > .notice").first.wait_for()

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def field(self, name):
        return self.page.get_by_label(name, exact=True)

    def choose(self, name, value):
        self.field(name).click()
        self.field(name).fill(value)
        self.field(name).press("Enter")
        self.page.locator(".spec-title").click()  # a list of several stays open until then

    def seat(self, player, agent):
        self.field(player).click()
        self.page.get_by_role("option", name=agent, exact=True).click()

    def type(self, text):
        self.page.locator(".cm-content").click()
        self.page.keyboard.press("Control+End")
        self.page.keyboard.insert_text(text)

    def text(self):
        return "\n".join(self.page.locator(".cm-line").all_text_contents())

    def click(self, *cells):
        for cell in cells:
            self.page.locator(f'.board:not(.locked) .cell.open[data-at="{cell}"]').click()

    def move(self, *cells):
        made = self.page.locator(".entry").count()
        self.click(*cells)
        self.page.locator(".entry").nth(made).wait_for()

    def cells(self, state):
        return self.page.locator(f".cell.{state}")

    def log(self):
        return self.page.locator(".entry .label")


@pytest.fixture(scope="module")
def shared_tab(browser, server):
    """One for all, so that the library's scripts are compiled once."""
    expect.set_options(timeout=120_000)
    with browser.new_context(reduced_motion="reduce") as context:
        context.set_default_timeout(120_000)
        yield Tab(context.new_page(), server)


@pytest.fixture
def tab(shared_tab, server):
    """A test fails if a script does, if anything is asked of another address, or if the folder's Python is run."""
    tab = shared_tab
    tab.server, tab.received, tab.faults, tab.requests = server, [], [], []
    tab.page.set_viewport_size({"width": 1100, "height": 640})
    yield tab
    assert not tab.faults
    assert not [url for url in tab.requests if not url.startswith(("http://127.0.0.1:", "data:", "blob:"))]
    assert not (server.folder.parent / "ran").exists()


def test_the_gallery_lists_specs_and_makes_new_ones(tab):
    page = tab.page
    (tab.server.folder / "a.yaml").write_text("extends: tictactoe\nname: Mine\n")
    page.goto(tab.server.url)
    expect(page.locator(".card", has_text="a.yaml").first.locator("img")).to_be_visible()
    expect(page.locator(".card", has_text="link.yaml")).to_have_count(0)
    page.get_by_placeholder("Search").fill("connect four")
    expect(page.locator(".card:visible .file")).to_have_text(["connect4"])
    tab.press("New")
    page.get_by_text("Puzzle", exact=True).click()
    tab.field("File name").fill("a")
    tab.press("Create")
    expect(page.get_by_text("a.yaml exists")).to_be_visible()
    tab.field("File name").fill("knight")
    tab.press("Create")
    tab.move("1,2")
    assert (tab.server.folder / "knight.yaml").read_text().startswith("kind: search")


def test_editing_marks_mistakes_survives_a_reload_and_saves(tab):
    page, path = tab.page, tab.server.folder / "edited.yaml"
    tab.open(path.name, QUEENS)
    tab.type("minimize: qq[0]")
    page.reload()
    expect(tab.problems).to_contain_text("line 3unknown name 'qq'")
    expect(page.locator(".cm-line.at-error .wave-error")).to_have_text("qq")
    assert path.read_text() == QUEENS
    tab.press("Revert")
    expect(tab.problems).to_contain_text("No mistakes found")
    tab.type("minimize: q[0]")
    expect(page.locator(".state")).to_have_text("edited")
    page.keyboard.press("Control+s")
    expect(page.locator(".state")).to_have_text("saved")
    assert path.read_text() == QUEENS + "minimize: q[0]"

    tab.type(" + 1")
    path.write_text("extends: sudoku")
    page.reload()
    expect(page.locator(".state")).to_have_text("newer on disk")
    tab.press("Save")
    tab.press("Save mine as a copy")
    tab.press("Create")
    expect(page.locator(".file-bar .file")).to_have_text("edited_mine.yaml")
    assert path.read_text() == "extends: sudoku"
    assert path.with_stem("edited_mine").read_text() == QUEENS + "minimize: q[0] + 1"


def test_solving_counting_comparing_and_explaining(tab):
    page, verdict = tab.page, tab.result.locator(".verdict")
    tab.open("queens_pairwise")
    tab.field("n").fill("6")
    tab.press("Solve")
    expect(tab.result.locator(".scene svg text", has_text="♛")).to_have_count(6)
    with page.expect_download() as download:
        tab.press("JSON")
    assert json.loads(download.value.path().read_text())["status"] == "solved"
    tab.press("Count")
    expect(verdict).to_contain_text("4 solutions")
    tab.press("More")
    tab.choose("Backends", "cpsat")
    tab.choose("Backends", "python-constraint")
    tab.press("Compare")
    expect(verdict).to_contain_text("all 2 answers agree")
    tab.field("n").fill("3")
    tab.press("Explain")
    expect(page.locator(".findings")).to_contain_text("3 constraints cannot hold")
    expect(page.locator(".cm-line.at-error")).to_contain_text("name: no attack")


def test_stopping_keeps_the_best_so_far_even_after_a_reload(tab):
    tab.open("golomb")
    tab.field("n").fill("18")
    tab.choose("Backend", "cpsat")
    tab.press("Solve")
    expect(tab.page.locator(".best svg")).to_be_visible()
    tab.page.reload()
    expect(tab.page.locator(".facts")).to_contain_text("best")
    tab.press("Stop")
    expect(tab.result.locator(".verdict")).to_contain_text(re.compile(r"solved\s+objective \d+"))


def test_jobs_die_with_the_server(tab, own_server):
    tab.server = own_server
    tab.open("golomb")
    tab.field("n").fill("18")
    tab.choose("Backend", "python-constraint")
    tab.press("Solve")
    expect(tab.page.locator(".facts")).to_contain_text(" s")
    children = psutil.Process(own_server.process.pid).children()
    alive = [child for child in children if "solvers.web.worker" in child.cmdline()]
    assert alive
    own_server.process.kill()
    tab.page.goto("about:blank")
    for _ in range(600):
        alive = [each for each in psutil.wait_procs(alive, 0.1)[1] if each.status() != psutil.STATUS_ZOMBIE]
    assert not alive


def test_a_game_is_played_to_its_end_with_hints_and_undo(tab):
    tab.open("tictactoe")
    expect(tab.page.locator(".dot:visible")).to_have_count(9)
    tab.seat("o", "A person")
    expect(tab.status).to_contain_text("x to move")
    for cell in ("0,0", "1,0", "0,1", "2,2"):
        tab.move(cell)
    expect(tab.page.locator(".board [data-changed]")).to_have_count(1)
    tab.press("Undo")
    expect(tab.log()).to_have_text(["a3", "a2", "b3"])
    tab.move("1,1")
    tab.press("Hint")
    expect(tab.cells("hinted")).to_have_attribute("data-at", "0,2")
    tab.move("0,2")
    expect(tab.status).to_contain_text("x wins")
    expect(tab.cells("legal")).to_have_count(0)


def test_an_agent_replies_and_a_piece_drops(tab):
    tab.open("drop.yaml", "extends: connect4\nagents:\n  lefty: {table: [{play: '1'}]}\n")
    for _ in range(4):
        tab.move("0,3")
    expect(tab.status).to_contain_text("red wins")
    expect(tab.log()).to_have_text(list("4141414"))


def test_a_pawn_is_moved_and_promoted_on_a_phone(tab):
    tab.page.set_viewport_size({"width": 390, "height": 780})
    tab.open("promote.yaml", "extends: chess\nparams: {fen: 7k/P7/8/8/8/8/8/K7 w - - 0 1}\n")
    tab.click("1,0")
    expect(tab.cells("legal")).to_have_attribute("data-at", "0,0")
    tab.click("0,0")
    expect(tab.page.locator(".choices button")).to_have_count(4)
    assert tab.page.evaluate("document.documentElement.scrollWidth") <= 390
    tab.page.locator(".choices button", has_text="♘").click()
    expect(tab.log()).to_have_text(["a7a8n"])
    expect(tab.status).to_contain_text("a draw")


def test_a_puzzle_is_solved_by_hand(tab):
    tab.open("tiles.yaml", "extends: sliding\nparams: {tiles: [1, 2, 0, 3, 4, 5, 6, 7, 8]}\n")
    tab.move("0,1")
    tab.press("Hint")
    expect(tab.status).to_contain_text("try left: 1 move to go")
    tab.move("0,0")
    expect(tab.status).to_contain_text("Solved")
    tab.page.get_by_role("tab", name="Solve").click()
    tab.press("More")
    tab.field("Heuristic").click()
    expect(tab.page.get_by_role("option")).to_have_text(["manhattan", "misplaced", "derived"])


def test_piles_are_clicked_anywhere_and_bars_keep_their_buttons(tab):
    tab.open("hanoi")
    tab.move("3,0", "0,2")
    expect(tab.page.locator(".board:not(.locked)")).to_be_visible()
    tab.page.locator('.cell[data-at="3,0"]').drag_to(tab.page.locator('.cell[data-at="0,1"]'))
    expect(tab.log()).to_have_text(["1 to 3", "1 to 2"])
    tab.open("water_jugs")
    tab.move("1")
    tab.click("1")
    expect(tab.page.locator(".choices button")).to_have_text(["empty 2", "pour 2 into 1"])
    tab.move("0")
    expect(tab.log()).to_have_text(["fill 2", "pour 2 into 1"])


HIDDEN = """
kind: game
players: [ann, bob, cy]
state:
  code: {shape: players, domain: 0..9000000, start: 0, visible: index == viewer}
  turns: {domain: 0..3, start: 0}
chance:
  deal: {when: "code[ann] == 0", do: "code = [7654321 + i for i in range(3)]", label: "{7654321 + 3}"}
moves:
  say: {do: turns += 1, label: "say {code[mover]}"}
end:
  - {when: "code[cy] == 1", winner: ann}
agents:
  parrot: {table: [{play: "say {code[mover]}"}]}
"""


def test_hidden_state_reaches_only_the_player_who_may_see_it(tab):
    def sent():
        """The spec's own text has the first code, but the others are worked out."""
        return set(re.findall(r"765432[2-9]", "".join(map(str, tab.received))))

    tab.open("hidden.yaml", HIDDEN)
    expect(tab.status).to_contain_text("Your move, ann")
    tab.seat("bob", "random")
    tab.seat("cy", "A person")
    tab.press("Show ann's view")
    tab.press("say 7654321")
    expect(tab.page.get_by_text("Pass the screen to cy")).to_be_visible()
    expect(tab.log()).to_have_text(["…", "…"])
    expect(tab.page.locator(".board svg")).to_have_count(0)
    assert sent() == set()
    tab.press("Show cy's view")
    tab.press("say 7654323")
    expect(tab.page.locator(".alerts")).to_contain_text("the rules have a fault here")
    assert sent() == {"7654323"}


def test_users_text_stays_text(tab):
    evil = "</script></title><img src=x onerror=alert(1)> `${alert(2)}` {{ 7 * 7 }} \\ &amp;"
    spec = {
        "kind": "search",
        "name": evil,
        "about": evil,
        "params": {"word": evil},
        "state": {"x": {"domain": "0..1", "start": 0}},
        "moves": {"go": {"do": "x = 1", "label": "{word}"}},
        "goal": "x == 1",
        "view": {"title": "{word}", "text": "{word}"},
    }
    tab.open("<b>&.yaml", json.dumps(spec, indent=0))
    tab.press(evil)
    for place in (".spec-title", ".about", ".board .caption", ".board svg", ".entry .label"):
        expect(tab.page.locator(place)).to_have_text(evil)
    expect(tab.field("word")).to_have_value(evil)
    assert tab.text() == json.dumps(spec, indent=0)
    expect(tab.page.locator("img[src=x], b")).to_have_count(0)


def test_the_page_reaches_nothing_outside_the_folder_and_runs_no_python(tab):
    page = tab.page
    for name in ("../secret.yaml", "link.yaml"):
        tab.open(name)
        expect(page.locator(".notice")).to_contain_text("outside the folder")
    tab.open("reaching.yaml", "extends: link.yaml\n")
    expect(tab.problems).to_contain_text("line 1link.yaml is outside the folder")
    tab.open("nim")
    tab.choose("second", "agent.py:choose")
    expect(page.locator(".alerts")).to_contain_text("never run from here")
    page.get_by_role("tab", name="Solve").click()
    tab.choose("Backend", "agent.py:choose")
    tab.press("Solve")
    expect(page.locator(".findings")).to_contain_text("never run from here")
    assert "Top secret" not in str(tab.received)
