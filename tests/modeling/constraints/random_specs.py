"""Small random constraint specs over the whole expression language, and their solutions by brute force."""

import json
import re
from itertools import product

from modeling.constraints.checker import Checker
from modeling.constraints.model import code_of

PARAMS = {
    "a": [5, -2, 0, 5],
    "m": [[1, 0, 2], [2, 2, -1]],
    "ragged": [[1], [], [0, 2, 3]],
    "flags": [True, False, True],
    "pairs": [[0, 1], [2, 0], [1, 1]],
    "signed": [[1, -2], [2], [-1, -2, 1], []],
    "hue": ["red", "blue", "red", "green"],
    "price": {"red": 1.5, "blue": 0},
    "goods": [{"cost": 2, "tint": "green"}, {"cost": 0.5, "tint": "red"}],
}
DEFINES = {
    "twice(v)": "2 * v",
    "sign(v)": "if v > 0:\n  return 1\nelif v == 0:\n  return 0\nreturn -1\n",
    "first_over(v)": "for k in range(3):\n  if x[k] > v:\n    break\nreturn k\n",
    "odd_total(v)": "t = 0\nfor item in x:\n  if item % 2 == 0:\n    continue\n  t += item // v\nreturn t\n",
    "bumped(v)": "row = x\nrow[v] += 1\nreturn row\n",
    "ratio": "x[0] // y",
    "gap(i, j)": "x[i] - x[j]",
    "swapped(v)": "row = x\nrow[0], row[v] = row[v], row[0]\nreturn row\n",
    "filled(v)": "row = x\nif v > 0:\n  row[1:] = v\nreturn row\n",
}
DOMAINS = ["0..2", "0..2", "-1..1", "1..3", "[-2, 0, 3]", "0..1", "2..2"]
NARROW_DOMAINS = ["0..1", "1..2", "[-1, 2]", "(0, 1, 1)..(1, 2, 1)"]
# Each is declared only where it is used, so that brute force has few assignments to try.
VARIABLES = {
    "x": [{"shape": 3, "domain": domain} for domain in [*DOMAINS, "(0, 1, -1)..(2, 2, 1)", "0..(1, 3, 2)"]],
    "y": [{"domain": domain} for domain in [*DOMAINS, "-2..3"]],
    "b": [{"domain": "bool"}],
    "c": [{"domain": ["red", "green", "blue"]}],
    "p": [{"domain": [[0, 1], [1, 2], [2, 0]]}],
    "o": [{"shape": "1..2", "domain": domain} for domain in ("1..2", "bool", "(0, 1)..2")],
    "e": [{"shape": [["up", "down"]], "domain": domain} for domain in ("0..1", [-1, 2])],
    "g": [{"shape": ["-1..0", 2], "domain": domain} for domain in ("bool", "0..1")],
    "w": [{"domain": ["none", 0, 2]}],
    "z": [{"domain": domain} for domain in ([-(10**9), 7, 10**12], "2 ** 31 - 2..2 ** 31", "-2 ** 53 - 1..-2 ** 53")],
}
USERS = {
    "x": "x|first_over|odd_total|bumped|ratio|gap|swapped|filled",
    "y": "y|ratio",
    "c": "c|red|green|blue|hue|goods",
}
MOST_VARIABLES = 4
FLIP, TURN, RISE = {"flip(i, v)": "(2 - i, v)"}, {"turn(i, v)": "((i + 1) % 3, v)"}, {"rise(i, v)": "(i, 2 - v)"}
SYMMETRIES = [FLIP, FLIP, TURN, FLIP | RISE]
LOOPS = [
    *("i in range(3) for j in range(i) if i + j != 2", "i in range(3) for j in range(i + 1, 3)", "i, j in pairs"),
    *("i, j in enumerate((2, 0))", "i in range(2) for j in ragged[i] if j", "i in range(0, 3, 2) for j in (1,)"),
]

