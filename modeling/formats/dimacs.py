"""The DIMACS formats: graphs, and formulas in conjunctive normal form."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import accumulate, chain, pairwise
from typing import Any

from modeling.errors import SpecError
from modeling.formats.generated import generated_spec
from modeling.formats.lines import Line, check_size, lines_of
from modeling.source import Listing, Place, Source
from modeling.spec.schema import ConstraintSpec


def read_graph(source: Source) -> dict[str, Any]:
    """`edges`, each once, as pairs of vertices counted from 1; and the number of `vertices`."""
    header, vertices, announced, lines = _problem(source, "p edge VERTICES EDGES", ("edge", "edges", "col"))
    pairs = []
    for line in lines:
        if line.words[0].lower() != "e" or len(line.words) != 3:
            raise line.error("expected an edge, written `e VERTEX VERTEX`")
        low, high = sorted(line.integers(1))
        if low < 1 or high > vertices:
            raise line.error(f"vertices count from 1 to {vertices}, so there is no vertex {low if low < 1 else high}")
        if low == high:
            note = "a graph with such a loop has no colouring; if it is a slip, remove it and lower the count of edges"
            raise SpecError(f"this edge joins vertex {low} to itself", line.place(), note)
        pairs.append((low, high))
    edges = dict.fromkeys(pairs)
    # Published graphs list an edge in one direction or both, and count the lines, the edges or the ends of edges.
    # A file that is cut at half its edges looks like the last, but seldom reaches its last vertex.
    counts_ends = announced == 2 * len(edges) == 2 * len(pairs) and any(high == vertices for _, high in edges)
    if announced not in (len(pairs), len(edges)) and not counts_ends:
        raise header.error(f"this line announces {announced} edges, but {len(pairs)} follow", 3)
    return {"edges": tuple(edges), "vertices": vertices}


def read_cnf(source: Source) -> ConstraintSpec:
    """The formula as a spec whose variables are `x[1]` to `x[n]`."""
    header, variables, announced, lines = _problem(source, "p cnf VARIABLES CLAUSES", ("cnf",))
    found = list(_clauses(lines, variables))
    clauses = [clause for _, clause in found]
    if len(clauses) != announced:
        raise header.error(f"this line announces {announced} clauses, but {len(clauses)} follow", 3)
    # One flat list, with the index at which each clause ends, can be grounded as arrays.
    params = {"literals": tuple(chain(*clauses)), "ends": tuple(accumulate(map(len, clauses), initial=0))}
    constraint = {
        "name": "clause",
        "for": "number in range(1, len(ends))",
        "require": "any(x[abs(literals[k])] == (literals[k] > 0) for k in range(ends[number - 1], ends[number]))",
    }
    x = {"shape": f"1..{variables}", "domain": "bool"}
    starts = pairwise([0, *(start for start, _ in found)])
    numbers = tuple(accumulate((source.text.count("\n", *span) for span in starts), initial=1))[1:]
    return generated_spec(Listing(source, header.offset, numbers), params, variables={"x": x}, constraints=[constraint])


def _problem(source: Source, form: str, kinds: tuple[str, ...]) -> tuple[Line, int, int, Iterator[Line]]:
    """The problem line, its two numbers, and the lines after it."""
    lines = lines_of(source, comments=("c", "C", "#"))
    header = next(lines, None)
    words = [word.lower() for word in header.words] if header else []
    if not header or len(words) < 4 or words[0] != "p" or words[1] not in kinds or min(header.integers(2)) < 0:
        raise SpecError(f"expected the problem line, `{form}`", header.place() if header else Place(source, 0))
    size, count, *_ = header.integers(2)  # some generators add a number of their own
    check_size(size, "the variables", header.place(2))
    return header, size, count, lines


def _clauses(lines: Iterator[Line], variables: int) -> Iterator[tuple[int, tuple[int, ...]]]:
    """Each clause, after the offset of its first line.

    A clause ends at a 0, wherever lines end. SATLIB ends a formula with `%`, and puts a stray 0 after it.
    """
    clause: list[int] = []
    start = 0
    for line in lines:
        if line.words[0] == "%":
            break
        for index, literal in enumerate(line.integers()):
            if abs(literal) > variables:
                raise line.error(f"variables count from 1 to {variables}, so there is no {abs(literal)}", index)
            start = start if clause else line.offset
            if literal:
                clause.append(literal)
            else:
                yield start, tuple(clause)
                clause = []
    if clause:
        yield start, tuple(clause)
