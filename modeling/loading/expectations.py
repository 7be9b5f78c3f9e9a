"""A spec's `expects`: conditions on its data, which are checked before anything is built from that data."""

from __future__ import annotations

from modeling.errors import SpecError
from modeling.expressions.declarations import Declarations
from modeling.expressions.evaluator import Names
from modeling.expressions.nodes import Node, reads
from modeling.expressions.scope import Scope
from modeling.expressions.values import describe
from modeling.meter import METER
from modeling.spec.fields import Listed
from modeling.spec.schema import ConstraintSpec, Expectation, Spec

_LONGEST_MESSAGE = 500


class _DataScope(Scope):
    """The spec's names, with no shape, domain or define worked out until an expression asks for it."""

    def __init__(self, spec: Spec) -> None:
        bare = spec.model_copy(update={"define": {}, "features": {}, "variables": {}, "state": {}})
        super().__init__(bare)
        declared = spec.variables if isinstance(spec, ConstraintSpec) else spec.state
        self._add_names(spec, declared)
        for variable in declared.values():
            if isinstance(variable.domain, Listed):
                self._add_symbols(variable.domain.values, variable.domain.place)
        self.declarations = Declarations(self, declared)


def check_expectations(spec: Spec) -> set[str]:
    """Raise the first expectation that fails, so each may rely on those before it. Gives the params that they read."""
    if not spec.expects:
        return set()
    scope = _DataScope(spec)
    for expectation in spec.expects:
        _check(expectation, scope, spec)
    return scope.constants_read


def _check(expectation: Expectation, scope: Scope, spec: Spec) -> None:
    frame = scope.frame()
    clauses = frame.clauses(expectation.for_)
    condition, message = frame.expression(expectation.require), frame.template(expectation.message)
    if decided := reads(*clauses, condition, message):
        raise SpecError(f"`expects` may use only data, and '{min(decided)}' is not data", expectation.place)
    names: Names = {}
    METER.restart()
    for _ in scope.evaluator.bindings(clauses)(names, {}):
        if (notes := _failure(condition, scope, names)) is not None:
            text = " ".join(scope.evaluator.evaluate(message, {}, names).split())
            text = text if len(text) <= _LONGEST_MESSAGE else f"{text[:_LONGEST_MESSAGE]}..."
            raise SpecError(text, expectation.require.start, *notes, *_origins(expectation, spec))


def _failure(condition: Node, scope: Scope, names: Names) -> list[str] | None:
    """None if the condition holds, or else notes on why not. Data that it cannot be evaluated on does not meet it."""
    try:
        holds = scope.evaluator.compile(condition)(names, {})
    except SpecError as error:
        return [error.message]
    if not isinstance(holds, int):
        raise SpecError(f"`require` is a condition, but this gives {describe(holds)}", condition.place)
    return None if holds else []


def _origins(expectation: Expectation, spec: Spec) -> list[str]:
    """Where the params that it reads were given, if that is elsewhere."""
    scope = _DataScope(spec)
    frame = scope.frame()
    frame.clauses(expectation.for_)
    frame.expression(expectation.require)
    return [
        f"'{name}' comes from {name.start.source.name}"
        for name in spec.params
        if name in scope.constants_read and name.start.source.text and name.start.source != expectation.place.source
    ]
