"""The text inside XCSP3's elements: values, variables, tuples and functional expressions.

A term is an integer, or a string that is an expression of the spec language. Lists may also hold ranges and tuples.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from modeling import limits
from modeling.errors import did_you_mean
from modeling.expressions.predicates import STAR
from modeling.formats.xcsp.elements import Element
from modeling.formats.xcsp.operators import ON_NATURALS, OPERATORS, RELATIONS, Truth, listed, member
from modeling.formats.xcsp.variables import IDENTIFIER, INTEGER, SYMBOL, Array, Cell, Domain

_TOKEN = re.compile(
    rf"""(?P<low>{INTEGER})\.\.(?P<high>{INTEGER})(?!\w)
    | (?P<integer>{INTEGER}|\*)(?:x(?P<times>[0-9]{{1,18}}))?(?![\w.])
    | (?P<open>{IDENTIFIER}\(|[({{]) | (?P<close>[)}}])
    | (?P<name>{SYMBOL})(?P<brackets>(?:\[[^][]*\])*)
    | %(?P<argument>[0-9]{{1,9}}|\.\.\.)
    | [^\s,()]+""",
    re.VERBOSE,
)
_INLINE = 8  # longer lists go into params


class Word(str):
    """A symbol, a state or an operator's name. In an expression it is quoted."""

    def __str__(self) -> str:
        return repr(self)


class Terms:
    """Reads terms against an instance's variables, and keeps the bulk data that expressions refer to."""

    def __init__(self, arrays: dict[str, Array]) -> None:
        self.arrays = arrays
        self.arguments: Sequence[Any] = ()  # of the template being read
        self.numbered = 0  # how many of them it takes by number; `%...` is the rest
        self.used: set[Cell] = set()  # the variables that a constraint or the objective is about
        self.data: dict[tuple[Any, ...], str] = {}
        domains = {array.name: [array.domain or (), *array.own_domains.values()] for array in arrays.values()}
        firsts = {name: [domain[0] for domain in each if domain] for name, each in domains.items()}
        self._signed = {name for name in firsts if any(isinstance(low, int) and low < 0 for low in firsts[name])}
        self._symbols = {s for each in domains.values() for d in each if d and isinstance(d[0], str) for s in d}
        self._tables: dict[tuple[Element, int], tuple[str, bool]] = {}
        self._expanded = 0

    def items(self, element: Element) -> list[Any]:
        """Whatever the element lists."""
        return self._using(self.offered(element))

    def _using(self, items: list[Any]) -> list[Any]:
        self.used.update(item for item in items if isinstance(item, Cell))
        return items

    def offered(self, element: Element, names_variables: bool = True) -> list[Any]:
        """The items, whose variables are not used until a template takes them. A range or a set is one item."""
        calls: list[tuple[str, list[Any]]] = [("", [])]
        for token in _TOKEN.finditer(element.text()):
            if token["open"]:
                calls.append((token["open"][:-1], []))
                if len(calls) > limits.NESTING:
                    raise element.error(f"calls are nested deeper than the limit of {limits.NESTING}")
            elif token["close"] and len(calls) > 1:
                name, operands = calls.pop()
                self._using(operands)
                calls[-1][1].append(self._call(name, operands, element) if name else tuple(operands))
            elif token["name"] and not (names_variables or token["brackets"]):
                calls[-1][1].append(Word(token["name"]))
            else:
                calls[-1][1].extend(self._atoms(token, element))
        if len(calls) > 1:
            raise element.error(f"a bracket is not closed in <{element.tag}>")
        return calls[0][1]

    def _atoms(self, token: re.Match[str], element: Element) -> Sequence[Any]:
        if token["integer"]:
            value = STAR if token["integer"] == STAR else int(token["integer"])
            return [value] * (self.spend(int(token["times"]), element) if token["times"] else 1)
        if token["low"]:
            return [range(int(token["low"]), int(token["high"]) + 1)]
        if token["name"] in self.arrays:
            return self._cells(self.arrays[token["name"]], token["brackets"], element)
        if token["name"] and not token["brackets"]:
            return [Word(token["name"])]
        if token["argument"] == "..." and self.arguments:
            self.spend(len(self.arguments), element)
            return self.arguments[self.numbered :]
        if token["argument"] and token["argument"] != "..." and int(token["argument"]) < len(self.arguments):
            return [self.arguments[int(token["argument"])]]
        if token["argument"]:
            raise element.error(f"no argument is given for {token[0]}")
        raise element.error(f"cannot read '{token[0][:40]}'", did_you_mean(token["name"], self.arrays))

    def _cells(self, array: Array, brackets: str, element: Element) -> list[Cell]:
        indices = list(array.indices(brackets, element))
        self.spend(len(indices), element)
        cells = [Cell(array, index) for index in indices if array.domain_at(index) is not None]
        if len(indices) == 1 and not cells:
            raise element.error(f"{array.name}{brackets} has no domain")
        return cells

    def spend(self, count: int, element: Element) -> int:
        self._expanded += count
        if self._expanded > limits.XCSP_TERMS:
            raise element.error(f"the lists stand for more than the limit of {limits.XCSP_TERMS:,} terms")
        return count

    def _call(self, name: str, operands: list[Any], element: Element) -> Any:
        if name not in OPERATORS:
            raise element.error(f"the operator '{name}' is not supported", did_you_mean(name, OPERATORS))
        is_membership = name in ("in", "notin") and operands and isinstance(operands[-1], tuple | range)
        self.checked(operands[:-1] if is_membership else operands, element)
        operator = ON_NATURALS[name] if name in ON_NATURALS and self._are_natural(operands) else OPERATORS[name]
        try:
            return operator(*operands)
        except TypeError:
            raise element.error(f"'{name}' does not take {len(operands)} operands") from None

    def _are_natural(self, terms: Sequence[Any]) -> bool:
        text = listed(terms)
        return "-" not in text and self._signed.isdisjoint(re.findall(IDENTIFIER, text))

    def checked(self, items: Sequence[Any], element: Element) -> list[Any]:
        """The items, provided that each is one term."""
        for item in items:
            if isinstance(item, tuple | range) or item == STAR:
                raise element.error(f"expected single values or variables in <{element.tag}>")
            if isinstance(item, Word) and item not in self._symbols:
                raise element.error(f"there is no variable {item}", did_you_mean(item[:], self.arrays))
        return list(items)

    def terms(self, element: Element, length: int | None = None) -> list[Any]:
        """A list of terms, with its ranges spelled out."""
        terms: list[Any] = []
        for item in self.items(element):
            if isinstance(item, range):
                self.spend(len(item), element)
            terms.extend(item if isinstance(item, range) else [item])
        if length is not None and len(terms) != length:
            raise element.error(f"expected {length} in <{element.tag}>, found {len(terms)} values")
        return self.checked(terms, element)

    def term(self, element: Element) -> Any:
        return self.terms(element, 1)[0]

    def tuples(self, element: Element, width: int | None = None, names_variables: bool = True) -> list[tuple[Any, ...]]:
        """Tuples of equal width."""
        rows = self.offered(element, names_variables)
        if not all(isinstance(row, tuple) and len(row) == (width or len(rows[0])) for row in rows):
            raise element.error(f"expected tuples of {width or 'equally many'} values in <{element.tag}>")
        return rows

    def matrix(self, element: Element) -> list[list[Any]]:
        """Rows written as tuples, or as one reference with two ranges."""
        whole = re.fullmatch(rf"({IDENTIFIER})((?:\[[^][]*\])+)", element.text())
        if not whole or whole[1] not in self.arrays:
            return [self.checked(row, element) for row in self.tuples(element)]
        ranges = zip(self.arrays[whole[1]].ranges(whole[2], element), whole[2].split("]"), strict=False)
        sizes = [len(indices) for indices, written in ranges if not written[1:].isdecimal()]
        if len(sizes) != 2 or not all(sizes):
            raise element.error("a matrix has two dimensions")
        cells = self.terms(element, sizes[0] * sizes[1])
        return [cells[start : start + sizes[1]] for start in range(0, len(cells), sizes[1])]

    def table(self, element: Element, width: int) -> tuple[str, bool]:
        """The param that holds these tuples of values, and whether they have a `*`."""
        if (element, width) not in self._tables:
            rows = self.tuples(element, width, names_variables=False)
            values = {value for row in rows for value in row}
            if not all(isinstance(value, int | Word) or value == STAR for value in values):
                raise element.error("a tuple holds only values and `*`")
            self.checked([value for value in values if value != STAR], element)
            if any(isinstance(value, Word) for value in values):
                rows = [tuple(value[:] if isinstance(value, Word) else value for value in row) for row in rows]
            if "%" in element.text():
                return self.param(rows), STAR in values
            self._tables[element, width] = self.param(rows), STAR in values
        return self._tables[element, width]

    def condition(self, element: Element) -> Callable[[Any], str]:
        """What `(le,10)` or `(in,1..5)` makes of a term."""
        operator, operand = self.operator_and_operand(element)
        if operator in RELATIONS:
            return lambda term: Truth(f"({term} {RELATIONS[operator]} {operand})")
        return lambda term: member(term, operand) if operator == "in" else Truth(f"(not {member(term, operand)})")

    def operator_and_operand(self, element: Element) -> tuple[str, Any]:
        written = re.match(r"\(\s*(\w+)\s*,", element.text())
        items = self.items(element)
        if not written or written[1] not in (*RELATIONS, "in", "notin") or len(items) != 1 or len(items[0]) != 2:
            raise element.error("a condition is written like (le,10), (eq,x) or (in,1..5)")
        operand = items[0][1]
        if written[1] in RELATIONS:
            self.checked([operand], element)
        return written[1], operand

    def param(self, values: Sequence[Any]) -> str:
        """The name of a param that holds these values."""
        return self.data.setdefault(tuple(values), f"_data{len(self.data) + 1}")

    def sequence(self, terms: Sequence[Any]) -> str:
        """An expression for a list of terms."""
        if len(terms) > _INLINE and all(isinstance(term, int) for term in terms):
            return self.param(terms)
        if len(terms) > _INLINE and all(isinstance(t, Cell) and t.at and t.array is terms[0].array for t in terms):
            return f"[{terms[0].array.name}[_at] for _at in {self.param([_index(term) for term in terms])}]"
        return listed(terms)

    def list_of(self, element: Element, length: int | None = None) -> str:
        return self.sequence(self.terms(element, length))

    def values(self, terms: Sequence[Any], element: Element) -> list[Any]:
        """Every value that some of these variables can take."""
        domains = dict.fromkeys(_domains(terms, element))
        self.spend(sum(map(len, domains)), element)
        values = dict.fromkeys(value for domain in domains for value in domain)
        return [*sorted(v for v in values if isinstance(v, int)), *(Word(v) for v in values if isinstance(v, str))]


def _index(cell: Cell) -> Any:
    return cell.at if len(cell.at) > 1 else cell.at[0]


def _domains(terms: Sequence[Any], element: Element) -> Iterator[Domain]:
    for term in terms:
        if not isinstance(term, Cell | int):
            raise element.error(f"<{element.tag}> is supported over variables, not over expressions")
        yield (term,) if isinstance(term, int) else term.array.domain_at(term.at) or ()
