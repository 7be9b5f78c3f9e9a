"""The constraints of XCSP3-core, each as an expression of the spec language."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from itertools import combinations, pairwise
from typing import Any

from modeling.formats.xcsp.elements import Element
from modeling.formats.xcsp.operators import RELATIONS, joined, listed, member, truth
from modeling.formats.xcsp.terms import Terms
from modeling.formats.xcsp.variables import Cell


def _all(conditions: Iterable[str]) -> str:
    return " and ".join(conditions) or "true"


def _order(read: Terms, element: Element) -> str:
    written = read.offered(operator := element.child("operator"), names_variables=False)
    if written not in (["lt"], ["le"], ["ge"], ["gt"]):
        raise operator.error("the operator is one of lt, le, ge and gt")
    return str(written[0][:])


def _equal_lists(read: Terms, elements: list[Element]) -> list[list[Any]]:
    return [read.terms(element, len(read.terms(elements[0]))) for element in elements]


def _free_rows(read: Terms, exempt: Element | None, width: int) -> list[str]:
    return [listed(read.checked(row, exempt)) for row in read.tuples(exempt, width)] if exempt else []


def _rows_and_columns(read: Terms, matrix: Element) -> tuple[Sequence[Sequence[Any]], ...]:
    rows = read.matrix(matrix)
    return rows, list(zip(*rows, strict=True))


def _intension(read: Terms, element: Element) -> str:
    return truth(read.term(element.main("function")))


def _extension(read: Terms, element: Element) -> str:
    xs, tuples = read.terms(element.child("list")), element.child("supports", "conflicts")
    if len(xs) == 1 and "(" not in tuples.text():
        holds: str = member(xs[0], read.items(tuples))
    else:
        rows, has_stars = read.table(tuples, len(xs))
        holds = f"{'_matches' if has_stars else 'table'}({read.sequence(xs)}, {rows})"
    return holds if tuples.tag == "supports" else f"not {holds}"


def _automaton(read: Terms, element: Element) -> str:
    """`regular`, and `mdd`, which runs from its root to its terminal."""
    arcs = read.tuples(element.child("transitions"), 3, names_variables=False)
    sources, targets = (dict.fromkeys(arc[end] for arc in arcs) for end in (0, 2))
    if element.tag == "mdd":
        starts, finals = [s for s in sources if s not in targets], [t for t in targets if t not in sources]
    else:
        starts, finals = (read.offered(element.child(tag), names_variables=False) for tag in ("start", "final"))
    if len(starts) != 1 or not all(isinstance(value, int) for _, value, _ in arcs):
        raise element.error(f"<{element.tag}> needs one state to start from, and integers on its transitions")
    number = {state: index for index, state in enumerate(dict.fromkeys([*starts, *sources, *targets, *finals]))}
    transitions = read.param([(number[source], value, number[target]) for source, value, target in arcs])
    return f"regular({read.list_of(element.child('list'))}, {transitions}, 0, {listed(map(number.get, finals))})"


def _all_different(read: Terms, element: Element) -> str:
    exempt = element.find("except")
    if len(lists := element.all("list")) > 1:
        rows = _equal_lists(read, lists)
        free = _free_rows(read, exempt, len(rows[0]))
        pairs = combinations(map(read.sequence, rows), 2)
        return _all(joined("or", [f"{a} != {b}", *(f"{a} == {row}" for row in free)]) for a, b in pairs)
    matrix = element.find("matrix")
    groups = [g for lines in _rows_and_columns(read, matrix) for g in lines] if matrix else [read.terms(element.main())]
    values = read.terms(exempt) if exempt else []
    if len(values) > 1:
        return _all(f"({a} != {b} or {member(a, values)})" for group in groups for a, b in combinations(group, 2))
    if values:
        return _all(f"all_different_except({read.sequence(group)}, {values[0]})" for group in groups)
    return _all(f"all_different({read.sequence(group)})" for group in groups)


def _all_equal(read: Terms, element: Element) -> str:
    exempt = element.find("except")
    if len(lists := element.all("list")) > 1:
        rows = _equal_lists(read, lists)
        free = _free_rows(read, exempt, len(rows[0]))
        pairs = combinations(map(read.sequence, rows), 2)
        return _all(joined("or", [f"{a} == {b}", *(f"{x} == {row}" for row in free for x in (a, b))]) for a, b in pairs)
    xs = read.terms(element.main())
    return f"{distinct_values(read, element, xs)} <= 1" if exempt else _all(f"{a} == {b}" for a, b in pairwise(xs))


def _ordered(read: Terms, element: Element) -> str:
    xs, lengths = read.terms(element.child("list")), element.find("lengths")
    relation = RELATIONS[_order(read, element)]
    gaps = read.terms(lengths, len(xs) - 1) if lengths else [0] * len(xs)
    return _all(f"{a} + {gap} {relation} {b}" for (a, b), gap in zip(pairwise(xs), gaps, strict=False))


def _lex(read: Terms, element: Element) -> str:
    matrix = element.find("matrix")
    chains = _rows_and_columns(read, matrix) if matrix else [_equal_lists(read, element.all("list"))]
    form = {
        "le": "lex_le({0}, {1})",
        "ge": "lex_le({1}, {0})",
        "lt": "not lex_le({1}, {0})",
        "gt": "not lex_le({0}, {1})",
    }
    order = form[_order(read, element)]
    return _all(order.format(*pair) for rows in chains for pair in pairwise(map(read.sequence, rows)))


def _precedence(read: Terms, element: Element) -> str:
    terms, given = read.terms(element.main()), element.find("values")
    xs, values = read.sequence(terms), read.terms(given) if given else read.values(terms, element)
    covered = values if given and given.choice("covered", "false", "true") == "true" else []
    return _all([*(f"_precedes({xs}, {a}, {b})" for a, b in pairwise(values)), *(f"{v} in {xs}" for v in covered)])


def weighted_sum(read: Terms, element: Element, weights_tag: str = "coeffs") -> str:
    xs, weights = read.terms(element.main()), element.find(weights_tag)
    return f"_dot({read.list_of(weights, len(xs))}, {read.sequence(xs)})" if weights else f"sum({read.sequence(xs)})"


def distinct_values(read: Terms, element: Element, xs: list[Any]) -> str:
    ignored = read.terms(exempt) if (exempt := element.find("except")) else []
    if not all(isinstance(x, Cell) for x in xs):
        return f"_distinct({read.sequence(xs)}, {listed(ignored)})"
    return f"_used({read.sequence(xs)}, {read.sequence([v for v in read.values(xs, element) if v not in ignored])})"


def _count(read: Terms, element: Element) -> str:
    xs, values = read.list_of(element.child("list")), read.terms(element.child("values"))
    return f"count({xs}, {values[0]})" if len(values) == 1 else f"_among({xs}, {read.sequence(values)})"


def _conditioned(quantity: Callable[[Terms, Element], str]) -> Callable[[Terms, Element], str]:
    return lambda read, element: read.condition(element.child("condition"))(quantity(read, element))


def _cardinality(read: Terms, element: Element) -> str:
    xs, given, counts = read.list_of(element.child("list")), element.child("values"), element.child("occurs")
    values, occurs = read.terms(given), read.items(counts)
    read.checked([times for times in occurs if not isinstance(times, range)], counts)
    if len(occurs) != len(values):
        raise counts.error(f"expected {len(values)} in <occurs>, found {len(occurs)} values")
    conditions = [
        member(f"count({xs}, {value})", times) if isinstance(times, range) else f"count({xs}, {value}) == {times}"
        for value, times in zip(values, occurs, strict=True)
    ]
    if given.choice("closed", "false", "true") == "true":
        conditions.append(f"all(_x in {read.sequence(values)} for _x in {xs})")
    return _all(conditions)


def _extreme_index(read: Terms, element: Element) -> str:
    """`minimumArg` and `maximumArg`. The rank says which of several equal items counts."""
    holder, holds = element.child("list"), read.condition(element.child("condition"))
    xs, start = read.list_of(holder), holder.integer("startIndex")
    rivals = {"any": "[]", "first": f"{xs}[:_i]", "last": f"{xs}[_i + 1:]"}
    ranked = f"all(_y != _x for _y in {rivals[element.choice('rank', *rivals)]})"
    return f"any({holds(f'_i + {start}')} and _x == {element.tag[:3]}({xs}) and {ranked} for _i, _x in enumerate({xs}))"


def _element(read: Terms, element: Element) -> str:
    holder, index, test = element.child("list", "matrix"), element.find("index"), element.child("value", "condition")
    holds = read.condition(test) if test.tag == "condition" else lambda term: f"{term} == {read.term(test)}"
    if not index:
        return f"any({holds('_x')} for _x in {read.list_of(holder)})"
    index.choice("rank", "any")
    if holder.tag == "matrix":
        rows = read.matrix(holder)
        axes = [("startRowIndex", len(rows)), ("startColIndex", len(rows[0]) if rows else 0)]
        picked = listed(map(read.sequence, rows))
    else:
        xs = read.terms(holder)
        axes, picked = [("startIndex", len(xs))], read.sequence(xs)
    inside = []  # an index outside makes the constraint false, even under `notin`
    for at, (attribute, size) in zip(read.terms(index, len(axes)), axes, strict=True):
        start = holder.integer(attribute)
        inside.append(f"{start} <= {at} < {start + size}")
        picked += f"[{at} - {start}]" if start else f"[{at}]"
    return _all([*inside, holds(picked)])


def _channel(read: Terms, element: Element) -> str:
    lists = element.all("list") or [element]
    if len(lists) > 2:
        raise lists[2].error("<channel> has at most two lists")
    xs, ys = read.terms(lists[0]), read.terms(lists[-1])
    x0, y0 = lists[0].integer("startIndex"), lists[-1].integer("startIndex")
    if len(lists) == 1 and (given := element.find("value")):
        value = read.term(given)
        flags = f"all((_x == 1) == ({value} == _i + {x0}) for _i, _x in enumerate({read.sequence(xs)}))"
        return f"{x0} <= {value} < {x0 + len(xs)} and {flags}"
    if len(xs) == len(ys) and x0 == y0 == 0:
        return f"inverse({read.sequence(xs)}, {read.sequence(ys)})"
    return f"_points_back({read.sequence(xs)}, {read.sequence(ys)}, {x0}, {y0})"


def _no_overlap(read: Terms, element: Element) -> str:
    origins, lengths = element.child("origins"), element.child("lengths")
    ignores_zero = element.choice("zeroIgnored", "true", "false") == "true"
    if origins.text().startswith("(") or lengths.text().startswith("("):
        corners, sizes = read.matrix(origins), read.matrix(lengths)
        if list(map(len, corners)) != list(map(len, sizes)):
            raise lengths.error("<lengths> and <origins> differ in shape")
    else:
        starts = read.terms(origins)
        durations = read.terms(lengths, len(starts))
        if ignores_zero or all(isinstance(duration, int) and duration > 0 for duration in durations):
            return f"no_overlap({read.sequence(starts)}, {read.sequence(durations)})"
        corners, sizes = [[start] for start in starts], [[duration] for duration in durations]
    # A box is a list of (start, length), one for each axis.
    boxes = listed(listed(map(listed, zip(*box, strict=True))) for box in zip(corners, sizes, strict=True))
    return f"_apart({boxes}, {str(ignores_zero).lower()})"


def _cumulative(read: Terms, element: Element) -> str:
    starts = read.terms(element.child("origins"))
    durations, heights = (read.terms(element.child(tag), len(starts)) for tag in ("lengths", "heights"))
    operator, limit = read.operator_and_operand(condition := element.child("condition"))
    if operator not in ("le", "lt"):
        raise condition.error(f"the operator '{operator}' is not supported in <cumulative>")
    ends = read.terms(given, len(starts)) if (given := element.find("ends")) else []
    tasks = ", ".join(map(read.sequence, (starts, durations, heights)))
    finishing = (
        f"{start} + {duration} == {end}" for start, duration, end in zip(starts, durations, ends, strict=False)
    )
    return _all([f"cumulative({tasks}, {limit}{' - 1' if operator == 'lt' else ''})", *finishing])


def _bin_packing(read: Terms, element: Element) -> str:
    items, bound = read.terms(element.child("list")), element.child("condition", "limits", "loads")
    xs, sizes = read.sequence(items), read.list_of(element.child("sizes"), len(items))
    if bound.tag == "condition":
        holds = read.condition(bound)(f"_load({xs}, {sizes}, _bin)")
        return f"all(implies(_bin in {xs}, {holds}) for _bin in {read.sequence(read.values(items, element))})"
    bounds, relation = read.terms(bound), "<=" if bound.tag == "limits" else "=="
    loads = f"all(_load({xs}, {sizes}, _bin) {relation} _b for _bin, _b in enumerate({read.sequence(bounds)}))"
    return f"{loads} and all(0 <= _x < {len(bounds)} for _x in {xs})"


def _knapsack(read: Terms, element: Element) -> str:
    conditions = element.all("condition", "limit")
    if [condition.tag for condition in conditions] not in (["condition", "condition"], ["limit", "condition"]):
        raise element.error("<knapsack> needs a <condition> on its weights and one on its profits")
    weight, profit = (weighted_sum(read, element, element.child(tag).tag) for tag in ("weights", "profits"))
    limit = conditions[0]
    fits = read.condition(limit)(weight) if limit.text().startswith("(") else f"{weight} <= {read.term(limit)}"
    return f"{fits} and {read.condition(conditions[1])(profit)}"


def _circuit(read: Terms, element: Element) -> str:
    """A node that is its own successor is left out of the circuit."""
    holder, size = element.main(), element.find("size")
    terms, start = read.terms(holder), holder.integer("startIndex")
    xs = read.sequence([f"{term} - {start}" for term in terms] if start else terms)
    length = read.term(size) if size else None
    can_skip = any(node in read.values([term], element) for node, term in enumerate(terms, start))
    if len(terms) < 2:
        return "false"
    closed = f"_subcircuit({xs})" if can_skip and length != len(terms) else f"circuit({xs})"
    return f"{closed} and sum(_x != _i for _i, _x in enumerate({xs})) == {length}" if size else closed


def _flow(read: Terms, element: Element) -> str:
    """What leaves each node, less what enters it, is its balance. Nodes count from 0, or else from the least."""
    flows, balances = read.terms(element.child("list")), read.terms(element.child("balance"))
    arcs = read.tuples(given := element.child("arcs"), 2)
    ends = [end for arc in arcs for end in arc]
    if len(arcs) != len(flows) or not all(isinstance(end, int) for end in ends):
        raise given.error(f"expected {len(flows)} pairs of node numbers in <arcs>")
    first = 0 if set(ends) <= set(range(len(balances))) else min(ends)
    if max(ends, default=-1) >= first + len(balances):
        raise given.error(f"<arcs> has more nodes than the {len(balances)} in <balance>")
    sides: list[tuple[list[Any], list[Any]]] = [([], []) for _ in balances]
    for flow, arc in zip(flows, arcs, strict=True):
        for side, node in enumerate(arc):
            sides[node - first][side].append(flow)
    rows = [
        f"sum({read.sequence(leaving)}) - sum({read.sequence(entering)}) == {balance}"
        for (leaving, entering), balance in zip(sides, balances, strict=True)
    ]
    if weights := element.find("weights"):
        cost = f"_dot({read.list_of(weights, len(flows))}, {read.sequence(flows)})"
        rows.append(read.condition(element.child("condition"))(cost))
    return _all(rows)


def _instantiation(read: Terms, element: Element) -> str:
    xs = read.terms(element.child("list"))
    return f"{read.sequence(xs)} == {read.list_of(element.child('values'), len(xs))}"


TRANSLATIONS: dict[str, Callable[[Terms, Element], str]] = {
    "intension": _intension,
    "extension": _extension,
    "regular": _automaton,
    "mdd": _automaton,
    "allDifferent": _all_different,
    "allEqual": _all_equal,
    "ordered": _ordered,
    "lex": _lex,
    "precedence": _precedence,
    "sum": _conditioned(weighted_sum),
    "count": _conditioned(_count),
    "nValues": _conditioned(lambda read, element: distinct_values(read, element, read.terms(element.child("list")))),
    "cardinality": _cardinality,
    "minimum": _conditioned(lambda read, element: f"min({read.list_of(element.child('list'))})"),
    "maximum": _conditioned(lambda read, element: f"max({read.list_of(element.child('list'))})"),
    "minimumArg": _extreme_index,
    "maximumArg": _extreme_index,
    "element": _element,
    "channel": _channel,
    "noOverlap": _no_overlap,
    "cumulative": _cumulative,
    "binPacking": _bin_packing,
    "knapsack": _knapsack,
    "circuit": _circuit,
    "flow": _flow,
    "instantiation": _instantiation,
    "clause": lambda read, element: f"any({listed(map(truth, read.terms(element.main())))})",
}


REIFICATIONS = {"reifiedBy": "{0} == {1}", "hreifiedFrom": "implies({1}, {0})", "hreifiedTo": "implies({0}, {1})"}


def translation(read: Terms, element: Element) -> str:
    """The constraint, or its link to the 0/1 variable that reifies it."""
    holds = TRANSLATIONS[element.tag](read, element)
    for attribute, form in REIFICATIONS.items():
        if attribute in element.attributes:
            flag = Element(attribute, {}, element.place, element.line, pieces=[element.attribute(attribute)])
            return form.format(f"({holds})", truth(read.term(flag)))
    return holds
