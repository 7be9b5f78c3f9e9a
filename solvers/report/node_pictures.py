"""The pictures of a trace's nodes. A constraint search also shows what is ruled out, and the attack at a dead end."""

from __future__ import annotations

from collections import defaultdict
from functools import cache
from typing import Any

from modeling.constraints.model import value_of
from modeling.errors import SpecError
from modeling.expressions.unset import Unset
from modeling.views.changes import with_changes
from modeling.views.drawings import Drawing, Graph, Grid, Lines, Mark, Picture, Table
from solvers.api.pictures import painter, pictures
from solvers.core.inputs import is_spec
from solvers.core.trace import Choice, Trace
from solvers.report.svg import svg

_PICTURE_BYTES = 3 * 2**20
_MOST_VARIABLES = 400
_RULED_OUT = Mark("\N{MULTIPLICATION SIGN}")


class Gallery:
    """Draws each node's state, keeping one copy of each drawing, until the page would grow too heavy."""

    def __init__(self, model: Any, trace: Trace) -> None:
        self.model, self.trace = model, trace
        self.drawn: dict[tuple[str, ...], int] = {}
        self.fits_in_nodes = True
        self.has_boards = False
        self._room = _PICTURE_BYTES if is_spec(model) and any(node.state for node in trace.nodes) else 0
        self._place = cache(self._place_of)
        self._met: dict[int, set[int]] = defaultdict(set)
        for node in trace.nodes if self._room and model.kind == "constraints" else ():
            for variable, code in (*node.ruled_out, *(node.state or {}).items()):
                self._met[variable].add(code)

    def of(self, number: int) -> dict[str, Any]:
        """A node's `picture`, by its number in `drawn`, and its `attacks`, as pairs of places in the first drawing."""
        if self._room <= 0:
            return {"picture": None}
        node = self.trace.nodes[number]
        if self.model.kind == "constraints":
            shown = self._assignment(number)
        else:
            shown = pictures(self.model, self.model.values(node.state)) if node.state else []
        drawings = [picture.drawing for picture in shown if picture.drawing]
        if not drawings or drawings == [Lines([node.name])]:
            return {"picture": None}
        self.fits_in_nodes &= _is_simple(drawings[0])
        self.has_boards |= isinstance(drawings[0], Grid)
        places = [[_written(self._place(end)) for end in attack] for attack in node.attacks]
        attacks = [pair for at, pair in enumerate(places) if all(pair) and pair not in places[:at]]
        if (shapes := tuple(svg(drawing, bool(attacks), compact=True) for drawing in drawings)) not in self.drawn:
            self._room -= sum(map(len, shapes))
        return {"picture": self.drawn.setdefault(shapes, len(self.drawn)), **({"attacks": attacks} if attacks else {})}

    def _assignment(self, number: int) -> list[Picture]:
        """A node of a constraint search holds the codes that it assigns, over those of its ancestors."""
        path = [self.trace.nodes[each] for each in self.trace.path_to(number)]
        codes = {variable: code for node in path for variable, code in (node.state or {}).items()}
        shown = self._partial(codes)
        if not shown or not isinstance(first := shown[0].drawing, Grid | Graph | Table):
            return shown
        if isinstance(first, Grid):
            gone = [(v, code) for node in path for v, code in node.ruled_out if v not in codes] + path[-1].clashing
            cells = (self._place(choice) for choice in gone if self._has_a_cell_for_each_value(choice[0]))
            first = first._replace(marks=dict.fromkeys(filter(None, cells), _RULED_OUT) | first.marks)
        places: Any = frozenset(map(self._place, path[-1].clashing)) - {None}
        return [shown[0]._replace(drawing=first._replace(changed=places)), *shown[1:]]

    def _has_a_cell_for_each_value(self, variable: int) -> bool:
        """As a queen has, and a digit of a sudoku has not."""
        return len({self._place((variable, code)) for code in sorted(self._met[variable])[:2]}) > 1

    def _place_of(self, choice: Choice) -> Any:
        """The one cell or node of the first drawing that this choice changes, if there is just one."""
        compared = with_changes(self._partial({}), self._partial(dict([choice])))
        first = compared[0].drawing if compared else None
        return min(first.changed) if isinstance(first, Grid | Graph | Table) and len(first.changed) == 1 else None

    def _partial(self, codes: dict[int, int]) -> list[Picture]:
        model, values = self.model, {}
        if model.size > _MOST_VARIABLES or (not model.spec.view and "domains" in self.trace[0]):
            return []
        for name, variable in model.variables.items():
            own = range(model.starts[name], model.starts[name] + variable.size)
            values[name] = variable.shaped(
                [value_of(variable.domain, codes[at]) if at in codes else Unset(name) for at in own]
            )
        try:
            return painter(model).pictures(values, is_partial=True)
        except SpecError:
            return []


def _written(place: Any) -> str:
    """As the drawing's targets have it."""
    return "" if place is None else ",".join(map(str, place)) if isinstance(place, tuple) else str(place)


def _is_simple(drawing: Drawing) -> bool:
    """Whether it can still be read at the size of a node."""
    if not isinstance(drawing, Grid):
        return False
    return drawing.height * drawing.width <= 64 and sum(mark != _RULED_OUT for mark in drawing.marks.values()) <= 24
