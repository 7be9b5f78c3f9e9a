"""Random games on a grid, whose conditions are of the sorts that become bitboards. Some of them fault."""

import json
from random import Random

STEPS = ["(0, 1)", "(1, 0)", "(-1, 1)", "(0, -2)", "(ahead[mover], 0)", "(ahead[mover], -1)", "(n - 1, 1)"]
SYMBOLS = ["empty", "empty", "mover", "opponent", "p"]
DEFINES = {
    "compass": "((0, 1), (1, 0), (0, -1), (-1, 0), (1, 1), (-1, -1), (1, -1), (-1, 1))",
    "holds(cell, what)": "inside(board, cell) and board[cell] == what",
    "flanks(cell, d)": "seen = 0\nfor s in ray(board, cell, d):\n  if board[s] == empty:\n    break\n"
    "  if board[s] == mover:\n    return seen > 0\n  seen += 1\nreturn false",
    "is_level(cell, d)": "far = cell + d\nif not inside(board, far):\n  return n == 1\n"
    "return height[far] == height[cell] == 1",
}


def board_game(seed):
    random = Random(seed)
    rows, columns = random.choice([(2, 3), (3, 3), (4, 4), (5, 6), (8, 8), (7, 11)])

    def some(*options):
        return random.choice(options)

    def condition(cell, depth):
        step, what = some(*STEPS), some(*SYMBOLS)
        if depth and random.random() < 0.7:
            a, b, c = (condition(cell, depth - 1) for _ in range(3))
            return some(f"({a} and {b})", f"({a} or {b})", f"({a} or {b})", f"(not {a})", f"({a} if {b} else {c})")
        quantifier, past = some("any", "any", "all"), some("empty", "opponent")
        return some(
            f"board[{cell}] {some('==', '!=')} {what}",
            f"board[{cell}] in ({what}, q)",
            f"{some('n', '1')} {some('<', '>=')} height[{cell}]",
            f"height[{cell}[0]][{cell}[1]]",
            f"holds({cell} + {step}, {what})",
            f"is_level({cell}, {step})",
            f"flanks({cell}, {step})",
            f"({cell}[0] + {cell}[1]) % 2 == {some('0', 'n')}",
            f"{cell} != spot",
            "n > 0",
            f"{quantifier}(holds({cell} + e, {what}) for e in compass)",
            f"{quantifier}(board[s] == {what} and height[s] for e in compass for s in ray(board, {cell}, e, {past}))",
            f"{quantifier}(s[0] == n or height[s] == 2 for s in region(board, {cell}, compass[:{some(2, 4)}]))",
            f"board[{cell} + {step}] == {what}" if random.random() < 0.2 else f"board[{cell}] != {what}",
        )

    def rule(number):
        first, cell = some(("src in cells(board)", "src"), (f"r in range({rows}) for c in range({columns})", "(r, c)"))
        clauses = [f"{first} if {condition(cell, 2)}"]
        if has_target := random.random() < 0.7:
            steps = ", ".join(random.sample(STEPS[:6], random.randint(1, 6)))
            clauses += [f"d in [{steps}]", f"dst in [{cell} + d] if inside(board, dst) and {condition('dst', 1)}"]
        target = "dst" if has_target else cell
        do = [f"board[{cell}] = empty", f"board[{target}] = mover", f"height[{target}] = (height[{cell}] + n) % 3"]
        do += [f"if board[spot] == p:\n  n = (n + {some(1, 2)}) % 3", f"spot = {target}", "turns = (turns + 1) % 4"]
        label = f"{number} {{{cell}}}" + " {d}" * has_target
        ensure = {"ensure": condition("spot", 1)} if random.random() < 0.4 else {}
        return {"for": clauses, "do": "\n".join(random.sample(do, len(do))), "label": label, **ensure}

    def grid(values):
        return [[random.choice(values) for _ in range(columns)] for _ in range(rows)]

    state = {
        "board": {"shape": [rows, columns], "domain": ["empty", "p", "q"], "start": grid(["empty", "p", "q"])},
        "height": {"shape": [rows, columns], "domain": "0..2", "start": grid([0, 1, 2])},
        "spot": {"domain": "cells(board)", "start": "(1, 1)"},
        "n": {"domain": "0..2", "start": 1},
        "turns": {"domain": "0..3", "start": 0},
    }
    spec = {"kind": "game", "players": ["p", "q"], "params": {"ahead": {"p": 1, "q": -1}}, "state": state}
    spec |= {"define": DEFINES, "moves": {f"rule{number}": rule(number) for number in range(some(1, 2))}}
    weight = some("1", "5 * at[0] - 3 * at[1]", "at[0] * ahead[mover] + n", "height[at]", "at[0] > at[1]")
    spec["evaluations"] = {"weighed": f"sum({weight} for at in cells(board) if {condition('at', 1)})"}
    return json.dumps(spec | {"end": [{"when": "stuck", "winner": "draw"}]}, indent=1)
