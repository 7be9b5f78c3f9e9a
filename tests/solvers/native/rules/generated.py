"""Seeded random rule sets, which mix the language's constructs as no hand-written spec does."""

import re
from random import Random

import yaml

STATE = {
    "n": {"domain": "-3..6", "start": 0},
    "on": {"domain": "bool", "start": "false"},
    "hue": {"domain": ["red", "green", "blue"], "start": "red"},
    "spot": {"domain": "cells(board)", "start": "(1, 1)"},
    "row": {"shape": 5, "domain": "0..9", "start": "(3, 0, 7, 1, 4)"},
    "board": {"shape": [3, 3], "domain": ["red", "green", "blue"], "start": "(red, green, red)"},
    "clock": {"domain": "0..127", "start": 0, "in_key": False},
}
PARAMS = {
    "steps": [[0, 1], [1, 0], [0, -1], [-1, 0], [1, 1]],
    "worth": {"red": 1, "green": 3, "blue": -2},
    "ragged": [[2], [], [1, 5, 3], [4, 4, 0, 2, 6, 1]],
}

# For each sort of value, the ways to write one. A word in angle brackets is a part of that sort.
ATOMS = {
    "int": ["0", "1", "2", "5", "-1", "n", "n", "row[2]", "spot[1]", "on"],
    "bool": ["on", "true", "n > 0"],
    "hue": ["red", "blue", "hue", "board[spot]"],
    "cell": ["spot", "(0, 2)", "(2, 1)"],
    "list": ["row", "range(3)", "(4, 2)", "range(7)"],
    "cells": ["cells(board)"],
}
FORMS = {
    "int": [
        *["(<int> + <int>)", "(<int> - <int>)", "(<int> * <int>)", "(<int> // 2)", "(<int> % 3)", "(<int> // -3)"],
        *["(<int> // (abs(<int>) + 1))", "(<int> % (<int> or 4))", "min(<int>, <int>)", "max(<list>, default=<int>)"],
        *["row[<int> % 5]", "row[<int> % 6]", "worth[<hue>]", "sum(<list>)", "len(<list>)", "len(<cells>)"],
        *["count(board, <hue>)", "count(<list>, <int>)", "(<int> if <bool> else <int>)", "<cell>[<int> % 2]"],
        *["sum(<int> for <int:> in <list> if <bool>)", "int(<int> / 2 + 0.25)", "(<int> ** 2)", "(<int> and <int>)"],
    ],
    "bool": [
        *["(<int> < <int>)", "(<int> == <int>)", "(<int> <= <int> != <int>)", "(worth[<hue>] > 0)", "(<hue> == <hue>)"],
        *["(<bool> and <bool>)", "(<bool> or <bool>)", "(not <bool>)", "(<int> in <list>)", "(<list> == <list>)"],
        *["inside(board, <cell> + steps[<int> % 5])", "line(board, <hue>, 3)", "(<cell> in <cells>)"],
        *["any(<bool> for <cell:> in <cells>)", "all(<bool> for <int:> in <list>)", "all_different(<list>)"],
    ],
    "hue": ["board[<cell>]", "(<hue> if <bool> else <hue>)", "(red, green, blue)[<int> % 3]"],
    "cell": ["(<int> % 3, <int> % 3)", "((<cell> + steps[<int> % 5]) % 3)", "(<cell> if <bool> else <cell>)"],
    "list": [
        *["row[<int> % 6:]", "<list>[:<int> % 4]", "<list>[::-1]", "range(<int> % 5)", "ragged[<int> % 4]"],
        *["concat(<list>, <list>)", "listed([<int> for <int:> in <list> if <bool>])", "(<list> * <int>)"],
        *["(<list> if <bool> else <list>)", "(<int>, <int>, <int>)", "sorted(<list>)"],
    ],
    "cells": [
        *["ray(board, <cell>, steps[<int> % 5])", "ray(board, <cell>, (0, 1), <hue>)", "region(board, <cell>, steps)"],
        "[c for c in cells(board) if board[c] == <hue>]",
    ],
}
ASSIGNMENTS = [
    *["n = <int> % 7 - 1", "n = min(n + 1, 6)", "n += <int> % 2", "on = <bool>", "hue = <hue>", "spot = <cell>"],
    *["row[<int> % 5] = <int> % 10", "row[<int> % 3:] = <int> % 10", "row[1:4] = row[:3]", "row = row[::-1]"],
    *["board[<cell>] = <hue>", "board[<int> % 3] = <hue>", "board[:, <int> % 3] = board[0]", "clock += 1"],
    *["row[0], row[4] = row[4], row[0]", "n += 200\nn -= 200", "hue = 'grey'\nhue = <hue>"],
]