# In a pattern, I stands for a whole number, K a constant one, V one that depends on a variable, N any number,
# B a condition, S a symbol, L a list, T a list of three and C a cell.
# G is a global constraint, and F a list that may be filtered by decisions.
# Inside a loop over i and j, R is a condition, E a sum of variables and D a whole number from the data.
PATTERNS = {
    "I": [
        *("(@I + @I)", "(@I - @I)", "(@I * @I)", "(@I // (y + @K))", "(@I % (y - @K))", "(@I // 2)", "(@I % -3)"),
        *("(-@I)", "abs(@I)", "(@I ** 2)", "(2 ** abs(y))", "min(@I, @I)", "max(@L, default=@K)", "sum(@L)"),
        *("count(@L, @I)", "a[@V]", "x[@V]", "m[@V, @V]", "m[@V][@V]", "ragged[@V][@V]", "len(ragged[@V])", "@C[1]"),
        *("(@I if @B else @I)", "int(@B)", "int(@N)", "sum(v for v in x if v != @I)", "sum(@B for k in range(2))"),
        *("max((v * @K for v in @L if v > @I), default=@I)", "min(v for v in x if v >= @I)", "find(x, @I)"),
        *("twice(@I)", "sign(@I)", "first_over(@I)", "odd_total(@V)", "ratio", "(@V or @I)", "(@V and @I)", "m[p]"),
        *("sum(x[:@V])", "sum(range(@V))", "sum(ragged[@V])", "count(hue, @S)", "[x, x + 1][@V, @V]"),
        *("sum(x * flatten(@T))", "sum(x[k] for k in ragged[@V])", "len([v for v in x if v < @I])"),
        *("len(ray(x, 0, 1, @I))", "o[@V]", "o[-1]", "sum(o * (@I, 2))", "e['up']", "e['up' if @B else 'down']"),
        *("max(e)", "g[@V, @V]", "g[-1, 1]", "sum(g[:, @V])", "count(g, @I)", "find(o, @I)"),
        *("(w if w != 'none' else @I)", "(z % (@K + 4))", "(z // 10 ** 9)", "(z + @I - z)", "round(@N)"),
        *("sorted(@T)[1]", "len(unique(@L))", "{0: @I, 2: y}[@V]", "gap(@V, 1)", "sum(u * v for u, v in zip(@L, a))"),
        *("sum(k * v for k, v in enumerate(@L))", "len(region(x, 1, (1, -1)))"),
    ],
    "N": ["@I", "@I", "(@N + @N)", "(@N / 2)", "(0.1 * @N)", "price[@S]", "goods[@V].cost", "(@I * @N)", "(@N // 0.5)",
          "(@N % 1.5)", "abs(@N)", "max(@N, @N)", "(@N if @B else @N)", "(y / (x[0] + @K))"],
    "B": [
        *(f"(@N {op} @N)" for op in ("==", "!=", "<", "<=", ">", ">=")),
        *(f"(@I {op} @I)" for op in ("==", "!=", "<=")),
        *(f"(abs(@I - @I) {op} @K)" for op in ("==", "!=", "<", ">=")),
        *("(@I < @I <= @I)", "(@I != @I != @I)", "(@B and @B)", "(@B or @B)", "(not @B)", "implies(@B, @B)"),
        *("(@B == @B)", "(@B if @B else @B)", "(@S == @S)", "(@S != @S)", "(@S in (red, blue))", "(@I in @L)"),
        *("(@I not in a)", "(@L == @L)", "(@T != @T)", "flags[@V]", "[b, not b][@V]", "(@C == @C)", "inside(m, @C)"),
        *("all(v >= @I for v in @L)", "any(x[k] == @I for k in range(3) if x[k] != @I)", "any(@L)", "(not @I)"),
        *("all(a[v] for v in x)", "(@C in ((0, 1), (1, 2)))", '(f"{hue[@V]}{@V}" == "red1")', "line([x, @T], @I, 2)"),
        *("all_different(@L)", "all_different([@S, @S])", "all_different_except(@L, @I)", "permutation(x)"),
        *("diagonal(@L)", "increasing(@L)", "lex_le(@L, @L)", "inverse(@L, @L)", "circuit(@L)", "circuit(@T)"),
        *("table([@I, @I, @I], m)", "table([@S, @N], [[red, 0], [blue, 0.5], [red, 1]])", "table([@I], [[y], [1]])"),
        "regular(@L, [[0, 0, 1], [0, 1, 0], [1, 2, 0], [1, 1, 1], [0, 2, 0]], 0, [@K])",
        "regular(@L, [['s', 0, 's'], ['s', 1, 's'], ['s', 1, 't'], ['t', 2, 't']], 's', ['t'])",
        *("no_overlap(@T, @T)", "no_overlap(@T, [1, 2, 0.5])", "cumulative(@T, @T, @T, @I)"),
        *("cumulative(@T, [2, 1, 2], [1, 2, 1], 2)", "all_different(v for v in x if v > @I)", "(sqrt(@V) < 1.5)"),
        *("(w == 'none')", "(w == @I)", "(w != @S)", "all_different([w, @I, @S])", "(w in ('none', @I))"),
        *("(z > @I * 2 ** 31)", "(z * @K + @I <= 2 ** 31)", "(z % 3 == @I)", "all_different([z, z + @I, 7])"),
        *("circuit(o)", "inverse(o, o)", "(o == e)", "lex_le(g[-1], g[0])", "line(g, @I, 2)", "inside(g, @C)"),
        *("(@I in g)", "all(g[0])", "increasing(o)", "@G", "@G", "@G", "@G", "@G", "@G", "(not @G)", "(not @G)"),
    ],
    "G": [
        *("subcircuit(@F)", "subcircuit(o)", "circuit(@F)", "inverse(@F, @F)", "routes(@F, -1)", "routes(@T, 3)"),
        *("routes(o, 0)", "routes(x + 1, 3)", "connected(g)", "connected(@F)", "connected([x, @T])", "diagonal(@F)"),
        *("connected(@T, pairs[:2])", "connected(@F, [[0, 1]])", "connected(x, [v for v in pairs if x[v[0]] != @I])"),
        *("increasing(@F)", "lex_le(@F, @F)", "table([v for v in @T if v != @I], pairs)"),
        "permutation([v for v in x if v != @K])",
        *("table(x, [row for row in m if row[0] != @I])", "all_different_except(@F, @I)"),
        *("regular(@F, [[0, 0, 1], [0, 1, 0], [1, 2, 0], [1, 1, 1]], 0, [@K])", "no_overlap(@F, @I)"),
        *("no_overlap(x, [2 * @B, y * @B, y if @B else 0])", "cumulative(@F, 2, @I, @I)", "cumulative(x, 2, x * b, 2)"),
        "no_overlap([x[k] for k in range(3) if x[2 - k] == y], [m[1, x[2 - k]] for k in range(3) if x[2 - k] == y])",
        *("no_overlap_2d(@T, @T, @T, @T)", "no_overlap_2d(x, @T, [2, 1, 0.5], 2)", "no_overlap_2d(@F, @I, 2, @I)"),
        *("(len(region([x, @T], @C, [(0, 1), (1, 0), (0, -1)])) == @I)", "(2 in region(@T, 0, (2, -1)))"),
    ],
    "F": ["@L", "[v for v in @T if v != @I]", "[x[k] for k in range(3) if x[2 - k] > @K]", "[v for v in x if @B]"],
    "S": ["hue[@V]", "goods[@V].tint", "(@S if @B else @S)", "[c, green, c][@V]"],
    "L": ["@T", "@T", "[@I, @I]", "[@I]", "x[1:]", "x[:0]", "concat(x, [@I])", "reversed(x)", "o",
          "(e + @I)", "flatten(g)", "x[::2]"],
    "T": ["[@I, @I, @I]", "(x + @I)", "[v * @K for v in x]", "abs(x - @I)", "bumped(@V)", "m[@V]", "swapped(@V)",
          "filled(@I)", "(@T if @B else @T)"],
    "C": ["(@I, @I)", "(p + (@K, 0))", "(@C if @B else @C)"],
    "V": ["y", "x[0]", "x[2]", "(x[1] + @I)", "(y - x[0])"],
    "R": [
        *(f"(@E {op} @E)" for op in ("==", "!=", "!=", "<", "<=", ">", ">=")),
        *("(abs(@E - @E) != @D)", "(@R and @R)", "(@R or @R)", "implies(@R, @R)", "(not @R)", "(@D <= @E < @E)"),
        *("all(x[k] != @D for k in range(i))", "any(o[abs(k)] == (k > 0) for k in signed[i])"),
        *("any(not g[0, k] for k in range(i))", "all_different(x[k] + @D * k for k in range(3))"),
        *("(sum(x[k] * a[k] for k in range(i + 1)) <= @D)", "(@E == @D)"),
    ],
    "E": ["(@E + @D)", "(@E - @E)", "(@D * @E)", "(-@E)", "gap(i, j)", "o[1 + i % 2]", "g[i % 2 - 1, j % 2]", "z"],
    "D": ["(@D + @D)", "(@D * @D)", "(@D // 2)", "(@D % 3)", "a[i]", "m[i % 2, j]", "abs(@D)", "(i < j)", "(i or @D)"],
}  # fmt: skip
LEAVES = {
    "I": ["x[0]", "x[1]", "x[-1]", "y", "y", "@K", "@K"],
    "K": ["0", "1", "2", "(-1)", "3"],
    "N": ["@I", "0.5"],
    "B": ["b", "(x[0] < y)", "(x[1] == @K)", "(c == red)"],
    "S": ["c", "c", "red", "blue"],
    "G": ["subcircuit(x)", "routes(x, -1)", "connected(x)", "no_overlap_2d(x, 0, 1, 1)"],
    "F": ["[v for v in x if v != y]", "[x[k] for k in range(3) if x[2 - k]]", "x"],
    "L": ["x"],
    "T": ["x", "x", "(1, 0, 2)"],
    "C": ["p", "(0, 1)"],
    "V": ["y", "x[0]", "x[1]"],
    "R": ["(x[i] != x[j])", "(x[i] <= @E)"],
    "E": ["x[i]", "x[j]", "y"],
    "D": ["i", "j", "@K"],
}


