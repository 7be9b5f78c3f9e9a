"""A whole instance: its variables, its constraints with their groups and slides, and its objective."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import product
from typing import Any

from modeling.errors import did_you_mean
from modeling.formats.generated import generated_spec, placed
from modeling.formats.xcsp.aliases import resolve_aliases
from modeling.formats.xcsp.constraints import (
    REIFICATIONS,
    TRANSLATIONS,
    distinct_values,
    translation,
    weighted_sum,
)
from modeling.formats.xcsp.elements import Element, read_xml
from modeling.formats.xcsp.folding import Translated, entries
from modeling.formats.xcsp.operators import joined, member
from modeling.formats.xcsp.terms import Terms, Word
from modeling.formats.xcsp.variables import Array, Cell, Domain, Index, read_variables
from modeling.source import Source
from modeling.spec.schema import ConstraintSpec
from modeling.spec.xcsp_defines import XCSP_DEFINES


def read_xcsp(source: Source) -> ConstraintSpec:
    """The instance as a spec with the same variables."""
    root = read_xml(source)
    if root.tag != "instance" or root.attribute("format") != "XCSP3":
        raise root.error('an XCSP3 file starts with <instance format="XCSP3">')
    root.choice("type", "CSP", "COP")
    resolve_aliases(root)
    read = Terms(read_variables(root.child("variables")))
    variables, constraints = {}, []
    for array in read.arrays.values():
        variable, narrowing = _variable(read, array)
        variables[placed(array.name, array.element.place)] = placed(variable, array.element.place)
        constraints += narrowing
    for section in root.all("constraints"):
        constraints += _constraints(read, section, "")
    objective = _objective(read, objectives) if (objectives := root.find("objectives")) else {}
    constraints += [idle for array in read.arrays.values() if (idle := _idle(read, array))]
    root.children = [child for child in root.children if child.tag != "annotations"]  # advice that changes no answer
    root.refuse_the_rest()
    written = entries(constraints, read)
    params = {name: values for values, name in read.data.items()}
    return generated_spec(
        root.place, params, define=XCSP_DEFINES, variables=variables, constraints=written, **objective
    )


def _variable(read: Terms, array: Array) -> tuple[dict[str, Any], list[Translated]]:
    """An array has one domain in a spec. Constraints narrow it for the cells that have their own."""
    shape = list(map(str, array.shape))
    if not array.own_domains:
        return {"shape": shape, "domain": _domain(read, array.domain or ())}, []
    indices = list(product(*map(range, array.shape)))
    given = [domain for domain in dict.fromkeys(map(array.domain_at, indices)) if domain]
    filler = given[0][:1] if given else (0,)  # a cell that is no variable has one value, and so multiplies no count
    domains = {index: filler if (domain := array.domain_at(index)) is None else domain for index in indices}
    if given and isinstance(given[0][0], str):
        whole = read.param(list(dict.fromkeys(symbol for domain in given for symbol in domain)))
        narrowed = {index: [Word(symbol) for symbol in domain] for index, domain in domains.items()}
        tests = {index: str(member(Cell(array, index), symbols)) for index, symbols in narrowed.items()}
    else:
        bounds = [{index: domain[end] if domain else end for index, domain in domains.items()} for end in (0, -1)]
        whole = "..".join(read.param(_nested(bound, array.shape)) for bound in bounds)
        gapped = {index: domain for index, domain in domains.items() if isinstance(domain, tuple)}
        tests = {index: f"{Cell(array, index)} in {read.param(domain)}" for index, domain in gapped.items()}
    narrowing = [Translated(f"domain of {Cell(array, index)}", array.element, test) for index, test in tests.items()]
    return {"shape": shape, "domain": whole}, narrowing


def _idle(read: Terms, array: Array) -> Translated | None:
    """Variables in no constraint or objective keep their first value, so that they multiply no count."""
    cells = (Cell(array, index) for index in product(*map(range, array.shape)))
    domains = {cell: array.domain_at(cell.at) or () for cell in cells if cell not in read.used}
    firsts = {cell: domain[0] for cell, domain in domains.items() if domain[1:]}
    if not firsts:
        return None
    values = [Word(value) if isinstance(value, str) else value for value in firsts.values()]
    held = f"{read.sequence(list(firsts))} == {read.sequence(values)}"
    return Translated(f"the first value where {array.name} is in no constraint", array.element, held)


def _domain(read: Terms, domain: Domain) -> str:
    return f"{domain.start}..{domain.stop - 1}" if isinstance(domain, range) else read.param(domain)


def _nested(values: dict[Index, Any], shape: Index, at: Index = ()) -> Any:
    return tuple(_nested(values, shape[1:], (*at, index)) for index in range(shape[0])) if shape else values[at]


def _constraints(read: Terms, parent: Element, label: str) -> Iterator[Translated]:
    """Each is named by the nearest id, note or class, or else by its tag."""
    for element in parent.all("block", "group", "slide", *TRANSLATIONS):
        own = element.attribute("id") or element.attribute("note") or element.attribute("class") or label
        if element.tag == "block":
            yield from _constraints(read, element, own)
        elif element.tag in TRANSLATIONS:
            yield Translated(own or element.tag, element, translation(read, element))
        else:
            yield from _repeated(read, element, own)
    _refuse_unknown(parent, "block", "group", "slide")


def _refuse_unknown(parent: Element, *also: str) -> None:
    for element in parent.children:
        if element.tag not in TRANSLATIONS and element.tag not in also:
            raise element.error(f"<{element.tag}> is not supported here", did_you_mean(element.tag, TRANSLATIONS))


def _repeated(read: Terms, element: Element, label: str) -> Iterator[Translated]:
    """A group or a slide: one template, with many lists of arguments."""
    _refuse_unknown(element, "args", "list")
    template = element.child(*TRANSLATIONS)
    flags = [template.attributes.get(attribute, "") for attribute in REIFICATIONS]
    text = " ".join([*flags, *(piece for part in (template, *template.children) for piece in part.pieces)])
    numbered = 1 + max(map(int, re.findall("%([0-9]{1,9})", text)), default=-1)
    if element.tag == "group":
        uses = [(args, read.offered(args)) for args in element.all("args") or [element.child("args")]]
    else:
        uses = [(element, window) for window in _windows(read, element, numbered)]
    for use, arguments in uses:
        if len(arguments) < numbered or (len(arguments) > numbered and "%..." not in text):
            raise use.error(f"the template takes {numbered} arguments, but there are {len(arguments)}")
        read.arguments, read.numbered = arguments, numbered
        name = label or template.tag
        at = f" at {arguments[0]}" if use is element and arguments else ""
        yield Translated(name, use, translation(read, template), at)
    read.arguments = ()


def _windows(read: Terms, slide: Element, arity: int) -> Iterator[list[Any]]:
    is_circular = slide.choice("circular", "false", "true") == "true"
    lists = slide.all("list") or [slide.child("list")]
    strips = []
    for strip in lists:
        terms = read.checked(read.offered(strip), strip)
        width, step = strip.integer("collect", arity if len(lists) == 1 else 1), strip.integer("offset", 1)
        if width < 1 or step < 1 or (is_circular and width > len(terms)):
            raise strip.error("`collect` and `offset` are at least 1, and a window fits in its list")
        starts = range(0, len(terms) if is_circular else len(terms) - width + 1, step)
        read.spend(len(starts) * width, strip)
        strips.append([[terms[(start + k) % len(terms)] for k in range(width)] for start in starts])
    return ([term for window in windows for term in window] for windows in zip(*strips, strict=False))


def _objective(read: Terms, objectives: Element) -> dict[str, Any]:
    """Several are in order of priority. Those of the other sense than the first are negated."""
    elements = objectives.all("minimize", "maximize") or [objectives.child("minimize", "maximize")]
    combination = objectives.choice("combination", "lexico", "pareto")
    if elements[1:] and combination == "pareto":
        raise objectives.error('a Pareto front is not supported; combination="lexico" takes objectives in order')
    sense, written = elements[0].tag, []
    for element in elements:
        amount = _amount(read, element)
        written.append(placed(amount if element.tag == sense else f"-({amount})", element.place))
    return {sense: written if written[1:] else written[0]}


def _amount(read: Terms, element: Element) -> str:
    kind = element.choice("type", "expression", "sum", "product", "minimum", "maximum", "nValues")
    if kind == "expression":
        expression = str(read.term(element))
    elif kind == "sum":
        expression = weighted_sum(read, element)
    else:
        xs = read.terms(element.main())
        if weights := element.find("coeffs"):
            xs = [f"{weight} * {x}" for weight, x in zip(read.terms(weights, len(xs)), xs, strict=True)]
        if kind == "nValues":
            expression = distinct_values(read, element, xs)
        else:
            expression = joined("*", [1, *xs]) if kind == "product" else f"{kind[:3]}({read.sequence(xs)})"
    return expression
