"""The pass from a flat model to an integer linear program."""

from __future__ import annotations

from modeling.constraints import flat
from solvers.constraint.linearising.constraints import NATIVE, Constraints, is_assignment
from solvers.constraint.linearising.definitions import often_compared
from solvers.constraint.linearising.encodings import SMALL, size_of, weighted
from solvers.constraint.linearising.program import ONE, Program, Row, Terms, combination

__all__ = ["NATIVE", "Program", "is_linear", "linearised"]


def linearised(model: flat.FlatModel, *, binary: bool = False) -> Program:
    """With `binary`, each decision is read from 0/1 columns alone, so that one row can rule a solution out."""
    writer = Constraints(model)
    writer.define_all()
    for constraint in model.constraints:
        writer.require(constraint)
    objective = {} if model.objective is None else writer.expanded({model.objective: 1})
    writer.lean_on(objective)
    writer.write_halves()

    decisions: list[Terms] = [{variable: 1} for variable in range(model.decisions)]
    meanings: dict[int, tuple[int, int | None]] = {variable: (variable, None) for variable in range(model.decisions)}
    read = {column for terms in (objective, *(row.terms for row in writer.rows)) for column in terms}
    for variable in writer.spelled_out:
        indicators = writer.indicated[variable]
        decisions[variable] = weighted(indicators)
        meanings |= {column: (variable, value) for value, terms in indicators.items() for column in terms}
        for value, terms in indicators.items():
            if not writer.low[variable] <= value <= writer.high[variable]:
                writer.at_most(terms, {})
        if variable in read:
            writer.equate({variable: 1}, decisions[variable])
    if binary:
        for variable in sorted(set(range(model.decisions)).difference(writer.spelled_out)):
            decisions[variable] = combination([(int(model.low[variable]), {ONE: 1}), *writer.digits(variable)])
    return _compacted(writer, objective, decisions, meanings)


def _compacted(
    writer: Constraints, objective: Terms, decisions: list[Terms], meanings: dict[int, tuple[int, int | None]]
) -> Program:
    """Without the columns that nothing reads, and the helpers that are fixed."""
    read = {column for terms in (objective, *decisions, *(row.terms for row in writer.rows)) for column in terms}
    kept = [at for at in sorted(read - {ONE}) if at in meanings or writer.low[at] < writer.high[at]]
    numbers = {column: number for number, column in enumerate(kept)} | {ONE: ONE}

    def renumbered(terms: Terms) -> dict[int, int]:
        return combination((c, {numbers[at]: 1} if at in numbers else {ONE: writer.low[at]}) for at, c in terms.items())

    rows = []
    for row in writer.rows:
        terms = renumbered(row.terms)
        shorter = Row(terms, row.bound - terms.pop(ONE, 0), row.is_equation)
        if terms or not shorter.holds([]):
            rows.append(shorter)
    return Program(
        low=[writer.low[column] for column in kept],
        high=[writer.high[column] for column in kept],
        rows=rows,
        objective=renumbered(objective),
        decisions=list(map(renumbered, decisions)),
        meanings={numbers[column]: meanings[column] for column in kept if column in meanings},
    )


def is_linear(model: flat.FlatModel) -> bool:
    """Whether `linearised` takes the model and needs no big M for it, which is where a MIP solver is at its best."""
    compared = often_compared(model)

    def are_few(*variables: int) -> bool:
        return len(variables) <= 2 and all(size_of(model, variable) <= SMALL for variable in variables)

    def are_bits(*variables: int) -> bool:
        return all(model.low[v] >= 0 and model.high[v] <= 1 for v in variables)

    def is_plain(part: flat.Definition | flat.Constraint) -> bool:
        match part:
            case flat.Comparison(inputs, _, "=="):
                return are_few(*inputs) or (len(inputs) == 1 and inputs[0] in compared)
            case flat.Comparison(inputs):
                return len(inputs) == 1 and inputs[0] in compared
            case flat.Element(inputs):
                return are_bits(*inputs[1:]) or all(model.low[v] == model.high[v] for v in inputs[1:])
            case flat.Product(inputs) | flat.Extremum(inputs):
                return are_bits(*inputs)
            case flat.Linear(variables, _, "!="):
                return all(are_few(*row) for row in variables.tolist())
            case flat.AllDifferent(variables):
                return is_assignment(model, variables.tolist())
        plain = (
            flat.Sum,
            flat.Lookup,
            flat.Disjunction,
            flat.Linear,
            flat.Clauses,
            flat.Member,
            flat.Table,
            flat.Inverse,
        )
        return isinstance(part, plain)

    return all(map(is_plain, model.constraints)) and all(map(is_plain, model.definitions.values()))