def expression(random, sort, depth):
    deeper = sort in PATTERNS and depth > 0 and (sort in "BGR" or random.random() < 0.6)
    return filled(random, random.choice((PATTERNS if deeper else LEAVES)[sort]), depth - 1)


def filled(random, pattern, depth):
    first, *rest = pattern.split("@")
    return first + "".join(expression(random, part[0], depth) + part[1:] for part in rest)


def random_entry(random):
    if random.random() < 0.25:
        entry = {"for": random.choice(LOOPS), "require": expression(random, "R", random.randint(1, 2))}
    else:
        entry = {"require": expression(random, "B", random.randint(1, 3))}
    return entry | ({"penalty": expression(random, "N", 1)} if random.random() < 0.1 else {})


def random_spec(random, pattern=None):
    """As JSON, which is YAML too."""
    spec = {"constraints": [random_entry(random) for _ in range(random.choice([1, 1, 2]))]}
    if pattern:
        spec["constraints"] = [{"require": filled(random, pattern, random.randint(1, 3))}]
    if random.random() < 0.2:
        spec[random.choice(["minimize", "maximize"])] = expression(random, "N", 2)
    if random.random() < 0.1:  # most are false, unless the constraint is imposed on the mirror image too
        spec["symmetries"] = {"x": random.choice(SYMMETRIES)}
        spec["constraints"][0]["require"] = f"all({spec['constraints'][0]['require']} for x in (x, reversed(x)))"
    words = set(re.findall(r"\w+", json.dumps(spec)))
    used = [name for name in VARIABLES if words & set(USERS.get(name, name).split("|"))]
    variables = {name: random.choice(VARIABLES[name]) for name in used or "y"}
    if len(used) > MOST_VARIABLES:
        return random_spec(random, pattern)
    if len(used) > 1 + random.randrange(2) and "x" in used:
        variables["x"] = {"shape": 3, "domain": random.choice(NARROW_DOMAINS)}
    params = {name: value for name, value in PARAMS.items() if name in words}
    defines = {head: body for head, body in DEFINES.items() if head.partition("(")[0] in words}
    return json.dumps({"kind": "constraints", "params": params, "define": defines, "variables": variables, **spec})


def element_codes(model):
    return [
        [code_of(variable.domain, value) for value in variable.element_domain(element)]
        for variable in model.variables.values()
        for element in range(variable.size)
    ]


def brute_force(model):
    """Each solution's codes, with its objective."""
    checker = Checker(model)
    verdicts = ((codes, checker.verdict(model.assignment(codes))) for codes in product(*element_codes(model)))
    return {codes: verdict.objective for codes, verdict in verdicts if not verdict.complaints}