class Writer:
    def __init__(self, seed):
        self.random = Random(seed)
        self.atoms = {sort: list(atoms) for sort, atoms in ATOMS.items()}
        self.forms = {sort: list(forms) for sort, forms in FORMS.items()}
        self.assignments = list(ASSIGNMENTS)
        self.names = 0

    def fresh(self):
        self.names += 1
        return f"v{self.names}"

    def within(self, sort, name, write):
        self.atoms[sort] += [name] * 3
        try:
            return write()
        finally:
            self.atoms[sort] = [atom for atom in self.atoms[sort] if atom != name]

    def expression(self, sort, depth=2):
        if depth == 0 or self.random.random() < 0.2:
            return self.random.choice(self.atoms[sort])
        return self.filled(self.random.choice(self.forms[sort]), depth - 1)

    def filled(self, form, depth=2):
        for sort in ATOMS:
            if f"<{sort}:> in " in form:
                name = self.fresh()
                element, rest = form.split(f"<{sort}:> in ")
                sequence, tail = rest.split(">", 1)
                inner = self.within(sort, name, lambda: [self.filled(part, depth) for part in (element, tail)])  # noqa: B023
                return f"{inner[0]}{name} in {self.filled(sequence + '>', depth)}{inner[1]}"
        return re.sub(r"<(\w+)>", lambda part: self.expression(part[1], depth), form)

    def block(self, length, depth=2, in_loop=False):
        if length == 0:
            return []
        kind = self.random.choice(
            ["assign"] * 3 + ["local", "update"] + ["if", "for"] * bool(depth) + ["jump"] * in_loop
        )
        sort, name = self.random.choice(["int", "int", "cell", "list", "hue"]), self.fresh()
        if kind == "local":
            line = f"{name} = {self.expression(sort)}"
            return [line, *self.within(sort, name, lambda: self.block(length, depth, in_loop))]
        if kind == "update" and (known := [atom for atom in self.atoms[sort] if atom.startswith("v")]):
            lines = [f"{self.random.choice(known)} = {self.expression(sort, 1)}"]
        elif kind == "if":
            then, otherwise = (_indented(self.block(size, depth - 1, in_loop)) for size in (2, 1))
            lines = [f"if {self.expression('bool')}:", *then, "else:", *otherwise]
        elif kind == "for":
            sort, items = self.random.choice([("int", "list"), ("cell", "cells")])
            lines = [f"for {name} in {self.expression(items, 1)}:"]
            lines += _indented(self.within(sort, name, lambda: self.block(2, depth - 1, True)))
        elif kind == "jump":
            lines = [f"if {self.expression('bool', 1)}:", "  " + self.random.choice(["break", "continue"])]
        else:
            lines = self.filled(self.random.choice(self.assignments)).splitlines()
        return lines + self.block(length - 1, depth, in_loop)

    def defines(self):
        """One that only reads and one that assigns. Whatever is written afterwards may call them."""

        def bodies():
            early = [self.filled("if <bool>:"), self.filled("  return <int>")]
            return [*early, self.filled("return <int> - <int>")], [
                *early,
                *self.block(2, 1),
                self.filled("return <int>"),
            ]

        reading, assigning = ("\n".join(body) + "\n" for body in self.within("int", "given", bodies))
        self.forms["int"] += ["measure(<int>)"] * 2
        self.assignments += ["change(<int>)", "row[1] = (sum(row[:2] * change(<int>)) + n) % 10"]
        return {"listed(items)": "items", "measure(given)": reading, "change(given)": assigning}

    def rule(self, **extras):
        sort, items = self.random.choice([("int", "list"), ("cell", "cells")])
        name, sequence = self.fresh(), self.expression(items, 1)

        def keys():
            optional = {"when": "<bool> or <bool>", "ensure": "<bool> or <bool>", "priority": "<int> % 2", **extras}
            chosen = {key: self.filled(form, 1) for key, form in optional.items() if self.random.random() < 0.3}
            return {"for": f"{name} in {sequence}", "do": "\n".join(self.block(3)) + "\n", **chosen}

        return self.within(sort, name, keys)


