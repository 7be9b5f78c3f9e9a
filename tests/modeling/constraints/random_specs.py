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
    "hue": ["red", "blue", "red", "grey"],
    "price": {"red": 1.5, "green": 0, "blue": 2},
    "goods": [{"cost": 2, "tint": "green"}, {"cost": 0.5, "tint": "red"}],
}
DEFINES = {
    "twice(v)": "2 * v",
    "sign(v)": "if v > 0:\n  return 1\nelif v == 0:\n  return 0\nreturn -1\n",
    "first_over(v)": "for k in range(3):\n  if x[k] > v:\n    break\nreturn k\n",
    "odd_total(v)": "t = 0\nfor item in x:\n  if item % 2 == 0:\n    continue\n  t += item // v\nreturn t\n",
    "bumped(v)": "row = x\nrow[v] += 1\nreturn row\n",
    "ratio": "x[0] // y",
}
DOMAINS = ["0..2", "0..2", "-1..1", "1..3", "[-2, 0, 3]", "0..1", "2..2"]

# In a pattern, I stands for a whole number, K a constant one, V one that depends on a variable, N any number,
# B a condition, S a symbol, L a list, T a list of three and C a cell.
PATTERNS = {
    "I": [
        *("(@I + @I)", "(@I - @I)", "(@I * @I)", "(@I // (y + @K))", "(@I % (y - @K))", "(@I // 2)", "(@I % -3)"),
        *("(-@I)", "abs(@I)", "(@I ** 2)", "(2 ** abs(y))", "min(@I, @I)", "max(@L, default=@K)", "sum(@L)"),
        *("count(@L, @I)", "a[@V]", "x[@V]", "m[@V, @V]", "m[@V][@V]", "ragged[@V][@V]", "len(ragged[@V])", "@C[1]"),
        *("(@I if @B else @I)", "int(@B)", "int(@N)", "sum(v for v in x if v != @I)", "sum(@B for k in range(2))"),
        *("max((v * @K for v in @L if v > @I), default=@I)", "min(v for v in x if v >= @I)", "find(x, @I)"),
        *("twice(@I)", "sign(@I)", "first_over(@I)", "odd_total(@V)", "ratio", "(@I or @I)", "(@I and @I)", "m[p]"),
        *("sum(x[:@V])", "sum(range(@V))", "sum(ragged[@V])", "count(hue, @S)", "[x, x + 1][@V, @V]", "sum(x * flatten(@T))"),
        *("sum(x[k] for k in ragged[@V])", "len([v for v in x if v < @I])", "len(ray(x, 0, 1, @I))"),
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
        *("all(a[v] for v in x)", "(@C in ((0, 1), (1, 2)))", "(f'{@S}{@I}' == 'red1')", "line([x, @T], @I, 2)"),
        *("all_different(@L)", "all_different([@S, @S])", "all_different_except(@L, @I)", "permutation(x)"),
        *("diagonal(@L)", "increasing(@L)", "lex_le(@L, @L)", "inverse(@L, @L)", "circuit(@L)", "circuit(@T)"),
        *("table([@I, @I, @I], m)", "table([@S, @N], [[red, 0], [blue, 0.5], [red, 1]])", "table([@I], [[y], [1]])"),
        "regular(@L, [[0, 0, 1], [0, 1, 0], [1, 2, 0], [1, 1, 1], [0, 2, 0]], 0, [@K])",
        "regular(@L, [['s', 0, 's'], ['s', 1, 's'], ['s', 1, 't'], ['t', 2, 't']], 's', ['t'])",
        *("no_overlap(@T, @T)", "no_overlap(@T, [1, 2, 0.5])", "cumulative(@T, @T, @T, @I)"),
        *("cumulative(@T, [2, 1, 2], [1, 2, 1], 2)", "all_different(v for v in x if v > @I)", "(sqrt(@V) < 1.5)"),
    ],
    "S": ["hue[@V]", "goods[@V].tint", "(@S if @B else @S)", "[c, green, c][@V]"],
    "L": ["@T", "@T", "[@I, @I]", "[@I]", "x[1:]", "x[:0]", "concat(x, [@I])", "reversed(x)"],
    "T": ["[@I, @I, @I]", "(x + @I)", "[v * @K for v in x]", "abs(x - @I)", "bumped(@V)", "m[@V]"],
    "C": ["(@I, @I)", "(p + (@K, 0))", "(@C if @B else @C)"],
    "V": ["y", "x[0]", "x[2]", "(x[1] + @I)", "(y - x[0])"],
}  # fmt: skip
LEAVES = {
    "I": ["x[0]", "x[1]", "x[-1]", "y", "y", "@K", "@K"],
    "K": ["0", "1", "2", "(-1)", "3"],
    "N": ["@I", "0.5"],
    "B": ["b", "(x[0] < y)", "(x[1] == @K)", "(c == red)"],
    "S": ["c", "c", "red", "blue"],
    "L": ["x"],
    "T": ["x", "x", "(1, 0, 2)"],
    "C": ["p", "(0, 1)"],
    "V": ["y", "x[0]", "x[1]"],
}


def expression(random, sort, depth):
    deeper = sort in PATTERNS and depth > 0 and (sort == "B" or random.random() < 0.6)
    first, *rest = random.choice((PATTERNS if deeper else LEAVES)[sort]).split("@")
    return first + "".join(expression(random, part[0], depth - 1) + part[1:] for part in rest)


def random_spec(random):
    """As JSON, which is YAML too."""
    constraints = [{"require": expression(random, "B", random.randint(1, 3))} for _ in range(random.choice([1, 1, 2]))]
    if random.random() < 0.2:
        sides = f"x[i] + {expression(random, 'K', 0)} * y", f"x[j] + a[{random.choice('ij')}] - j"
        relation = random.choice(["!=", "<=", "<", ">", ">=", "=="])
        constraints.append({"for": "i in range(3) for j in range(i) if i + j != 2", "require": relation.join(sides)})
    if random.random() < 0.15:
        constraints[0]["penalty"] = expression(random, "N", 1)
    objective = {random.choice(["minimize", "maximize"]): expression(random, "N", 2)} if random.random() < 0.2 else {}
    used = json.dumps([constraints, objective])
    variables = {
        "x": {"shape": 3, "domain": random.choice(DOMAINS)},
        "y": {"domain": random.choice([*DOMAINS, "-2..3"])},
        "b": {"domain": "bool" if re.search(r"\bb\b", used) else [True]},
        "c": {"domain": ["red", "green", "blue"]},
        "p": {"domain": [[0, 1], [1, 2], [2, 0]] if re.search(r"\bp\b", used) else [[0, 0]]},
    }
    if not re.search(r"\b(c|red|green|blue)\b", used):
        del variables["c"]
    spec = {"kind": "constraints", "params": PARAMS, "define": DEFINES, "variables": variables}
    return json.dumps({**spec, "constraints": constraints, **objective})


def brute_force(model):
    """Each solution's codes, with its objective."""
    domains = [
        [code_of(variable.domain, value) for value in variable.element_domain(element)]
        for variable in model.variables.values()
        for element in range(variable.size)
    ]
    checker = Checker(model)
    verdicts = ((codes, checker.verdict(model.assignment(codes))) for codes in product(*domains))
    return {codes: verdict.objective for codes, verdict in verdicts if not verdict.complaints}