def _indented(lines):
    return ["  " + line for line in lines]


def rule_set(seed):
    """The text of a spec: a game for an even seed, and a search problem for an odd one."""
    writer = Writer(seed)
    spec = {"params": PARAMS, "state": STATE, "define": writer.defines()}
    if seed % 2:
        spec |= {"kind": "search", "moves": {name: writer.rule(cost="abs(<int>) / 2") for name in ("one", "two")}}
        spec |= {"goal": writer.expression("bool"), "heuristics": {"guess": writer.expression("int", 3)}}
    else:
        turn = "mover if <bool> else opponent"
        spec |= {
            "kind": "game",
            "players": ["p", "q"],
            "moves": {name: writer.rule(next=turn) for name in ("one", "two")},
        }
        spec["chance"] = {"luck": writer.rule(weight="abs(<int>)") | {"when": writer.filled("<int> % 3 == 1")}}
        spec["end"] = [
            {"when": writer.filled("n == 5 and <bool>"), "winner": writer.filled("mover if <bool> else draw")},
            {"when": "stuck", "value": writer.expression("int")},
        ]
    return yaml.safe_dump(spec, sort_keys=False, width=1000)


def card_game(seed):
    """The text of a game for two to eight, with hidden state and a value for each."""
    writer = Writer(seed)
    players = list("pqrstuvw"[: 2 + seed % 7])
    writer.atoms["int"] += ["purse[mover]", "find(players, mover)"]
    writer.assignments += ["purse[mover] = <int> % 4"] * 3
    spec = {"kind": "game", "players": players, "params": PARAMS, "define": writer.defines()}

    def visible(variable, sort=None):
        def write():
            return writer.filled(writer.random.choice(["<bool> or viewer == mover", "<bool>", "viewer != p"]), 1)

        condition = writer.within(
            "int", "find(players, viewer)", lambda: writer.within(sort, "index", write) if sort else write()
        )
        return variable | {"visible": condition} if writer.random.random() < 0.7 else variable

    sorts = {"row": "int", "board": "cell"}
    spec["state"] = {name: visible(variable, sorts.get(name)) for name, variable in STATE.items()}
    spec["state"]["purse"] = {"shape": "players", "domain": "0..3", "start": 0, "visible": "index == viewer"}
    turn = "next_player(players[<int> % len(players)])"
    spec["moves"] = {name: writer.rule(next=turn) for name in ("one", "two")}
    spec["chance"] = {"luck": writer.rule(weight="abs(<int>)") | {"when": writer.filled("<int> % 3 == 1")}}
    each = writer.within("int", "purse[who]", lambda: writer.filled("[<int> / 2 for who in players]"))
    spec["end"] = [
        {"when": writer.filled("n >= 4 and <bool>"), "winner": writer.filled(f"{turn} if <bool> else draw")},
        {"when": writer.filled("n < 0 and <bool>"), "values": writer.filled("purse if <bool> else row[:len(players)]")},
        {"when": "stuck or clock > 1", "values": each},
    ]
    spec["evaluations"] = {"guess": writer.filled("purse * <int>")}
    return yaml.safe_dump(spec, sort_keys=False, width=1000)
